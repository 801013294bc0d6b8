"""Losses against labels and against a teacher. Each is a mean over the words it applies to."""

import torch
from torch import Tensor

from antecede.runtime.reader.layout import (
    INSIDE,
    OPENS_SPEECH,
    POINTERS,
    SENTENCE,
    SPAN_REACH,
    TAGS,
)
from antecede.training.reader.batches import PRO_FORM, THIRD
from antecede.training.reader.network import Fields, pointer_scores

_WEIGHTS = {
    "boundary": 2,
    "tag": 1,
    "mention": 1,
    "kind": 0.3,
    "quote": 0.5,
    "relation": 0.7,
    "head": 1,
    "start": 0.3,
    "end": 0.3,
    "link": 2,
    "name": 2,
    "speaker": 0.6,
    "state": 1,
}
_NEVER = -1e4


def _alike(values: Tensor) -> Tensor:
    return values[:, :, None] == values[:, None, :]


def allowed_words(batch: Fields, boundaries: Tensor) -> Fields:
    """For each pointer, the words that it may pick: [rows, from, to]."""
    index = torch.arange(boundaries.shape[1], device=boundaries.device)
    offset = index[None] - index[:, None]
    itself, together = offset == 0, _alike(batch["sample"])
    return {
        "head": together & _alike((boundaries == SENTENCE).cumsum(1)),
        "start": together & (offset <= 0) & (offset >= -SPAN_REACH),
        "end": together & (offset >= 0) & (offset <= SPAN_REACH),
        "link": together & (offset <= 0),
        "name": together,
        "speaker": together,
        "itself": itself,
        "same": _alike(batch["spelling"]) & ~itself,
    }


def log_probabilities(fields: Fields, allowed: Fields) -> Fields:
    said = {name: fields[name].float().log_softmax(-1) for name in TAGS}
    for name in POINTERS:
        scores = pointer_scores(name, fields[name], allowed["same"])
        said[name] = torch.where(allowed[name], scores, _NEVER).log_softmax(-1)
    return said


def mean(losses: Tensor, weights: Tensor, at_least: int = 30) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=at_least)


def gold_losses(said: Fields, batch: Fields, allowed: Fields) -> tuple[Fields, Fields]:
    """The loss of each task, and the share of its answers that are right."""
    losses, right = {}, {}
    for name in (*TAGS, "relation", "head", "start", "end"):
        picked = said[name].gather(-1, batch[name].clamp(min=0)[..., None])[..., 0]
        known = (batch[name] >= 0) & (picked > _NEVER / 10)
        losses[name] = mean(-picked, known)
        right[name] = mean(said[name].argmax(-1) == batch[name], known, 1)
    chain, itself = batch["chain"], allowed["itself"]
    corefer = _alike(chain) & (chain >= 0)[:, None] & ~itself
    quoted_i = (batch["quote"] > 0) & (batch["pronoun"] == PRO_FORM)  # It would say nothing.
    stress = 1 + (batch["pronoun"] == THIRD)
    speaks = (batch["speaker"][:, :, None] == chain[:, None]) & ~quoted_i[:, None]
    targets = {
        "link": (corefer, batch["asks_link"].clamp(min=0) * stress),
        "name": (corefer & (batch["noun"] > 0)[:, None], batch["asks_name"].clamp(min=0) * stress),
        "speaker": (speaks, batch["speaker"] >= 0),
    }
    hidden = (batch["hidden"] > 0)[:, None] & ~itself
    for name, (gold, weights) in targets.items():
        gold = gold & allowed[name]
        gold = gold | (itself & ~gold.any(-1, keepdim=True))
        shown = said[name].masked_fill(hidden, _NEVER)
        wanted = shown.masked_fill(~gold, _NEVER).logsumexp(-1)
        losses[name] = mean(shown.logsumexp(-1) - wanted, weights)
        right[name] = mean(gold.gather(-1, shown.argmax(-1, keepdim=True))[..., 0], weights, 1)
    return losses, right


def teacher_losses(said: Fields, taught: Fields, batch: Fields) -> Fields:
    """Cross-entropy with the teacher's probabilities, where it thinks that a task applies."""
    real = (batch["sample"] >= 0).float()
    token, mention = real * (1 - taught["boundary"][..., INSIDE]), real * taught["mention"][..., 1]
    third = real * (batch["pronoun"] == THIRD)
    applies = {
        **dict.fromkeys(("boundary", "mention", "quote"), real),
        **dict.fromkeys(("tag", "head", "relation"), token),
        **dict.fromkeys(("kind", "start", "end"), mention),
        "link": mention + 2 * third,
        "name": mention * (batch["pronoun"] == PRO_FORM) + 3 * third,
        "speaker": real * taught["quote"][..., OPENS_SPEECH],
    }
    return {name: mean(-(said[name] * taught[name]).sum(-1), w) for name, w in applies.items()}


def total(losses: Fields) -> Tensor:
    return torch.stack([_WEIGHTS[name] * loss for name, loss in losses.items()]).sum()
