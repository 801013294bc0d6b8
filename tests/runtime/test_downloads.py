"""Downloads, from a server of the test's own."""

import io
import os
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from antecede import ModelError
from antecede.runtime import spacy_pipeline


@pytest.fixture
def server():
    """Gives its address, and a dict of what it serves. Anything else is forbidden."""
    served = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in served else 403)
            self.send_header("Content-Length", str(len(served.get(self.path, b""))))
            self.end_headers()
            self.wfile.write(served.get(self.path, b""))

        do_HEAD = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{running.server_port}", served
        running.shutdown()


@pytest.fixture
def no_installer(cache, server, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(spacy_pipeline, "find_spec", lambda name: None)
    monkeypatch.setattr("spacy.about.__download_url__", server[0])
    return server[1]


def test_the_parser_is_fetched_with_no_installer(no_installer):
    name, wheel = "en_core_web_sm-3.8.0", io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr(f"en_core_web_sm/{name}/config.cfg", "[nlp]")
    no_installer[f"/{name}/{name}-py3-none-any.whl"] = wheel.getvalue()
    assert (spacy_pipeline.default_pipeline() / "config.cfg").read_text() == "[nlp]"


def test_a_failed_fetch_of_the_parser_gives_the_cause_and_a_way_out(no_installer):
    with pytest.raises(ModelError, match=r"403: Forbidden.*unzip .*\.whl.* --parser"):
        spacy_pipeline.default_pipeline()


def test_a_refusal_by_the_hub_is_shown(server, tmp_path):
    code = "from antecede.runtime.checkpoint import Source; Source('a/b', 'c' * 40).fetch()"
    # The hub's client reads these on import.
    own = {"HF_ENDPOINT": server[0], "HF_HOME": str(tmp_path), "no_proxy": "*"}
    others = {key: value for key, value in os.environ.items() if not key.startswith("HF_")}
    run = subprocess.run([sys.executable, "-c", code], env=others | own, capture_output=True)
    assert "403 Forbidden" in run.stderr.decode().splitlines()[-1]
