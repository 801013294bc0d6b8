import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from antecede import ModelError
from antecede.runtime.cache import cache_folder, cached


def test_an_interrupted_build_leaves_nothing_that_counts(cache):
    def interrupted(folder):
        (folder / "half").touch()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached("model", interrupted)
    folder = cached("model", lambda folder: (folder / "whole").touch())
    assert sorted(path.name for path in folder.iterdir()) == ["checksums.json", "whole"]


def test_two_first_runs_build_once(cache):
    builds = []

    def build(folder):
        builds.append(folder)
        time.sleep(0.2)

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(cached, ["model"] * 2, [build] * 2)) == {cache / "model"}
    assert len(builds) == 1


def _fill(folder):
    (folder / "inner").mkdir()
    (folder / "inner" / "weights.bin").write_bytes(b"weights" * 100_000)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("inner/weights.bin", b"weights" * 99_999 + bytes(7)),
        ("inner/weights.bin", b"weights"),
        ("inner/weights.bin", None),
        ("checksums.json", b""),
    ],
    ids=["zeroed", "cut", "missing", "record"],
)
def test_a_damaged_entry_is_built_again(cache, caplog, name, content):
    path = cached("model", _fill) / name
    sound = path.read_bytes()
    path.unlink() if content is None else path.write_bytes(content)
    cached("model", _fill)
    assert (path.read_bytes() == sound, str(path) in caplog.text) == (True, True)


def test_an_entry_of_the_first_release_is_kept_and_checked_from_then_on(cache):
    (cache / "model").mkdir()
    _fill(cache / "model")
    path = cached("model", lambda _: pytest.fail("built again")) / "inner" / "weights.bin"
    path.write_bytes(b"")
    cached("model", _fill)
    assert path.stat().st_size == 700_000


def test_others_may_read_all_of_an_entry(cache):
    def build(folder):
        _fill(folder)
        (folder / "inner" / "weights.bin").chmod(0o600)

    mask = os.umask(0o077)
    try:
        folder = cached("model", build)
    finally:
        os.umask(mask)
    for path in (folder, *folder.rglob("*")):
        assert path.stat().st_mode & 0o077 == (0o055 if path.is_dir() else 0o044)


@pytest.mark.parametrize("recorded", [True, False])
def test_a_cache_that_cannot_be_written_works(cache, monkeypatch, recorded):
    def refuse(*_):
        raise PermissionError  # Modes would not stop root.

    folder = cached("model", _fill)
    if not recorded:
        (folder / "checksums.json").unlink()
    for writer in ("filelock.FileLock", "antecede.runtime.cache.written_whole"):
        monkeypatch.setattr(writer, refuse)
    assert cached("model", _fill) == folder
    with pytest.raises(ModelError, match="Set ANTECEDE_CACHE"):
        cached("other", _fill)


def test_a_tilde_is_the_home_folder(monkeypatch):
    monkeypatch.setenv("ANTECEDE_CACHE", "~/x")
    assert cache_folder() == Path.home() / "x"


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
