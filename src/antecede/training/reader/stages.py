"""Run stages of training. Stopped at any moment, the same call goes on from its checkpoint."""

import json
import logging
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from antecede.core.atomic import write_whole
from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.weights import TOKENIZER_FILE, WEIGHTS_FILE, load_weights, save_weights
from antecede.training.optimiser import Optimiser
from antecede.training.reader.distilling import Distilling, Student
from antecede.training.reader.fitting import Plan, Teacher, Training
from antecede.training.reader.losses import WEIGHTS
from antecede.training.reader.model import Reader
from antecede.training.reader.sampling import Draw, Mixture
from antecede.training.reader.sources import all_sources

logger = logging.getLogger("antecede")
LOG_FILE, CHECKPOINT_FILE = "log.json", "checkpoint.safetensors"
_OUTPUTS = ("syntax.3", "reference.3", "relation.")  # A student starts with its teacher's.


@dataclass(frozen=True, slots=True)
class Stage:
    name: str  # of its folder
    size: Size
    plan: Plan
    shares: Mapping[str, float]  # of the words read, by source
    kept: float = 1  # its share of the mean of the stages' weights


@dataclass(frozen=True, slots=True)
class Folders:
    data: Path  # the public data
    project: Path  # with `passages` and `labels`
    run: Path


class Trained(NamedTuple):
    size: Size
    folder: Path
    words: int  # by the logs of all the stages that led to it


def run_stages(
    stages: Sequence[Stage], folders: Folders, threads: int, teacher: Trained | None = None
) -> Trained:
    """Run them in turn, on a CPU. Made examples are labelled by the teacher or the stage before.

    The mean of their weights does better than any one (Wortsman et al., 2022).
    """
    done: list[Trained] = []
    for stage in stages:
        before = done[-1] if done else None
        if not (folders.run / stage.name / LOG_FILE).exists():
            training = _training(stage, before, teacher, folders)
            training.run(threads)
            _finish(stage, folders, training.weights(), training.optimiser)
        done.append(_trained(stage, before, folders))
    kept = [
        (load_weights(own.folder / WEIGHTS_FILE), stage.kept)
        for stage, own in zip(stages, done, strict=True)
        if stage.kept
    ]
    weights = {name: np.sum([own[name] * share for own, share in kept], 0) for name in kept[0][0]}
    mean = done[-1]._replace(folder=done[-1].folder / "mean")
    _save_network(mean.folder, mean.size, weights)
    return mean


def run_together(
    stages: Sequence[tuple[Stage, Trained | None]],
    sources: Callable[[], Mapping[str, Draw]],
    folders: Folders,
    threads: int,
    teacher: Trained | None = None,
) -> list[Trained]:
    """Run them side by side, on the first one's mixture. Each comes with where it starts."""
    if not all((folders.run / stage.name / LOG_FILE).exists() for stage, _ in stages):
        students = {
            stage.name: Student(_reader(stage, start), replace(stage.plan, seed=stage.name))
            for stage, start in stages
        }
        first = stages[0][0]
        distilling = Distilling(
            students,
            Reader.open(teacher.size, teacher.folder) if teacher else None,
            Mixture(sources(), first.shares),
            folders.run / first.name / CHECKPOINT_FILE,
        )
        distilling.run(threads)
        weights = distilling.weights()
        for stage, _ in reversed(stages):  # The first one's checkpoint goes last.
            _finish(stage, folders, weights[stage.name], distilling.optimiser)
    return [_trained(stage, start, folders) for stage, start in stages]


def _reader(stage: Stage, start: Trained | None) -> Reader:
    logger.info("Stage %s", stage.name)
    torch.manual_seed(0)
    reader = Reader(stage.size).load_published(stage.size.source.fetch())
    return reader.load(load_weights(start.folder / WEIGHTS_FILE)) if start else reader


def _training(
    stage: Stage, before: Trained | None, taught_by: Trained | None, folders: Folders
) -> Training:
    reader, teacher = _reader(stage, before), None
    labeller = Network(before.size, before.folder, threads=1) if before else None
    if taught_by:
        teacher = Teacher.open(taught_by.size, taught_by.folder, WEIGHTS)
        labeller = teacher.network
        if before is None:
            taught = load_weights(taught_by.folder / WEIGHTS_FILE).items()
            reader.load({name: tensor for name, tensor in taught if name.startswith(_OUTPUTS)})
    mixture = Mixture(all_sources(folders.data, folders.project, labeller), stage.shares)
    plan = replace(stage.plan, seed=stage.name)
    checkpoint = folders.run / stage.name / CHECKPOINT_FILE
    return Training(reader, stage.size.source.fetch(), mixture, plan, checkpoint, teacher)


def _finish(
    stage: Stage, folders: Folders, weights: Mapping[str, Floats], optimiser: Optimiser
) -> None:
    folder = folders.run / stage.name
    _save_network(folder, stage.size, weights)
    write_whole(folder / LOG_FILE, json.dumps(optimiser.log, indent=1))
    (folder / CHECKPOINT_FILE).unlink(missing_ok=True)


def _trained(stage: Stage, start: Trained | None, folders: Folders) -> Trained:
    folder = folders.run / stage.name
    words = json.loads((folder / LOG_FILE).read_bytes())[-1]["words"]
    return Trained(stage.size, folder, words + (start.words if start else 0))


def _save_network(folder: Path, size: Size, weights: Mapping[str, Floats]) -> None:
    save_weights(folder / WEIGHTS_FILE, weights)
    if not size.rank:
        shutil.copyfile(size.source.fetch() / TOKENIZER_FILE, folder / TOKENIZER_FILE)
