"""Downloads, from a server of the test's own."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants, file_download

from antecede import ModelError, pipeline
from antecede.catalogue import RESOLVERS
from antecede.runtime import checkpoint, spacy_pipeline
from antecede.runtime.cache import is_cached
from antecede.runtime.checkpoint import Source
from antecede.runtime.downloads import no_downloads

TOY = Source("toy/encoder", "c" * 40, 1)
FILES = {"config.json": b"{}", "tokenizer.json": b"[]", "model.safetensors": b"weights"}


@pytest.fixture
def server(monkeypatch):
    """Gives its address, and a dict of what it serves. Anything else is forbidden."""
    served = {}
    monkeypatch.setenv("no_proxy", "*")

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_response(200 if self.path in served else 403)
            self.send_header("Content-Length", str(len(served.get(self.path, b""))))
            self.send_header("X-Repo-Commit", TOY.revision)
            self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(served.get(self.path, b""))

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{running.server_port}", served
        running.shutdown()


@pytest.fixture
def hub(server, tmp_path, monkeypatch):
    """The toy encoder is published and pinned. Gives what is served."""
    address, served = server
    served |= {f"/{TOY.revision}/{name}": content for name, content in FILES.items()}
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "ENDPOINT", address)
    template = address + "/{revision}/{filename}"
    for module in (constants, file_download):  # Older versions read a copy in the second.
        monkeypatch.setattr(module, "HUGGINGFACE_CO_URL_TEMPLATE", template, raising=False)
    pins = tuple(hashlib.sha256(content).hexdigest() for content in FILES.values())
    monkeypatch.setitem(checkpoint._SHA256, (TOY.name, TOY.revision), pins)
    return served


def test_an_encoder_is_fetched_once(hub):
    assert not TOY.is_fetched()
    folder = TOY.fetch()
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == FILES
    with no_downloads():
        assert (TOY.is_fetched(), TOY.fetch()) == (True, folder)


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_fetched_again_or_else_named(hub, name):
    (path := TOY.fetch() / name).write_bytes(bytes(len(FILES[name])))
    assert (TOY.fetch() / name).read_bytes() == FILES[name]
    path.write_bytes(b"garbage")
    hub.clear()
    with pytest.raises(ModelError, match=f"{name} is damaged.*403 Forbidden"):
        TOY.fetch()


def test_a_wrong_file_from_the_hub_is_refused(hub):
    hub[f"/{TOY.revision}/model.safetensors"] = b"another"
    with pytest.raises(ModelError, match=r"model\.safetensors .* not the published file"):
        TOY.fetch()


def test_an_encoder_with_no_pinned_hashes_is_refused(hub):
    with pytest.raises(ModelError, match="cannot check"):
        Source(TOY.name, "d" * 40).fetch()


@pytest.mark.parametrize(("content", "cause"), [(None, "403"), (b"another", "SHA256")])
def test_a_failed_fetch_of_the_parser_gives_the_cause(cache, server, monkeypatch, content, cause):
    monkeypatch.setattr(spacy_pipeline, "find_spec", lambda name: None)
    monkeypatch.setattr(spacy_pipeline, "_CHANNEL", server[0])
    if content:
        server[1][f"/{spacy_pipeline._PACKAGE}"] = content
    with pytest.raises(ModelError, match=f"{cause}.*spacy download"):
        spacy_pipeline.default_pipeline()
    assert not is_cached(spacy_pipeline._RELEASE)


def test_the_command_prepares_every_resolver(command, monkeypatch):
    prepared = []
    monkeypatch.setattr(pipeline.Pipeline, "prepare", lambda self: prepared.append(self.name))
    assert (command("download")[0], prepared) == (0, list(RESOLVERS))
