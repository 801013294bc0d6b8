"""`--summary` and `--cast`."""

import csv
import io
import json
from collections import Counter

import networkx
import pytest
import spacy
from commands import LRC
from fastapi.testclient import TestClient

from antecede import UsageError
from antecede.analysis.social_network import ties
from antecede.pipeline import cast_from
from antecede.service.app import Settings, create_app

STORY = """\
I met Edith Marlow in Paris. I liked Paris.

"Come at once," said Edith. She was pale.

"Why?" asked Tom Ashby. He frowned.
"""
STRANGERS = "Edith Marlow sat down. Tom Ashby stood. Kit waved. Edith smiled. Tom left. Kit left."


@pytest.fixture
def table(command):
    def rows(*arguments):
        status, out, _ = command("resolve", *arguments, "--summary", "--format", "csv")
        assert status == 0
        return list(csv.DictReader(io.StringIO(out)))

    return rows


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
        ("--summary --table network", "go together"),
        ("--summary --table quotes --format graphml", "go together"),
        ("--summary --kind people", "person"),
        ("--summary --kind person --resolver lrc", "follows only pronouns"),
        ("--summary --table quotes --resolver lrc", "follows only pronouns"),
    ],
)
def test_flags_that_do_not_go_together(command, flags, message):
    status, out, said = command("resolve", "--text", "Hi.", *flags.split())
    assert (status, out, message in said) == (2, "", True)


def test_the_summary_edited_in_a_spreadsheet_is_a_cast_list(table, tmp_path):
    rows = {row["entity"]: row for row in table("--text", STRANGERS)}
    assert set(rows) == {"Edith Marlow", "Tom Ashby", "Kit"}
    del rows["Kit"]
    rows["Edith Marlow"] |= {"other_names": "Edith; Kit", "goes_by": "They"}
    rows["Tom Ashby"] |= {"other_names": ""}
    with (path := tmp_path / "cast.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows["Tom Ashby"], delimiter=";")
        writer.writeheader()
        writer.writerows([*rows.values(), {"entity": "Tom"}])
    (row,) = table("--text", STRANGERS, "--cast", path)
    assert (row["entity"], row["other_names"], row["goes_by"]) == (
        "Kit",
        "Edith Marlow; Edith",
        "they",
    )


def test_a_cast_holds_in_every_output(load, command, tmp_path):
    text = "Tom met Ana, and she waved."
    (folder := tmp_path / "book").mkdir()
    (folder / "a.txt").write_text(text)
    (cast := folder / "cast.csv").write_text("entity,goes_by\nTom,she\nAna,he\n")
    wanted, flags = "Tom met Ana, and Tom waved.", ("--cast", cast, "--min-probability", 0)
    pipeline = load(cast=cast)
    assert pipeline.resolve(text).rewrite(min_probability=0) == wanted
    assert pipeline.choose(text, "she", ["Ana", "Tom"]).probabilities == (0, 1)
    assert command("rewrite", folder / "a.txt", *flags)[1] == wanted
    assert command("batch", folder, tmp_path / "out", "--workers", 1, *flags)[0] == 0
    assert json.loads((tmp_path / "out/a.txt.jsonl").read_bytes())["rewritten"] == wanted
    with TestClient(create_app(Settings(cast=cast_from(cast)))) as client:
        answer = client.post("/v1/resolve?min_probability=0", json={"text": text})
    assert answer.json()["rewritten"] == wanted
    nlp = spacy.blank("en")
    nlp.add_pipe("antecede", config={"cast": str(cast), "min_probability": 0})
    assert nlp(text)._.resolved_text == wanted


def test_a_cast_list_is_never_lost_or_ignored(load, command, tmp_path):
    (cast := tmp_path / "cast.csv").write_text("entity\nAna\n")
    flags = ("resolve", "--text", "Hi.", "--summary", "--format", "csv", "--cast")
    assert command(*flags, cast, "--output", cast)[0] == 2
    assert cast.read_text() == "entity\nAna\n"
    assert "takes no cast list" in command(*flags, cast, *LRC)[2]
    status, _, said = command(*flags, tmp_path / "absent.csv")
    assert (status, "absent.csv" in said) == (1, True)
    with pytest.raises(UsageError, match="path of a CSV file"):
        load(cast=("Ana",))
