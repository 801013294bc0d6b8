"""One stage of a reader's training, on labels, on a teacher's answers, or on both."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
import torch

from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.layout import FIELDS, Size
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.weights import TOKENIZER_FILE, WEIGHTS_FILE, load_weights
from antecede.runtime.reader.words import Pieces
from antecede.training.optimiser import Optimiser, Schedule, Shard
from antecede.training.reader.batches import Batch, batch_of, shard_of
from antecede.training.reader.losses import Losses
from antecede.training.reader.model import Fields, Reader, fields_of
from antecede.training.reader.passages import Passage
from antecede.training.transformer import dropout, measuring_ranges

#: Makes passages of about so many words in all, from nothing but the generator.
Source = Callable[[int, Random], list[Passage]]
_PARTS = 4  # A shard is made in this many, side by side.
_WORDS_FOR_RANGES = 3000


@dataclass(frozen=True, slots=True)
class Teacher:
    """`network` is a reader in int8, and `reader` has its layer for relations."""

    network: Network
    reader: Reader
    tasks: Collection[str]

    @classmethod
    def open(cls, size: Size, folder: Path, tasks: Collection[str]) -> "Teacher":
        network = Network(size, folder, threads=1)
        heads = Reader(replace(size, layers=0, vocabulary=1))
        stored = load_weights(folder / WEIGHTS_FILE).items()
        heads.load({name: tensor for name, tensor in stored if name.startswith("relation.")})
        return cls(network, heads.requires_grad_(False), tasks)

    def fields(self, batch: Batch) -> Fields:
        pieces = self.network.pieces
        encoded = (pieces.encode(p.words, p.gaps.tolist()) for p in batch.passages)
        outputs = zip(*(out for one in encoded for out in self.network.vectors(one)), strict=True)
        joined = (torch.from_numpy(np.concatenate(parts)) for parts in outputs)
        return fields_of(dict(zip(FIELDS, joined, strict=True)))


@dataclass(frozen=True, slots=True)
class Plan:
    schedule: Schedule
    rates: tuple[float, float]  # the encoder's and the heads'
    frozen: int = 0  # layers
    dropout: float = 0.0
    shard: int = 100_000  # words
    width: int = 4  # rows in a step
    labels: float = 1.0  # their weight, beside a teacher's 1
    seed: str = ""

    def rate(self, parameter: str) -> float:
        return self.rates[not parameter.startswith(("layers", "norm"))]


def measure_ranges(reader: Reader, source: Source, pieces: Pieces) -> None:
    with measuring_ranges(reader):
        for passage in source(_WORDS_FOR_RANGES, Random(0)):
            reader(batch_of([passage], pieces))


class Training:
    """`base` is the folder with the reader's tokenizer."""

    def __init__(
        self,
        reader: Reader,
        base: Path,
        source: Source,
        plan: Plan,
        checkpoint: Path,
        teacher: Teacher | None = None,
    ) -> None:
        self._reader, self._source, self._plan, self._teacher = reader, source, plan, teacher
        self._pieces = Pieces(base / TOKENIZER_FILE, reader.size)
        measure_ranges(reader, source, self._pieces)
        reader.freeze(plan.frozen)
        learning = {name: p for name, p in reader.named_parameters() if p.requires_grad}
        self.optimiser = Optimiser(learning, {n: plan.rate(n) for n in learning}, checkpoint)

    def run(self, threads: int) -> None:
        reader, plan, teacher = self._reader, self._plan, self._teacher

        def shard(number: int) -> Shard[Batch]:
            *rngs, last = (Random(f"{plan.seed} {number} {part}") for part in range(_PARTS + 1))
            with ThreadPoolExecutor(threads) as pool:
                parts = list(pool.map(self._source, [plan.shard // _PARTS] * _PARTS, rngs))
            return shard_of([p for part in parts for p in part], self._pieces, plan.width, last)

        def losses(batch: Batch) -> Fields:
            own = Losses(reader, fields_of(reader(batch, dropout(plan.dropout, batch.seed))), batch)
            found = {n: plan.labels * loss for n, loss in own.against_labels().items()}
            if teacher is not None:
                taught = own.against_teacher(teacher.reader, teacher.fields(batch), teacher.tasks)
                found |= {f"taught {name}": loss for name, loss in taught.items()}
            return found

        self.optimiser.fit(shard, losses, plan.schedule, threads)

    def weights(self) -> dict[str, Floats]:
        """The running mean so far, as a model's file holds it."""
        self.optimiser.take_means()
        measure_ranges(self._reader, self._source, self._pieces)
        return self._reader.trained()
