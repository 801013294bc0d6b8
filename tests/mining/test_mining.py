import json
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from trees import clause, document, joined

from antecede.batch.executors import Pool
from antecede.mining.chains import induce_chains
from antecede.mining.phrases import phrase_keys
from antecede.mining.syntax import syntax_keys
from antecede.mining.vectors import factorise
from antecede.resolvers.knowledge.tables import Tables
from antecede.syntax.stems import stem_phrase

STORY = "The uncle fined Susan because she had cheated. The knife was very sharp.\n\n"


@pytest.fixture
def mine(command, monkeypatch):
    @contextmanager
    def one_thread(*_):
        with ThreadPoolExecutor(1) as executor:
            yield Pool(executor, 1)

    monkeypatch.setattr("antecede.cli.mine.open_pool", one_thread)
    return lambda *arguments: command("mine", *arguments)


@pytest.fixture
def corpus(tmp_path):
    (folder := tmp_path / "corpus").mkdir()
    (folder / "a.txt").write_text(STORY * 3)
    (folder / "b.jsonl").write_text(f"{json.dumps({'text': STORY})}\n" * 250)
    return folder


def rows(folder):
    with closing(sqlite3.connect(folder / "tables.sqlite")) as database:
        return database.execute("SELECT * FROM tables").fetchall()


def keys(brackets, kind):
    read = document(brackets)
    found = (key.split("\t") for key in syntax_keys(read.text, read.sentences))
    return [tuple(key[1:]) for key in found if key[0] == kind]


def test_agreement_settles_a_role_and_otherwise_nothing_is_counted():
    settled = clause("Susan", "thanked", "Henry", joined("because", "he", "helped"))
    assert ("thank||help-s", "o") in keys(settled, "role")
    assert keys(settled, "triple") == [("thank because", "help")]
    assert ("help-s", "thank-o") in keys(settled, "chain")
    assert keys(settled.replace("Susan", "Peter"), "role") == []


@pytest.mark.parametrize(
    "phrase", ["the lions were hunters", "very sharp knives", "dogs do not bite", "a bee stung"]
)
def test_a_phrase_is_counted_under_the_key_that_a_query_asks_for(phrase):
    head, *tail = stem_phrase(phrase.split())
    assert f"phrase\t{head}\t{' '.join(tail)}" in set(phrase_keys(f"Yes, {phrase}."))


def test_a_chain_gathers_the_slots_that_go_together():
    pairs = {("arrest-o", "steal-s"): 9, ("jail-o", "steal-s"): 6, ("bake-s", "eat-s"): 50}
    table = {slot: {"": 0} for pair in pairs for slot in pair}
    for (one, other), count in pairs.items():
        for a, b in ((one, other), (other, one)):
            table[a] |= {b: count, "": table[a][""] + count}
    assert {frozenset(chain) for chain in induce_chains(table, 130)} == {
        frozenset({"arrest-o", "steal-s", "jail-o"}),
        frozenset({"bake-s", "eat-s"}),
    }


def test_slots_with_the_same_nouns_get_the_same_vector():
    table = {f"v{i}-s": {"": 30, f"n{i // 2}": 20, f"m{i // 4}": 10} for i in range(120)}
    slots, _ = factorise(table)
    assert slots["v0-s"] @ slots["v1-s"] == pytest.approx(1)
    assert abs(slots["v0-s"] @ slots["v100-s"]) < 0.9


def test_each_table_counts_each_document_once_however_often_it_is_run(mine, corpus, tmp_path):
    for _ in range(2):
        assert mine(corpus, tmp_path / "out")[0] == 0
        tables = Tables(tmp_path / "out" / "tables.sqlite")
        assert tables.count("phrase", "knife", "be sharp") == 253
        assert tables.count("argument", "fine-s", "uncle") == 253
        assert tables.count("triple", "fine because", "cheat") == 253
        assert "cheat-s" in tables.row("mates", "fine-o")


def test_merged_runs_equal_one_run_and_no_file_counts_twice(mine, corpus, tmp_path):
    whole, one, two, both = (tmp_path / name for name in ("whole", "one", "two", "both"))
    mine(corpus, whole), mine(corpus / "a.txt", one), mine(corpus / "b.jsonl", two)
    for _ in range(2):
        assert mine(both, "--merge", one, "--merge", two)[0] == 0
        assert rows(both) == rows(whole)
    status, _, message = mine(one, "--merge", whole)
    assert status == 2 and "a.txt a second time" in message


def test_a_recount_parses_nothing(mine, corpus, tmp_path, monkeypatch):
    mine(corpus / "a.txt", tmp_path / "out")
    before = rows(tmp_path / "out")
    monkeypatch.delattr("antecede.mining.run.write_parse")
    assert mine(corpus / "a.txt", tmp_path / "out", "--recount")[0] == 0
    assert rows(tmp_path / "out") == before


def test_a_changed_file_is_not_added_to_its_old_counts(mine, corpus, tmp_path):
    mine(corpus / "a.txt", tmp_path / "out")
    (corpus / "a.txt").write_text(STORY * 2)
    status, _, message = mine(corpus / "a.txt", tmp_path / "out")
    assert status == 2 and "--recount" in message
    mine(corpus / "a.txt", tmp_path / "out", "--recount")
    assert Tables(tmp_path / "out" / "tables.sqlite").count("argument", "fine-s", "uncle") == 2


def test_a_bad_row_is_listed_and_the_rest_are_counted(mine, tmp_path):
    (tmp_path / "in.jsonl").write_text("{broken\n" + json.dumps({"text": STORY * 2 + "\ud800 _ *"}))
    assert mine(tmp_path / "in.jsonl", tmp_path / "out")[0] == 1
    assert "line 1" in json.loads((tmp_path / "out" / "errors.jsonl").read_text())["error"]
    assert Tables(tmp_path / "out" / "tables.sqlite").count("argument", "fine-s", "uncle") == 2


def test_damaged_counts_name_the_cause(mine, corpus, tmp_path):
    mine(corpus / "a.txt", tmp_path / "out", "--phrases-only")
    shutil.copy(corpus / "b.jsonl", tmp_path / "out" / "counts.sqlite")
    status, _, message = mine(tmp_path / "merged", "--merge", tmp_path / "out")
    assert status == 1 and "counts.sqlite cannot be used" in message


def test_dask_gives_the_same_tables(command, cluster, corpus, tmp_path):
    assert command("mine", corpus, tmp_path / "local", "--workers", 1)[0] == 0
    address = cluster[0].scheduler.address
    assert command("mine", corpus, tmp_path / "dask", "--scheduler", address)[0] == 0
    assert rows(tmp_path / "dask") == rows(tmp_path / "local")
