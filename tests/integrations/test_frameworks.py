"""The LangChain and LlamaIndex adapters, within those libraries' own pipelines."""

import asyncio
import json
import pickle
import subprocess
import sys
import threading

import pytest
from langchain_core.documents import Document
from langchain_text_splitters import CharacterTextSplitter
from llama_index.core import Document as Source
from llama_index.core.ingestion import IngestionCache, IngestionPipeline
from llama_index.core.node_parser import TokenTextSplitter
from llama_index.core.schema import ImageNode, MediaResource, TextNode

from antecede import InputError, UsageError, langchain, llama_index
from antecede.runtime.folder import SHIPPED

TEXT, WANTED = "Ana left.\n\nShe waved.", ["Ana left.", "Ana waved."]
BOTH = pytest.mark.parametrize("adapter", [langchain.Rewriter, llama_index.Rewriter])


def rewritten(rewriter, text):
    if isinstance(rewriter, langchain.Rewriter):
        return rewriter.transform_documents([Document(text)])[0].page_content
    return rewriter([Source(text=text)])[0].text


def test_langchain_keeps_ids_and_metadata_and_leaves_its_input_alone():
    given = Document(TEXT, id="a", metadata={"tags": ["her"]})
    (new,) = asyncio.run(langchain.Rewriter("lrc").atransform_documents([given]))
    chunks = CharacterTextSplitter(chunk_size=10, chunk_overlap=0).transform_documents([new])
    assert [(c.page_content, c.metadata) for c in chunks] == [
        (w, {"tags": ["her"]}) for w in WANTED
    ]
    new.metadata["tags"].clear()
    assert (new.id, given.page_content, given.metadata) == ("a", TEXT, {"tags": ["her"]})


def test_llama_index_keeps_ids_and_metadata_and_leaves_its_input_alone():
    given = Source(text=TEXT, id_="a", metadata={"by": "her"})
    splitter = TokenTextSplitter(
        chunk_size=60, chunk_overlap=0, separator="\n\n", tokenizer=lambda s: s.split() * 20
    )
    given.excluded_embed_metadata_keys = given.excluded_llm_metadata_keys = ["by"]
    steps = [llama_index.Rewriter("lrc"), splitter]
    nodes = IngestionPipeline(transformations=steps).run(documents=[given], show_progress=True)
    assert [(n.text, n.metadata, n.ref_doc_id) for n in nodes] == [
        (wanted, {"by": "her"}, "a") for wanted in WANTED
    ]
    assert given.text == TEXT


def test_only_a_node_that_changes_loses_its_embedding():
    nodes = [TextNode(text=text, embedding=[1.0]) for text in (TEXT, "Hi.")]
    changed, same, image = llama_index.Rewriter("lrc")([*nodes, ImageNode(image="AA==")])
    assert (changed.embedding, same.embedding, image.image) == (None, [1.0], "AA==")


def test_a_changed_document_keeps_its_resource():
    kept = {"url": "https://example.org/a", "path": "a.txt", "mimetype": "text/plain"}
    given = Source(text_resource=MediaResource(text=TEXT, embeddings={"dense": [1.0]}, **kept))
    (new,) = llama_index.Rewriter("lrc")([given])
    assert new.text_resource == MediaResource(text="\n\n".join(WANTED), **kept)
    assert given.text == TEXT


def test_the_event_loop_is_not_blocked(monkeypatch):
    def thread(*_):
        return threading.current_thread().name

    monkeypatch.setattr("antecede.adapters.TextRewriter._rewritten", thread)
    ingestion = IngestionPipeline(transformations=[llama_index.Rewriter("lrc")])
    (node,) = asyncio.run(ingestion.arun(documents=[Source(text=TEXT)]))
    assert node.text not in (TEXT, thread())


def test_a_copy_follows_its_new_options():
    first = llama_index.Rewriter("lrc")
    assert rewritten(first.model_copy(update={"style": "annotate"}), TEXT).endswith("[Ana] waved.")
    other = first.model_copy(update={"resolver": SHIPPED / "baseline-ranker"})
    assert other.fingerprint != first.fingerprint
    with pytest.raises(UsageError, match="style is 'bold'"):
        first.model_copy(update={"style": "bold"})


@BOTH
def test_the_resolver_may_be_a_path(adapter):
    rewriter = pickle.loads(pickle.dumps(adapter(SHIPPED / "baseline-ranker")))
    assert rewritten(rewriter, TEXT) == "\n\n".join(WANTED)


def test_the_ingestion_cache_tells_options_and_cast_lists_apart(tmp_path):
    cache, cast = IngestionCache(), tmp_path / "cast.csv"

    def run(rows, **options):
        cast.write_text(f"entity,goes_by\n{rows}")
        steps = [llama_index.Rewriter(cast=cast, min_probability=0, **options)]
        pipeline = IngestionPipeline(transformations=steps, cache=cache)
        return pipeline.run(documents=[Source(text="Tom met Ana, and she waved.")])[0].text[17:]

    assert run("Tom,he\nAna,she") == "Ana waved."
    assert run("Tom,he\nAna,she", style="annotate") == "she [Ana] waved."
    assert run("Tom,she\nAna,he") == "Tom waved."


def test_a_transformation_is_stored_and_read_again():
    stored = llama_index.Rewriter("lrc", style="annotate").to_dict()
    stored = json.dumps(stored | {"device": "cpu"})  # as 0.1.0 stored it
    assert rewritten(llama_index.Rewriter.from_json(stored), TEXT).endswith("She [Ana] waved.")


@BOTH
def test_it_pickles_with_its_keywords(adapter):
    rewriter = pickle.loads(pickle.dumps(adapter(resolver="lrc", markup="html", style="annotate")))
    page = "<pre>She ran.</pre><p>Ana left. She{} waved.</p>".format
    assert rewritten(rewriter, page("")) == page(" [Ana]")


@BOTH
def test_a_wrong_call_fails_at_once_and_a_wrong_document_is_named(adapter):
    with pytest.raises(UsageError, match="follows only pronouns"):
        adapter("lrc", replace=["speakers"])
    with pytest.raises(UsageError, match="no markup 'tex'"):
        adapter("lrc", markup="tex")
    with pytest.raises(TypeError, match="keep_quote"):
        adapter("lrc", keep_quote=True)
    with pytest.raises(InputError, match=r"^(documents\[0\]|[\da-f-]+): .*not SubRip"):
        rewritten(adapter("lrc", markup="srt"), TEXT)


@pytest.mark.parametrize(
    ("module", "package", "extra"),
    [("langchain", "langchain_core", "langchain"), ("llama_index", "llama_index", "llama-index")],
)
def test_a_missing_extra_is_named(module, package, extra):
    code = f"import sys; sys.modules['{package}'] = None; import antecede.{module}"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert f"`{extra}` extra" in said
