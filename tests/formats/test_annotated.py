import io
import json

import pytest
from commands import LRC
from corpus import conllu
from trees import clause
from udapi.core.document import Document

from antecede import InputError
from antecede.formats.brackets import read_brackets
from antecede.formats.conll2012 import read_conll2012
from antecede.formats.conllu import read_conllu

TEXT = 'Priya phoned Callum (her "boss"). They argued.\n\nHis aunt didn\'t come, and she slept.'
CONLL2012 = """\
#begin document (tale); part 000
tale 0 0 Ana NNP (TOP(S(NP*) - - - - * (1)
tale 0 1 sold VBD (VP* - - - - * -
tale 0 2 her PRP$ (NP* - - - - * (2|(1)
tale 0 3 van NN *)) - - - - * 2)
tale 0 4 . . *)) - - - - * -

#end document
"""


def chains(annotated):
    return sorted(
        [annotated.source[m.start : m.end] for m in sorted(chain, key=lambda m: m.start)]
        for chain in annotated.gold.chains.values()
    )


def test_conllu():
    (read,) = read_conllu(io.StringIO(conllu()), "a")
    assert (read.id, read.genre, read.source) == (
        "Ana-nurse",
        "tale",
        "Ana met a nurse. She smiled. It's raining.",
    )
    assert (chains(read), read.gold.expletives) == ([["Ana", "She"], ["a nurse"]], {29})


def test_conll2012():
    (read,) = read_conll2012(io.StringIO(CONLL2012), "a")
    assert (read.source, chains(read)) == ("Ana sold her van.", [["Ana", "her"], ["her van"]])
    assert read.document.sentences[0].tree.children[0].function == "SBJ"


def test_penn_empty_elements_and_indexes():
    inner = "(S (NP-SBJ (-NONE- *-1)) (VP (TO to) (VP (VB go))))"
    tree = f"( (S (NP-SBJ-1 (NNP Ana)) (VP (VBD tried) {inner})) )"
    (read,) = read_brackets([tree], "a")
    assert (read.source, read.document.sentences[0].tree.children[0].function) == (
        "Ana tried to go",
        "SBJ",
    )


@pytest.mark.parametrize(
    ("reader", "content", "message"),
    [
        (read_conllu, conllu().replace("\tmeet", ""), "line 5: 9 columns"),
        (read_conllu, conllu().replace("Entity=2)|", ""), "line 6: a mention of 2 opens"),
        (read_conllu, conllu().replace("(2-person", ""), "line 7: a mention of 2 closes"),
        (read_conllu, conllu().replace("0\troot", "1\troot"), "line 4: this word's heads"),
        (read_conllu, conllu().replace("4\tdet", "9\tdet"), "line 6: this word's heads"),
        (read_conll2012, CONLL2012.replace("* 2)", "* -"), "line 4: a mention of 2 opens"),
        (read_conll2012, CONLL2012.replace("* 2)", "* 2"), "line 5: '2' is no coreference mark"),
        (read_conll2012, CONLL2012.replace("(VP*", "*"), "line 6: '\\)' stands outside"),
        (read_brackets, "(S (NN a))\n(S (NN b)\n", "line 2: the tree that opens here"),
        (read_brackets, "(S (NN a b))", "line 1: the word 'b' has no tag"),
    ],
)
def test_a_malformed_file_gets_its_line_and_cause(reader, content, message):
    with pytest.raises(InputError, match=message):
        list(reader(io.StringIO(content), "a"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.conllu", conllu()),
        ("a.conll", CONLL2012),
        ("a.mrg", clause("Ana", "won") + clause("She", "sang")),
    ],
)
def test_annotated_input_is_not_parsed_again(command, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    options = (tmp_path / name, "--parser", "absent", "--format", "jsonl")
    link = json.loads(command("resolve", *options, *LRC)[1])["links"][0]
    assert link["referents"][0]["text"] == "Ana"
    assert json.loads(command("phrases", *options)[1])["phrases"][0]["text"] == "Ana"
    question = ("--pronoun", link["pronoun"]["text"], "--candidate", "Bo", "--candidate", "Ana")
    assert json.loads(command("choose", *options, *question, *LRC)[1])["choice"] == 1


@pytest.mark.parametrize(
    ("format", "reader"), [("conllu", read_conllu), ("conll2012", read_conll2012)]
)
def test_round_trip(command, load, tmp_path, format, reader):
    written = command("resolve", "--text", TEXT, "--format", format, *LRC)[1]
    (read,) = reader(io.StringIO(written), "a")
    assert read.source == (TEXT if format == "conllu" else TEXT.replace("\n\n", " "))
    assert chains(read) == sorted(
        [span.text for span in chain] for chain in load("lrc").resolve(TEXT).chains
    )
    (tmp_path / "a").write_text(written)
    formats = ("--input-format", format, "--format", format)
    again = command("resolve", tmp_path / "a", *formats, *LRC)[1]
    assert [line.split("\t")[:-1] for line in again.splitlines()] == [
        line.split("\t")[:-1] for line in written.splitlines()
    ]


def test_udapi_reads_our_entities(command, load, tmp_path):
    (tmp_path / "a.jsonl").write_text(2 * (json.dumps({"text": TEXT}) + "\n"))
    document = Document()
    document.from_conllu_string(
        command("resolve", tmp_path / "a.jsonl", "--format", "conllu", *LRC)[1]
    )
    theirs = [
        ["".join(w.form for w in m.words) for m in e.mentions] for e in document.coref_entities
    ]
    ours = [
        [span.text.replace(" ", "") for span in chain] for chain in load("lrc").resolve(TEXT).chains
    ]
    assert sorted(theirs) == sorted(2 * ours)
    assert [len(e.split_ante) for e in document.coref_entities if e.split_ante] == [2, 2]
