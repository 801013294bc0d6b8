"""The report's markup. tests/pages has it in a browser."""

import re
import textwrap
from html import unescape
from xml.etree.ElementTree import fromstring

import pytest
from commands import LRC
from hypothesis import given
from hypothesis import strategies as st

from antecede.report.lines import breaks_in
from antecede.report.marks import Mark
from antecede.report.section import section
from antecede.report.text import marked_text

PROSE = textwrap.fill("The rain fell on the roofs, and Ana ran down into the streets. " * 5, 70)
LONG = "The ferryman, a tall man with a lantern, took the ticket and read it"


def kept_lines(text):
    return sum(found.kind != "wrap" for found in breaks_in(text)) + 1


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("", 1),
        (PROSE, 1),
        (PROSE.replace("\n", "\r\n"), 1),
        (textwrap.indent(PROSE, "    "), 1),
        (f"{PROSE}\n\n{PROSE}", 2),
        (f"A TITLE\n{PROSE}", 2),
        (f"{PROSE}\n\n{LONG}.\n    {LONG}.", 3),
        (f"{PROSE}\n\n- {LONG}\n- {LONG}\n1. {LONG}", 4),
        (f"{PROSE}\n\nAna: {LONG}\nTom: {LONG}\n[10:02] Ana: {LONG}", 4),
        (f"{PROSE}\n\n```\n{LONG}\n{LONG.lower()}\n```\n{PROSE}", 6),
        (f"{LONG}.\n{LONG}.\n{LONG}.", 3),
        ("so much depends\nupon this short\nline of verse", 3),
    ],
)
def test_only_wrapped_lines_are_joined(text, lines):
    assert kept_lines(text) == lines


@given(st.text("ab <&\n", max_size=30), st.lists(st.tuples(*[st.integers(0, 30)] * 2), max_size=6))
def test_any_marks_nest_and_cover_just_their_own_text(source, places):
    places = [(start, end) for start, end in places if start < end <= len(source)]
    marks = [Mark(*place, "m", [f'id="{n}"']) for n, place in enumerate(places)]
    root = fromstring(f"<div>{''.join(marked_text(source, marks))}</div>")
    assert "".join(root.itertext()).split() == source.split()
    for n, (start, end) in enumerate(places):
        held = "".join("".join(part.itertext()) for part in root.iterfind(f".//*[@id='{n}']"))
        assert "".join(held.split()) == "".join(source[start:end].split())


def notes(html):
    return [unescape(note) for note in re.findall(r'data-note="([^"]*)"', html)]


def test_the_filters_reasons_need_explain(command):
    arguments = ("resolve", "--text", "Emily passed, and she is a nurse.", "--format", "html", *LRC)
    plain, explained = command(*arguments)[1], command(*arguments, "--explain")[1]
    assert notes(plain) == ["Emily", "she → Emily"]
    assert notes(explained)[2].endswith("no pronoun can refer to this (indefinite, predicate)")
    assert ('data-why="Weighed: Emily' in explained, 'data-why="' in plain) == (True, False)


def test_code_is_named_by_itself(load):
    result = load("lrc").resolve("Call `run()` now. It returns a list.", markup="markdown")
    assert notes(section(result)) == ["`run()`", "It → `run()`"]


@pytest.mark.parametrize("resolver", ["lrc", "standard"])
@pytest.mark.parametrize("emoji", ["👍🏽", "🫠", "👩🏾‍🎓", "❤️", "🇬🇧"])
def test_an_emoji_hides_no_pronoun(load, resolver, emoji):
    result = load(resolver).resolve(f"Tom left. {emoji}He said that Susan saw him{emoji}.")
    assert [link.pronoun.text for link in result.links] == ["He", "him"]
