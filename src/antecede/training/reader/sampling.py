"""Draw the passages of a shard: from labelled text, and made from raw text."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, pairwise
from random import Random

import numpy as np

from antecede.core.pronouns import Family
from antecede.runtime.reader.layout import REACH, SENTENCE
from antecede.runtime.reader.network import Network
from antecede.training.reader.examples.dress import dressed, with_paragraphs
from antecede.training.reader.examples.genders import regendered
from antecede.training.reader.examples.hiding import with_hidden_nouns, with_hidden_tags
from antecede.training.reader.examples.names import (
    FirstNames,
    as_one_family,
    with_a_long_name,
    with_rare_names,
)
from antecede.training.reader.examples.teacher import labelled_by
from antecede.training.reader.passages import Draft, Passage
from antecede.training.reader.raw_text import Shelf

#: Gives one passage, or None where its draw was of no use.
Draw = Callable[[Random], Passage | None]
_LENGTHS = ((10, 40), (30, 90), (90, 330), (200, 500), (REACH, REACH))  # in words
_SYNTAX = ("boundary", "tag", "head", "relation", "mention", "start", "end", "kind")
_HE_OR_SHE = re.compile(r"\b(?:(he|him|his)|she|her)\b", re.IGNORECASE)
_NAMED_TAG = re.compile(
    r"[,?!][\"”'’] (?:\w+ed|said) [A-Z]|[,?!][\"”'’] [A-Z][\w. ]+ (?:said|\w+ed)\b"
)


class Mixture:
    """`shares` says how much of all the words read comes from each source."""

    def __init__(self, sources: Mapping[str, Draw], shares: Mapping[str, float]) -> None:
        self._sources, total = sources, sum(shares.values())
        self._shares = {name: share / total for name, share in shares.items()}

    def __call__(self, words: int, rng: Random) -> list[Passage]:
        passages = []
        for name, share in self._shares.items():
            wanted = share * words
            while wanted > 0:
                if (passage := self._sources[name](rng)) is not None:
                    wanted -= passage.size
                    # The last passage is kept as often as its words were wanted.
                    if wanted >= 0 or rng.random() > -wanted / passage.size:
                        passages.append(dressed(passage.cut(0, REACH), rng).cut(0, REACH))
        return passages


def whole(passages: Sequence[Passage]) -> Draw:
    return lambda rng: rng.choice(passages).cut(0, REACH)


def stock(draw: Draw, draws: int, threads: int) -> list[Passage]:
    """Passages to draw from again and again, where making each anew would hold up a GPU."""
    with ThreadPoolExecutor(threads) as pool:
        return [passage for passage in pool.map(draw, map(Random, range(draws))) if passage]


def excerpts(passages: Sequence[Passage], *, paragraphs: bool = False) -> Draw:
    """Whole sentences, from one to as many as the pointers can reach."""
    lengths = list(accumulate(len(passage.words) for passage in passages))

    def draw(rng: Random) -> Passage:
        (passage,) = rng.choices(passages, cum_weights=lengths)
        excerpt = _excerpt(passage, rng.randint(*rng.choice(_LENGTHS)), rng)
        return with_paragraphs(excerpt) if paragraphs and rng.random() < 0.6 else excerpt

    return draw


def _excerpt(passage: Passage, length: int, rng: Random) -> Passage:
    spelled, boundaries, count = passage.words, passage.labels["boundary"], len(passage.words)

    def opens(i: int) -> bool:
        if i in (0, count) or boundaries[i] == SENTENCE:
            return True
        return bool(boundaries[i] < 0) and spelled[i - 1] in ".?!" and spelled[i][0].isupper()

    start = rng.randint(-length // 3, count - 2 * length // 3) if count > length else 0
    start = next(i for i in range(min(max(0, start), count - 1), -1, -1) if opens(i))
    end = min(count, start + length)
    return passage.cut(start, next((i for i in range(end, start + 4, -1) if opens(i)), end))


def varied(draw: Draw, names: FirstNames, *, swapped: float = 0.25) -> Draw:
    """With other genders, names and speech tags now and then."""

    def vary(rng: Random) -> Passage | None:
        if (passage := draw(rng)) is None:
            return None
        if rng.random() < 0.3:
            passage = with_hidden_tags(passage, 0.5, rng)
        if rng.random() < swapped:
            passage = regendered(passage, (Family.HE, Family.SHE), names, rng) or passage
        if rng.random() < 0.3:
            passage = as_one_family(passage, rng)
        if rng.random() < 0.2:
            passage = with_rare_names(passage, names, rng)
        return with_a_long_name(passage, names, rng) if rng.random() < 0.15 else passage

    return vary


def raw(shelf: Shelf) -> Draw:
    """Unlabelled text, for a teacher to answer. Stretches with pronouns come more often."""

    def draw(rng: Random) -> Passage:
        words = int(0.8 * rng.randint(*rng.choice(_LENGTHS)))
        return Draft(shelf.draw_best(words, _pronouns, 2, rng).text or ".").passage

    return draw


def _pronouns(text: str) -> int:
    return len(
        re.findall(r"\b(?:he|she|it|they|him|her|them|his|its|their)\b", text, re.IGNORECASE)
    )


class Maker:
    """Makes examples of raw text, with the answers that a teacher gave before the change."""

    def __init__(self, teacher: Network, names: FirstNames) -> None:
        self._teacher, self._names = teacher, names

    def _labelled(
        self, shelf: Shelf, merit: Callable[[str], float], tries: int, rng: Random
    ) -> Passage:
        stretch = shelf.draw_best(rng.choice((200, 240, 240, 500)), merit, tries, rng)
        return labelled_by(self._teacher, stretch.text or ".")

    def one_gender(self, shelf: Shelf, tries: int) -> Draw:
        def switches(text: str) -> float:
            genders = [bool(match[1]) for match in _HE_OR_SHE.finditer(text)]
            return sum(one != other for one, other in pairwise(genders))

        def draw(rng: Random) -> Passage | None:
            passage = self._labelled(shelf, switches, tries, rng)
            gender = rng.choice((Family.HE, Family.SHE))
            if (changed := regendered(passage, [gender], self._names, rng)) is not None:
                changed.altered = True
            return changed and _mostly_without_syntax(changed, rng)

        return draw

    def hidden_tags(self, shelf: Shelf) -> Draw:
        def draw(rng: Random) -> Passage | None:
            passage = self._labelled(shelf, lambda text: len(_NAMED_TAG.findall(text)), 6, rng)
            passage = as_one_family(passage, rng) if rng.random() < 0.5 else passage
            changed = with_hidden_tags(passage, rng.uniform(0.4, 0.9), rng)
            return _mostly_without_syntax(changed, rng) if changed.words != passage.words else None

        return draw

    def hidden_nouns(self, shelf: Shelf) -> Draw:
        def draw(rng: Random) -> Passage | None:
            changed = with_hidden_nouns(self._labelled(shelf, _pronouns, 1, rng), self._names, rng)
            return changed and _mostly_without_syntax(changed, rng)

        return draw


def _mostly_without_syntax(passage: Passage, rng: Random) -> Passage:
    """A little of the teacher's parse keeps it alive on such text. More would teach its errors."""
    for name in _SYNTAX if rng.random() > 0.25 else ():
        passage.labels[name] = np.full(len(passage.words), -1)
    return passage
