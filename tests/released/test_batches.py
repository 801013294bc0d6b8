"""A half-done batch of an earlier release resumes. Its finished files stay as they are."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from released.freeze import HERE, restore_times

from antecede.batch import workers
from antecede.batch.executors import Pool

FINISHED = ("a.txt.jsonl", "b.jsonl")


@pytest.fixture(params=[("batch", "fast"), ("b7c1d73/batch", "standard")], ids=["1", "2"])
def batch(request, command, load, monkeypatch, tmp_path):
    """Runs the command that began the frozen folder. `lrc` answers, so new rows can be told."""

    @contextmanager
    def one_thread(*_):
        with ThreadPoolExecutor(1) as executor:
            yield Pool(executor, 1)

    frozen, resolver = request.param
    restore_times(shutil.copytree(HERE / frozen, tmp_path, dirs_exist_ok=True))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("antecede.cli.batch.open_pool", one_thread)
    monkeypatch.setattr(workers, "_pipeline", lambda *_: load("lrc"))
    return lambda *more, inputs="inputs": command(
        "batch", inputs, "half-done", "--resolver", resolver, *more
    )


@pytest.fixture
def output(tmp_path):
    return tmp_path / "half-done"


def new_rows(path):
    return [json.loads(line).get("resolver") == "lrc" for line in path.read_bytes().splitlines()]


def test_finished_files_stay_and_the_others_are_done_whole(batch, output):
    before = [(output / name).read_bytes() for name in FINISHED]
    for _ in range(2):
        status, _, said = batch()
        assert status == 1 and "1 document failed" in said
        assert "2 files done by an earlier release's model, starting with a.txt" in said
    assert [(output / name).read_bytes() for name in FINISHED] == before
    assert new_rows(output / "c.jsonl") == [True] * 203
    assert new_rows(output / "notes" / "d.md.jsonl") == [True]
    assert json.loads((output / "errors.jsonl").read_bytes())["id"] == "bad"


def test_a_finished_file_waits_for_a_later_run(batch, output):
    assert batch(inputs="inputs/b.jsonl")[0] == 1
    assert "Done already: 1 of 1 file." in batch(inputs="inputs/a.txt")[2]
    assert new_rows(output / "a.txt.jsonl") == [False]


@pytest.mark.parametrize("changed", ["inputs/a.txt", "half-done/a.txt.jsonl"])
def test_a_changed_input_or_an_emptied_result_is_done_again(batch, output, tmp_path, changed):
    (tmp_path / changed).write_text("")
    batch(inputs="inputs/a.txt")
    assert new_rows(output / "a.txt.jsonl") == [True]


def test_a_file_with_failures_is_done_whole_if_it_is_read_otherwise(batch, output):
    assert batch("--encoding", "utf-8", inputs="inputs/b.jsonl")[0] == 1
    assert new_rows(output / "b.jsonl") == [True, False]  # The second is the error.


@pytest.mark.parametrize("other", [("--explain",), ("--min-probability", "0.99")])
def test_other_options_are_refused(batch, other):
    status, _, said = batch(*other)
    assert (status, "Repeat those options" in said) == (2, True)


def test_once_it_has_resumed_other_weights_are_refused(batch, monkeypatch):
    batch(inputs="inputs/a.txt")
    monkeypatch.setattr("antecede.batch.corpus.weights_digest", lambda _: "0" * 16)
    status, _, said = batch()
    assert (status, "other weights" in said) == (2, True)


@pytest.mark.parametrize("batch", [("batch", "fast")], indirect=True)
def test_a_result_that_a_kill_left_without_its_receipt_is_done_again(batch, output):
    (shard,) = output.glob(".antecede/shards/*/0")
    shutil.copy(shard, output / "c.jsonl")
    batch()
    assert new_rows(output / "c.jsonl") == [True] * 203
