import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from antecede import InputError, UsageError
from antecede.runtime.spacy_pipeline import default_pipeline

TEXT = "🎉 Ana  left.\n\nShe’s waving."


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load(default_pipeline())
    nlp.add_pipe("antecede", config={"resolver": "standard", "min_probability": 0.5})
    return nlp


def check(doc):
    assert doc._.resolved_text == "🎉 Ana  left.\n\nAna is waving."
    assert doc._.pronoun_links[0]["pronoun"] == {"start": 14, "end": 17, "text": "She"}
    assert [token._.referent.text for token in doc if token._.referent] == ["Ana"]
    assert [span.text for span in doc._.antecede_chains[0]] == ["Ana", "She"]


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


def texts(groups):
    return [[span.text for span in group] for group in groups]


@pytest.mark.filterwarnings("ignore:.*W101")
def test_joined_documents_keep_their_own_entities(nlp):
    docs = [nlp("Ana left. She waved."), nlp('"I won," said Tom.'), nlp("Ana left. She waved.")]
    stored = DocBin(docs=docs, store_user_data=True).to_bytes()
    doc = Doc.from_docs(list(DocBin().from_bytes(stored).get_docs(nlp.vocab)))
    assert texts(doc._.antecede_clusters) == [["Ana", "She"], ["I", "Tom"], ["Ana", "She"]]
    assert doc._.antecede_clusters[0][0].label_ == "person"
    assert [chain[0].start_char for chain in doc._.antecede_chains if chain[0].text == "Ana"] == [
        0,
        40,
    ]
    assert [(q.text, q._.quote_speaker.text) for q in doc._.antecede_quotes] == [
        ('"I won,"', "Tom")
    ]
    piece = doc[-6:].as_doc(copy_user_data=True)
    assert texts(piece._.antecede_clusters) == [["Ana", "She"]]


def test_merging_tokens_later_shifts_nothing(nlp):
    doc = nlp("Ana Maria Ruiz left. She waved.")
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:3])
    assert texts(doc._.antecede_clusters) == [["Ana Maria Ruiz", "She"]]
    assert referents(doc) == [("She", "Ana Maria Ruiz", 0)]


@pytest.mark.parametrize(
    "text", ["Ines fixed the pump. She was glad.", "Ana said\nthat she\nhad won--she's glad.", TEXT]
)
def test_the_reader_gives_the_same_answers_with_any_host(nlp, load, text):
    blank, result = spacy.blank("en"), load("standard").resolve(text)
    blank.add_pipe("antecede", config={"min_probability": 0.5})
    for doc in (nlp(text), blank(text)):
        assert doc._.pronoun_links == [link.to_dict() for link in result.links]
        assert doc._.resolved_text == result.rewrite(min_probability=0.5)


@pytest.mark.parametrize("resolver", ["standard", "lrc"])
def test_markup(resolver):
    nlp, page = spacy.blank("en"), "<pre>She ran.</pre><p>Ana left. {} waved.</p>".format
    nlp.add_pipe("antecede", config={"resolver": resolver, "markup": "html"})
    assert nlp(page("She"))._.resolved_text == page("Ana")


def test_a_saved_pipeline_has_its_cast_list(tmp_path):
    (cast := tmp_path / "cast.csv").write_text("entity,goes_by\nTom,she\nAna,he\n")
    nlp, text = spacy.blank("en"), "Tom met Ana, and she waved."
    nlp.add_pipe("antecede", config={"cast": str(cast), "min_probability": 0})
    cast.unlink()
    nlp.to_disk(tmp_path / "saved")
    fresh = spacy.util.load_model_from_config(nlp.config)
    with pytest.raises(InputError, match=r"cast\.csv"):
        fresh(text)
    for again in (spacy.load(tmp_path / "saved"), fresh.from_bytes(nlp.to_bytes())):
        assert again(text)._.resolved_text == "Tom met Ana, and Tom waved."


@pytest.mark.parametrize(
    "settings",
    [
        "min_probability = 0.5",
        'cast = null\ndevice = "cpu"\nfirst_in = null\nkeep_quotes = false\n'
        'min_probability = null\nnames = "nearest"\nreplace = "pronouns"\nstyle = "replace"',
    ],
    ids=["4b5afdd", "b7c1d73"],
)
def test_a_pipeline_that_an_earlier_release_saved(nlp, tmp_path, settings):
    spacy.blank("en").to_disk(tmp_path)
    config = (tmp_path / "config.cfg").read_text()
    config = config.replace("pipeline = []", 'pipeline = ["antecede"]')
    config += '\n[components.antecede]\nfactory = "antecede"\nfilter = null\nresolver = "lrc"\n'
    (tmp_path / "config.cfg").write_text(f"{config}threads = null\n{settings}\n")
    check(spacy.load(tmp_path).get_pipe("antecede")(nlp(TEXT, disable=["antecede"])))
