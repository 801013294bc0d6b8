"""`mine` and `train` write several files. Stopped at any one, they lose nothing and resume."""

import gzip
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from antecede.batch.executors import Pool
from antecede.core import atomic
from antecede.resolvers.knowledge.tables import Tables

TWINS = Path(__file__).parent.parent / "released" / "training" / "twins.txt"


class Stopped(BaseException):
    """Like a kill, no command catches it."""


@pytest.fixture
def stops(command, monkeypatch, tmp_path):
    """Run a command on a copy of `out`, and stop it at each write in turn. Gives its folder."""

    def each(*arguments):
        (out := tmp_path / "out").mkdir(exist_ok=True)
        before = shutil.copytree(out, tmp_path / "before")
        for writes in count():
            shutil.rmtree(out)
            shutil.copytree(before, out)

            left = [None] * writes

            def sync(_, left=left):
                if not left:
                    raise Stopped
                left.pop()

            with monkeypatch.context() as patch:
                patch.setattr(atomic.os, "fsync", sync)
                try:
                    assert (command(*arguments)[0], writes > 0) == (0, True)
                    return
                except Stopped:
                    pass
            yield out

    return each


def test_mining(command, stops, monkeypatch, tmp_path):
    @contextmanager
    def one_thread(*_):
        with ThreadPoolExecutor(1) as executor:
            yield Pool(executor, 1)

    monkeypatch.setattr("antecede.cli.mine.open_pool", one_thread)
    (corpus := tmp_path / "corpus").mkdir()
    (corpus / "a.txt").write_text("The knife was sharp. " * 2)
    arguments = ("mine", corpus, tmp_path / "out")
    assert command(*arguments)[0] == 0
    (corpus / "b.txt").write_text("The knife was sharp. " * 3)
    for out in stops(*arguments):
        assert Tables(out / "tables.sqlite").count("phrase", "knife", "be sharp") in (2, 5)
        assert command(*arguments)[0] == 0
        assert Tables(out / "tables.sqlite").count("phrase", "knife", "be sharp") == 5


def test_a_model_has_no_manifest_until_it_is_whole(command, stops, tmp_path):
    arguments = ("train", "baseline-ranker", TWINS, "-o", tmp_path / "out")
    for out in stops(*arguments):
        assert not (out / "model.json").exists()
        assert command(*arguments)[0] == 0


def test_an_earlier_lexicon_stays_until_the_new_one_is_whole(stops, tmp_path):
    (sources := tmp_path / "lexicons").mkdir()
    (sources / "bergsma-lin-gender.gz").write_bytes(gzip.compress(b"kiln\t0 0 20 0\n"))
    (sources / "name_counts.tsv").write_text("name\tmale\tfemale\n")
    (sources / "gendered_words.json").write_text("[]")
    (tmp_path / "out").mkdir()
    (lexicon := tmp_path / "out" / "lexicon.sqlite").write_bytes(b"old")
    for _ in stops("train", "lexicon", "--data", tmp_path, "-o", lexicon.parent):
        assert lexicon.read_bytes() == b"old"
    assert lexicon.read_bytes().startswith(b"SQLite")
