"""Run a recipe: stages of training, each of which starts from the weights of the one before."""

import json
import logging
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch

from antecede.core.atomic import write_whole
from antecede.runtime.checkpoint import Floats
from antecede.runtime.folder import SHIPPED, ModelFolder
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.weights import TOKENIZER_FILE, WEIGHTS_FILE, load_weights, save_weights
from antecede.training.reader.fitting import Plan, Teacher, Training
from antecede.training.reader.losses import WEIGHTS
from antecede.training.reader.model import Reader
from antecede.training.reader.sampling import Mixture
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
    teacher: str = ""  # a shipped model, whose probabilities for every output are learned
    kept: float = 0  # its share of the weights that ship


@dataclass(frozen=True, slots=True)
class Folders:
    data: Path  # the public data
    project: Path  # with `passages` and `labels`
    run: Path


def training_of(stage: Stage, before: Stage | None, folders: Folders) -> Training:
    """Made examples are labelled by the stage's teacher, or else by the stage before."""
    torch.manual_seed(0)
    base, labeller = stage.size.source.fetch(), None
    reader = Reader(stage.size).load_published(base)
    if before is not None:
        reader.load(load_weights(folders.run / before.name / WEIGHTS_FILE))
        labeller = Network(before.size, folders.run / before.name, threads=1)
    teacher = None
    if stage.teacher:
        model = ModelFolder.open(SHIPPED / stage.teacher)
        teacher = Teacher.of(model, WEIGHTS)
        labeller = teacher.network
        if before is None:
            taught = load_weights(model.network / WEIGHTS_FILE).items()
            reader.load({name: tensor for name, tensor in taught if name.startswith(_OUTPUTS)})
    mixture = Mixture(all_sources(folders.data, folders.project, labeller), stage.shares)
    plan = replace(stage.plan, seed=stage.name)
    checkpoint = folders.run / stage.name / CHECKPOINT_FILE
    return Training(reader, base, mixture, plan, checkpoint, teacher)


def run_stages(stages: Sequence[Stage], folders: Folders, threads: int) -> None:
    """It may be stopped at any moment. The same call then goes on from its last checkpoint."""
    for before, stage in zip([None, *stages], stages, strict=False):
        folder = folders.run / stage.name
        if not (folder / LOG_FILE).exists():
            logger.info("Stage %s", stage.name)
            training = training_of(stage, before, folders)
            training.run(threads)
            _save_network(folder, stage.size, training.weights())
            write_whole(folder / LOG_FILE, json.dumps(training.optimiser.log, indent=1))
        (folder / CHECKPOINT_FILE).unlink(missing_ok=True)


def save_mean(stages: Sequence[Stage], run: Path, output: Path) -> None:
    """The mean of the stages' weights does better than any one (Wortsman et al., 2022)."""
    kept = [(load_weights(run / s.name / WEIGHTS_FILE), s.kept) for s in stages if s.kept]
    mean = {name: np.sum([own[name] * share for own, share in kept], 0) for name in kept[0][0]}
    _save_network(output, stages[-1].size, mean)


def _save_network(folder: Path, size: Size, weights: Mapping[str, Floats]) -> None:
    save_weights(folder / WEIGHTS_FILE, weights)
    if not size.rank:
        shutil.copyfile(size.source.fetch() / TOKENIZER_FILE, folder / TOKENIZER_FILE)


def words_read(stages: Sequence[Stage], run: Path) -> int:
    """By the logs of the finished stages."""
    return sum(json.loads((run / s.name / LOG_FILE).read_bytes())[-1]["words"] for s in stages)
