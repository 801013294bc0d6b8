"""The training loop: one or more readers on the same batches, with or without a teacher."""

import json
import logging
import math
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader

from antecede.core.atomic import replacing
from antecede.runtime.reader.layout import Ints
from antecede.runtime.reader.weights import load_weights, save_weights
from antecede.runtime.reader.words import Pieces
from antecede.training.reader import losses
from antecede.training.reader.batches import Batches
from antecede.training.reader.network import Fields, Product, Reader
from antecede.training.reader.pruning import Pruner
from antecede.training.reader.sampling import Sampler

logger = logging.getLogger("antecede")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
_ON_GPU = DEVICE == "cuda"
# On other processors bfloat16 is slower than float32.
_IN_BFLOAT = _ON_GPU or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
_ENCODER = ("layers", "pieces", "positions", "norm")
_SECONDS_BETWEEN_CHECKPOINTS = 120


@dataclass(frozen=True, slots=True)
class Learner:
    name: str
    reader: Reader
    pieces: Pieces
    rates: tuple[float, float]  # the encoder's and the heads'
    gold: float = 1.0  # the weight of the labels, beside the teacher's 1
    kept: dict[str, float] = field(default_factory=dict)  # what pruning leaves


@dataclass(frozen=True, slots=True)
class Teacher:
    reader: Reader
    pieces: Pieces
    tasks: Sequence[str] = ()  # by default all, and its states too


@dataclass(frozen=True, slots=True)
class Schedule:
    """The learning rate follows the steps or the clock, whichever runs out first."""

    rows: int
    steps: float = math.inf
    seconds: float = math.inf
    workers: int = 0


class _Lesson(NamedTuple):
    allowed: Fields
    heads: Tensor
    taught: Fields
    states: Tensor | None


def _on_device(batch: Mapping[str, Ints]) -> Fields:
    return {name: torch.from_numpy(values).to(DEVICE) for name, values in batch.items()}


@torch.no_grad()
def _lesson(teacher: Teacher | None, batch: Fields) -> _Lesson:
    if teacher is None:
        allowed = losses.allowed_words(batch, batch["boundary"])
        return _Lesson(allowed, batch["head"].clamp(min=0), {}, None)

    def filled(name: str, scores: Tensor) -> Tensor:
        return torch.where(batch[name] >= 0, batch[name], scores.argmax(-1))

    states, fields = teacher.reader(batch["teacher.pieces"], batch["teacher.places"])
    allowed = losses.allowed_words(batch, filled("boundary", fields["boundary"]))
    taught = losses.log_probabilities(fields, allowed)
    heads = filled("head", taught["head"])
    taught["relation"] = teacher.reader.relations(fields, heads)
    states = states.float() - states.float().mean((0, 1))
    return _Lesson(
        allowed, heads, {n: t.exp() for n, t in taught.items()}, states / states.std((0, 1))
    )


def _answers(learner: Learner, batch: Fields, lesson: _Lesson) -> tuple[Tensor, Fields]:
    name, reader = learner.name, learner.reader
    states, fields = reader(batch[f"{name}.pieces"], batch[f"{name}.places"])
    said = losses.log_probabilities(fields, lesson.allowed)
    return states, said | {"relation": reader.relations(fields, lesson.heads)}


def _autocast() -> torch.autocast:
    return torch.autocast(DEVICE, torch.bfloat16, enabled=_IN_BFLOAT)


class _Training:
    """One learner's optimiser and running losses."""

    def __init__(self, learner: Learner, teacher: Teacher | None) -> None:
        reader, self._learner, self._teacher = learner.reader.to(DEVICE), learner, teacher
        width = (teacher or learner).reader.size.width
        self._projection = nn.Linear(reader.size.width, width).to(DEVICE)
        trained = {name: p for name, p in reader.named_parameters() if p.requires_grad}
        encoder = [p for name, p in trained.items() if name.startswith(_ENCODER)]
        heads = [p for name, p in trained.items() if not name.startswith(_ENCODER)]
        heads += self._projection.parameters()
        self._parameters = encoder + heads
        self._optimiser = torch.optim.AdamW(
            [{"params": encoder}, {"params": heads}], betas=(0.9, 0.98), eps=1e-6, fused=_ON_GPU
        )
        self._pruner = Pruner(reader, learner.kept) if learner.kept else None
        self.recent: list[Fields] = []

    def step(self, batch: Fields, lesson: _Lesson, warmth: float, done: float) -> None:
        learner, teacher = self._learner, self._teacher
        with _autocast():
            states, said = _answers(learner, batch, lesson)
            parts, _ = losses.gold_losses(said, batch, lesson.allowed)
            loss = learner.gold * losses.total(parts)
            if teacher is not None and lesson.states is not None:
                parts = losses.teacher_losses(said, lesson.taught, batch)
                errors = functional.mse_loss(
                    self._projection(states).float(), lesson.states, reduction="none"
                )
                parts["state"] = losses.mean(errors.mean(-1), batch["sample"] >= 0)
                loss = loss + losses.total({name: parts[name] for name in teacher.tasks or parts})
        loss.backward()
        if self._pruner is not None:
            self._pruner.step(done)
        for group, rate in zip(self._optimiser.param_groups, learner.rates, strict=True):
            group["lr"] = rate * warmth * min(1.0, (1 - done) / 0.7)
        if math.isfinite(nn.utils.clip_grad_norm_(self._parameters, 1.0)):
            self._optimiser.step()
        self._optimiser.zero_grad()
        self.recent.append({name: part.detach() for name, part in parts.items()})


def _means(records: Iterable[Fields]) -> str:
    values = defaultdict(list)
    for record in records:
        for name, value in record.items():
            values[name].append(value)
    means = {name: torch.stack(own).mean().item() for name, own in values.items()}
    return " ".join(f"{name} {value:.3f}" for name, value in means.items() if value)


@torch.no_grad()
def _report(learner: Learner, development: Mapping[str, Sampler], rows: int) -> None:
    learner.reader.eval()
    for source, sampler in development.items():
        right = []
        for packed in islice(Batches(sampler, {learner.name: learner.pieces}, rows, 0), 2):
            lesson = _lesson(None, batch := _on_device(packed))
            with _autocast():
                said = _answers(learner, batch, lesson)[1]
            right.append(losses.gold_losses(said, batch, lesson.allowed)[1])
        logger.info("%s is right on %s: %s", learner.name, source, _means(right))
    learner.reader.train()


@torch.no_grad()
def measure_ranges(learner: Learner, batch: Fields) -> None:
    """Note how large each product's inputs get, so that the int8 graph can even them out."""

    def note(product: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        assert isinstance(product, Product)
        product.range.copy_(inputs[0].abs().flatten(0, -2).amax(0))

    reader = learner.reader.eval()
    hooks = [m.register_forward_pre_hook(note) for m in reader.modules() if isinstance(m, Product)]
    reader(batch[f"{learner.name}.pieces"], batch[f"{learner.name}.places"])
    for hook in hooks:
        hook.remove()
    reader.train()


def fit(
    learners: Sequence[Learner],
    teacher: Teacher | None,
    sampler: Sampler,
    schedule: Schedule,
    folder: Path,
    development: Mapping[str, Sampler],
) -> None:
    """Leave each learner's weights in the folder as NAME.safetensors. A run that was stopped
    goes on from the weights that it last left there.
    """
    record = folder / f"{'-'.join(learner.name for learner in learners)}.json"
    first, spent = json.loads(record.read_text()) if record.exists() else (0, 0.0)
    if first:
        logger.info("Resuming after step %d", first)
        for learner in learners:
            learner.reader.load(load_weights(folder / f"{learner.name}.safetensors"))
    tokenizers = {learner.name: learner.pieces for learner in learners}
    if teacher is not None:
        teacher.reader.frozen().to(DEVICE, torch.bfloat16 if _ON_GPU else torch.float32)
        tokenizers["teacher"] = teacher.pieces
    torch.backends.cuda.enable_cudnn_sdp(False)  # It plans anew for each count of lines.
    trainings = [_Training(learner, teacher) for learner in learners]
    batches = Batches(sampler, tokenizers, schedule.rows, seed=1 + first)
    loader = DataLoader(batches, batch_size=None, num_workers=schedule.workers, collate_fn=dict)
    began, saved = time.monotonic() - spent, time.monotonic()
    for step, packed in enumerate(loader, first + 1):
        spent = time.monotonic() - began
        done = min(1.0, max((step - 1) / schedule.steps, spent / schedule.seconds))
        batch = _on_device(packed)
        lesson, warmth = _lesson(teacher, batch), (step - first) / min(150, schedule.steps / 10)
        for training in trainings:
            training.step(batch, lesson, min(1.0, warmth), done)
        last = done >= 1 or step >= schedule.steps
        if last or time.monotonic() - saved > _SECONDS_BETWEEN_CHECKPOINTS:
            for learner, training in zip(learners, trainings, strict=True):
                logger.info("Step %d, %.0f%%: %s", step, 100 * done, _means(training.recent))
                training.recent.clear()
                _report(learner, development, schedule.rows)
                measure_ranges(learner, batch)
                save_weights(folder / f"{learner.name}.safetensors", learner.reader.trained())
            with replacing(record) as partial:
                partial.write_text(json.dumps([step, spent]))
            saved = time.monotonic()
        if last:
            return
