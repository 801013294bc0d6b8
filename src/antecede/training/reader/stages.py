"""Run a recipe: stages of training, each of which starts from the weights of an earlier one."""

import json
import logging
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from antecede.core.atomic import write_whole
from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.weights import TOKENIZER_FILE, WEIGHTS_FILE, load_weights, save_weights
from antecede.training.reader.distilling import Distilling, Student
from antecede.training.reader.examples.stretches import label_stretches
from antecede.training.reader.fitting import Plan, Training
from antecede.training.reader.model import Reader
from antecede.training.reader.sampling import Mixture
from antecede.training.reader.sources import Material, Passages

logger = logging.getLogger("antecede")
LOG_FILE, CHECKPOINT_FILE = "log.json", "checkpoint.safetensors"
_OUTPUTS = ("syntax.3", "reference.3", "relation.")


@dataclass(frozen=True, slots=True)
class Stage:
    name: str  # of its folder
    size: Size
    plan: Plan
    shares: Mapping[str, float]  # of the words read, by source
    start: "Stage | None" = None  # Of one with another encoder, only the last layers are taken.
    labeller: "Stage | None" = None  # of the text that examples are made of
    teacher: "Stage | None" = None  # Its probabilities for every output are learned.

    @property
    def goes_on(self) -> bool:
        return self.start is not None and self.start.size.source == self.size.source


class Run:
    """It may be stopped at any moment. The same calls then go on from its last checkpoint.

    `data` is the public data, `project` has `passages` and `labels`, and each stage gets a
    folder in `folder`.
    """

    def __init__(self, data: Path, project: Path, folder: Path, threads: int) -> None:
        self.data, self.project, self.folder, self.threads = data, project, folder, threads
        self._stretches: dict[str, Passages] = {}

    def train(self, stage: Stage) -> None:
        """On the CPU, with the frozen matrices in int8."""
        if not self._is_done(stage):
            (reader, plan), checkpoint = self._student(stage), self._checkpoint(stage)
            base, source = stage.size.source.fetch(), self._source(stage)
            training = Training(reader, base, source, plan, checkpoint)
            training.run(self.threads)
            self._keep(stage, training.weights(), training.optimiser.log)
        self._checkpoint(stage).unlink(missing_ok=True)

    def train_together(self, stages: Sequence[Stage]) -> None:
        """On a GPU, if there is one. They read the first one's text, under its teacher."""
        first = stages[0]
        if not all(map(self._is_done, stages)):
            taught_by = first.teacher
            teacher = Reader.open(taught_by.size, self.of(taught_by)) if taught_by else None
            students = {stage.name: self._student(stage) for stage in stages}
            training = Distilling(students, teacher, self._source(first), self._checkpoint(first))
            training.run(max(1, self.threads - 2))
            for stage, weights in zip(stages, training.weights().values(), strict=True):
                self._keep(stage, weights, training.optimiser.log)
        self._checkpoint(first).unlink(missing_ok=True)

    def of(self, stage: Stage) -> Path:
        return self.folder / stage.name

    def words_read(self, stage: Stage) -> int:
        """By the logs of this stage and of those that it went on from."""
        before = self.words_read(stage.start) if stage.start and stage.goes_on else 0
        return before + int(json.loads((self.of(stage) / LOG_FILE).read_bytes())[-1]["words"])

    @cached_property
    def material(self) -> Material:
        return Material.read(self.data, self.project)

    def _is_done(self, stage: Stage) -> bool:
        return (self.of(stage) / LOG_FILE).exists()

    def _checkpoint(self, stage: Stage) -> Path:
        return self.of(stage) / CHECKPOINT_FILE

    def _student(self, stage: Stage) -> Student:
        logger.info("Stage %s", stage.name)
        torch.manual_seed(0)
        reader = Reader(stage.size).load_published(stage.size.source.fetch())
        if stage.start is not None:
            weights = load_weights(self.of(stage.start) / WEIGHTS_FILE).items()
            reader.load({n: t for n, t in weights if stage.goes_on or n.startswith(_OUTPUTS)})
        return Student(reader, replace(stage.plan, seed=stage.name))

    def _source(self, stage: Stage) -> Mixture:
        sources, labeller = self.material.sources(), stage.labeller
        if labeller is not None:
            if labeller.name not in self._stretches:
                network = Network(labeller.size, self.of(labeller), threads=1)
                stretches = label_stretches(network, self.material.shelves, self.threads)
                self._stretches[labeller.name] = stretches
            sources |= self.material.made_of(self._stretches[labeller.name])
        return Mixture(sources, stage.shares)

    def _keep(self, stage: Stage, weights: Mapping[str, Floats], log: Sequence[Any]) -> None:
        folder = self.of(stage)
        save_weights(folder / WEIGHTS_FILE, weights)
        if not stage.size.rank:
            shutil.copyfile(stage.size.source.fetch() / TOKENIZER_FILE, folder / TOKENIZER_FILE)
        write_whole(folder / LOG_FILE, json.dumps(log, indent=1))
