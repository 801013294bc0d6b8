"""Training steps whose arrays always have the same shapes, made ahead by other processes."""

from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import count
from multiprocessing import get_context
from random import Random
from typing import NamedTuple

import numpy as np

from antecede.runtime.reader.layout import REACH, Ints
from antecede.runtime.reader.words import Pieces
from antecede.training.reader.batches import Arrays, inputs_of, labels_of, packed
from antecede.training.reader.sampling import Source

_PIECES, _WINDOWS = 928, 14  # There is room for so many for each batch.
_WORDS_DRAWN = 660  # for each batch. Punctuation fills the rest of its reach.


class Step(NamedTuple):
    labels: Arrays  # each [batches, REACH]
    inputs: list[Arrays]  # for each reader
    words: int


@dataclass(frozen=True, slots=True)
class Steps:
    """Each is made from the seed and its own number alone."""

    source: Source
    pieces: Sequence[Pieces]  # of each reader
    width: int  # batches in a step
    seed: str

    def make(self, number: int) -> Step:
        rng = Random(f"{self.seed} {number}")
        groups, inputs = [], list[list[Arrays]]()
        used, room = np.zeros((len(self.pieces), 2), int), (_PIECES, _WINDOWS - 2)
        for group in packed(self.source(self.width * _WORDS_DRAWN, rng), rng):
            own = [inputs_of(group, pieces) for pieces in self.pieces]
            wanted = used + [(one["lengths"].sum(), len(one["lengths"])) for one in own]
            if (wanted <= self.width * np.array(room)).all():
                groups.append(group)
                inputs.append(own)
                used = wanted
            if len(groups) == self.width:
                break
        labels = [labels_of(group) for group in groups]
        return Step(
            {name: self._stacked([one[name] for one in labels], -1) for name in labels[0]},
            [self._joined(own) for own in zip(*inputs, strict=True)],
            sum(passage.size for group in groups for passage in group),
        )

    def _stacked(self, rows: Sequence[Ints], filler: int) -> Ints:
        stack = np.full((self.width, REACH), filler)
        for number, row in enumerate(rows):
            stack[number, : len(row)] = row
        return stack

    def _joined(self, batches: Sequence[Arrays]) -> Arrays:
        """Attention leaves garbage outside every window, so the spare pieces get windows too."""
        pieces, lengths = (np.hstack([one[n] for one in batches]) for n in ("pieces", "lengths"))
        firsts = np.cumsum([0, *(one["lengths"].sum() for one in batches[:-1])])
        places = [one["places"] + first for one, first in zip(batches, firsts, strict=True)]
        spare = self.width * _PIECES - pieces.shape[1]
        empty = np.array_split(np.arange(spare), self.width * _WINDOWS - len(lengths))
        return {
            "pieces": np.pad(pieces, ((0, 0), (0, spare))),
            "lengths": np.append(lengths, [len(window) for window in empty]),
            "places": self._stacked(places, 0),
        }

    def ahead(self, first: int, processes: int) -> Generator[Step, None, None]:
        # Forked, so that the processes share the corpora.
        with ProcessPoolExecutor(processes, get_context("fork"), _keep, (self,)) as pool:
            numbers = count(first)
            coming = deque(pool.submit(_make, next(numbers)) for _ in range(4 * processes))
            while True:
                coming.append(pool.submit(_make, next(numbers)))
                yield coming.popleft().result()


_kept: list[Steps] = []
_keep = _kept.append


def _make(number: int) -> Step:
    return _kept[0].make(number)
