"""Lay a passage out in another way, which changes none of its answers."""

from collections.abc import Callable
from itertools import pairwise
from random import Random

import numpy as np

from antecede.runtime.reader.layout import OPENS_SPEECH
from antecede.runtime.reader.words import GLUED, LINE, PARAGRAPH, SPACE
from antecede.training.reader.passages import Change, Passage


def with_paragraphs(passage: Passage) -> Passage:
    """For a novel that has lost them: each new speaker gets one."""
    speakers = passage.labels["speaker"]
    for before, turn in pairwise(np.flatnonzero(speakers >= 0)):
        if speakers[before] != speakers[turn] and passage.words[turn - 1] in ".?!\"'":
            passage.gaps[turn] = PARAGRAPH
    return passage


def _wrapped(passage: Passage, rng: Random) -> Passage:
    gaps = passage.gaps
    gaps[(np.arange(len(gaps)) % rng.randint(6, 16) == 0) & (gaps == SPACE)] = LINE
    return passage


def _run_together(passage: Passage, rng: Random) -> Passage:
    passage.gaps[1:] = np.minimum(passage.gaps[1:], rng.choice([SPACE, SPACE, LINE]))
    return passage


def _spread_out(passage: Passage, rng: Random) -> Passage:
    passage.gaps[passage.gaps == LINE] = PARAGRAPH
    return passage


def _lower_case(passage: Passage, rng: Random) -> Passage:
    passage.words = [word.lower() for word in passage.words]
    return passage


def _unpunctuated(passage: Passage, rng: Random) -> Passage:
    """As a speech recogniser writes."""
    spaced = np.append(passage.gaps[1:] != GLUED, True)
    marks = [i for i, word in enumerate(passage.words) if i and word in ".,?!;" and spaced[i]]
    return _lower_case(passage.edited(Change(i, i + 1) for i in marks), rng)


def _single_quotes(passage: Passage, rng: Random) -> Passage:
    passage.words = ["'" if word == '"' else word for word in passage.words]
    return passage


def _dashes(passage: Passage, rng: Random) -> Passage:
    """A dash opens a paragraph of speech, and nothing closes it."""
    quote, changes = passage.labels["quote"], []
    for i in (i for i, word in enumerate(passage.words) if word == '"' and quote[i] > 0):
        if quote[i] == OPENS_SPEECH and passage.gaps[i] == PARAGRAPH:
            changes.append(Change(i, i + 1, "—", i))
        elif i + 1 < len(quote):
            changes.append(Change(i, i + 1))
    return passage.edited(changes)


_DRESSES: dict[Callable[[Passage, Random], Passage], float] = {
    _wrapped: 0.02,
    _run_together: 0.1,
    _spread_out: 0.03,
    _lower_case: 0.025,
    _unpunctuated: 0.015,
    _single_quotes: 0.04,
    _dashes: 0.02,
}


def dressed(passage: Passage, rng: Random) -> Passage:
    """The passage may be changed in place."""
    passage.gaps[0] = PARAGRAPH
    for dress, chance in _DRESSES.items():
        if rng.random() < chance:
            passage = dress(passage, rng)
    return passage
