"""What users stored with an earlier release still opens."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from released.freeze import HERE, assemble, restore_times

from antecede.runtime.folder import SHIPPED

#: The wording of a rewrite may improve, so these need only be there.
REWRITING = ("rewritten", "edits")
ONE_WORKER = ("--workers", 1)


def rows_of(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def released_part(now, then):
    """`now` without the fields that were added after `then` was written."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: released_part(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(released_part, now, then))
    return now


def assert_same_rows(now, then):
    def settled(rows):
        return [row | {key: type(row[key]) for key in REWRITING if key in row} for row in rows]

    assert released_part(settled(now), settled(then)) == settled(then)


def tables_of(folder):
    with closing(sqlite3.connect(folder / "tables.sqlite")) as database:
        return sorted(database.execute("SELECT * FROM tables"))


@pytest.fixture
def answers(command):
    """A resolver's results and choices for the frozen inputs."""

    def rows(*arguments):
        status, output, _ = command(*arguments, "--format", "jsonl")
        assert status == 0
        return [json.loads(line) for line in output.splitlines()]

    return lambda resolver: (
        rows("resolve", HERE / "texts.jsonl", "--resolver", resolver),
        rows("choose", HERE / "questions.jsonl", "--resolver", resolver),
    )


def frozen_answers(name):
    return tuple(rows_of(HERE / folder / f"{name}.jsonl") for folder in ("results", "choices"))


@pytest.fixture
def copy(tmp_path):
    def copied(name):
        restore_times(folder := shutil.copytree(HERE / name, tmp_path / name))
        return folder

    return copied


def test_a_users_knowledge_folder_gives_the_same_rows(answers, tmp_path, monkeypatch):
    monkeypatch.chdir(assemble("knowledge", tmp_path / "knowledge").parent)
    for now, then in zip(answers("./knowledge"), frozen_answers("knowledge-folder"), strict=True):
        assert_same_rows(now, then)


def test_a_folder_of_boosted_trees_gives_the_same_rows(answers, monkeypatch):
    monkeypatch.chdir(HERE)
    for now, then in zip(answers("./fast"), frozen_answers("fast"), strict=True):
        assert_same_rows(now, [row | {"resolver": "./fast"} for row in then])


@pytest.mark.parametrize("kind", ["standard", pytest.param("accurate", marks=pytest.mark.slow)])
def test_an_encoders_folder_gives_the_same_referents_and_choices(answers, tmp_path, kind):
    """Not probabilities or near ties: those of an 8-bit encoder vary with the processor."""

    def decisions(results, choices):
        links = [link for row in results for link in row["links"]]
        referents = [(link["pronoun"], link["status"], link["referents"]) for link in links]
        return referents, [row["choice"] for row in choices if row["id"] in ("gender", "bark")]

    folder = HERE / kind if kind == "standard" else assemble(kind, tmp_path / kind)
    assert decisions(*answers(folder)) == decisions(*frozen_answers(f"{kind}-folder"))


@pytest.mark.parametrize("kind", ["standard", pytest.param("accurate", marks=pytest.mark.slow)])
def test_a_readers_folder_keeps_its_referents_under_the_new_decoder(answers, tmp_path, kind):
    def referents(rows):
        return [(link["pronoun"], link["referents"]) for row in rows for link in row["links"]]

    folder = shutil.copytree(HERE / "b7c1d73" / "standard", tmp_path / kind)
    shutil.copy(HERE / "b7c1d73" / kind / "model.json", folder)
    if kind == "accurate":
        shutil.copy(SHIPPED / "accurate" / "reasoner.safetensors", folder)
    results, choices = answers(folder)
    assert referents(results) == referents(rows_of(HERE / "b7c1d73" / "results" / "standard.jsonl"))
    assert [row["choice"] for row in choices if row["id"] == "gender"] == [
        row["choice"] for row in frozen_answers("standard-folder")[1] if row["id"] == "gender"
    ]


def test_a_cast_list_binds_all_its_names(load, caplog):
    story = (HERE / "b7c1d73" / "story.txt").read_text(encoding="utf-8")
    result = load(cast=HERE / "b7c1d73" / "cast.csv").resolve(story)
    wordings = [{span.text for span in cluster.mentions} for cluster in result.clusters]
    for names in ({"Birdie", "Edith Marlow", "Marlow"}, {"Roe", "Captain Roe"}):
        assert any(names <= own for own in wordings)
    assert not caplog.records


@pytest.mark.parametrize("options", [(), ("--recount",)])
def test_a_mining_folder_keeps_its_parses_and_counts_nothing_twice(command, copy, options):
    mining = copy("mining")
    mined = mining / "mined"

    def parses():
        return {path: path.stat().st_mtime_ns for path in (mined / "parses").iterdir()}

    before = parses()
    assert command("mine", mining / "corpus", mined, *options, *ONE_WORKER)[0] == 0
    assert tables_of(mined) == tables_of(HERE / "mining" / "mined")
    assert parses() == before


def test_a_mining_folder_merges_with_a_new_run(command, copy):
    mining = copy("mining")
    merge = ("--merge", mining / "mined", "--parser", "en_core_web_sm")
    assert command("mine", mining / "more", mining / "new", *merge, *ONE_WORKER)[0] == 0
    assert tables_of(mining / "new") == tables_of(mining / "merged") != tables_of(mining / "mined")


def test_mined_tables_train_a_model(command, load, copy, tmp_path):
    tables = copy("mining") / "mined"
    assert command("train", "knowledge", "--tables", tables, "-o", tmp_path / "model")[0] == 0
    question = ("The knife cut the rope because it was sharp.", "it", ["The knife", "the rope"])
    notes = load(tmp_path / "model").choose(*question, explain=True).evidence["notes"]
    assert '"knife was sharp" 3 against "rope was sharp" 0' in notes["phrase counts"]
