"""A stretch of a text, edited just enough to stand alone."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede import Edit, Span, UsageError

TEXT = "Ana sold the kiln, and she left.\n\nShe took her cat."
MARKED = (
    "# Edith’s  day\r\n\r\n**Edith Marlow** met Tom. She’s glad, and\r\nhe thanked `her` and her."
    '\r\n\r\nThe plums fell. They’re sour. "He left," she said.'
)


def test_only_the_first_mention_of_what_it_lacks_is_edited(load):
    result = load("lrc").resolve(TEXT)
    assert result.excerpt(0, 32).edits == ()
    excerpt = result.excerpt(34, 51)
    assert excerpt.source == Span(34, 51, "She took her cat.")
    assert (excerpt.text, excerpt.edits) == ("Ana took her cat.", (Edit(34, 37, "Ana"),))
    assert (excerpt.entities, excerpt.unresolved) == (("Ana",), ())
    assert result.excerpt(34, 51, style="annotate").text == "She [Ana] took her cat."


def test_entities_have_their_fullest_names_and_the_most_mentioned_comes_first(load):
    text = "Tom met Edith Marlow. Marlow smiled.\n\nTom saw her, and she took her hat from him."
    excerpt = load("lrc").resolve(text).excerpt(text.rindex("Tom"), len(text))
    assert excerpt.entities == ("Edith Marlow", "Tom")


def test_of_code_only_an_identifier_is_listed_as_an_entity(load):
    text = "Ana said that $x_i = 2$ is wrong. Use `kiln_ctl` and {{ user.name }}."
    excerpt = load("standard").resolve(text, markup="markdown").excerpt(0, len(text))
    assert excerpt.entities == ("Ana", "kiln_ctl")


def test_a_pronoun_that_is_left_without_its_referent_is_listed(load):
    text = 'Ana left.\n\nIt is raining. "She is gone."'
    excerpt = load("lrc").resolve(text).excerpt(11, len(text), keep_quotes=True)
    assert excerpt.unresolved == (Span(27, 30, "She"),)


@pytest.fixture(scope="module", params=["lrc", "standard"])
def marked(request, load):
    return load(request.param).resolve(MARKED, markup="markdown")


@given(
    st.lists(st.integers(0, len(MARKED)), min_size=2, max_size=2).map(sorted),
    st.sampled_from(["replace", "annotate"]),
)
def test_its_edits_lie_within_its_stretch_and_give_its_text(marked, stretch, style):
    start, end = stretch
    excerpt, text = marked.excerpt(start, end, style=style), MARKED[:end]
    assert excerpt.source == Span(start, end, MARKED[start:end])
    assert all(start <= s.start <= s.end <= end for s in (*excerpt.edits, *excerpt.unresolved))
    assert set(excerpt.edits) <= set(marked.edits(style=style))
    for edit in reversed(excerpt.edits):
        text = text[: edit.start] + edit.text + text[edit.end :]
    assert text[start:] == excerpt.text


def test_a_pronoun_that_the_stretch_cuts_is_not_its_own(load):
    excerpt = load("lrc").resolve(TEXT).excerpt(32, 36)
    assert (excerpt.text, excerpt.unresolved) == ("\n\nSh", ())


@pytest.mark.parametrize("stretch", [(-1, 3), (5, 4), (0, 52), (0, None), (0.0, 3)])
def test_what_is_no_stretch_is_refused(load, stretch):
    with pytest.raises(UsageError, match="no stretch of the text, which has 51"):
        load("lrc").resolve(TEXT).excerpt(*stretch)
