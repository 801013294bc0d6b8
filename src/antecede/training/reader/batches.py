"""Pack samples into rows of equal length, and their windows into lines of the encoder's input."""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from zlib import crc32

import numpy as np
from torch.utils.data import IterableDataset, get_worker_info

from antecede.core.pronouns import THIRD_PERSON
from antecede.runtime.reader.layout import PRO_FORMS, REACH, Ints
from antecede.runtime.reader.words import Pieces, Window
from antecede.training.reader.passages import LABELS, PLACES, Passage
from antecede.training.reader.sampling import Sampler

Rows = Sequence[Sequence[Passage]]
PRO_FORM, THIRD = 1, 2
_PRONOUNS = dict.fromkeys(PRO_FORMS, PRO_FORM) | dict.fromkeys(THIRD_PERSON, THIRD)


def pack_pieces(rows: Rows, pieces: Pieces) -> tuple[Ints, Ints]:
    """The pieces' ids, shapes, positions and windows [4, lines, pieces]; each word's place."""
    length, windows = pieces.size.window, list[tuple[int, Window]]()
    for number, row in enumerate(rows):
        word = number * REACH
        for sample in row:
            for window in pieces.windows(pieces.encode(sample.words, sample.gaps.tolist())):
                windows.append((word, window))
                word += len(window.places)
    packed = np.zeros((4, len(windows), length), np.int64)
    filled, places = list[int](), np.zeros(len(rows) * REACH, np.int64)
    windows.sort(key=lambda pair: -len(pair[1].ids))
    for number, (word, (ids, shapes, own)) in enumerate(windows, 1):
        line = next((i for i, used in enumerate(filled) if used + len(ids) <= length), len(filled))
        filled += [0] * (line == len(filled))
        stretch = slice(filled[line], filled[line] + len(ids))
        packed[:, line, stretch] = ids, shapes, np.arange(len(ids)), np.full(len(ids), number)
        places[word : word + len(own)] = line * length + filled[line] + own
        filled[line] += len(ids)
    return packed[:, : len(filled)].copy(), places.reshape(-1, REACH)


def pack(rows: Rows, tokenizers: Mapping[str, Pieces]) -> dict[str, Ints]:
    """Labels as [rows, words]. `sample` tells a row's samples apart, and is -1 on padding."""
    names = (*LABELS, "sample", "spelling", "pronoun")
    batch = {name: np.full((len(rows), REACH), -1) for name in names}
    for r, row in enumerate(rows):
        at = 0
        for number, sample in enumerate(row):
            lower, own = [w.lower() for w in sample.words], (r, slice(at, at + len(sample.words)))
            batch["sample"][own] = number
            batch["spelling"][own] = [crc32(word.encode()) for word in lower]
            batch["pronoun"][own] = [_PRONOUNS.get(word, 0) for word in lower]
            for name, values in sample.labels.items():
                batch[name][own] = values + at * (values >= 0) if name in PLACES else values
            at += len(lower)
    for name, pieces in tokenizers.items():
        batch[f"{name}.pieces"], batch[f"{name}.places"] = pack_pieces(rows, pieces)
    return batch


class Batches(IterableDataset[dict[str, Ints]]):
    def __init__(
        self, sampler: Sampler, tokenizers: Mapping[str, Pieces], rows: int, seed: int
    ) -> None:
        self._sampler, self._tokenizers, self._rows, self._seed = sampler, tokenizers, rows, seed

    def __iter__(self) -> Iterator[dict[str, Ints]]:
        worker = get_worker_info()
        rng = Random(100 * self._seed + (worker.id if worker else 0))
        while True:
            yield pack([self._sampler.row(rng) for _ in range(self._rows)], self._tokenizers)
