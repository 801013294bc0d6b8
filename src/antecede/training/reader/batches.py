"""Pack passages into batches, and batches into the steps of a shard."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from zlib import crc32

import numpy as np

from antecede.core.pronouns import THIRD_PERSON
from antecede.runtime.reader.layout import PRO_FORMS, REACH, Ints
from antecede.runtime.reader.words import Pieces
from antecede.training.optimiser import Shard
from antecede.training.reader.passages import LABELS, PLACES, Passage

PRO_FORM, THIRD = 1, 2
_PRONOUNS = dict.fromkeys(PRO_FORMS, PRO_FORM) | dict.fromkeys(THIRD_PERSON, THIRD)


@dataclass(frozen=True, slots=True)
class Batch:
    """Rows of passages. Those of a row lie end to end, within the pointers' reach."""

    passages: Sequence[Passage]
    pieces: Ints  # [4, pieces]: their ids, shapes and positions, and whether they are altered
    lengths: list[int]  # of the windows
    places: Ints  # of each word among the pieces
    labels: dict[str, Ints]  # [rows, words], with `passage`, `spelling` and sort of `pronoun`
    seed: int


def batch_of(passages: Sequence[Passage], pieces: Pieces, seed: int = 0) -> Batch:
    columns, lengths, places = [], list[int](), []
    labels: dict[str, list[Ints]] = {name: [] for name in (*LABELS, "passage")}
    lower: list[str] = []
    for number, passage in enumerate(passages):
        for ids, shapes, own in pieces.windows(pieces.encode(passage.words, passage.gaps.tolist())):
            columns.append([ids, shapes, np.arange(len(ids)), np.full(len(ids), passage.altered)])
            places.append(sum(lengths) + own)
            lengths.append(len(ids))
        for name, values in passage.labels.items():
            labels[name].append(values + len(lower) * (values >= 0) if name in PLACES else values)
        labels["passage"].append(np.full(len(passage.words), number))
        lower += [word.lower() for word in passage.words]
    joined = {name: np.concatenate(parts) for name, parts in labels.items()}
    joined["spelling"] = np.array([crc32(word.encode()) for word in lower])
    joined["pronoun"] = np.array([_PRONOUNS.get(word, 0) for word in lower])
    row = {name: values[None] for name, values in joined.items()}
    return Batch(passages, np.hstack(columns), lengths, np.concatenate(places), row, seed)


def stacked(rows: Sequence[Batch]) -> Batch:
    """One batch for a GPU. Its rows are filled up with words whose every label is -1."""
    labels = {name: np.full((len(rows), REACH), -1) for name in rows[0].labels}
    places, lengths = np.zeros((len(rows), REACH), np.int64), list[int]()
    for number, row in enumerate(rows):
        places[number, : len(row.places)] = row.places + sum(lengths)
        lengths += row.lengths
        for name, values in row.labels.items():
            labels[name][number, : len(row.places)] = values[0]
    pieces = np.hstack([row.pieces for row in rows])
    return Batch((), pieces, lengths, places.ravel(), labels, rows[0].seed)


def packed(passages: Iterable[Passage], rng: Random) -> list[list[Passage]]:
    """In a random order, each goes into the first row that has room."""
    shuffled, groups, rooms = list(passages), list[list[Passage]](), list[int]()
    rng.shuffle(shuffled)
    for passage in shuffled:
        size = len(passage.words)
        first = next((i for i, room in enumerate(rooms) if room >= size), len(rooms))
        if first == len(rooms):
            groups.append([])
            rooms.append(REACH)
        groups[first].append(passage)
        rooms[first] -= size
    return groups


def shard_of(passages: Sequence[Passage], pieces: Pieces, width: int, rng: Random) -> Shard[Batch]:
    """Each step has `width` batches of one row. The last may have fewer."""
    batches = [batch_of(group, pieces, rng.getrandbits(32)) for group in packed(passages, rng)]
    rng.shuffle(batches)
    steps = [batches[first : first + width] for first in range(0, len(batches), width)]
    for step in steps:  # The threads then finish together.
        step.sort(key=lambda batch: -sum(batch.lengths))
    return Shard(steps, sum(passage.size for passage in passages))
