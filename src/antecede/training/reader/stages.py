"""Run a recipe: stages of training, each of which starts from the weights of the one before."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from antecede.core.atomic import write_whole
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.weights import WEIGHTS_FILE, load_weights, save_weights
from antecede.training.reader.fitting import Plan, Training
from antecede.training.reader.model import Reader
from antecede.training.reader.sampling import Mixture
from antecede.training.reader.sources import all_sources

logger = logging.getLogger("antecede")
LOG_FILE, CHECKPOINT_FILE = "log.json", "checkpoint.safetensors"


@dataclass(frozen=True, slots=True)
class Stage:
    name: str  # of its folder
    size: Size
    plan: Plan
    shares: Mapping[str, float]  # of the words read, by source


@dataclass(frozen=True, slots=True)
class Folders:
    data: Path  # the public data
    project: Path  # with `passages` and `labels`
    run: Path


def training_of(stage: Stage, before: Stage | None, folders: Folders) -> Training:
    """The stage before also labels this one's raw text."""
    torch.manual_seed(0)
    base, teacher = stage.size.source.fetch(), None
    reader = Reader(stage.size).load_published(base)
    if before is not None:
        reader.load(load_weights(folders.run / before.name / WEIGHTS_FILE))
        teacher = Network(before.size, folders.run / before.name, threads=1)
    mixture = Mixture(all_sources(folders.data, folders.project, teacher), stage.shares)
    plan = replace(stage.plan, seed=stage.name)
    return Training(reader, base, mixture, plan, folders.run / stage.name / CHECKPOINT_FILE)


def run_stages(stages: Sequence[Stage], folders: Folders, threads: int) -> None:
    """It may be stopped at any moment. The same call then goes on from its last checkpoint."""
    for before, stage in zip([None, *stages], stages, strict=False):
        folder = folders.run / stage.name
        if not (folder / LOG_FILE).exists():
            logger.info("Stage %s", stage.name)
            training = training_of(stage, before, folders)
            training.run(threads)
            save_weights(folder / WEIGHTS_FILE, training.weights())
            write_whole(folder / LOG_FILE, json.dumps(training.optimiser.log, indent=1))
        (folder / CHECKPOINT_FILE).unlink(missing_ok=True)


def words_read(stages: Sequence[Stage], run: Path) -> int:
    """By the logs of the finished stages."""
    return sum(json.loads((run / s.name / LOG_FILE).read_bytes())[-1]["words"] for s in stages)
