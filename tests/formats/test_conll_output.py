"""CoNLL files come back as the official tools need them."""

import io
import re
from types import SimpleNamespace

import pytest
from commands import LRC
from corpus import conllu
from udapi.core.document import Document

from antecede import Span
from antecede.evaluation.metrics.clusters import METRICS, cluster_scores
from antecede.formats.conll2012 import read_conll2012
from antecede.formats.conll_writing import own_conllu_lines
from antecede.formats.conllu import read_conllu
from antecede.formats.rows import ReadOptions, read_rows
from antecede.jobs import resolve_with_parse
from antecede.runtime.reader.network import Network

TALK = """\
# newdoc id = talk
# global.Entity = eid-etype-head
# sent_id = s1
# speaker = Bo
1 The the DET DT Definite=Def 3 det 3:det Entity=(e7-person-4
2 old old ADJ JJ _ 3 amod _ SpacesAfter=\\s\\t
2.1 old old ADJ JJ _ _ _ 3:amod Entity=(e9-person-1)
3 woman woman NOUN NN Number=Sing 4 nsubj _ Entity=e7)|Gloss=x
4 left leave VERB VBD _ 0 root _ SpaceAfter=No
5 . . PUNCT . _ 4 punct _ _

# sent_id = s2
# speaker = Cy
1-2 She's _ _ _ _ _ _ _ NewPar=Yes
1 She she PRON PRP _ 3 nsubj _ Bridge=e9<e7|Entity=(e7-person-1)
2 is be AUX VBZ _ 3 aux _ _
3-4 gonna _ _ _ _ _ _ _ _
3 going go VERB VBG _ 0 root _ _
4 to to PART TO _ 5 mark _ _
5 sing sing VERB VB _ 3 xcomp _ _

"""
TALK = re.sub(r"(?m)^\d.*", lambda line: line[0].replace(" ", "\t"), TALK)
PARTS = """\
#begin document (bc/doc); part 001
bc/doc   1   0   Ana    NNP  (TOP(S(NP*)  -     -  -  Bo_Lind  (PERSON)  (ARG0*)  (5)
bc/doc   1   1   left   VBD  (VP*)))      leave 01 -  Bo_Lind  *         (V*)     -

bc/doc   1   0   She    PRP  (TOP(S(NP*)  -     -  -  Cy       *         (ARG0*)  (5)
bc/doc   1   1   waved  VBD  (VP*)))      wave  01 -  Cy       *         (V*)     (6)

#end document

"""


@pytest.fixture
def resolved(command, tmp_path):
    def call(content, kind):
        (tmp_path / f"a.{kind}").write_bytes(content.encode())
        status, out, _ = command("resolve", tmp_path / f"a.{kind}", "--format", kind, *LRC)
        assert status == 0
        return out

    return call


def without_coreference(content):
    content = re.sub(r"(?m)^# global.Entity.*\n", "", content)
    content = re.sub(r"(Entity|Bridge|SplitAnte)=[^|\s]*\|?", "", content)
    return re.sub(r"\t_(?=\r?\n)", "\t", content)


def loaded(content):
    document = Document()
    document.from_conllu_string(content)
    return document


def test_spacing_tokens_and_speakers_are_read():
    (read,) = read_conllu(io.StringIO(TALK), "a")
    assert read.source == "The old \twoman left.\n\nShe's gonna sing"
    assert [t.text for t in read.document.sentences[1].tokens] == ["She", "'s", "gon", "na", "sing"]
    assert read.document.speakers == [(0, "Bo"), (20, "Cy")]
    (read,) = read_conll2012(io.StringIO(PARTS), "a")
    assert read.document.speakers == [(0, "Bo Lind"), (9, "Cy")]


def test_speakers_are_kept_where_there_is_no_syntax(load, tmp_path):
    (tmp_path / "a.conll").write_text(re.sub(r"\((TOP|VP)\S+", "*", PARTS))
    (row,) = read_rows(tmp_path / "a.conll", ReadOptions())
    assert row.annotated.document is None
    _, document = resolve_with_parse(load("lrc"), row, explain=False)
    assert document.speakers == [(0, "Bo Lind"), (9, "Cy")]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_conllu_keeps_every_line_but_the_coreference(resolved, end):
    bare = without_coreference(conllu()).replace("\t\n", "\t_\n")
    content = f"# a note\n{TALK}# newdoc id = empty\n{bare}# the end\n".replace("\n", end)
    out = resolved(content, "conllu")
    assert without_coreference(out) == without_coreference(content)
    marks = ["(d1.e1--4", "d1.e1)", "(d1.e1--1)", "(d2.e1--1)", "(d2.e1--1)"]
    assert (re.findall(r"Entity=([^|\s]+)", out), "Bridge" in out) == (marks, False)
    assert out.count(f"# global.Entity = eid-etype-head-other{end}") == 2


@pytest.mark.parametrize("syntax", [True, False])
def test_conll2012_keeps_every_line_but_the_coreference(resolved, syntax):
    content = PARTS + PARTS.replace("001", "002")
    content = content if syntax else re.sub(r"\((TOP|VP)\S+", "*", content)
    assert resolved(content, "conll2012") == content.replace("(5)", "(1)").replace("(6)", "-")


def test_a_last_column_that_is_empty(resolved):
    content = "a\t0\t0\tAna\t_\t\na\t0\t1\tleft.\t_\t(3)\n\na\t0\t0\tShe\t_\t\na\t0\t1\tran\t_\t"
    marks = [line.split("\t")[5:] for line in resolved(content, "conll2012").splitlines()]
    assert marks == [["(1)"], ["-"], [], ["(1)"], ["-"]]


def test_the_output_scores_against_its_input_by_corefuds_rules(resolved):
    """Its scorer needs the same sentences and words, matches heads, and drops singletons."""
    content = TALK + conllu().replace("GRP-etype", "eid-etype-head").replace("-person", "-person-1")
    key, response = loaded(content), loaded(resolved(content, "conllu"))

    def words(document):
        trees = document.trees
        return [(t.newdoc, t.sent_id, [n.form for n in t.descendants_and_empty]) for t in trees]

    def chains(document):
        entities = (e for e in document.coref_entities if len(e.mentions) > 1)
        return [{(m.head.root.bundle.number, m.head.ord) for m in e.mentions} for e in entities]

    assert (words(response), len(chains(key))) == (words(key), 2)
    for metric in METRICS.values():
        assert cluster_scores(metric, [(chains(key), chains(response))]) == (1, 1, 1)


def test_a_lone_word_comes_before_a_closing_bracket(command):
    text = "Ana and Tom met. They waved, and he left."
    out = command("resolve", "--text", text, "--format", "conllu", "--resolver", "fast")[1]
    assert re.search(r"\tTom\t.*Entity=\(d1\.e2-person-1\)d1\.e1\)\n", out)
    # udapi writes the order that UD's validator asks for.
    document = loaded(out)
    assert len(document.coref_entities) == 2
    assert re.findall("Entity=.*", document.to_conllu_string()) == re.findall("Entity=.*", out)


@pytest.mark.parametrize("format", ["conllu", "conll2012"])
def test_accents_are_composed(command, tmp_path, format):
    row = '{"id": "cafe\\u0301", "text": "Jose\\u0301 sold the cafe\\u0301. He was glad."}'
    (path := tmp_path / "a.jsonl").write_text(row)
    out = command("resolve", path, "--format", format, *LRC)[1]
    assert "\tJos\u00e9\t" in out and "\u0301" not in out


def test_a_cluster_with_no_pronoun_is_written_with_its_kind():
    (read,) = read_conllu(io.StringIO(conllu()), "a")
    cluster = SimpleNamespace(kind="person", mentions=(Span(0, 3, "Ana"), Span(8, 15, "a nurse")))
    out = "".join(own_conllu_lines(read, 1, SimpleNamespace(clusters=[cluster], links=())))
    (entity,) = loaded(out).coref_entities
    assert (entity.etype, [m.head.form for m in entity.mentions]) == ("person", ["Ana", "nurse"])


@pytest.mark.parametrize("format", ["conllu", "conll2012", "jsonl"])
@pytest.mark.parametrize("name", ["a.txt", "a.conll2012"])
def test_the_network_reads_a_document_once(command, tmp_path, monkeypatch, name, format):
    no_syntax = re.sub(r"\(TOP\S+|\(VP\S+", "-", PARTS)
    (tmp_path / name).write_text("Ana left. She waved." if name == "a.txt" else no_syntax)
    texts, real = [], Network.read

    def noted(network, text, **options):
        texts.append(text)
        return real(network, text, **options)

    monkeypatch.setattr(Network, "read", noted)
    status, out, _ = command("resolve", tmp_path / name, "--format", format)
    assert (status, len(texts), "waved" in out) == (0, 1, True)


@pytest.mark.parametrize("name", ["standard", "fast", "knowledge", "hobbs", "cot", "sieve"])
def test_the_kept_parse_is_whole(load, tmp_path, name):
    (tmp_path / "a.txt").write_text(text := "Ana left. She waved.\n\nOh. Then rain came.")
    (row,) = read_rows(tmp_path / "a.txt", ReadOptions())
    _, kept = resolve_with_parse(load(name), row, explain=False)
    parsed = load(name).parse(text)
    assert [s.tokens for s in kept.sentences] == [s.tokens for s in parsed.sentences]
