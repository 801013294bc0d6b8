import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

from antecede.runtime.checkpoint import Source
from antecede.runtime.reader.network import Network
from antecede.service import app as service

QUESTION = {"text": "Ana met Tom, and he waved.", "pronoun": "he", "candidates": ["Ana", [8, 11]]}


@pytest.fixture(scope="module")
def client():
    with TestClient(service.create_app(service.Settings("lrc", max_bytes=2000, queue=0))) as client:
        yield client


def test_resolve_gives_the_commands_row(client, load):
    text = "Ana left. She took her \ud800 hat."
    body = json.dumps({"id": 3, "text": text, "year": 1})
    response = client.post(
        "/v1/resolve?resolver=hobbs&first_in=sentence",
        content=body,
        headers={"Content-Type": "application/json"},
    )
    assert response.json() == load("hobbs").resolve(text).to_dict(first_in="sentence") | {
        "id": 3,
        "meta": {"year": 1},
    }


def test_choose(client):
    assert client.post("/v1/choose", json=QUESTION).json() == {
        "schema": 1,
        "id": None,
        "resolver": "lrc",
        "choice": 1,
        "probabilities": None,
    }


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/v1/resolve", {}, 422, "body.text"),
        ("/v1/resolve", [], 422, "one JSON object"),
        ("/v1/resolve", {"text": "a", "resolver": "."}, 422, "body.resolver"),
        ("/v1/resolve?resolver=.", {"text": "a"}, 422, "query.resolver"),
        ("/v1/resolve?min_probability=2", {"text": "a"}, 422, "min_probability"),
        ("/v1/resolve?min-probability=1", {"text": "a"}, 422, "min-probability: There is no such"),
        ("/v1/choose?style=annotate", QUESTION, 422, "query.style: There is no such"),
        ("/v1/resolve", {"text": "a", "style": "annotate"}, 422, "?style="),
        ("/v1/resolve", {"text": "a", "keep-quotes": True}, 422, "?keep_quotes="),
        ("/v1/choose", QUESTION | {"explain": True}, 422, "?explain="),
        ("/v1/resolve", {"text": "a", "markup": "tex"}, 422, "body.markup"),
        ("/v1/resolve", {"text": "a" * 2000}, 413, "2,000 bytes"),
        ("/v1/choose", QUESTION | {"pronoun": "she"}, 422, "not in the text"),
        ("/v1/absent", {}, 404, "Not Found"),
    ],
)
def test_a_bad_request_names_its_cause(client, path, body, status, message):
    response = client.post(path, json=body)
    assert (response.status_code, message in response.json()["error"]) == (status, True)


def test_a_row_may_name_its_markup(client):
    page = "<pre>She ran.</pre><p>Ana left. {} waved.</p>".format
    answer = client.post("/v1/resolve", json={"text": page("She"), "markup": "html"}).json()
    assert (answer["rewritten"], "meta" in answer) == (page("Ana"), False)


def test_only_known_hosts_are_answered():
    app = service.create_app(service.Settings("lrc", hosts=("localhost", "::1")))
    known, other = ["localhost", "LOCALHOST:80", "[::1]", "[::1]:80"], ["localhost.example", ""]
    with TestClient(app) as client:
        for host in known + other:
            answer = client.get("/openapi.json", headers={"Host": host})
            assert answer.status_code == (200 if host in known else 400)
        assert "--allow-host" in answer.json()["error"]


@pytest.fixture
def no_models(client, cache, monkeypatch):
    """The server's default is loaded, and both caches are empty."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(cache / "hub"))
    monkeypatch.setattr(Source, "_download", lambda *_, **__: pytest.fail("downloaded"))


@pytest.mark.parametrize("name", ["standard", "accurate", "knowledge-lm"])
def test_a_request_starts_no_download(client, no_models, name):
    answer = client.post("/v1/choose", json=QUESTION | {"resolver": name})
    advice = answer.json()["error"]
    assert (answer.status_code, f"antecede download --resolver {name}" in advice) == (503, True)
    missing = {e["name"]: e["missing"] for e in client.get("/page/resolvers").json()["menu"]}
    assert (missing[name], missing["fast"], missing["sieve"]) == (advice, None, None)


def test_a_converted_model_is_offered_and_never_fetched_again(
    client, no_models, cache, monkeypatch
):
    monkeypatch.setattr(Network, "_cache_name", lambda _: "reader")
    (cache / "reader").mkdir()
    missing = {e["name"]: e["missing"] for e in client.get("/page/resolvers").json()["menu"]}
    assert missing["standard"] is None
    (cache / "reader" / "checksums.json").write_text("damaged")
    answer = client.post("/v1/resolve?resolver=standard", json={"text": "a"})
    assert (answer.status_code, "antecede download" in answer.json()["error"]) == (503, True)


def test_a_full_queue_refuses_while_health_still_answers(client, monkeypatch):
    started, release, real = threading.Event(), threading.Event(), service.resolve_row

    def held(*arguments):
        started.set()
        release.wait(60)
        return real(*arguments)

    monkeypatch.setattr(service, "resolve_row", held)
    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(client.post, "/v1/resolve", json={"text": "a"})
        started.wait(60)
        refused, health = client.post("/v1/resolve", json={"text": "b"}), client.get("/healthz")
        release.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "2")
    assert (health.status_code, first.result().status_code) == (200, 200)
