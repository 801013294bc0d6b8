"""Answer for one of the twin sentences, in the form's own terms: it takes no offsets."""

import re
from collections.abc import Sequence
from typing import Any

from antecede.core.errors import InputError
from antecede.core.pronouns import THIRD_PERSON
from antecede.core.text import Text
from antecede.pipeline import Pipeline
from antecede.resolvers.questions import Place, pose
from antecede.service.pages.wording import EVIDENCE


def verdict(
    pipeline: Pipeline, sentence: str, pronoun: str, candidates: Sequence[str]
) -> dict[str, Any]:
    names = [_words(name, f"Candidate {number}") for number, name in enumerate(candidates, 1)]
    if len({name.casefold() for name in names}) < len(names):
        raise InputError("The candidates are the same. Give two that differ.")
    _words(sentence, "It")
    if (pronoun := _words(pronoun, "The pronoun")).lower() not in (*THIRD_PERSON, "_"):
        raise InputError(f"The pronoun is “{pronoun}”. Give one such as he, her, it or their.")
    sentence, place = _find(sentence, pronoun)
    for option in pose(sentence, place, names).options:
        if option.words.lower() in THIRD_PERSON:
            raise InputError(f"The candidate “{option.words}” is a pronoun. Give a name or a noun.")
        if option.place is None:
            raise InputError(f"“{option.words}” is not in it. Check the spelling.")
    choice = pipeline.choose(sentence, place, names, explain=True)
    assert choice.evidence is not None
    notes = dict(choice.evidence["notes"])
    if choice.probabilities is None:
        scores = ("ruled out" if s is None else f"{s:g}" for s in choice.evidence["scores"])
        notes = {"scores": ", ".join(map(" ".join, zip(names, scores, strict=True))), **notes}
    return {
        "choice": choice.index,
        "probabilities": choice.probabilities,
        "candidates": names,
        "evidence": [_explained(name, said) for name, said in notes.items()],
    }


def _words(typed: str, what: str) -> str:
    if not (words := " ".join(Text(typed).clean.split())):
        raise InputError(f"{what} is empty.")
    return words


def _find(sentence: str, pronoun: str) -> tuple[str, Place]:
    """Square brackets say which of several is meant.

    >>> _find("He knew that [he] had won.", "he")
    ('He knew that he had won.', (13, 15))
    """
    word = re.escape(pronoun)
    marked = list(re.finditer(rf"\[({word})\]", sentence, re.IGNORECASE))
    if len(marked) == 1:
        start, end = marked[0].span()
        return sentence[:start] + marked[0][1] + sentence[end:], (start, end - 2)
    count = len(re.findall(rf"(?<!\w){word}(?!\w)", Text(sentence).clean, re.IGNORECASE))
    if count > 1:
        raise InputError(
            f"“{pronoun}” occurs {count} times. Put square brackets around just the one that "
            f"you mean: [{pronoun}]."
        )
    if not count:
        raise InputError(f"“{pronoun}” is not in it. Check the spelling.")
    return sentence, pronoun


def _explained(name: str, said: str) -> dict[str, str]:
    title, meaning = EVIDENCE.get(name, (name, ""))
    return {"title": title, "said": said, "meaning": meaning}
