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
    chunks, queries, left_out = retrieval.collection(corpus, load("standard"), 1)
    assert (queries, left_out) == ([("Ana", {0, 1})], 2)
    assert [len(own) for own in chunks.values()] == [9] * 7
    assert chunks["gold"][1] == "Ana smiled. "
    scores = {
        setting: retrieval.figures(queries, retrieval.bm25(chunks[setting], ["Ana"], 10))
        for setting in ("original", "gold")
    }
    assert scores == {"original": [50, 100], "gold": [100, 100]}
    assert retrieval.figures(queries, [[1, 4, 5, 6]]) == [50, 25]
