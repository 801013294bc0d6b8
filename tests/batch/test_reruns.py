"""What `batch` does with a folder that already has results."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import docx
import pytest
from distributed import LocalCluster

from antecede import ModelError, UsageError
from antecede.batch import executors, workers
from antecede.batch.corpus import Settings, resolve_corpus
from antecede.batch.executors import Pool
from antecede.batch.folders import find_sources
from antecede.core import atomic
from antecede.core.cast import Character
from antecede.core.edit_options import EditOptions
from antecede.formats.rows import ReadOptions
from antecede.mining.run import mine_corpus

T, OTHER = "Ana left. She waved.", "Eva left. She waved."


@pytest.fixture(autouse=True)
def resolved(tmp_path, monkeypatch):
    """The texts that reach the resolver."""
    texts, real = [], workers.resolve_row

    def noted(pipeline, row, explain):
        texts.append(row.text)
        return real(pipeline, row, explain)

    monkeypatch.setattr(workers, "resolve_row", noted)
    monkeypatch.chdir(tmp_path)
    for name, text in (("c1", T), ("c2", OTHER)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text(text)
        os.utime(tmp_path / name / "a.txt", (0, 0))
    return texts


@pytest.fixture
def batch(tmp_path):
    def run(corpus="c1", resolver="lrc", settings=None, **reading):
        options, output = ReadOptions(**reading), tmp_path / "out"
        with ThreadPoolExecutor(1) as executor:
            sources = find_sources([tmp_path / corpus], output, options)
            chosen = Settings(resolver, **settings or {})
            return resolve_corpus(sources, output, chosen, options, Pool(executor, 1))

    return run


def result(name="a.txt.jsonl"):
    with open(f"out/{name}") as lines:
        return [row.get("rewritten", "error")[:3] for row in map(json.loads, lines)]


def test_another_corpus_is_neither_skipped_nor_let_overwrite(batch):
    batch("c1")
    with pytest.raises(UsageError, match=r"is the result for .*c1"):
        batch("c2")
    assert result() == ["Ana"]
    os.remove("out/a.txt.jsonl")
    assert (batch("c2"), result()) == (0, ["Eva"])


def test_mining_does_not_take_another_corpus_for_counted(tmp_path):
    def mine(corpus):
        with ThreadPoolExecutor(1) as executor:
            output, options = tmp_path / "out", ReadOptions()
            sources = find_sources([tmp_path / corpus], output, options)
            return mine_corpus(sources, output, options, Pool(executor, 1), phrases_only=True)

    assert (mine("c1"), mine("c1")) == (0, 0)
    with pytest.raises(UsageError, match="same size and time"):
        mine("c2")


def test_a_file_put_among_the_results_is_not_overwritten(batch, tmp_path):
    batch()
    (tmp_path / "c1" / "b.txt").write_text(T)
    (tmp_path / "out" / "b.txt.jsonl").write_text("mine")
    with pytest.raises(UsageError, match="not from `batch`"):
        batch()


def test_a_moved_corpus_is_done_and_a_changed_one_is_not(batch, resolved):
    batch()
    shutil.copytree("c1", "moved", copy_function=shutil.copyfile)
    batch("moved")
    shutil.copy2("c2/a.txt", "c1/a.txt")  # the same size and time
    batch()
    assert (resolved, result()) == ([T, OTHER], ["Eva"])


def test_a_failed_input_that_is_deleted_no_longer_counts(batch, tmp_path):
    (tmp_path / "c1" / "b.jsonl").write_text(f'{{"text": "a", "m": {"[" * 600}{"]" * 600}}}')
    assert batch() == 1
    os.remove("c1/b.jsonl")
    assert (batch(), result("errors.jsonl")) == (0, [])


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda b: b[:-9], lambda b: b[: b.index(b"\n") + 1], lambda b: bytes(len(b))],
    ids=["emptied", "cut in a row", "cut after a row", "zeroed"],
)
def test_a_result_that_has_lost_rows_is_done_again(batch, tmp_path, damage):
    (tmp_path / "c1" / "b.csv").write_text("text\nTom sat.\nBo.\n")
    batch()
    path = tmp_path / "out" / "b.csv.jsonl"
    path.write_bytes(damage(path.read_bytes()))
    assert (batch(), result("b.csv.jsonl")) == (0, ["Tom", "Bo."])


def test_a_result_whose_input_is_deleted_is_named(batch, tmp_path, caplog):
    (tmp_path / "c1" / "b.txt").write_text(OTHER)
    batch()
    os.remove("c1/b.txt")
    assert (batch(), result("b.txt.jsonl")) == (0, ["Eva"])
    assert "1 result whose input is not found" in caplog.text and "b.txt.jsonl" in caplog.text


def test_names_that_a_disk_does_not_tell_apart(batch, tmp_path):
    for name, text in (("c1/Doc.txt", T), ("c2/doc.txt", OTHER)):
        (tmp_path / name).write_text(text)
    (tmp_path / "out" / ".antecede").mkdir(parents=True)
    (tmp_path / "out" / ".antecede" / "LOCK").touch()  # On such a disk, this is the lock.
    output, options = tmp_path / "out", ReadOptions()
    sources = find_sources([tmp_path / "c1/Doc.txt", tmp_path / "c2/doc.txt"], output, options)
    with pytest.raises(UsageError, match="would have one output"):
        resolve_corpus(sources, output, Settings("lrc"), options, pool=None)


def test_an_input_called_errors_keeps_its_result(batch, tmp_path):
    (tmp_path / "c1" / "errors").write_text(OTHER)
    assert (batch(), result("errors.jsonl.jsonl")) == (0, ["Eva"])


def test_a_book_is_one_document_and_words_lock_is_none(batch, tmp_path):
    document = docx.Document()
    document.add_paragraph(OTHER)
    document.save("c1/b.docx")
    (tmp_path / "c1" / "~$b.docx").write_bytes(b"\x03Ana")
    assert batch() == 0
    assert json.loads((tmp_path / "out" / "b.docx.jsonl").read_text())["original"] == OTHER


def test_another_markup_is_not_taken_for_done(batch, tmp_path):
    (tmp_path / "c1" / "b.csv").write_text("text\nAna left. <script>She\n")
    batch(markup="html")
    assert json.loads((tmp_path / "out" / "b.csv.jsonl").read_text())["links"] == []
    with pytest.raises(UsageError, match="markup 'html', not None"):
        batch()


def test_the_weights_of_any_shipped_model_count(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "SHIPPED", tmp_path)
    (tmp_path / "checksums.json").write_text("{}")
    digests = set()
    for checksum in ("1", "2", "1"):
        (tmp_path / "c1" / "model.json").write_text(json.dumps({"checksums": {"a": checksum}}))
        digests.add(workers.weights_digest("lrc"))
    assert len(digests) == 2


def test_the_option_that_an_error_asks_for_redoes_what_failed(batch, tmp_path):
    (tmp_path / "c1" / "b.txt").write_text(OTHER, "utf-32-le")
    (tmp_path / "c1" / "c.jsonl").write_text('{"text": "Tom sat."}\n{broken')
    assert (batch(), batch(encoding="utf-32-le")) == (2, 1)
    assert (result(), result("b.txt.jsonl")) == (["Ana"], ["Eva"])
    assert result("c.jsonl") == ["Tom", "err"]


def test_another_text_field_is_not_taken_for_done(batch, tmp_path):
    (tmp_path / "c1" / "b.csv").write_text("body,title\nTom sat.,Bo\n")
    assert (batch(), batch(text_field="body")) == (1, 0)
    with pytest.raises(UsageError, match="text_field 'body', not 'title'"):
        batch(text_field="title")


def test_only_the_parts_that_failed_are_done_again(batch, resolved, tmp_path, monkeypatch):
    (tmp_path / "c1" / "b.csv").write_text("text\n" + "Hi.\n" * 200 + "Bye.\n")
    real = workers.resolve_row

    def short_of_memory(pipeline, row, explain):
        if row.text == "Bye.":
            raise MemoryError
        return real(pipeline, row, explain)

    with monkeypatch.context() as patch:
        patch.setattr(workers, "resolve_row", short_of_memory)
        assert batch() == 1
    resolved.clear()
    assert (batch(), resolved, result("b.csv.jsonl")) == (0, ["Bye."], ["Hi."] * 200 + ["Bye"])


def test_a_broken_model_is_not_blamed_on_the_documents(batch, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("antecede.Pipeline.resolve", lambda *_, **__: 1 / 0)
        with pytest.raises(ModelError, match="fails on any text"):
            batch()
    assert (batch(), result()) == (0, ["Ana"])


def test_a_worker_with_other_weights_is_refused():
    with pytest.raises(ModelError, match="other weights"):
        workers.resolve_shard(Settings("lrc"), "0" * 16, 1, [])


@pytest.mark.parametrize("content", ["", "[]", '{"version": '])
def test_a_damaged_record_is_recovered(batch, resolved, tmp_path, content):
    batch()
    (tmp_path / "out" / ".antecede" / "batch.json").write_text(content)
    with pytest.raises(UsageError, match="resolver 'lrc'"):
        batch(resolver="hobbs")
    assert (batch(), resolved) == (0, [T])


@pytest.mark.parametrize("then", [T, OTHER])
def test_a_stop_before_any_write_leaves_old_or_new_and_resumes(batch, tmp_path, monkeypatch, then):
    for writes in count():
        shutil.rmtree("out", ignore_errors=True)
        (tmp_path / "c1" / "a.txt").write_text(T)
        batch()
        (tmp_path / "c1" / "a.txt").write_text(OTHER)
        (tmp_path / "c1" / "b.txt").write_text(f"Tom sat {writes} times.")
        left = iter(range(writes))
        with monkeypatch.context() as patch:
            patch.setattr(atomic.os, "fsync", lambda _, left=left: next(left))
            try:
                batch()
                break
            except (StopIteration, RuntimeError):
                assert result() in (["Ana"], ["Eva"])
        (tmp_path / "c1" / "a.txt").write_text(then)
        assert (batch(), result(), result("b.txt.jsonl")) == (0, [then[:3]], ["Tom"])
        os.remove("c1/b.txt")
    assert writes > 6


def test_waiting_for_workers_is_said(caplog):
    quiet = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with (
        LocalCluster(n_workers=0, **quiet) as cluster,
        executors.open_pool(None, cluster.scheduler_address) as pool,
    ):
        pool.on_delay()
    assert caplog.text.count("Waiting for workers") == 1


def test_workers_follow_a_containers_quota(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda _: 1)
    with executors.open_pool(None, None) as pool:
        assert pool.workers == 1


def test_windows_gets_no_more_workers_than_it_takes(monkeypatch):
    monkeypatch.setattr(executors, "sys", type(sys)("sys"))
    executors.sys.platform = "win32"
    with executors.local_processes(96) as pool:
        assert pool.workers == 61


@pytest.mark.parametrize(
    "other",
    [
        {"editing": EditOptions(replace="speakers")},
        {"editing": EditOptions(style="annotate")},
        {"editing": EditOptions(keep_quotes=True)},
        {"editing": EditOptions(names="full")},
        {"cast": (Character(("Ana",), "she"),)},
    ],
)
@pytest.mark.parametrize("lost", ["nothing", "batch.json"])
def test_results_of_other_options_are_never_mixed(batch, tmp_path, other, lost):
    batch("c1")
    (tmp_path / "out/.antecede" / lost).unlink(missing_ok=True)
    with pytest.raises(UsageError, match="Repeat those options"):
        batch("c1", settings=other)
    assert result() == ["Ana"]


def test_other_weights_are_named_before_the_threshold_that_comes_with_them(batch, monkeypatch):
    batch("c1")
    monkeypatch.setattr("antecede.batch.corpus.weights_digest", lambda _: "0" * 16)
    with pytest.raises(UsageError, match="other weights for lrc"):
        batch("c1", settings={"editing": EditOptions(0.7)})


def test_chunks_are_resumed_by_their_documents(batch, resolved, tmp_path, monkeypatch):
    monkeypatch.setattr("antecede.batch.shards._SHARD_ROWS", 2)
    texts = ["", T, OTHER, None, T, OTHER]
    lines = [json.dumps({"text": text}) for text in texts]
    (tmp_path / "c1" / "b.jsonl").write_text("\n".join(lines))
    assert batch(settings={"split": 10}) == 1
    first = (tmp_path / "out" / "b.jsonl").read_text()
    resolved.clear()
    assert batch(settings={"split": 10}) == 1
    assert (resolved, first.count("\n")) == ([OTHER, None], 9)
    assert (tmp_path / "out" / "b.jsonl").read_text() == first
    with pytest.raises(UsageError, match="split 10, not None"):
        batch()
