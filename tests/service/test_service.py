import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.testclient import TestClient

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
        ("/v1/resolve", {"text": "a" * 2000}, 413, "2,000 bytes"),
        ("/v1/choose", QUESTION | {"pronoun": "she"}, 422, "not in the text"),
        ("/v1/absent", {}, 404, "Not Found"),
    ],
)
def test_a_bad_request_names_its_cause(client, path, body, status, message):
    response = client.post(path, json=body)
    assert (response.status_code, message in response.json()["error"]) == (status, True)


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
