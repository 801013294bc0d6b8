"""Read the model-labelled answers for stretches of raw text, as labels/README.md has them."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from antecede.runtime.reader.layout import OUTSIDE_SPEECH, PRO_FORMS
from antecede.training.reader.passages import Draft, Passage


def read_answers(path: Path, documents: Mapping[str, str]) -> Iterator[Passage]:
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        start, end = row["span"]
        yield _passage(Draft(documents[row["id"]][start:end]), row)


def _passage(draft: Draft, row: Mapping[str, Any]) -> Passage:
    if any("speeches" in entity for entity in row["entities"]):
        draft.set(slice(None), quote=OUTSIDE_SPEECH)
    for start, end in row.get("unknown_speeches", ()):
        draft.add_quote(start, end, -1)
    for end in row.get("unknown", ()):
        draft.set(draft.at(end - 1), hidden=1)
    for end in row.get("nothing", ()):
        draft.add_mention(draft.at(end - 1), -1, noun=False, mention=0)
    for chain, entity in enumerate(row["entities"]):
        for start, end in entity.get("speeches", ()):
            draft.add_quote(start, end, chain)
        for end in entity.get("verbs", ()):
            draft.set(draft.at(end - 1), chain=chain, noun=0)
        for end in entity.get("nouns", ()):
            anchor = draft.at(end - 1)
            draft.set(anchor, chain=chain, noun=draft.words[anchor].lower() not in PRO_FORMS)
        for end in entity.get("asked", ()):
            anchor = draft.at(end - 1)
            draft.add_mention(anchor, chain, noun=draft.words[anchor].lower() not in PRO_FORMS)
            draft.set(anchor, mention=1)
    _hide_the_unlabelled(draft)
    return draft.passage


def _hide_the_unlabelled(draft: Draft) -> None:
    """No one was asked about "this", or about every repeat of a noun, so those may be right too."""
    labels, lower = draft.labels, [word.lower() for word in draft.words]
    doubtful = PRO_FORMS | {
        word for word, noun in zip(lower, labels["noun"], strict=True) if noun > 0
    }
    for i, word in enumerate(lower):
        if word in doubtful and labels["chain"][i] < 0 and labels["asks_link"][i] < 0:
            draft.set(i, hidden=1)
