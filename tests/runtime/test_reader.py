import subprocess
import sys
import textwrap
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede.core.text import Text
from antecede.runtime.folder import SHIPPED, ModelFolder
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.spanning import best_tree
from antecede.runtime.reader.words import LINE, Pieces, Words, split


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


@pytest.fixture(scope="module", params=["standard"])
def pieces(request):
    network = Network.of(ModelFolder.open(SHIPPED / request.param), threads=1)
    size = replace(network.size, window=32, left=8, right=4)
    return Pieces(network.folder / "tokenizer.json", size)


@given(st.text("ab Z9.'\n👍é", max_size=300))
def test_the_windows_answer_for_each_word_once(pieces, source):
    words = Words.of(Text(f"a {source}"))
    encoded = words.encode(pieces)
    windows = list(pieces.windows(encoded))
    assert max(len(window.ids) for window in windows) <= pieces.size.window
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
