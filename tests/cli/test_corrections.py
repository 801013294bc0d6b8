"""What `--cast` corrects, and what it says of names that it cannot bind."""

import csv
import json
import shlex
from html import unescape
from pathlib import Path

import pytest
import spacy
from commands import LRC
from fastapi.testclient import TestClient

from antecede import UsageError
from antecede.pipeline import cast_from
from antecede.service.app import Settings, create_app

RELEASED = Path(__file__).parent.parent / "released/b7c1d73"
STRANGERS = "Edith Marlow sat down. Tom Ashby stood. Kit waved. Edith smiled. Tom left. Kit left."
TOLD = 'I met Edith Marlow. I bowed.\n\n"Good day, Mr. Hale," said Edith. "Sit, Mr. Hale."'
FERRY = "Edith Marlow paid the ferryman. Tom Ashby left. The ferryman slept. Tom ran. Edith sang."


@pytest.fixture
def cast(tmp_path):
    def written(rows):
        path = tmp_path / "cast.csv"
        path.write_text(f"entity,other_names,goes_by\n{rows}\n", encoding="utf-8")
        return path

    return written


@pytest.fixture
def people(table):
    """The words of each person's mentions, by what the person is called."""

    def found(text, cast):
        words = {}
        for row in table("--text", text, "--table", "mentions", "--kind", "person", "--cast", cast):
            words.setdefault(row["entity"], []).append(row["text"])
        return words

    return found


def save(path, rows):
    """As a spreadsheet does in much of Europe."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_merged_rows_take_the_name_that_they_were_given(people, cast):
    found = people(STRANGERS, cast("Edith Marlow,Edith; Kit,"))
    assert found["Edith Marlow"] == ["Edith Marlow", "Kit", "Edith", "Kit"]


def test_a_split(people, cast):
    found = people(f"{STRANGERS} {STRANGERS}", cast("Tom Ashby,,\nTom,,"))
    assert (found["Tom Ashby"], found["Tom"]) == (["Tom Ashby"] * 2, ["Tom"] * 2)


def test_a_new_name_need_not_be_in_the_text(people, cast):
    assert people(STRANGERS, cast("Christopher,Kit,"))["Christopher"] == ["Kit", "Kit"]


def test_goes_by(load, cast):
    result = load(cast=cast("Tom,,she\nAna,,he")).resolve("Tom met Ana, and she waved.")
    assert result.links[0].referents[0].text == "Tom"


def test_a_description(people, cast):
    found = people(FERRY, cast("Tom Ashby,Tom; the ferryman,"))
    assert found["Tom Ashby"] == ["the ferryman", "Tom Ashby", "The ferryman", "Tom"]


@pytest.mark.parametrize(
    ("rows", "name", "words"),
    [
        ("Mr. Hale,(narrator),", "Mr. Hale", ["I", "I", "Mr. Hale", "Mr. Hale"]),
        (
            "Edith,Edith Marlow; (narrator),\nMr. Hale,,",
            "Edith",
            ["I", "Edith Marlow", "I", "Edith"],
        ),
        ("(narrator),,\nMr. Hale,,\nEdith,Edith Marlow,", "(narrator)", ["I", "I"]),
        ("Arthur,(Narrator),\nMr. Hale,,\nEdith,Edith Marlow,", "Arthur", ["I", "I"]),
    ],
)
def test_the_narrator(people, cast, rows, name, words):
    assert people(TOLD, cast(rows))[name] == words


def test_a_speaker_called_narrator_is_not_the_narrator(people, cast):
    assert people("I sat. I slept.", cast("Narrator,,")) == {"(narrator)": ["I", "I"]}


def test_the_summary_edited_in_a_spreadsheet_is_a_cast_list(table, tmp_path):
    rows = {row["entity"]: row for row in table("--text", STRANGERS)}
    assert set(rows) == {"Edith Marlow", "Tom Ashby", "Kit"}
    edith = rows["Edith Marlow"] | {"other_names": "Edith; Kit", "goes_by": "They"}
    edited = [edith, rows["Tom Ashby"] | {"other_names": ""}, {"entity": "Tom"}]
    (row,) = table("--text", STRANGERS, "--cast", save(tmp_path / "a.csv", edited))
    assert (row["entity"], row["other_names"]) == ("Edith Marlow", "Kit; Edith")
    assert row["goes_by"] == "they"


def test_a_summarys_descriptions_can_be_merged(people, tmp_path):
    text = "The ferryman slept. Edith woke the ferryman. Edith paid the cook. The cook sang."
    row = {"entity": "The ferryman", "other_names": "the cook", "mentions": 2, "kind": "person"}
    assert len(people(text, save(tmp_path / "a.csv", [row]))["The ferryman"]) == 4


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (FERRY, "Tom Ashby,Tom; the ferryman,"),
        (TOLD, "Arthur,Mr. Hale; (narrator),"),
        (TOLD, "Zo,,"),
    ],
)
def test_a_summary_passed_back_changes_nothing(table, cast, tmp_path, text, first):
    rows = table("--text", text, "--cast", cast(first))
    assert table("--text", text, "--cast", save(tmp_path / "again.csv", rows)) == rows


def test_a_summary_of_an_earlier_release_is_a_cast_list(table):
    rows = table(RELEASED / "story.txt", "--cast", RELEASED / "cast.csv")
    assert (rows[0]["entity"], rows[0]["other_names"]) == ("Birdie", "Edith Marlow; Marlow")


def test_a_description_that_is_left_to_the_resolver_is_reported(command, tmp_path):
    path = save(tmp_path / "a.csv", [{"entity": "the door", "mentions": 2}])
    said = command("resolve", "--text", "Ana shut the door. " * 3, "--cast", path)[2]
    assert "The resolver decides on 'the door'" in said


@pytest.mark.parametrize("verb", ["resolve", "rewrite"])
def test_a_name_is_reported_if_no_document_has_it(command, cast, tmp_path, verb):
    (one := tmp_path / "1.txt").write_text("Edith sat down.")
    (two := tmp_path / "2.txt").write_text("Kit waved.")
    status, _, said = command(verb, one, two, "--cast", cast("Edith,Edyth; Kit,\n(narrator),,"))
    assert (status, len(said.splitlines())) == (0, 1)
    assert "has no 'Edyth', '(narrator)', which" in said


def test_a_name_is_reported_once_in_python(load, cast, caplog):
    pipeline = load(cast=cast("Edith,Edyth; Kit,"))
    assert len(list(pipeline.resolve_many(["Edith sat down.", "Kit waved."]))) == 2
    pipeline.resolve("Edith sat down.")
    assert [message.split(",")[0] for message in caplog.messages] == ["The text has no 'Edyth'"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("-x.txt", "{flags} -- -x.txt"),
        ("it's  $(x); <b> & y.txt", "'it'\"'\"'s  $(x); <b> & y.txt' {flags}"),
    ],
)
def test_the_reports_command_is_quoted_for_a_shell(command, tmp_path, monkeypatch, name, words):
    monkeypatch.chdir(tmp_path)
    Path(name).write_text(STRANGERS)
    flags = "--format html --min-probability 0.0 --explain"
    html = command("resolve", *shlex.split(flags), "--", name)[1]
    wanted = words.format(flags=f"{flags} --cast cast.csv --output corrected.html")
    assert unescape(html.partition("<pre>")[2].partition("<")[0]) == f"antecede resolve {wanted}"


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
