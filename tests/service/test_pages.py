"""What the pages are told: the API's description, the menu, and the verdicts on twins."""

from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from antecede.catalogue import RESOLVERS
from antecede.core.edit_options import EditOptions
from antecede.resolvers.knowledge.ranker import COMPONENTS
from antecede.rewriting.rewriter import Rewriter
from antecede.runtime.folder import SHIPPED
from antecede.service import replies
from antecede.service.app import create_app
from antecede.service.models import Settings
from antecede.service.pages.changes import Reading, changes
from antecede.service.pages.menu import menu
from antecede.service.pages.wording import EVIDENCE

TWIN = {"text": 'Ana met Tom, and he said, "Hello."', "pronoun": "he", "candidates": ["Ana", "Tom"]}


@pytest.fixture(scope="module")
def client():
    with TestClient(create_app(Settings("lrc"))) as client:
        yield client


@pytest.mark.parametrize("resolver", ["lrc", "standard"])
@pytest.mark.parametrize("explain", [False, True])
def test_replies_have_the_described_shapes(client, resolver, explain):
    for path, shape in (("resolve", replies.Resolution), ("choose", replies.Choice)):
        options = {"resolver": resolver, "explain": explain}
        reply = client.post(f"/v1/{path}", params=options, json=TWIN | {"year": 1})
        checked = shape.model_validate_json(reply.text, strict=True)
        assert checked.model_dump(by_alias=True, exclude_unset=True) == reply.json()


def test_the_description(client):
    api = client.get("/openapi.json").json()
    shapes = api["components"]["schemas"]
    assert shapes["Failure"]["examples"] == [client.post("/v1/resolve", json={}).json()]
    assert [name for name, s in shapes.items() if s.get("additionalProperties") is False] == []
    options = api["paths"]["/v1/resolve"]["post"]["parameters"]
    assert [option["name"] for option in options if not option.get("description")] == []


def test_the_menu_has_every_resolver_and_every_kind_of_evidence():
    assert sorted(entry["name"] for entry in menu("lrc", {}.get)) == sorted(RESOLVERS)
    assert COMPONENTS.keys() <= EVIDENCE.keys()


@pytest.mark.parametrize("name", [name for name in RESOLVERS if name != "accurate"])
def test_the_menu_is_true(load, name):
    entry, pipeline = next(e for e in menu("lrc", {}.get) if e["name"] == name), load(name)
    link = pipeline.resolve("Susan said that she was ready.").links[0]
    assert entry["probabilities"] == (link.probability is not None)
    assert entry["entities"] == pipeline._resolver.takes_a_cast
    assert entry["min_probability"] == pipeline._resolver.min_probability


def test_a_wording_changes_where_a_pronoun_within_it_becomes_too_unsure(load):
    result = load("lrc").resolve("Rob phoned his aunt. She waved.")
    text, findings = result._editor.text, result._editor.findings
    his, she = findings.pronouns
    dictated = [replace(his, probability=0.6), replace(she, probability=0.9)]
    result = replace(result, _editor=Rewriter(text, replace(findings, pronouns=dictated), 0.5))
    wordings = changes(Reading(result, ()), EditOptions())["mentions"][1]["wordings"]
    wanted = [(0, "Rob's aunt"), (0.61, "The aunt"), (0.91, None)]
    assert [(wording["from"], wording["words"]) for wording in wordings] == wanted


def test_a_served_folder_heads_the_menu():
    first = menu(str(SHIPPED / "fast"), {}.get)[0]
    assert (first["name"], first["label"], first["probabilities"]) == ("", "fast", True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"pronoun": "\u200b"}, "The pronoun is empty."),
        ({"candidates": ["Ana", "ana"]}, "The candidates are the same. Give two that differ."),
        ({"pronoun": "and"}, "The pronoun is “and”. Give one such as he"),
        ({"pronoun": "Tom", "candidates": ["Ana", "he"]}, "The pronoun is “Tom”."),
        ({"candidates": ["Ana", "she"]}, "The candidate “she” is a pronoun."),
        ({"candidates": ["Ana", "Tim"]}, "“Tim” is not in it."),
        ({"text": "[He] said [he] won."}, "Put square brackets around just the one"),
    ],
)
def test_the_twins_errors_need_no_offsets(client, change, message):
    assert message in client.post("/page/choose", json=TWIN | change).json()["error"]


@pytest.mark.parametrize("name", ["front.html", "absent.js", "..%2Froutes.py"])
def test_only_the_pages_styles_and_scripts_are_files(client, name):
    assert client.get(f"/page/files/{name}").status_code == 404
