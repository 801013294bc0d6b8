"""The LangChain and LlamaIndex adapters, within those libraries' own pipelines."""

import asyncio
import json
import pickle
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from langchain_core.documents import Document
from langchain_text_splitters import (
    CharacterTextSplitter,
    MarkdownHeaderTextSplitter,
    RecursiveCharacterTextSplitter,
)
from llama_index.core import Document as Source
from llama_index.core.ingestion import IngestionCache, IngestionPipeline
from llama_index.core.node_parser import HierarchicalNodeParser, TokenTextSplitter
from llama_index.core.schema import ImageNode, MediaResource, MetadataMode, TextNode

from antecede import InputError, UsageError, langchain, llama_index
from antecede.runtime.folder import SHIPPED

TEXT, WANTED = "Ana left.\n\nShe waved.", ["Ana left.", "Ana waved."]
BOTH = pytest.mark.parametrize("adapter", [langchain.Rewriter, llama_index.Rewriter])


def rewritten(rewriter, text, source="a"):
    if isinstance(rewriter, langchain.Rewriter):
        document = Document(text, metadata={"source": source})
        return rewriter.transform_documents([document])[0].page_content
    return rewriter([Source(text=text, metadata={"file_path": source})])[0].text


def by_words(size, overlap=0):
    return TokenTextSplitter(chunk_size=size + 2, chunk_overlap=overlap, tokenizer=str.split)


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
    def thread(*_, **__):
        return threading.current_thread().name

    monkeypatch.setattr("antecede.Resolution.rewrite", thread)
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
    assert run("Tom,she\nAna,he") != "Ana waved."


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


@BOTH
def test_the_markup_is_that_of_the_sources_ending_unless_told(adapter):
    text, page = "Ana left.\n\n    {} = 1".format, "<p>Ana left.</p><p title='She'>{} ran.</p>"
    assert rewritten(adapter("lrc"), text("she"), "notes/C# 1.MD") == text("she")
    assert rewritten(adapter("lrc", markup="text"), text("she"), "a.md") == text("Ana")
    assert rewritten(adapter("lrc"), page.format("She"), "a.html") == page.format("Ana")
    # A loader has taken the cues' times out.
    assert rewritten(adapter("lrc"), TEXT, "a.srt") == "\n\n".join(WANTED)


def test_langchains_splitter_cites_the_source_where_chunks_repeat():
    text = "Ana left.\n\n  She waved.\n\n\nEva came.\n\nShe waved.\n"
    given = Document(text, metadata={"tags": ["a"]})
    own = RecursiveCharacterTextSplitter(chunk_size=15, chunk_overlap=0)
    chunks = pickle.loads(pickle.dumps(langchain.Splitter(own, "lrc"))).split_documents([given])
    added = {"tags": ["a"], "original": "She waved."}
    assert [(chunk.page_content, chunk.metadata) for chunk in chunks[1::2]] == [
        ("Ana waved.", added | {"entities": ["Ana"], "start_index": 13}),
        ("Eva waved.", added | {"entities": ["Eva"], "start_index": 37}),
    ]
    assert given.metadata == {"tags": ["a"]}


def test_a_splitter_of_headers_may_change_white_space():
    given = Document("# One\n\nAna left.\n\n# Two\n\nShe ran.\n\nShe sat.", metadata={"year": 1})
    splitter = langchain.Splitter(MarkdownHeaderTextSplitter([("#", "part")]), "lrc")
    last = splitter.split_documents([given])[-1]
    assert last.page_content == "Ana ran.\n\nShe sat."
    assert (last.metadata["part"], last.metadata["year"]) == ("Two", 1)


def test_what_cannot_be_split_is_named():
    shouting = SimpleNamespace(split_text=lambda text: [text.upper()])
    with pytest.raises(UsageError, match=r"documents\[0\]: .* changed the words of .*ANA LEFT"):
        langchain.Splitter(shouting, "lrc").split_documents([Document(TEXT)])
    given = Source(text=TEXT, id_="a", metadata={"entities": "mine"})
    with pytest.raises(InputError, match="a: Its metadata has 'entities'"):
        llama_index.Splitter(by_words(60), "lrc")([given])
    for adapter in (langchain.Splitter, llama_index.Splitter):
        with pytest.raises(UsageError, match="is 'lrc'"):
            adapter("lrc")


def test_llama_indexs_splitter_cites_the_source_and_embeds_only_what_is_asked():
    given = Source(text="Ana left. She waved. She waved. She waved.", id_="a")
    splitter = llama_index.Splitter(by_words(4), "lrc")
    first, second = IngestionPipeline(transformations=[splitter]).run(documents=[given])
    assert (first.text, first.next_node.node_id) == ("Ana left. She waved.", second.node_id)
    assert (second.start_char_idx, second.end_char_idx, second.ref_doc_id) == (21, 42, "a")
    assert second.metadata == {"original": "She waved. She waved.", "entities": ["Ana"]}
    for mode in (MetadataMode.EMBED, MetadataMode.LLM):
        assert second.get_content(mode) == "Ana waved. She waved."
    asked = splitter.model_copy(update={"embed": ["entities"]}).get_nodes_from_documents([given])
    assert asked[1].get_metadata_str(MetadataMode.EMBED) == "entities: ['Ana']"
    assert (given.metadata, given.excluded_embed_metadata_keys) == ({}, [])


def test_each_level_of_a_hierarchy_cites_the_document():
    levels = {"big": by_words(4), "small": by_words(2)}
    parser = HierarchicalNodeParser(node_parser_ids=list(levels), node_parser_map=levels)
    nodes = llama_index.Splitter(parser, "lrc")(
        [Source(text="Ana left. She ran. Eva sat. She ran.")]
    )
    assert [node.start_char_idx for node in nodes] == [0, 19, 0, 10, 19, 28]
    assert [nodes[at].text for at in (1, 3, 5)] == ["Eva sat. She ran.", "Ana ran.", "Eva ran."]


def test_a_splitter_is_cached_by_its_parser_and_is_stored():
    cache, given = IngestionCache(), [Source(text="Ana left. She waved.")]
    for size, count in ((2, 2), (4, 1)):
        splitter = llama_index.Splitter(by_words(size), "lrc")
        ingestion = IngestionPipeline(transformations=[splitter], cache=cache)
        assert len(ingestion.run(documents=given)) == count
    assert llama_index.Splitter.from_json(splitter.to_json()).to_json() == splitter.to_json()
    assert pickle.loads(pickle.dumps(splitter)).to_dict() == splitter.to_dict()


@pytest.mark.parametrize(
    ("module", "package", "extra"),
    [("langchain", "langchain_core", "langchain"), ("llama_index", "llama_index", "llama-index")],
)
def test_a_missing_extra_is_named(module, package, extra):
    code = f"import sys; sys.modules['{package}'] = None; import antecede.{module}"
    said = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert f"`{extra}` extra" in said
