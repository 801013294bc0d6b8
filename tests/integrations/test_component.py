import subprocess
import sys
from types import SimpleNamespace

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from antecede import Span, UsageError
from antecede.integrations import spacy_component
from antecede.runtime.spacy_pipeline import default_pipeline

TEXT = "🎉 Ana  left.\n\nShe’s waving."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load(default_pipeline())
    nlp.add_pipe("antecede", config={"resolver": "standard"})
    return nlp


def check(doc):
    assert doc._.resolved_text == "🎉 Ana  left.\n\nAna is waving."
    assert doc._.pronoun_links[0]["pronoun"] == {"start": 14, "end": 17, "text": "She"}
    assert [token._.referent.text for token in doc if token._.referent] == ["Ana"]
    assert [span.text for span in doc.spans["antecede_chain_1"]] == ["Ana", "She"]


def test_it_sets_the_extensions(nlp):
    check(nlp(TEXT))
    assert nlp("")._.pronoun_links == []


def test_several_processes_after_the_encoder_has_run(nlp):
    nlp(TEXT)
    for doc in nlp.pipe([TEXT] * 4, n_process=2, batch_size=1):
        check(doc)


def test_docbin(nlp):
    stored = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    check(next(DocBin().from_bytes(stored).get_docs(nlp.vocab)))


def test_a_saved_pipeline_loads_with_no_import(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    code = "import spacy, sys; print(spacy.load(sys.argv[1])('Ana left. She ran.')._.resolved_text)"
    assert (
        subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True)
        == "Ana left. Ana ran.\n"
    )


def test_a_pipeline_with_no_parser_gets_a_clear_error():
    nlp = spacy.blank("en")
    nlp.add_pipe("antecede", config={"resolver": "lrc"})
    with pytest.raises(UsageError, match="needs a tagger and a parser"):
        nlp("Ana left.")


def referents(doc):
    return [(t.text, t._.referent.text, t._.referent.start) for t in doc if t._.referent]


@pytest.mark.filterwarnings("ignore:.*W101")
def test_referents_move_with_their_tokens(nlp):
    doc = nlp("Ana left. She waved. Tom fell. Rain came. He rose.")
    assert referents(doc[6:].as_doc(copy_user_data=True)) == [("He", "Tom", 0)]
    assert referents(cut := doc[9:].as_doc(copy_user_data=True)) == []
    joined = Doc.from_docs([nlp("Eva sat. She read."), doc])
    assert referents(joined) == [("She", "Eva", 0), ("She", "Ana", 6), ("He", "Tom", 12)]
    other = nlp.make_doc("Eva left. She waved. Bob fell.")
    assert referents(Doc.from_docs([other, cut], exclude=["tensor"])) == []


def test_a_doc_that_the_first_release_saved(nlp):
    doc = nlp.make_doc("Ana left. She waved. Tom fell. Rain came.")
    doc.user_data["antecede.referents"] = {"10": (0, 3)}
    doc._.pronoun_links = [{"status": "resolved"}]
    assert referents(doc) == [("She", "Ana", 0)]
    assert referents(doc[6:].as_doc(copy_user_data=True)) == []


def test_clusters_and_quotations_are_span_groups(nlp):
    doc, ana, me = nlp.make_doc('"I won," said Ana.'), Span(14, 17, "Ana"), Span(1, 2, "I")
    cluster = SimpleNamespace(kind="person", mentions=(me, ana))
    quote = SimpleNamespace(quote=Span(0, 8, '"I won,"'), speaker=ana)
    result = SimpleNamespace(links=(), chains=(), clusters=[cluster], quotes=[quote])
    spacy_component._annotate(doc, result)
    stored = DocBin(docs=[nlp.make_doc("Hello."), doc], store_user_data=True).to_bytes()
    doc = Doc.from_docs(list(DocBin().from_bytes(stored).get_docs(nlp.vocab)))
    mentions = [(span.text, span.label_) for span in doc.spans["antecede_cluster_1"]]
    assert mentions == [("I", "person"), ("Ana", "person")]
    (span,) = doc.spans["antecede_quotes"]
    assert (span.text, span._.quote_speaker.text) == ('"I won,"', "Ana")


def test_the_reader_needs_no_parser_before_it():
    nlp = spacy.blank("en")
    nlp.add_pipe("antecede")
    check(nlp(TEXT))
    doc = nlp('"I am going," said Ana, and she left.')
    assert [span.text for span in doc.spans["antecede_cluster_1"]] == ["I", "Ana", "she"]
    assert doc.spans["antecede_quotes"][0]._.quote_speaker.text == "Ana"


def test_a_component_that_the_first_release_pickled(nlp):
    component = object.__new__(spacy_component.Component)
    vars(component).update(_settings=("lrc", None, None), _min_probability=0.5)
    check(component(nlp(TEXT, disable=["antecede"])))
