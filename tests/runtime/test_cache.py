import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from antecede import ModelError
from antecede.runtime import spacy_pipeline
from antecede.runtime.cache import cached


def test_an_interrupted_build_leaves_nothing_that_counts(cache):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("model", interrupted)
    folder = cached("model", lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_two_first_runs_build_once(cache):
    builds = []

    def build(folder):
        builds.append(folder)
        time.sleep(0.2)

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(cached, ["model"] * 2, [build] * 2)) == {cache / "model"}
    assert len(builds) == 1


def test_a_failed_fetch_of_the_parser_says_what_to_run(cache, monkeypatch):
    monkeypatch.setattr(spacy_pipeline, "find_spec", lambda name: None)
    monkeypatch.setattr(
        spacy_pipeline, "_commands", lambda prefix: {"spaCy": [sys.executable, "-c", "1/0"]}
    )
    with pytest.raises(ModelError, match="python -m spacy download en_core_web_sm"):
        spacy_pipeline.default_pipeline()


def test_a_warm_start_needs_no_network_and_no_pytorch(load):
    load("standard").prepare()
    code = (
        "import sys\n"
        "sys.modules.update(torch=None, huggingface_hub=None)\n"
        "def refuse(event, _):\n"
        "    assert event not in ('socket.connect', 'socket.getaddrinfo')\n"
        "sys.addaudithook(refuse)\n"
        "import antecede\n"
        "print(antecede.load().resolve('Ana left. She waved.').rewrite())"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", code], text=True) == "Ana left. Ana waved.\n"
    )
