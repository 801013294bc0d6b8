"""Each option does the same in Python, the commands, `batch`, the service and the adapters."""

import json
from dataclasses import fields

import pytest
import spacy
from commands import LRC
from fastapi.testclient import TestClient
from langchain_core.documents import Document
from llama_index.core.schema import TextNode

from antecede import UsageError, langchain, llama_index
from antecede.core.edit_options import HELP, EditKeywords, EditOptions
from antecede.service.app import Settings, create_app

TEXT = (
    "Tom: Edith Marlow joined Norvane. Marlow is glad, and she says that she will stay.\n"
    'Ana: The company is lucky. I read a note that says "she starts on Monday".'
)
CHANGES = {
    "min_probability": 1,
    "first_in": "sentence",
    "replace": "pronouns,descriptions,speakers",
    "style": "annotate",
    "keep_quotes": True,
    "names": "full",
}


def flags(options):
    pairs = (("--" + key.replace("_", "-"), value) for key, value in options.items())
    return [word for pair in pairs for word in (pair[:1] if pair[1] is True else pair)]


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(Settings())) as client:
        yield client


def test_no_option_is_left_out():
    names = {field.name for field in fields(EditOptions)}
    assert names == set(CHANGES) == set(HELP) == set(EditKeywords.__annotations__)


@pytest.mark.parametrize("name", CHANGES)
def test_an_option_does_the_same_everywhere(name, load, command, client, tmp_path):
    # With no threshold, this does not hang on how sure the model is.
    result, options = load("standard").resolve(TEXT), {"min_probability": 0, name: CHANGES[name]}
    wanted = result.rewrite(**options)
    assert wanted != result.rewrite(min_probability=0)
    (path := tmp_path / "a.txt").write_text(TEXT)
    assert command("rewrite", path, *flags(options))[1] == wanted
    row = command("resolve", path, "--format", "jsonl", *flags(options))[1]
    assert json.loads(row)["rewritten"] == wanted
    assert command("batch", path, tmp_path / "out", "--workers", 1, *flags(options))[0] == 0
    assert json.loads((tmp_path / "out/a.txt.jsonl").read_bytes())["rewritten"] == wanted
    answer = client.post("/v1/resolve", params=options, json={"text": TEXT})
    assert answer.json()["rewritten"] == wanted
    nlp = spacy.blank("en")
    nlp.add_pipe("antecede", config=options)
    assert nlp(TEXT)._.resolved_text == wanted
    (document,) = langchain.Rewriter(**options).transform_documents([Document(TEXT)])
    (node,) = llama_index.Rewriter(**options)([TextNode(text=TEXT)])
    assert document.page_content == node.text == wanted


def test_replace_may_be_repeated(load, command, client):
    both = ["speakers", "descriptions"]
    wanted = load("standard").resolve(TEXT).rewrite(replace=both)
    assert "Ana read" in wanted and "she will stay" in wanted
    out = command("rewrite", "--text", TEXT, "--replace", both[0], "--replace", both[1])[1]
    answer = client.post("/v1/resolve", params={"replace": both}, json={"text": TEXT})
    assert answer.json()["rewritten"] + "\n" == out == wanted + "\n"
    nlp = spacy.blank("en")
    nlp.add_pipe("antecede", config={"replace": both})
    assert nlp(TEXT)._.resolved_text == wanted


def test_with_no_threshold_the_resolvers_own_holds(load, command, monkeypatch, tmp_path):
    pipeline, text = load("fast"), "Ana left. She waved."
    monkeypatch.setattr("antecede.cli.resolve.load", lambda *_, **__: pipeline)
    monkeypatch.setattr(pipeline._resolver, "min_probability", 0.5)
    assert command("rewrite", "--text", text)[1] == "Ana left. Ana waved.\n"
    monkeypatch.setattr(pipeline._resolver, "min_probability", 1)
    assert command("rewrite", "--text", text)[1] == f"{text}\n"
    assert "%?" in command("resolve", "--text", text)[1]


@pytest.mark.parametrize(
    ("wanted", "message"),
    [("speakers", "lrc follows only pronouns"), ("verbs", "replace is 'verbs'"), (",", "empty")],
)
def test_a_wrong_replace_is_refused_before_any_work(wanted, message, command, client, tmp_path):
    (path := tmp_path / "a.txt").write_text("")
    for call in (("rewrite", path), ("resolve", path), ("batch", path, tmp_path / "out")):
        status, out, said = command(*call, "--replace", wanted, *LRC)
        assert (status, out, message in said) == (2, "", True)
    assert not (tmp_path / "out").exists()
    answer = client.post(f"/v1/resolve?resolver=lrc&replace={wanted}", json={"text": ""})
    assert (answer.status_code, message in answer.json()["error"]) == (422, True)
    with pytest.raises(UsageError, match=message):
        spacy.blank("en").add_pipe("antecede", config={"resolver": "lrc", "replace": wanted})


def test_a_threshold_is_refused_where_there_are_no_probabilities(load, command, client, tmp_path):
    (path := tmp_path / "a.txt").write_text("")
    for call in (("rewrite", path), ("resolve", path), ("batch", path, tmp_path / "out")):
        status, out, said = command(*call, "--min-probability", 0.99, *LRC)
        assert (status, out, "no probabilities" in said) == (2, "", True)
    options = {"resolver": "lrc", "min_probability": 0.99}
    answer = client.post("/v1/resolve", params=options, json={"text": ""})
    assert (answer.status_code, "no probabilities" in answer.json()["error"]) == (422, True)
    for call in (
        lambda: load("lrc").resolve("").rewrite(min_probability=0),
        lambda: spacy.blank("en").add_pipe("antecede", config=options),
        lambda: langchain.Rewriter(**options),
        lambda: llama_index.Rewriter(**options),
    ):
        with pytest.raises(UsageError, match="no probabilities"):
            call()


@pytest.mark.parametrize(
    "options", [{"min_probability": "high"}, {"replace": None}, {"keep_quotes": "no"}]
)
def test_a_value_of_the_wrong_type_is_named(load, options):
    with pytest.raises(UsageError, match=next(iter(options))):
        load("lrc").resolve("Hi.").rewrite(**options)
