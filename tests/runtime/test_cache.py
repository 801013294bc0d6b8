import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from antecede.runtime.cache import cached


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
