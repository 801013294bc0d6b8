import json
from xml.etree import ElementTree

import pytest
from corpus import conllu

from antecede.evaluation.metrics.clusters import METRICS, cluster_scores


@pytest.mark.parametrize(
    ("name", "recall", "precision"),
    [
        ("MUC", 2 / 5, 2 / 5),
        ("B-cubed", 5 / 12, 1 / 2),
        ("CEAF-e", 13 / 20, 13 / 30),
        ("LEA", 5 / 21, 1 / 3),
    ],
)
def test_cluster_metrics(name, recall, precision):
    key, response = [set("abc"), set("defg")], [set("ab"), set("cd"), set("fghi")]
    assert cluster_scores(METRICS[name], [(key, response)])[:2] == pytest.approx(
        (recall, precision)
    )
    assert cluster_scores(METRICS[name], [(key, key)]).f1 == 1
    assert cluster_scores(METRICS[name], [(key, [])]).f1 == 0


@pytest.fixture
def corpus(tmp_path):
    """A search from the subject gets three of four right, and most-recent the other one."""
    path = tmp_path / "a.conllu"
    path.write_text("".join(map(conllu, ["Ana", "Clara", "Maria"])) + conllu("Susan", she=2))
    return path


@pytest.mark.parametrize("gold", [[], ["--gold", "--parser", "absent"]])
def test_evaluate(command, corpus, gold):
    options = ("--resolver", "hobbs", "--against", "most-recent", "--errors", "--format", "json")
    tables = json.loads(command("evaluate", corpus, *options, *gold)[1])
    assert [(row["link"], row["expletives_left_alone"]) for row in tables["overall"]] == [
        (75, 100),
        (25, 100),
    ]
    assert tables["by_genre"] == [{"genre": "tale", "pronouns": 4, "link": 75, "referent": 75}]
    assert (tables["comparison"][0]["difference"], tables["comparison"][0]["high"]) == (50, 100)
    assert [(row["document"], row["referent"]) for row in tables["errors"]] == [
        ("Susan-nurse", "Susan")
    ]
    assert tables["clusters"][0] == {"metric": "MUC", "recall": 75, "precision": 75, "f1": 75}


def test_calibration_and_its_plot(command, corpus, tmp_path):
    out = command(
        "evaluate", corpus, "--resolver", "fast", "--plot", tmp_path / "a.svg", "--format", "json"
    )[1]
    bins = json.loads(out)["calibration"]
    assert sum(row["referents"] for row in bins) == 4
    assert len(ElementTree.parse(tmp_path / "a.svg").findall("{*}circle")) == len(bins)


def test_study(command, corpus):
    tables = json.loads(command("evaluate", corpus, "--study", "--gold", "--format", "json")[1])
    rows = {(row["resolver"], row["filter"]): row for row in tables["accuracy"]}
    assert len(rows) == 15
    assert [
        rows["lrc", "paper"][key] for key in ("link", "in_subject", "in_predicate", "published")
    ] == [75, 75, None, 80.8]
    assert [
        tables["removal"][0][key] for key in ("noun_phrases", "removed", "true_antecedents")
    ] == [16, 0, 4]
    assert all({"filter_seconds", "seconds"} <= set(row) for row in tables["time"])
    assert (
        "| lrc | off | 4 | 75.0 |"
        in command("evaluate", corpus, "--study", "--format", "markdown")[1]
    )
