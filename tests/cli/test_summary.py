"""The tables of `--summary`."""

import csv
import io
import json
from collections import Counter
from dataclasses import replace

import networkx
import pytest
from commands import LRC

from antecede.analysis.social_network import ties
from antecede.analysis.tables import TABLES

STORY = """\
I met Edith Marlow in Paris. I liked Paris.

"Come at once," said Edith. She was pale.

"Why?" asked Tom Ashby. He frowned.
"""
BOOK = """\
CHAPTER I

Edith Marlow rowed the boat. She lost her hat. Edith was cold.

CHAPTER II

"Come at once," said Edith.

Tom Ashby thanked Edith. He rowed. Tom rowed again.
"""


def test_the_entities(table):
    rows = table("--text", STORY)
    released = ["document", "entity", "other_names", "mentions", "pronouns"]
    assert list(rows[0]) == [*released, "kind", "goes_by", "quotes"]
    assert [list(row.values())[1:] for row in rows] == [
        ["Edith Marlow", "Edith", "3", "1", "person", "she", "1"],
        ["(narrator)", "", "2", "0", "person", "", "0"],
        ["Paris", "", "2", "0", "place", "", "0"],
        ["Tom Ashby", "", "2", "1", "person", "he", "1"],
    ]
    assert [row["entity"] for row in table("--text", STORY, "--kind", "place")] == ["Paris"]


def test_a_lone_they_for_two_people_keeps_its_row(table):
    (row,) = table("--text", "Nora phoned Felix. They argued.", *LRC)
    assert (row["entity"], row["mentions"], row["goes_by"]) == ("Nora and Felix", "1", "they")


def test_the_quotations(table, command):
    rows = table("--text", STORY, "--table", "quotes")
    assert [(row["line"], row["speaker"], row["quote"]) for row in rows] == [
        ("3", "Edith Marlow", '"Come at once,"'),
        ("5", "Tom Ashby", '"Why?"'),
    ]
    assert all(STORY[int(row["start"]) : int(row["end"])] == row["quote"] for row in rows)
    assert table("--text", STORY, "--table", "quotes", "--kind", "place") == []
    out = command("resolve", "--text", STORY, "--summary", "--table", "quotes")[1]
    assert out.splitlines()[1].split()[:3] == ["5", "Tom", "Ashby"]


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_the_mentions(table):
    rows = table("--text", BOOK, "--table", "mentions", "--kind", "person")
    assert all(BOOK[int(row["start"]) : int(row["end"])] == row["text"] for row in rows)
    assert cells(rows[:6], "entity", "chapter", "text", "form") == [
        ("Edith", "1", "Edith Marlow", "name"),
        ("Edith", "1", "She", "pronoun"),
        ("Edith", "1", "her", "pronoun"),
        ("Edith", "1", "Edith", "name"),
        ("Edith", "2", "Edith", "name"),
        ("Tom Ashby", "2", "Tom Ashby", "name"),
    ]
    rows = table("--text", "The pilot said that she won.", "--table", "mentions", *LRC)
    assert cells(rows, "chapter", "form") == [("0", "description"), ("0", "pronoun")]


def test_the_chapters(table):
    rows = table("--text", BOOK, "--table", "chapters", "--kind", "person")
    assert cells(rows, "entity", "chapter", "heading", "mentions", "quotes") == [
        ("Edith", "1", "CHAPTER I", "4", "0"),
        ("Edith", "2", "CHAPTER II", "2", "1"),
        ("Tom Ashby", "2", "CHAPTER II", "3", "0"),
    ]


def test_the_words(table):
    rows = table("--text", BOOK, "--table", "words", "--kind", "person")
    assert cells(rows, "entity", "role", "word", "count") == [
        *(("Edith", "agent", verb, "1") for verb in ("row", "lose", "say")),
        ("Edith", "patient", "thank", "1"),
        ("Edith", "possessor", "hat", "1"),
        ("Edith", "modifier", "cold", "1"),
        ("Tom Ashby", "agent", "row", "2"),
        ("Tom Ashby", "agent", "thank", "1"),
    ]


def test_who_speaks_to_whom(load):
    """The speakers are set here, so that no model has to be right."""
    text = 'CHAPTER I\n\nAna said she won.\n\n"Go."\n\n"Now."\n\nTom said he lost.'
    result = load("lrc").resolve(text)
    ana = result.clusters[0].name
    quotes = [replace(quote, speaker=ana, cluster=0, addressee=1) for quote in result.quotes]
    result = replace(result, quotes=tuple(quotes))
    assert [row[-2:] for row in TABLES["quotes"].rows(result, None)] == [(1, "Tom")] * 2
    assert list(TABLES["network"].rows(result, None)) == [
        ("Ana", "Tom", 0, 2, 0, 1),
        ("Tom", "Ana", 0, 0, 1, 0),
    ]


@pytest.mark.parametrize("name", TABLES)
def test_each_table_is_safe_in_a_spreadsheet_and_a_terminal(command, tmp_path, name):
    row = {"id": "=1+1", "text": BOOK.replace("at once", "at \x1b once")}
    (path := tmp_path / "a.jsonl").write_text(f'{json.dumps(row)}\n{{"text": ""}}')
    flags = ("resolve", path, "--summary", "--table", name)
    shown, saved = command(*flags)[1], command(*flags, "--format", "csv")[1]
    header, *rows = csv.reader(io.StringIO(saved))
    assert {(row[0], len(row)) for row in rows} == {("'=1+1", len(header))}
    assert ("Edith" in shown, "\x1b" in shown + saved) == (True, False)


def test_the_network_of_several_documents_is_one_graph(command, tmp_path):
    rows = [{"id": "<a>&\x00\uffff", "text": STORY}, {"text": 5}, {"id": "b", "text": STORY}]
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    status, out, _ = command(
        "resolve", path, "--summary", "--table", "network", "--format", "graphml"
    )
    graph = networkx.parse_graphml(out)
    assert status == 1
    assert Counter(dict(graph.nodes("document")).values()) == {"<a>&\ufffd\ufffd": 3, "b": 3}
    label = graph.nodes("label")
    assert Counter(
        (*sorted((label[a], label[b])), w) for a, b, w in graph.edges(data="weight")
    ) == {
        ("(narrator)", "Edith Marlow", 1): 2,
        ("Edith Marlow", "Tom Ashby", 1): 2,  # He answers her.
    }


@pytest.mark.parametrize(
    ("gap", "markup", "together"),
    [
        (" ", None, 1),
        ("\n", None, 1),
        ("\r\n\r\n", None, 0),
        ("</p><p>", "html", 0),
        (" Rain fell." * 150 + " ", None, 0),
    ],
)
def test_a_passage_is_a_paragraph_or_a_piece_of_one(load, gap, markup, together):
    result = load("lrc").resolve(f"Ana said she won.{gap}Tom said he lost.", markup=markup)
    assert len(result.clusters) == 2
    assert ties(result, {0, 1})[0, 1] == together


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--kind person", "only with --summary"),
        ("--table quotes", "only with --summary"),
        ("--format graphml", "only with --summary"),
        ("--summary --format html", "text, csv or graphml"),
        ("--summary --table quotes --format graphml", "only for --table network"),
        ("--summary --table words --resolver lrc", "follows only pronouns"),
        ("--summary --kind people", "person"),
        ("--summary --kind person --resolver lrc", "follows only pronouns"),
        ("--summary --table quotes --resolver lrc", "follows only pronouns"),
    ],
)
def test_flags_that_do_not_go_together(command, flags, message):
    status, out, said = command("resolve", "--text", "Hi.", *flags.split())
    assert (status, out, message in said) == (2, "", True)
