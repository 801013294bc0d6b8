"""`rewrite --split` and `batch --split`."""

import json

import pytest
from commands import LRC

TEXT = "Ana sold the kiln, and she left.\n\nShe took her cat."


def test_a_row_for_each_chunk_from_both_commands(command, tmp_path):
    rows = [{"id": "a", "text": TEXT, "year": 1}, {"id": "b", "text": " "}, {"id": "c"}]
    (path := tmp_path / "a.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    status, out, _ = command("rewrite", path, "--split", 40, *LRC)
    first, second, failed = map(json.loads, out.splitlines())
    assert (status, first["text"], failed["id"]) == (1, TEXT[:32], "c")
    assert second == {
        "schema": 1,
        "id": "a",
        "chunk": 1,
        "start": 34,
        "end": 51,
        "original": "She took her cat.",
        "text": "Ana took her cat.",
        "entities": ["Ana"],
        "meta": {"year": 1},
    }
    assert command("batch", path, tmp_path / "out", "--split", 40, "--workers", 1, *LRC)[0] == 1
    assert (tmp_path / "out/a.jsonl").read_text().splitlines()[:2] == out.splitlines()[:2]


def test_markup_and_options_are_followed(command, tmp_path):
    (path := tmp_path / "a.html").write_text("<p>Ana left.</p><p>She waved.</p>")
    out = command("rewrite", path, "--split", 20, "--style", "annotate", *LRC)[1]
    texts = [json.loads(line)["text"] for line in out.splitlines()]
    assert texts == ["<p>Ana left.</p>", "<p>She [Ana] waved.</p>"]


@pytest.mark.parametrize(
    "call",
    [
        "rewrite a.txt --split 0",
        "rewrite a.txt --split 9 --in-place",
        "rewrite a.txt --split 9 --format text",
        "rewrite a.txt --split 9 --format jsonl --explain",
        "rewrite a.txt --split 9 --output b.csv",
        "batch a.txt out --split 9 --explain",
    ],
)
def test_what_does_not_go_with_chunks_is_refused(command, tmp_path, monkeypatch, call):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "a.txt").write_text(TEXT)
    assert command(*call.split(), *LRC)[:2] == (2, "")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], TEXT)
