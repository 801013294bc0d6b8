"""`knowledge` as shipped, its training, the sources that users plug in, and the paper's tables."""

import json
import re
from pathlib import Path

import pytest
from released.freeze import assemble
from trees import clause, document, joined

import antecede
from antecede.resolvers.knowledge.ranker import COMPONENTS, is_published
from antecede.runtime.folder import SHIPPED, ModelFolder, read_weights

FINED = ("Hugo fined Paul because he cheated.", "he", ["Hugo", "Paul"])
SPLIT = ("The axe split the log because it was heavy.", "it", ["the axe", "the log"])
SCHEMAS = "*****\nscore=2\nEvents: fine cheat\nScores: 1 1\n[ fine-s cheat-s ] ( firm 9.2 )\n"
MPQA = "type=weaksubj len=1 word1={} pos1=verb stemmed1=y priorpolarity={}\n"


@pytest.fixture
def twins(tmp_path):
    """Made-up sentences in DPR's format, in which the last word gives the answer away."""
    blocks = [
        f"Hugo {verb} Paul because he {reason}.\nhe\nHugo,Paul\n{answer}\n"
        for verb in ("called", "visited", "thanked", "followed", "paid", "helped")
        for reason, answer in (("sneezed", "Hugo"), ("yawned", "Paul"))
    ]
    (tmp_path / "twins.txt").write_text("\n".join(blocks))
    return tmp_path / "twins.txt"


@pytest.fixture
def plug(command, tmp_path):
    def train(option, content):
        (tmp_path / "source").write_text(content)
        return command("train", "knowledge", "-o", tmp_path / "model", option, tmp_path / "source")

    return train


def notes(folder, question):
    return antecede.load(folder).choose(*question, explain=True).evidence["notes"]


def test_shipped_knowledge_explains_itself_in_choices_and_in_text(load):
    said = load("knowledge").choose(*SPLIT, explain=True).evidence["notes"]
    assert list(said) == list(COMPONENTS) and '"axe was"' in said["phrase counts"]
    hard, easy = load("knowledge").resolve(f"{FINED[0]} Ana left. She ran.", explain=True).links
    assert hard.evidence["notes"]["decided by"] == "fast and the ranker"
    assert easy.evidence["notes"]["decided by"] == "fast"


def test_a_candidate_that_the_parser_buries_keeps_its_own_traits(load):
    nouns = "(NP (NNP Paul) (NNS plums))"
    tree = document(clause("Hugo", "gave", nouns, joined("because", "he", "starved")))
    choice = load("knowledge").choose(tree, "he", ["Hugo", "Paul"], explain=True)
    assert "agreement" not in choice.evidence["notes"]


def test_a_tie_is_no_decision(load):
    choice = load("knowledge").choose("Nobody came, because he overslept.", "he", ["Zorb", "Zorb"])
    assert (choice.index, choice.probabilities) == (None, (0.5, 0.5))


@pytest.mark.parametrize("kind", ["knowledge", "baseline-ranker"])
def test_training_writes_a_folder_that_loads(command, twins, tmp_path, kind):
    assert command("train", kind, twins, "-o", tmp_path / "model")[0] == 0
    pipeline = antecede.load(tmp_path / "model")
    assert pipeline.resolve("Ana said she won.").rewrite() == "Ana said Ana won."
    if kind == "knowledge":
        texts = (f"Tom met Henry because he {reason}." for reason in ("sneezed", "yawned"))
        assert [pipeline.choose(text, "he", ["Tom", "Henry"]).index for text in texts] == [0, 1]


def test_a_users_schemas_replace_the_chains(plug, tmp_path):
    assert plug("--schemas", SCHEMAS)[0] == 0
    said = notes(tmp_path / "model", FINED)["narrative chains"]
    assert "fine-subject goes with cheat-subject" in said


def test_a_users_lexicon_gives_the_polarity(plug, tmp_path):
    assert plug("--mpqa", MPQA.format("cheat", "positive") + MPQA.format("fine", "weakneg"))[0] == 0
    said = notes(tmp_path / "model", FINED)["heuristic polarity"]
    assert '"cheated" is positive, and Paul comes out better' in said


def test_a_users_ngrams_give_the_counts(plug, tmp_path):
    lines = "Axes were heavy\t40\r\naxe was heavy\t2\r\nthe axe was heavy\t2\r\nlog is heavy\t7\r\n"
    assert plug("--ngrams", "\ufeff" + lines)[0] == 0
    said = notes(tmp_path / "model", SPLIT)["phrase counts"]
    assert '"axe was heavy" 42 against "log was heavy" 7' in said


@pytest.mark.slow
def test_a_language_model_can_estimate_the_counts(load):
    question = ("The dog chased the car because it barked.", "it", ["the dog", "the car"])
    choice = load("knowledge-lm").choose(*question, explain=True)
    assert choice.index == 0
    assert 'times as likely as "the car barked"' in choice.evidence["notes"]["phrase counts"]


@pytest.mark.parametrize(
    "options",
    [("--language-model",), ("--from", "knowledge-lm", "--tables", SHIPPED / "knowledge")],
)
def test_the_language_models_weights_need_no_training(command, tmp_path, options):
    assert command("train", "knowledge", *options, "-o", tmp_path / "model")[0] == 0
    own, shipped = map(ModelFolder.open, (tmp_path / "model", SHIPPED / "knowledge-lm"))
    assert own.settings | {"shares_tables": True} == shipped.settings
    assert read_weights(own.path)["G9"] == read_weights(shipped.path)["G9"]
    assert antecede.load(own.path).resolve("Ana said she won.").rewrite() == "Ana said Ana won."


@pytest.mark.parametrize("name", ["knowledge", "knowledge-lm"])
def test_no_rule_of_the_paper_has_a_weight_against_it_unless_the_docs_say_why(name):
    page = (Path(__file__).parents[2] / "docs" / "replication.md").read_text(encoding="utf-8")
    explained = set(re.findall(r"\w+", page.partition("### Negative weights")[2].split("\n#")[0]))
    weights = read_weights(SHIPPED / name)
    assert {
        n for n, w in weights.items() if w < 0 and is_published(n) and "=" not in n
    } <= explained


def test_weights_keep_the_features_that_they_were_fitted_to(command, twins, tmp_path):
    old = assemble("knowledge", tmp_path / "old")
    (tmp_path / "schemas").write_text(SCHEMAS)
    for name, how in (("kept", ("--schemas", tmp_path / "schemas")), ("fitted", (twins,))):
        assert command("train", "knowledge", *how, "--from", old, "-o", tmp_path / name)[0] == 0
    kept, fitted = (ModelFolder.open(tmp_path / name) for name in ("kept", "fitted"))
    assert ("features" in kept.settings, fitted.settings["features"]) == (False, 3)
    ModelFolder(fitted.path, fitted.settings | {"features": 4}).save()
    with pytest.raises(antecede.ModelError, match="Upgrade antecede"):
        antecede.load(fitted.path)


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--schemas", SCHEMAS[:-5], "line 5: expected a chain"),
        ("--schemas", "", "is empty"),
        ("--mpqa", "type=weaksubj word1=go\n", "line 1: expected the MPQA"),
        ("--ngrams", "axe was\t3\naxe was heavy many\n", "line 2: expected words, a tab"),
        ("--tables", "no folder", "tables.sqlite is missing or damaged"),
    ],
)
def test_a_damaged_source_names_the_cause(plug, tmp_path, option, content, message):
    status, _, said = plug(option, content)
    assert status == 1 and message in said
    assert not (tmp_path / "model" / "model.json").exists()


@pytest.mark.parametrize("name", ["tables.sqlite", "lexicons.json", "weights.json"])
def test_a_damaged_folder_names_the_file(plug, tmp_path, name):
    plug("--schemas", SCHEMAS)
    path = tmp_path / "model" / name
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(antecede.ModelError, match=name):
        notes(tmp_path / "model", SPLIT)


def test_one_command_gives_tables_2_to_5(command, twins):
    options = ("--input-format", "dpr", "--study", "--training", twins, "--format", "json")
    tables = json.loads(command("evaluate", twins, *options)[1])
    resolvers = [row["resolver"] for row in tables["table_3"]]
    assert resolvers == [
        "random",
        "sieve",
        "baseline-ranker",
        "combined",
        "knowledge",
        "knowledge, as published",
    ]
    assert tables["table_3"][-1]["paper_correct"] == 73.05
    assert [len(tables[f"table_{n}"]) for n in (2, 4, 5)] == [8, 18, 16]
    alone = {row["component"]: row for row in tables["table_5"]}
    assert alone["lexical features"]["correct"] == alone["phrase counts"]["no_decision"] == 100
    counts = {row["component"]: (row["features"], row["as_published"]) for row in tables["table_2"]}
    assert counts["lexical features"][0] > counts["lexical features"][1] > 0


@pytest.mark.parametrize("text", ["Ana rang Tom because", "Tom rang Ana because"])
@pytest.mark.parametrize(("pronoun", "wanted"), [("she", 0), ("he", 1)])
def test_a_given_name_tells_gender_though_it_could_be_a_surname(load, text, pronoun, wanted):
    choice = load("knowledge").choose(f"{text} {pronoun} was late.", pronoun, ["Ana", "Tom"])
    assert choice.index == wanted
