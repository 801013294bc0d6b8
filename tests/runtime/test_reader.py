import subprocess
import sys
import textwrap
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from toy import toy_roberta

from antecede.core.text import Text
from antecede.runtime.checkpoint import Source
from antecede.runtime.reader.graph import reader_graph
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.spanning import best_tree
from antecede.runtime.reader.words import LINE, Pieces, Words, split
from antecede.runtime.sessions import Sessions
from antecede.training.reader.batches import batch_of
from antecede.training.reader.model import Reader
from antecede.training.reader.passages import Draft

SIZE = Size(Source("toy", "", 0), 3, 64, 4, 300, 1e-12, rank=8, window=32, left=8, right=4)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    toy_roberta(folder := tmp_path_factory.mktemp("toy"))
    return folder


def test_the_graph_computes_what_was_trained(base, tmp_path):
    reader = Reader(SIZE).load_published(base)
    for parameter in (p for p in reader.parameters() if p.requires_grad and not p.any()):
        torch.nn.init.normal_(parameter, std=0.05)
    pieces, passage = Pieces(base / "tokenizer.json", SIZE), Draft("Ana met a nurse.").passage
    wanted = reader(batch_of([passage], pieces)).values()
    reader_graph(SIZE, reader.trained(), base).save(tmp_path / "a.onnx")
    (window,) = pieces.windows(pieces.encode(passage.words, passage.gaps.tolist()))
    feed = {**window._asdict(), "referring": np.arange(len(window.places))}
    (outputs,) = Sessions(lambda: tmp_path / "a.onnx", 1).run_each([feed])
    for ours, theirs in zip(outputs, (one.detach().numpy() for one in wanted), strict=True):
        assert np.linalg.norm(ours - theirs) < 0.1 * np.linalg.norm(theirs)


def is_tree(heads):
    roots = [word for word, head in enumerate(heads) if word == head]
    reached = list(heads)
    for _ in heads:
        reached = [heads[word] for word in reached]
    return len(roots) == 1 and set(reached) == set(roots)


@given(st.integers(1, 5), st.integers(0, 999))
def test_the_parse_is_the_best_tree_under_its_root(count, seed):
    scores = np.random.default_rng(seed).normal(size=(count, count)).astype(np.float32)
    heads = best_tree(scores).tolist()
    root = next(word for word, head in enumerate(heads) if word == head)
    trees = [t for t in product(range(count), repeat=count) if t[root] == root and is_tree(t)]
    assert tuple(heads) == max(trees, key=lambda tree: scores[range(count), tree].sum())


@given(st.text("ab Z9.'\n👍é", max_size=300))
def test_the_windows_answer_for_each_word_once(base, source):
    pieces, words = Pieces(base / "tokenizer.json", SIZE), Words.of(Text(f"a {source}"))
    encoded = words.encode(pieces)
    windows = list(pieces.windows(encoded))
    assert max(len(window.ids) for window in windows) <= SIZE.window
    answered = np.concatenate([window.ids[window.places] for window in windows])
    assert answered.tolist() == encoded.ids[encoded.firsts].tolist()


@pytest.mark.parametrize("width", [60, 72, 80])
def test_hard_wrapping_does_not_change_the_words(width):
    prose = "Edith Marlow didn't answer Tom. She went to London by the early train. " * 8
    plain, wrapped = (
        [(word.text, word.gap) for word in split(Text(text))]
        for text in (prose, textwrap.fill(prose, width))
    )
    assert wrapped == plain


def test_a_line_that_was_meant_is_kept():
    words = split(Text("ana: did you see it\ntom: see what\n- the kiln"))
    assert [word.text for word in words if word.gap == LINE] == ["tom", "-"]


def test_the_default_imports_neither_spacy_nor_torch():
    code = "import sys, antecede; antecede.load().resolve('Ana said she won.'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "onnxruntime" in modules and not {"spacy", "torch", "lightgbm"} & set(modules)
