"""Fit the reasoner's adapters: a masked language model that prefers the right candidate."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from antecede.resolvers.reasoner.cloze import Cloze, mask
from antecede.runtime.checkpoint import Checkpoint, Floats
from antecede.runtime.encoder import Architecture
from antecede.runtime.wordpieces import WordPieces
from antecede.training.encoder import AdaptedEncoder
from antecede.training.loop import fit

_RANK, _SHARE = 8, 8


@dataclass(frozen=True, slots=True)
class Lesson:
    """A cloze test and its answer. Twins are taught together, so that their noise cancels."""

    cloze: Cloze
    answer: int
    twin: str


def shuffle_twins(lessons: Sequence[Lesson], seed: int) -> list[Lesson]:
    twins: dict[str, list[Lesson]] = {}
    for lesson in lessons:
        twins.setdefault(lesson.twin, []).append(lesson)
    groups = list(twins.values())
    random.Random(seed).shuffle(groups)
    return [lesson for group in groups for lesson in group]


def mix(once: Sequence[Lesson], twice: Sequence[Lesson], seed: int) -> list[Lesson]:
    """Shuffle lessons together, with all of `twice` in either half."""
    rest, middle = shuffle_twins(once, seed), len(once) // 2
    halves = enumerate((rest[:middle], rest[middle:]), seed + 1)
    return [lesson for own, half in halves for lesson in shuffle_twins([*half, *twice], own)]


def fit_reasoner(
    lessons: Sequence[Lesson],
    architecture: Architecture,
    rate: float,
    start: Mapping[str, Floats],
    *,
    checkpoint: Path,
    threads: int,
) -> dict[str, Floats]:
    """Go once through the lessons, in order, and give the encoder's tensors."""
    torch.manual_seed(0)
    published = Checkpoint(architecture.source)
    pieces = WordPieces(published.folder)
    sample = [masked.ids for lesson in lessons[:32] for masked in mask(lesson.cloze, pieces)]
    layers, frozen = architecture.layers, architecture.frozen
    encoder = AdaptedEncoder(
        published, layers=layers, frozen=frozen, rank=_RANK, sample=sample, start=start
    )
    dense, norm = (
        [torch.from_numpy(t) for t in published.affine(f"lm_head.{name}")]
        for name in ("dense", "layer_norm")
    )
    word_bias = torch.from_numpy(published.tensor("lm_head.bias"))
    uses = Counter(masked.ids for lesson in lessons for masked in mask(lesson.cloze, pieces))
    kept: dict[tuple[int, ...], Tensor] = {}

    def frozen_states(sequences: list[tuple[int, ...]]) -> list[Tensor]:
        # One at a time where kept, so that a resumed run computes the same states.
        for ids in sequences:
            if uses[ids] > 1 and ids not in kept:
                kept[ids] = encoder.frozen_states([ids])[0]
        once = [ids for ids in sequences if uses[ids] == 1]
        fresh = dict(zip(once, encoder.frozen_states(once), strict=True)) if once else {}
        return [fresh[ids] if ids in fresh else kept[ids] for ids in sequences]

    def loss(share: Sequence[Lesson]) -> Tensor:
        questions = [mask(lesson.cloze, pieces) for lesson in share]
        inputs = [masked for question in questions for masked in question]
        x, _ = encoder(frozen_states([m.ids for m in inputs]), [m.rows for m in inputs])
        x = functional.gelu(functional.linear(x, dense[0], dense[1]))
        x = functional.layer_norm(x, x.shape[1:], norm[0], norm[1], published.epsilon)
        table = functional.linear(x, encoder.words, word_bias).log_softmax(1)  # [masks, words]
        blocks, total = iter(table.split([len(m.rows) for m in inputs])), torch.zeros(())
        for lesson, question in zip(share, questions, strict=True):
            scores = {
                index: block[range(len(hidden)), hidden].mean()
                for users, block in zip(question.values(), blocks, strict=False)
                for index, hidden in users.items()
            }
            total = total + torch.stack(list(scores.values())).logsumexp(0) - scores[lesson.answer]
        return total / (2 * _SHARE)

    shares = [lessons[i : i + _SHARE] for i in range(0, len(lessons), _SHARE)]
    steps = [shares[i : i + 2] for i in range(0, len(shares), 2)]
    fit([(list(encoder.parameters()), rate)], steps, loss, checkpoint=checkpoint, threads=threads)
    return encoder.export()
