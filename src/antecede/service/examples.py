"""The examples in openapi.json. A test sends each request, and expects its reply."""

from typing import Any

_ANA = {"start": 0, "end": 3, "text": "Ana"}
_SHE = {"start": 10, "end": 13, "text": "She"}

_TEXT = {"id": 1, "text": "Ana left. She waved.", "resolver": "hobbs"}
_RESOLUTION = {
    "schema": 1,
    "id": 1,
    "resolver": "hobbs",
    "links": [
        {
            "pronoun": _SHE,
            "status": "resolved",
            "antecedents": [_ANA],
            "referents": [_ANA],
            "probability": None,
            "cluster": 0,
        }
    ],
    "chains": [[_ANA, _SHE]],
    "clusters": [{"name": _ANA, "kind": None, "mentions": [_ANA, _SHE]}],
    "quotes": [],
    "rewritten": "Ana left. Ana waved.",
    "edits": [_SHE | {"text": "Ana"}],
}

_QUESTION = {
    "text": "Ana met Tom, and he waved.",
    "pronoun": "he",
    "candidates": ["Ana", "Tom"],
    "resolver": "hobbs",
}
_CHOICE = {
    "schema": 1,
    "id": None,
    "resolver": "hobbs",
    "choice": 1,
    "probabilities": None,
}

_FAILURE = {"schema": 1, "id": None, "error": "body.text: Field required."}

_BY_SHAPE = {
    "ResolveRow": _TEXT,
    "Resolution": _RESOLUTION,
    "ChooseRow": _QUESTION,
    "Choice": _CHOICE,
    "Health": {"status": "ok"},
    "Failure": _FAILURE,
}


def with_examples(api: dict[str, Any]) -> dict[str, Any]:
    """Add them to a finished description. FastAPI would drop their nulls, and sort their keys."""
    for shape, example in _BY_SHAPE.items():
        api["components"]["schemas"][shape]["examples"] = [example]
    return api
