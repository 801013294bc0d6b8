"""Turn the network's vectors into sentences, anchors and pointers. The vectors are not kept."""

import re
import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np
from threadpoolctl import ThreadpoolController

from antecede.core.document import MAX_SENTENCE_WORDS
from antecede.core.pronouns import THIRD_PERSON
from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.layout import (
    FIELDS,
    INSIDE,
    OPENS_SPEECH,
    OUTSIDE_SPEECH,
    PENN_TAGS,
    POINTERS,
    PRO_FORMS,
    REACH,
    RELATIONS,
    SENTENCE,
    Ints,
    bucket,
)
from antecede.runtime.reader.rolling import Rolling
from antecede.runtime.reader.spanning import best_tree
from antecede.runtime.reader.words import GLUED, PARAGRAPH, Words

AHEAD = 128
BACK = REACH - AHEAD
_LIKELY_MENTION, _LEAST_WEIGHT = 0.3, 2e-3
_DASHES = "—–―-"
_LETTER_AND_STOP = re.compile(r"([^\W\d_])\. (\w)")
_FAR = 2048
_BUCKETS = bucket(np.arange(-_FAR, _FAR + 1))
_COLUMNS = {
    name: slice(end - width, end)
    for fields in FIELDS.values()
    for (name, width), end in zip(fields.items(), accumulate(fields.values()), strict=True)
}


class Pointer(Protocol):
    def items(self) -> Iterable[tuple[int, float]]:
        """Each likely word's offset and probability. The pointing word's own stands for "none"."""


class _Packed(bytes):
    """A pointer in a tenth of a dict's memory. As dicts, they were two fifths of a book's."""

    __slots__ = ()

    def items(self) -> Iterable[tuple[int, float]]:
        return struct.iter_unpack("if", self)


_NOWHERE = _Packed()


class Tagged(NamedTuple):
    start: int
    end: int
    tag: str
    head: int  # its position in the sentence, or -1 for the root
    relation: str


class Anchor(NamedTuple):
    """A word that may anchor the mention from `start` to `end`."""

    start: int
    end: int
    mention: float  # the probability that it does
    kinds: Floats
    link: Pointer
    name: Pointer


class Opening(NamedTuple):
    """A quotation mark, the probability that it opens speech, and who would be speaking."""

    speech: float
    speaker: Pointer
    end: int = 0  # of the speech, where a dash opens it and no mark will close it


@dataclass(frozen=True, slots=True)
class Reading:
    """What the network says of some sentences in a row. Offsets are into the clean text."""

    sentences: Sequence[Sequence[Tagged]]
    anchors: Mapping[int, Anchor]
    openings: Mapping[int, Opening]


def _softmax(scores: Floats) -> Floats:
    shifted = np.exp(np.maximum(scores - scores.max(-1, keepdims=True), -40))
    return np.asarray(shifted / shifted.sum(-1, keepdims=True))


def _where(true: np.ndarray) -> tuple[Ints, Ints]:
    """What `np.nonzero` gives for a matrix, several times as fast."""
    return np.divmod(np.flatnonzero(true), true.shape[1])


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


class Stream:
    """Takes each window's vectors in turn, and holds only those that a pointer can still reach."""

    def __init__(self, words: Words, relations: Floats, relation_biases: Floats) -> None:
        self._words, self._relations, self._relation_biases = words, relations, relation_biases
        self._base = 0  # the number of the first word that is held
        self._done = 0  # how many of those held have been read
        self._vectors: dict[str, Rolling] = {}
        self._lower: list[str] = []
        self._spellings = np.zeros(0, np.int64)

    def add(self, syntax: Floats, reference: Floats | None) -> Iterator[Reading]:
        dropped, first = max(0, self._done - BACK), self._base + len(self._lower)
        for head, fresh in (("syntax", syntax), ("reference", reference)):
            if fresh is not None and head in self._vectors:
                self._vectors[head].roll(dropped, fresh)
            elif fresh is not None:
                self._vectors[head] = Rolling(fresh)
        self._base, self._done = self._base + dropped, self._done - dropped
        lower = [word.lower() for word in self._words.spelled(first, first + len(syntax))]
        self._lower = self._lower[dropped:] + lower
        self._spellings = np.append(self._spellings[dropped:], list(map(hash, lower)))
        tokens, edges = self._boundaries()
        if len(edges) > 1:
            # NumPy's threads would go on spinning, on the cores that the encoder needs.
            with _thread_pools().limit(limits=1, user_api="blas"):
                reading = self._read(tokens, edges)
            self._done = edges[-1]
            yield reading

    def _field(self, name: str) -> Floats:
        head = "syntax" if name in FIELDS["syntax"] else "reference"
        return self._vectors[head].rows[:, _COLUMNS[name]]

    def _boundaries(self) -> tuple[Ints, list[int]]:
        """The unread words that start tokens, and the edges of the sentences that are ready."""
        done, held, lower = self._done, len(self._lower), self._lower
        said = self._field("boundary").argmax(1)
        gaps = self._words.gaps[self._base : self._base + held]
        starts = (said != INSIDE) | (gaps != GLUED)
        for i in (i for i in range(done, held) if lower[i] in THIRD_PERSON):
            if not {"/", ".", "@", "_"} & set(lower[max(0, i - 1) : i]) or starts[i]:  # an address
                starts[i : i + 2] = True
        last = self._base + held == len(self._words.starts)
        opening = np.flatnonzero((said == SENTENCE) | (gaps == PARAGRAPH)).tolist()
        opening = sorted({*opening, *(i + 2 for i in opening if i + 2 < held and self._is_item(i))})
        edges = [done]
        for edge in (edge for edge in [*opening, held] if edge > done):
            edges += range(edges[-1] + MAX_SENTENCE_WORDS, edge, MAX_SENTENCE_WORDS)
            edges.append(edge)
        edges = [edge for edge in edges if last or edge <= held - AHEAD]
        starts[[edge for edge in edges if edge < held]] = True
        return done + np.flatnonzero(starts[done : edges[-1] if edges else done]), edges

    def _is_item(self, word: int) -> bool:
        """A list's small letter, as in "a. Ana left", which the network may take for an initial."""
        found = _LETTER_AND_STOP.match(self._words.clean, self._words.starts[self._base + word])
        return bool(found and found[1].islower() and found[2].isupper())

    def _scores(self, name: str, asking: Ints, among: Ints) -> Floats:
        """[asking, among]"""
        field, width = self._field(name), POINTERS[name]
        own, places = field[asking], np.arange(len(asking))
        in_a_row = among[-1] - among[0] < len(among)  # A slice copies nothing.
        keys = field[slice(among[0], among[-1] + 1) if in_a_row else among, width : 2 * width]
        scores: Floats = (own[:, :width] * width**-0.5) @ keys.T
        biases = np.ascontiguousarray(own[:, 2 * width :])
        buckets = _BUCKETS.take(among - asking[:, None] + _FAR, mode="clip")
        scores += biases.take(buckets + places[:, None] * biases.shape[1])
        rows, columns = _where(self._spellings[asking][:, None] == self._spellings[among])
        scores[rows, columns] += biases[rows, -1] * (asking[rows] != among[columns])
        return scores

    def _read(self, tokens: Ints, edges: list[int]) -> Reading:
        sentences = self._sentences(tokens, edges)
        if "reference" not in self._vectors:
            return Reading(sentences, {}, {})
        new, lower = np.arange(edges[0], edges[-1]), self._lower
        gaps = self._words.gaps[self._base : self._base + len(lower)]
        marks = [
            i
            for i in new.tolist()
            if lower[i] in "\"'`" or (lower[i] in _DASHES and gaps[i] == PARAGRAPH)
        ]
        speech = _softmax(self._field("quote")[marks])[:, OPENS_SPEECH].tolist()
        speakers = self._pointers("speaker", np.array(marks, np.int64), AHEAD)
        ends = (self._end_of_speech(i, gaps) if lower[i] in _DASHES else 0 for i in marks)
        offsets = self._words.starts[self._base :][marks].tolist()
        openings = dict(zip(offsets, map(Opening, speech, speakers, ends), strict=True))
        return Reading(sentences, self._anchors(new, edges), openings)

    def _end_of_speech(self, dash: int, gaps: Ints) -> int:
        """At the end of its paragraph, or where the narrator takes over."""
        narrated = self._field("quote")[dash + 2 :].argmax(1) == OUTSIDE_SPEECH
        after = dash + 2 + np.append(narrated | (gaps[dash + 2 :] == PARAGRAPH), True).argmax()
        return int(self._words.ends[min(self._base + int(after), len(self._words.ends)) - 1])

    def _sentences(self, tokens: Ints, edges: list[int]) -> list[list[Tagged]]:
        starts = self._words.starts[self._base + tokens].tolist()
        ends = self._words.ends[self._base + np.append(tokens[1:], edges[-1]) - 1].tolist()
        scores, places = self._scores("head", tokens, tokens), np.searchsorted(tokens, edges)
        stretches = list(pairwise(places.tolist()))
        heads = np.concatenate([a + best_tree(scores[a:b, a:b]) for a, b in stretches])
        pairs = self._field("dependent")[tokens] + self._field("governor")[tokens[heads]]
        likely = np.maximum(pairs, 0) @ self._relations.T + self._relation_biases
        likely[:, RELATIONS.index("root")] = np.where(heads == np.arange(len(heads)), 1e9, -1e9)
        relations, above = likely.argmax(1).tolist(), heads.tolist()
        tags = self._field("tag")[tokens].argmax(1).tolist()
        return [
            [
                Tagged(
                    *(starts[i], ends[i], PENN_TAGS[tags[i]]),
                    *(-1 if above[i] == i else above[i] - a, RELATIONS[relations[i]]),
                )
                for i in range(a, b)
            ]
            for a, b in stretches
        ]

    def _anchors(self, new: Ints, edges: list[int]) -> dict[int, Anchor]:
        words, likely = self._words, _softmax(self._field("mention"))[:, 1]
        pro_form = np.array([self._lower[i] in PRO_FORMS for i in new.tolist()])
        chosen = pro_form | (likely[new] > _LIKELY_MENTION)
        anchors, sentence = new[chosen], np.searchsorted(edges, new, side="right")
        together = sentence[chosen][:, None] == sentence
        extents = []
        for name, side, offsets in (("start", 1, words.starts), ("end", -1, words.ends)):
            allowed = together & (side * (anchors[:, None] - new) >= 0)
            best = np.where(allowed, self._scores(name, anchors, new), -np.inf).argmax(1)
            extents.append(offsets[self._base + new[best]].tolist())
        names = iter(self._pointers("name", new[pro_form], AHEAD))
        found = map(
            Anchor,
            *extents,
            likely[anchors].tolist(),
            _softmax(self._field("kind")[anchors]),
            self._pointers("link", anchors, 0),
            (next(names) if asks else _NOWHERE for asks in pro_form[chosen].tolist()),
        )
        return dict(zip(words.starts[self._base + anchors].tolist(), found, strict=True))

    def _pointers(self, name: str, asking: Ints, ahead: int) -> list[Pointer]:
        if not len(asking):
            return []
        among = np.arange(max(0, asking[0] - BACK), min(len(self._lower), asking[-1] + 1 + ahead))
        offsets = among - asking[:, None]
        allowed = (offsets >= -BACK) & (offsets <= ahead)
        weights = _softmax(np.where(allowed, self._scores(name, asking, among), -np.inf))
        rows, columns = _where(weights > _LEAST_WEIGHT)
        pairs = np.empty(len(rows), "i4,f4")
        pairs["f0"] = self._words.starts[self._base + among[columns]]
        pairs["f1"] = weights[rows, columns]
        edges = np.searchsorted(rows, np.arange(len(asking) + 1)).tolist()
        return [_Packed(pairs[first:last].tobytes()) for first, last in pairwise(edges)]
