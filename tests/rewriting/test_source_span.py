"""A stretch of the rewrite leads back to the stretch that it came from."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antecede import Edit, UsageError

WORDS = st.text("ab é😀\n", min_size=1, max_size=4)
#: Each piece of a source, with what replaces it, or None if it stays.
PIECES = st.lists(st.tuples(WORDS, st.none() | WORDS), max_size=6)


@settings(max_examples=200)
@given(PIECES)
def test_it_is_true_for_any_edits_and_any_stretch(load, pieces):
    source, edits, origins = "", [], []  # For each character of the rewrite, where it came from.
    for old, new in pieces:
        start, source = len(source), source + old
        if new is None:
            origins += [(at, at + 1) for at in range(start, len(source))]
        else:
            origins += [(start, len(source))] * len(new)
            edits.append(Edit(start, len(source), new))
    editor = SimpleNamespace(edits=lambda _: edits)
    result = replace(load("lrc").resolve(""), text=source, _editor=editor)
    assert result.rewrite() == "".join(new or old for old, new in pieces)
    for start in range(len(origins)):
        for end in range(start + 1, len(origins) + 1):
            span = result.source_span(start, end)
            assert (span.start, span.end) == (origins[start][0], origins[end - 1][1])
            assert span.text == source[span.start : span.end]


def test_it_follows_the_options(load):
    result = load("lrc").resolve("<p>Clara left. She waved. Rain fell.</p>", markup="html")
    for options in ({}, {"style": "annotate"}, {}):
        start = result.rewrite(**options).index("Rain")
        result.edits(**options).clear()  # A caller's list is their own.
        assert result.source_span(start, start + 4, **options).text == "Rain"


@pytest.mark.parametrize("stretch", [(-1, 2), (3, 2), (0, 25)])
def test_a_stretch_outside_the_rewrite_is_refused(load, stretch):
    with pytest.raises(UsageError, match="24 characters"):
        load("lrc").resolve("Clara left. She waved.").source_span(*stretch)
