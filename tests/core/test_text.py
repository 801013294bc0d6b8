import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede import InputError
from antecede.core.text import CODE, MAX_CHARACTERS, Substitution, Text
from antecede.formats.markup.reading import read_text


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
    assert read_text(source, "markdown").clean == "Ana\nSee her page or Unix.\nAnd this."


def marked_up():
    source = "Zoe\u0308’s <b> old\n</b>`a  b` &amp; c|d <br>e"
    hidden = [
        Substitution(7, 10),
        Substitution(15, 19),
        Substitution(19, 25, CODE, "code", "`a  b`"),
        Substitution(26, 31, "&", "character", "&amp;"),
        Substitution(36, 40, "\r"),
    ]
    return Text(source, hidden, lambda prose: prose.replace("|", "\\|"))


def test_spaces_around_markup_become_one():
    text = marked_up()
    assert text.clean == "Zoë's old Unix & c|d e"
    assert list(text.line_ends) == [9, 20]


def test_wording_has_the_sources_spelling_and_no_markup():
    text = marked_up()
    assert text.wording(0, len(text.clean)) == "Zoe\u0308’s old `a  b` &amp; c\\|d e"
    assert text.shown(0, len(text.clean)) == "Zoë's old `a  b` & c|d e"


def test_a_stretch_with_markup_or_code_is_not_plain():
    text = marked_up()
    plain = [text.is_plain(*place) for place in [(0, 5), (0, 9), (6, 9), (10, 14), (15, 20)]]
    assert plain == [True, False, True, False, True]
    assert not Text("**he**'s here").is_plain(0, 4)
