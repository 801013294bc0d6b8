"""Train readers side by side on the same text, so that a teacher reads it once for them all.

This is written for a GPU, where it runs in bfloat16 as one CUDA graph. It runs on a CPU too.
"""

import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import torch
from torch.nn import functional

from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.weights import TOKENIZER_FILE
from antecede.runtime.reader.words import Pieces
from antecede.training.optimiser import Optimiser
from antecede.training.reader.fitting import Plan, measure_ranges
from antecede.training.reader.losses import Scores
from antecede.training.reader.model import Fields, Reader, tensors_of
from antecede.training.reader.padding import Step, Steps
from antecede.training.reader.sampling import Source
from antecede.training.transformer import linears

logger = logging.getLogger("antecede")
_STEPS_PER_RECORD = 200


class Student(NamedTuple):
    reader: Reader
    plan: Plan  # All but the rates, the dropout and the labels' weight are the first student's.


def _losses(
    student: Reader, outputs: Fields, labels: Fields, taught: tuple[Reader, Fields] | None
) -> Fields:
    own = Scores(student, outputs, labels)
    found = own.against_labels()
    return found | own.against_teacher(Scores(*taught, labels)) if taught else found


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
        self._device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._plan, self._losses = next(iter(students.values())).plan, _losses
        readers = [one.reader for one in students.values()] + ([teacher] if teacher else [])
        self._pieces = [Pieces(r.size.source.fetch() / TOKENIZER_FILE, r.size) for r in readers]
        for reader in readers:
            reader.to(self._device)
        for linear in linears(teacher.requires_grad_(False)) if teacher else ():
            linear.merge()
        if self._device.type == "cuda":
            torch.set_float32_matmul_precision("high")
            self._losses = torch.compile(_losses, dynamic=False)
            for layer in (layer for reader in readers for layer in reader.layers):
                layer.compile(dynamic=False)
        learning, rates = {}, {}
        for student, (reader, plan) in students.items():
            for name, parameter in reader.named_parameters():
                if parameter.requires_grad:
                    learning[f"{student}.{name}"] = parameter
                    rates[f"{student}.{name}"] = plan.rate(name)
        self.optimiser = Optimiser(learning, rates, checkpoint)

    def run(self, processes: int) -> None:
        plan, optimiser = self._plan, self.optimiser
        steps = Steps(self._source, self._pieces, plan.width, plan.seed)
        with closing(steps.ahead(optimiser.steps, processes)) as ahead:
            first = next(ahead)
            coming, gradients = chain([first], ahead), self._gradients_for(first)
            while (before := optimiser.words) < plan.schedule.words:
                self._read(islice(coming, _STEPS_PER_RECORD), gradients)
                if optimiser.words // plan.shard > before // plan.shard:
                    optimiser.save()
                logger.info(
                    "%.0f%% %s", 100 * optimiser.words / plan.schedule.words, optimiser.log[-1]
                )

    def weights(self) -> dict[str, dict[str, Floats]]:
        """Each student's running mean, as a model's file holds it. This ends the training."""
        self.optimiser.take_means()
        with torch.compiler.set_stance("force_eager"):
            for (reader, _), pieces in zip(self._students.values(), self._pieces, strict=False):
                measure_ranges(reader.cpu(), self._source, pieces)
        return {name: one.reader.trained() for name, one in self._students.items()}

    def _read(self, steps: Iterator[Step], gradients: Callable[[Step], Fields]) -> None:
        began, schedule, optimiser = time.monotonic(), self._plan.schedule, self.optimiser
        torch.manual_seed(optimiser.steps)
        words, rows = 0, []
        for step in steps:
            losses, words = gradients(step), words + step.words
            rows.append(torch.stack(list(losses.values())))
            optimiser.step(schedule, optimiser.words + words, step.words)
            if optimiser.words + words >= schedule.words:
                break
        sums = dict(zip(losses, torch.stack(rows).sum(0).tolist(), strict=True))
        optimiser.record(len(rows), words, sums, time.monotonic() - began)

    def _gradients_for(self, example: Step) -> Callable[[Step], Fields]:
        """A function that sets the students' gradients for a step, and gives its losses."""
        if self._device.type == "cpu":
            return lambda step: self._backward(*map(tensors_of, (step.labels, *step.inputs)))
        slots = [
            {name: torch.tensor(values, device=self._device) for name, values in arrays.items()}
            for arrays in (example.labels, *example.inputs)
        ]
        graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            self._backward(*slots)  # Kernels are compiled now, which a graph cannot record.
        with torch.cuda.graph(graph, stream=stream):
            losses = self._backward(*slots)

        def replay(step: Step) -> Fields:
            for slot, arrays in zip(slots, (step.labels, *step.inputs), strict=True):
                for name, values in tensors_of(arrays).items():
                    slot[name].copy_(values.pin_memory(), non_blocking=True)
            graph.replay()
            return losses

        return replay

    def _backward(self, labels: Fields, *inputs: Fields) -> Fields:
        on_gpu, found = self._device.type == "cuda", Fields()
        in_16_bits = torch.autocast(self._device.type, torch.bfloat16, on_gpu, cache_enabled=False)
        with in_16_bits:
            taught = (self._teacher, self._teacher(inputs[-1])) if self._teacher else None
        for (student, (reader, plan)), own in zip(self._students.items(), inputs, strict=False):
            reader.zero_grad()
            with in_16_bits:
                outputs = reader(own, partial(functional.dropout, p=plan.dropout))
            losses = self._losses(reader, outputs, labels, taught)
            weighed = [loss if "taught" in n else plan.labels * loss for n, loss in losses.items()]
            torch.stack(weighed).sum().backward()
            found |= {f"{student} {name}": loss.detach() for name, loss in losses.items()}
        return found
