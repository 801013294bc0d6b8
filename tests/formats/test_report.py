"""The report's markup. tests/pages has it in a browser."""

import re
import textwrap
from dataclasses import replace
from html import unescape
from xml.etree.ElementTree import fromstring

import pytest
from commands import LRC
from hypothesis import given
from hypothesis import strategies as st

from antecede.core.text import Span
from antecede.report.lines import breaks_in
from antecede.report.marks import Mark
from antecede.report.parts import quoted
from antecede.report.section import section
from antecede.report.text import marked_text

PROSE = textwrap.fill("The rain fell on the roofs, and Ana ran down into the streets. " * 5, 70)
LONG = "The ferryman, a tall man with a lantern, took the ticket and read it"
TABLE = f"{'boat':<56}  fare\n{'ferry':<56}    12\n{'skiff':<56}     3"


def kept_lines(text):
    return sum(found.kind != "wrap" for found in breaks_in(text))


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
        (f"{PROSE}\n\n" + "\n".join([LONG] * 4), 5),
        (f"{PROSE}\n\n{LONG[:56]}\n{LONG[:56]}", 3),
        (f"{PROSE}\n\n{LONG} to\nAna.", 2),
        (f"{PROSE}\n\n{TABLE}", 4),
        (PROSE.replace(". ", ".  "), 1),
    ],
)
def test_only_wrapped_lines_are_joined(text, lines):
    assert kept_lines(text) == lines


def shown(source):
    return fromstring(f"<div>{''.join(marked_text(source, []))}</div>")


@pytest.mark.parametrize(
    ("end", "joined"), [(" well-", "well-known"), (" it—", "it—known"), (" -", "- known")]
)
def test_a_wrap_after_a_hyphen_adds_no_space(end, joined):
    assert joined in "".join(shown(f"{PROSE}\n\n{LONG}{end}\nknown.").itertext())


def test_a_table_keeps_its_columns():
    rows = shown(f"{PROSE}\n\n{TABLE}").findall(".//p[@class='row']")
    assert [row.text for row in rows] == TABLE.splitlines()


def test_marks_of_direction_stay_in_the_text_and_out_of_labels(load):
    text = "Susan \u202aJones\u202c said that she won \u2067gold\u2069."
    assert "".join(shown(text).itertext()) == text
    assert "\ufffd" not in section(load("lrc").resolve(text))
    assert quoted("\u202eAna") == "Ana"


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


def labels(result):
    return re.findall(r'aria-label="([^"]*)"', section(result, 0.8))


@pytest.mark.parametrize(
    ("word", "probability", "heard"),
    [
        ("It", None, "It (refers to nothing)"),
        ("It", 0.6, "It (perhaps refers to nothing)"),
        ("They", None, "They (perhaps refers to nothing)"),
    ],
)
def test_doubt_that_a_pronoun_refers_to_nothing(load, word, probability, heard):
    result = load("lrc").resolve(f"{word} drove on.")
    link = replace(result.links[0], status="nonreferential", probability=probability)
    assert labels(replace(result, links=(link,))) == [heard]


def test_doubt_about_a_speaker_reaches_the_speakers_i(load):
    result = load("lrc").resolve('Ana said she won. "I won." "Good."')
    (ana,), (first, second) = result.clusters, result.quotes
    ana = replace(ana, mentions=(*ana.mentions, Span(19, 20, "I")))
    first = replace(first, speaker=ana.name, cluster=0, probability=0.5)
    assert labels(replace(result, clusters=(ana,), quotes=(first, second)))[1:] == [
        "Said perhaps by Ana:",
        "I (perhaps Ana)",
        "Speaker not found:",
    ]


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
