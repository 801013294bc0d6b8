"""Train readers side by side on the same text, so that a teacher reads it once for them all.

This is written for a GPU, which takes a step's rows as one batch. It runs on a CPU too.
"""

from collections.abc import Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import torch
from torch.nn import functional
from torch.utils.data import DataLoader

from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.weights import TOKENIZER_FILE
from antecede.runtime.reader.words import Pieces
from antecede.training.optimiser import Optimiser, Shard
from antecede.training.reader.batches import Batch, batch_of, packed, stacked
from antecede.training.reader.fitting import Plan, Source, measure_ranges
from antecede.training.reader.losses import WEIGHTS, Losses
from antecede.training.reader.model import Fields, Reader, fields_of
from antecede.training.transformer import linears

_PARTS = 30  # Other processes make a shard in this many, while the one before it is read.
_TASKS = [task for task in WEIGHTS if task != "vectors"]
_Batches = list[Batch]  # The same rows for each student, and then for the teacher.


class Student(NamedTuple):
    reader: Reader
    plan: Plan  # All but the rates, the dropout and the labels' weight are the first student's.


class Distilling:
    """With no teacher, the students learn from the labels alone."""

    def __init__(
        self,
        students: Mapping[str, Student],
        teacher: Reader | None,
        source: Source,
        checkpoint: Path,
    ) -> None:
        self._students, self._teacher, self._source = students, teacher, source
        self._plan, self._on_gpu = next(iter(students.values())).plan, torch.cuda.is_available()
        readers = [one.reader for one in students.values()] + ([teacher] if teacher else [])
        self._pieces = [Pieces(r.size.source.fetch() / TOKENIZER_FILE, r.size) for r in readers]
        for reader in readers if self._on_gpu else ():
            reader.cuda()
        for linear in linears(teacher.requires_grad_(False)) if teacher else ():
            linear.merge()
        learning, rates = {}, {}
        for student, (reader, plan) in students.items():
            for name, parameter in reader.named_parameters():
                if parameter.requires_grad:
                    learning[f"{student}.{name}"] = parameter
                    rates[f"{student}.{name}"] = plan.rate(name)
        self.optimiser = Optimiser(learning, rates, checkpoint)

    def run(self, processes: int) -> None:
        torch.backends.cuda.matmul.allow_tf32 = True
        numbers: Any = range(_PARTS * len(self.optimiser.log), 10**9)
        make: Any = self._part
        parts = iter(
            DataLoader(
                numbers,
                batch_size=None,
                collate_fn=make,
                num_workers=processes,
                prefetch_factor=_PARTS // processes + 1,
                multiprocessing_context="fork",  # They share the corpora.
                pin_memory=self._on_gpu,  # A thread then receives the parts meanwhile.
            )
        )

        def shard(_: int) -> Shard[_Batches]:
            own = list(islice(parts, _PARTS))
            return Shard([step for one in own for step in one.steps], sum(p.words for p in own))

        self.optimiser.fit(shard, self._losses, self._plan.schedule, threads=1)

    def weights(self) -> dict[str, dict[str, Floats]]:
        """Each student's running mean, as a model's file holds it. This ends the training."""
        self.optimiser.take_means()
        for (reader, _), pieces in zip(self._students.values(), self._pieces, strict=False):
            measure_ranges(reader, self._source, pieces)
        return {name: one.reader.cpu().trained() for name, one in self._students.items()}

    def _part(self, number: int) -> Shard[_Batches]:
        plan = self._plan
        rng = Random(f"{plan.seed} {number}")
        passages = self._source(plan.shard // _PARTS, rng)
        rows, steps = packed(passages, rng), []
        rng.shuffle(rows)
        count = max(1, round(len(rows) / plan.width))
        for first in range(count):
            own, seed = rows[first::count], rng.getrandbits(32)
            batches = [stacked([batch_of(row, p, seed) for row in own]) for p in self._pieces]
            steps.append([batches])
        return Shard(steps, sum(passage.size for passage in passages))

    def _losses(self, batches: _Batches) -> Fields:
        torch.manual_seed(batches[0].seed)
        teacher, found = self._teacher, Fields()
        taught = fields_of(teacher(batches[-1])) if teacher else {}
        for (name, (reader, plan)), batch in zip(self._students.items(), batches, strict=False):
            outputs = reader(batch, partial(functional.dropout, p=plan.dropout))
            own = Losses(reader, fields_of(outputs), batch)
            found |= {f"{name} {n}": plan.labels * loss for n, loss in own.against_labels().items()}
            if teacher:
                gaps = own.against_teacher(teacher, taught, _TASKS)
                found |= {f"{name} taught {task}": gap for task, gap in gaps.items()}
        return found
