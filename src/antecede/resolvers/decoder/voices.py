"""Whose voice each part of a text is in: a quotation's, a turn's, a letter's or the narrator's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from antecede.core.findings import Place
from antecede.core.mention import Label
from antecede.english.names import Name
from antecede.english.quotations import Stretches, speeches
from antecede.english.turns import Turn, letters_in, turns_in
from antecede.resolvers.decoder.markables import Markable, Markables, Sort
from antecede.runtime.reader.layout import KINDS

CONVERSATION = 700  # characters of narration that end one


class Speech(NamedTuple):
    """A quotation, or a turn, whose speaker is then known by a `key`."""

    start: int
    end: int
    key: str = ""
    label: int | None = None  # the markable that names a turn's speaker


class Voices:
    """A speaker's label becomes one name among the markables, whatever the network made of it."""

    def __init__(self, markables: Markables, given: Sequence[tuple[int, str]]) -> None:
        self._markables = markables
        self.text = text = markables.text
        openings = markables.openings
        marked = speeches(text, {at: opening.speech for at, opening in openings.items()}.get)
        dashed = [(at, one.end) for at, one in openings.items() if one.end and one.speech > 0.5]
        self.quoted = markables.quoted
        dashed = [place for place in dashed if not self.quoted.overlaps(*place)]
        self.quotations = [Speech(*place) for place in sorted([*marked, *dashed])]
        ends = [*(start for start, _ in given[1:]), len(text.clean)]
        unlabelled = [
            Turn(a, b, who, None) for (a, who), b in zip(given, ends, strict=False) if who
        ]
        self.turns = [self._speech(turn) for turn in unlabelled or turns_in(text, self._is_person)]
        letters = [] if self.turns else letters_in(text, self._is_person)
        self.letters = [self._speech(turn) for turn in letters]
        self._levels = [
            (own, Stretches([speech[:2] for speech in own]))
            for own in (self.quotations, self.turns, self.letters)
        ]

    def speech_at(self, offset: int) -> Speech | None:
        """The innermost one, or None in narration."""
        for own, places in self._levels:
            if (number := places.holding(offset)) is not None:
                return own[number]
        return None

    def speakers_of(self, speech: Speech) -> dict[int, float]:
        """The markables that may be its speaker, by its label or by the pointer."""
        if speech.label is not None:
            return {speech.label: 1.0}
        markables = self._markables
        opening, inside = markables.openings.get(speech.start), markables.within(*speech[:2])
        weights = markables.weights(opening.speaker) if opening else {}
        return {number: weight for number, weight in weights.items() if number not in inside}

    def is_narration(self, offset: int) -> bool:
        return self.speech_at(offset) is None and self.quoted.holding(offset) is None

    def _is_person(self, place: Place) -> bool:
        found = (self._markables[number] for number in self._markables.within(*place))
        return any(markable.is_noun and markable.personal for markable in found)

    def _speech(self, turn: Turn) -> Speech:
        inside = self._markables.within(*turn.label) if turn.label else ()
        if turn.label and inside:
            words = self.text.clean[slice(*turn.label)]
            self._markables[inside[-1]] = _as_name(self._markables[inside[-1]], turn.label, words)
        return Speech(turn.start, turn.end, turn.speaker, inside[-1] if inside else None)


def _as_name(markable: Markable, place: Place, words: str) -> Markable:
    token = markable.head._replace(
        start=place[0], end=place[1], text=words, lower=words.lower(), tag="NNP", relation="root"
    )
    person = np.eye(len(KINDS), dtype=np.float32)[KINDS.index("person")]
    name = markable.name if markable.place == place else None
    return replace(
        markable,
        sort=Sort.NAME,
        head=token,
        place=place,
        anchor=markable.anchor._replace(start=place[0], end=place[1], kinds=person, mention=1.0),
        label=Label(*place, (token,), False, markable.sentence, False),
        name=name or Name("", tuple(words.lower().split())),
        slot=None,
    )
