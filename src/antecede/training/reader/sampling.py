"""Random samples of labelled and raw text, varied as people vary it."""

import re
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from random import Random

import numpy as np

from antecede.core.pronouns import THIRD_PERSON, words
from antecede.runtime.reader.layout import REACH, SENTENCE
from antecede.runtime.reader.words import LINE, PARAGRAPH, SPACE
from antecede.training.reader.passages import Draft, Passage
from antecede.training.reader.public_data import FirstNames

_NEVER_CUT = words("gap twins everyday targeted grafts")
_OFTEN_RENAMED = words("twins everyday targeted grafts")
_ALSO_WORDS = words("April May June Will Mark Grace Rose Bill Frank Virginia Victoria")
_SENTENCE_END = re.compile(r"[.?!][\"”]?\s+(?=[\"“]?[A-Z])|\n")


class Sampler:
    """`shares` says how much of all the words read comes from each source."""

    def __init__(
        self,
        sources: Mapping[str, Sequence[Passage | str]],
        shares: Mapping[str, float],
        names: FirstNames,
    ) -> None:
        self._sources, self._shares, self._genders = sources, shares, names.genders
        self._common = {name for group in names.common.values() for name in group} - _ALSO_WORDS
        self._names = {g: [n for n, own in names.genders.items() if own == g] for g in "mf"}
        self._lengths = {
            name: list(accumulate(len(d if isinstance(d, str) else d.words) for d in sources[name]))
            for name in shares
        }
        self._used = dict.fromkeys(shares, 1)

    def row(self, rng: Random) -> list[Passage]:
        """Samples that together fill most of the pointers' reach."""
        samples: list[Passage] = []
        room, misses = REACH, 0
        while not samples or (room >= 12 and misses < 3):
            source = min(self._shares, key=lambda name: self._used[name] / self._shares[name])
            sample = self._draw(source, room, rng)
            if 0 < len(sample.words) <= room:
                samples.append(self._varied(sample, source, rng))
                self._used[source] += len(sample.words)
                room -= len(sample.words)
            else:
                misses += 1
        return samples

    def _draw(self, source: str, room: int, rng: Random) -> Passage:
        sources, lengths = self._sources[source], self._lengths[source]
        whole = source in _NEVER_CUT
        document = rng.choice(sources) if whole else rng.choices(sources, cum_weights=lengths)[0]
        if whole:
            return Draft(document).passage if isinstance(document, str) else document.cut(0, REACH)
        shortest, longest = rng.choice([(10, 40), (10, 40), (30, 90), (90, 400), (REACH, REACH)])
        length = min(room, rng.randint(shortest, longest))
        if isinstance(document, str):
            return _raw(document, length, rng)
        return _labelled(document, length, rng)

    def _varied(self, sample: Passage, source: str, rng: Random) -> Passage:
        spelled, gaps, speakers = sample.words, sample.gaps, sample.labels["speaker"]
        gaps[0] = PARAGRAPH
        if rng.random() < (0.4 if source in _OFTEN_RENAMED else 0.15):  # names it has never seen
            known = [n for n in sorted(self._common.intersection(spelled)) if rng.random() < 0.6]
            new = {name: rng.choice(self._names[self._genders[name]]) for name in known}
            spelled = [new.get(word, word) for word in spelled]
        if source == "litbank" and rng.random() < 0.6:  # It lost its paragraphs.
            for before, turn in pairwise(np.flatnonzero(speakers >= 0)):
                if speakers[before] != speakers[turn] and spelled[turn - 1] in ".?!\"'":
                    gaps[turn] = PARAGRAPH
        chance = rng.random()
        if chance < 0.03:
            gaps[(np.arange(len(gaps)) % rng.randint(6, 16) == 0) & (gaps == SPACE)] = LINE
        elif chance < 0.11:
            gaps[1:] = np.minimum(gaps[1:], rng.choice([SPACE, LINE]))
        elif chance < 0.15:
            gaps[gaps == LINE] = PARAGRAPH
        elif chance < 0.19:
            spelled = [word.lower() for word in spelled]
        return Passage(spelled, gaps, sample.labels)


def _labelled(passage: Passage, length: int, rng: Random) -> Passage:
    spelled, boundaries, count = passage.words, passage.labels["boundary"], len(passage.words)

    def opens(i: int) -> bool:
        if i in (0, count) or boundaries[i] == SENTENCE:
            return True
        return bool(boundaries[i] < 0) and spelled[i - 1] in ".?!" and spelled[i][0].isupper()

    start = rng.randint(-length // 3, count - 2 * length // 3) if count > length else 0
    start = next(i for i in range(min(max(0, start), count - 1), -1, -1) if opens(i))
    end = min(count, start + length)
    return passage.cut(start, next((i for i in range(end, start + 4, -1) if opens(i)), end))


def _raw(text: str, length: int, rng: Random) -> Passage:
    """Stretches with few pronouns are drawn less often."""
    for _ in range(3):
        at = rng.randrange(max(1, len(text) - 3 * length))
        start = opening.end() if at > 200 and (opening := _SENTENCE_END.search(text, at)) else 0
        part = text[start : start + 5 * length]
        part = part[: max((m.end() for m in _SENTENCE_END.finditer(part)), default=None)]
        if sum(word in THIRD_PERSON for word in part.lower().split()) > length // 60:
            break
    return Draft(part).passage.cut(0, length)
