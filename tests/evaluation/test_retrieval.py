"""The retrieval benchmark counts what it says that it does."""

import runpy
from pathlib import Path
from types import SimpleNamespace

from corpus import conllu

from antecede.formats.rows import read_annotated

SCRIPT = Path(__file__).parents[2] / "benchmarks/retrieval.py"
retrieval = SimpleNamespace(**runpy.run_path(str(SCRIPT)))


def test_a_chunk_that_says_only_she_is_found_once_it_is_rewritten(load, tmp_path):
    # The noun stands for a name in the middle of a sentence.
    documents = [conllu(name, name) for name in ("Ana", "Eva", "Eva")]
    (tmp_path / "a.conllu").write_text("".join(documents))
    corpus = list(read_annotated([tmp_path]))
    chunks, edits, queries, left_out = retrieval.collection(corpus, load("lrc"), 16)
    assert (queries, left_out) == ([("Ana", {0, 1})], 2)
    assert [len(own) for own in chunks.values()] == [9] * 5
    assert chunks["gold"][1] == "Ana smiled."
    assert list(edits.values()) == [0, 3, 3, 3, 3]
    assert chunks["--split, with entities"][1] == "Ana smiled.\nAna"
    scores = {
        setting: retrieval.figures(queries, retrieval.bm25(chunks[setting], ["Ana"], 10))
        for setting in ("no rewrite", "--split")
    }
    assert scores == {"no rewrite": [50, 100], "--split": [100, 100]}
    assert retrieval.figures(queries, [[1, 4, 5, 6]]) == [50, 25]
    whole = retrieval.collection(corpus, load("lrc"), 100).edits
    assert (whole["whole rewrite"], whole["--split"]) == (3, 0)
