import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede import InputError
from antecede.core.text import MAX_CHARACTERS, Text
from antecede.formats.markdown import hidden_parts


@pytest.mark.parametrize(
    ("source", "clean"),
    [
        ("Ana\r\nleft.\r\n\r\nShe  waved.", "Ana left.\nShe waved."),
        ("\ufeffShe\u00a0wa\u00adved\u200b.", "She waved."),
        ("“She’s Zoe\u0308.”", '"She\'s Zoë."'),
        ("_she_ and **he**, snake_case and _ .", "she and he, snake_case and _ ."),
        ("a\x00b \ud800", "a b \ufffd"),
        ("No" + "!" * 500, "No!!!"),
        ("word " * 50 + "end.\nNext", "word " * 50 + "end.\nNext"),
    ],
)
def test_clean_copy(source, clean):
    assert Text(source).clean == clean


def test_span_covers_the_source_of_a_changed_word():
    text = Text("\ufeff  Zoe\u0308\u200b  left")
    start = text.clean.index("Zoë")
    assert text.span(start, start + 3).text == "Zoe\u0308"


@given(st.text(st.sampled_from("ab _*\n\r\u200b\u0301’…!\ud800")))
def test_offsets_map_there_and_back(source):
    text = Text(source)
    for position, character in enumerate(text.clean):
        span = text.span(position, position + 1)
        assert source[span.start : span.end] == span.text
        if span.text == character == "b":
            assert text.clean_offset(span.start) == position


def test_text_past_the_limit_is_refused():
    with pytest.raises(InputError, match="limit is 20,000,000"):
        Text("a" * (MAX_CHARACTERS + 1))


def test_markdown_hides_what_is_not_prose():
    source = (
        "---\ntitle: it\n---\n\n# Ana\n- See [her page](http://a.example/it 'his') or `it`.\n"
        "- And [this][it].\n\n```\nit = 1\n```\n\n    it = 2\n\n[it]: http://a.example/she\n"
    )
    assert Text(source, hidden_parts(source)).clean == "Ana\nSee her page or X.\nAnd this."
