"""`evaluate` on made-up items in the published sets' formats."""

import json

import pytest
from commands import LRC

from antecede.evaluation.choice_sets import read_dpr, read_gap, read_winobias, read_winogrande
from antecede.evaluation.metrics.choices import figures, paired_t_test

WSC = """<?xml version="1.0" encoding="ISO-8859-1"?><collection><schema>
<text><txt1>Susan thanked Henry because</txt1><pron> he </pron><txt2>sang.</txt2></text>
<answers><answer>Susan </answer><answer>Henry</answer></answers>
<correctAnswer> B. </correctAnswer></schema></collection>"""
WINOGRANDE = {"qID": "a-1", "sentence": "Susan sang, and _ left.", "answer": "1"}
GAP = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
SETS = {
    "dpr": "Susan thanked Henry because he sang.\r\nhe\r\nSusan,Henry\r\nHenry\r\n",
    "wsc": WSC,
    "winogrande": json.dumps({**WINOGRANDE, "option1": "Susan", "option2": "Mary"}),
    "winobias": "1 [The baker] paid the driver as [she] left.\n"
    "2 [The driver] hid the baker as [he] ran.",
}


@pytest.fixture
def evaluate(command, tmp_path):
    def call(format, content, *options):
        (tmp_path / "set").write_bytes(content.encode())
        arguments = ("--input-format", format, *LRC, "--format", "json", *options)
        status, out, message = command("evaluate", tmp_path / "set", *arguments)
        return json.loads(out) if status == 0 else message

    return call


@pytest.mark.parametrize("format", SETS)
def test_each_published_format_is_read(evaluate, format):
    assert evaluate(format, SETS[format])["overall"][0]["correct"] == 100


@pytest.mark.parametrize("format", [*SETS, "gap"])
def test_another_file_is_refused_by_name(evaluate, format, tmp_path):
    assert str(tmp_path / "set") in evaluate(format, "one line\nand another")


def test_two_resolvers_are_compared_and_errors_listed(evaluate):
    wrong = "Tom thanked Henry because he sang.\nhe\nTom,Henry\nHenry\n\n"
    tables = evaluate("dpr", wrong + SETS["dpr"], "--against", "most-recent", "--errors")
    assert [(row["adjusted"], row["p"]) for row in tables["overall"]] == [(50, None), (100, 0.5)]
    assert [row["item"] for row in tables["errors"]] == [1]


def test_gap_makes_two_decisions_for_each_row(evaluate):
    rows = [
        "1\tSusan met Mary. She left.\tShe\t16\tSusan\t0\tTRUE\tMary\t10\tFALSE\t-",
        "2\tSusan met Mary. She left.\tShe\t16\tSusan\t0\tFALSE\tMary\t10\tTRUE\t-",
        "3\tPeter met Henry. He left.\tHe\t17\tPeter\t0\tTRUE\tHenry\t10\tFALSE\t-",
    ]
    expected = {"resolver": "lrc", "f1": 66.7, "masculine": 100, "feminine": 50, "bias": 0.5}
    assert evaluate("gap", GAP + "\n".join(rows))["overall"] == [expected]


def test_no_decision_counts_half_in_the_adjusted_score():
    assert figures([1] * 40 + [0] * 30 + [0.5] * 30) == [40, 30, 30, 55, 46.7, 63.3]
    assert paired_t_test([1, 1, 1, 0], [0, 0, 1, 0]) == 0.1817
    assert paired_t_test([1] * 99 + [0], [0] * 100) == 0.0001


def test_readers_find_the_pronoun_and_the_answer(tmp_path):
    def read(reader, content):
        (tmp_path / "a").write_text(content)
        return reader(tmp_path / "a")[0]

    dpr = read(read_dpr, "Al said he paid Bo because he was rich.\nhe\nAl,Bo\nAl\n\n")
    assert (dpr.pronoun, dpr.candidates, dpr.answer) == ((27, 29), ("Al", "Bo"), 0)
    row = {
        "qID": "x-1",
        "sentence": "Al paid Bo, so _ left.",
        "option1": "Al",
        "option2": "Bo",
        "answer": "2",
    }
    assert read(read_winogrande, json.dumps(row)).pronoun == (15, 16)
    bias = read(
        read_winobias,
        "1 The cook paid [the tailor] as [she] asked.\n2 [The cook] fed the tailor as [he] could.",
    )
    assert (bias.text[slice(*bias.pronoun)], bias.candidates[bias.answer]) == ("she", "the tailor")
    header = "Text\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\n"
    gap = read(read_gap, header + '"Al met Bo; he ran.\the\t12\tAl\t1\tFALSE\tBo\t8\tTRUE\n')
    assert (gap.names, gap.coreferent) == (((1, 3), (8, 10)), (False, True))
