"""Fit the scorer of `standard` and the adapters of its encoder."""

import logging
import random
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from antecede.core.mention import Kind
from antecede.resolvers.stored import scorer as network
from antecede.resolvers.stored.blocks import NOBODIES
from antecede.resolvers.stored.features import COLUMN, MENTION_COLUMNS, PAIR_COLUMNS, one_hot
from antecede.resolvers.stored.windows import Window, read_windows
from antecede.runtime.checkpoint import Checkpoint, Floats
from antecede.runtime.encoder import Architecture
from antecede.runtime.wordpieces import WordPieces
from antecede.training.encoder import AdaptedEncoder
from antecede.training.labels import Labelled, Mask, chain_starts, targets
from antecede.training.loop import fit

logger = logging.getLogger("antecede")
_RANK, _DROPOUT, _SHARE_PIECES = 16, 0.2, 600
# A text's one labelled pronoun is a hard one, and a noun is not what users ask about.
_FOCUS_WEIGHT, _NOUN_WEIGHT = 2.0, 0.3


@dataclass(slots=True, eq=False)
class _Lesson:
    """One window, its answers, and what the encoder has made of it so far."""

    window: Window
    right: Mask
    competing: Mask
    weights: Floats
    previous: "_Lesson | None"
    frozen: Tensor | None = None
    states: Tensor | None = None
    attention: Tensor | None = None

    @property
    def numbers(self) -> np.ndarray:
        return self.window.block.table[:, COLUMN["index"]]


def _lessons(labelled: Labelled, pieces: WordPieces) -> list[_Lesson]:
    lessons: list[_Lesson] = []
    first = chain_starts(labelled)
    for window in read_windows(labelled.text, labelled.passages, pieces):
        block = window.block
        pronouns = block.table[block.anaphors, COLUMN["kind"]] == Kind.PRONOUN
        weights = np.where(pronouns, _FOCUS_WEIGHT if labelled.focus else 1, _NOUN_WEIGHT)
        previous = lessons[-1] if lessons else None
        right, competing = targets(labelled, block, first)
        lessons.append(_Lesson(window, right, competing, weights.astype(np.float32), previous))
    return lessons


def _shares(texts: Sequence[list[_Lesson]], seed: int) -> list[list[_Lesson]]:
    """Two neighbouring windows of a long text, or several short texts, in a random order."""
    rng = random.Random(seed)
    shares, short = [], []
    for lessons in texts:
        if len(lessons) == 1:
            short += lessons
        else:
            starts = range(-rng.randrange(2), len(lessons), 2)
            shares += [lessons[max(0, start) : start + 2] for start in starts]
    rng.shuffle(short)
    size = _SHARE_PIECES
    for lesson in short:
        if size >= _SHARE_PIECES:
            shares.append([])
            size = 0
        shares[-1].append(lesson)
        size += len(lesson.window.ids) + 20
    rng.shuffle(shares)
    return [share for share in shares if any(lesson.right.any() for lesson in share)]


class _Trainer:
    def __init__(self, encoder: AdaptedEncoder, tap: int, weights: dict[str, Tensor]) -> None:
        self.encoder, self.tap, self.weights = encoder, tap, weights

    def encode(self, lessons: Sequence[_Lesson]) -> list[tuple[Tensor, Tensor]]:
        """For each window: its own mentions' states, and its taught anaphors' attention."""
        for lesson in lessons:
            if lesson.frozen is None:
                lesson.frozen = self.encoder.frozen_states([lesson.window.ids])[0]
        rows = [lesson.window.rows for lesson in lessons]
        states, maps = self.encoder([lesson.frozen for lesson in lessons], rows, self.tap)
        encoded = []
        for lesson, own, heads in zip(
            lessons, states.split(list(map(len, rows))), maps, strict=True
        ):
            block, places = lesson.window.block, torch.from_numpy(lesson.window.places)
            taught = lesson.right.any(1)
            anaphors, candidates = (
                places[block.anaphors[taught], 0],
                places[block.candidates[taught]],
            )
            attention = network.attention_features(torch, heads, anaphors, candidates)
            encoded.append((network.mention_states(own, places[len(block.kept) :]), attention))
        return encoded

    @torch.no_grad()
    def remember(self, lesson: _Lesson) -> None:
        lesson.states, lesson.attention = (t.half() for t in self.encode([lesson])[0])

    def loss(self, share: tuple[int, Sequence[_Lesson]], *, adapt: bool) -> Tensor:
        """With `adapt`, the encoder runs, and candidates outside the share are out of sight."""
        seed, lessons = share
        generator = torch.Generator().manual_seed(seed)
        fresh = dict(zip(lessons, self.encode(lessons), strict=True)) if adapt else {}

        def encoded(lesson: _Lesson) -> tuple[Tensor | None, Tensor | None]:
            return fresh.get(lesson, (None, None)) if adapt else (lesson.states, lesson.attention)

        def dropout(x: Tensor) -> Tensor:
            return x * (torch.rand(x.shape, generator=generator) > _DROPOUT) / (1 - _DROPOUT)

        total = sum(w.flatten()[0] * 0 for w in self.weights.values())
        for lesson in lessons:
            if lesson.right.any():
                total = total + self._window_loss(lesson, encoded, dropout)
        return torch.as_tensor(total / 64)

    def _window_loss(
        self,
        lesson: _Lesson,
        encoded: Callable[[_Lesson], tuple[Tensor | None, Tensor | None]],
        dropout: Callable[[Tensor], Tensor],
    ) -> Tensor:
        block, taught = lesson.window.block, lesson.right.any(1)
        rows, states = list[np.ndarray](), list[Tensor]()
        source: _Lesson | None = lesson
        while source is not None and (own := encoded(source)[0]) is not None:
            numbers = source.numbers[len(source.window.block.kept) :]
            wanted = np.isin(lesson.numbers, numbers)
            rows.insert(0, np.flatnonzero(wanted))
            states.insert(0, own[lesson.numbers[wanted] - numbers[0]].float())
            source = source.previous if numbers[0] > lesson.numbers[0] else None
        seen = np.concatenate(rows)
        index = np.full(len(block.mentions) + 1, -1)  # The last is for the padding.
        index[seen] = np.arange(len(seen))
        traits = torch.from_numpy(one_hot(block.table[seen], MENTION_COLUMNS))
        vectors = network.describe(self.weights, torch.cat(states), traits, dropout)
        candidates, attention = index[block.candidates[taught]], encoded(lesson)[1]
        assert attention is not None
        scores = network.score(
            torch,
            self.weights,
            vectors,
            torch.from_numpy(index[block.anaphors[taught]]),
            torch.from_numpy(candidates),
            attention.float(),
            torch.from_numpy(one_hot(block.pairs[taught], PAIR_COLUMNS)),
        )
        nobodies = ((0, 0), (NOBODIES, 0))
        competing = lesson.competing[taught] & np.pad(candidates >= 0, nobodies, constant_values=1)
        nouns = np.pad(
            block.table[block.candidates[taught], COLUMN["kind"]] != Kind.PRONOUN, nobodies
        )
        right, weights = lesson.right[taught], lesson.weights[taught]
        # Among nouns alone too, or a pronoun would learn no more than to follow the last one.
        return _marginal(scores, right, competing, weights) + _marginal(
            scores, right, competing & nouns, weights
        )


def _marginal(scores: Tensor, right: Mask, competing: Mask, weights: Floats) -> Tensor:
    def mass(mask: Mask) -> Tensor:
        return scores.masked_fill(torch.from_numpy(~mask), network.IMPOSSIBLE).logsumexp(1)

    answerable = torch.from_numpy(weights * (right & competing).any(1))
    return ((mass(competing) - mass(right & competing)) * answerable).sum()


def fit_standard(
    epochs: Sequence[Sequence[Labelled]],
    architecture: Architecture,
    *,
    encoder_start: Mapping[str, Floats],
    scorer_start: Mapping[str, Floats],
    checkpoints: Path,
    threads: int,
) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """Give the encoder's tensors and the scorer's, after one pass through each list of texts.

    A new scorer first learns on the unchanged encoder. That is cheap, shows it candidates from
    far back, and spares the adapters its first wild guesses.
    """
    torch.manual_seed(0)
    torch.set_num_threads(1)
    published = Checkpoint(architecture.source)
    pieces = WordPieces(published.folder)
    distinct = {id(labelled): labelled for epoch in epochs for labelled in epoch}
    lessons = {key: _lessons(labelled, pieces) for key, labelled in distinct.items()}
    texts = [[lessons[id(labelled)] for labelled in epoch] for epoch in epochs]
    sample = [lesson for share in _shares(texts[0], 0)[:6] for lesson in share]
    encoder = AdaptedEncoder(
        published,
        layers=architecture.layers,
        frozen=architecture.frozen,
        rank=_RANK,
        sample=[lesson.window.ids for lesson in sample],
        start=encoder_start,
    )
    heads = published.heads * (architecture.layers - architecture.frozen)
    shapes = network.shapes(2 * published.width, heads)
    weights = {name: torch.randn(shape) * (2 * shape[0]) ** -0.5 for name, shape in shapes.items()}
    weights |= {name: torch.tensor(tensor) for name, tensor in scorer_start.items()}
    learned = {name: nn.Parameter(weights[name]) for name in shapes}
    trainer = _Trainer(encoder, architecture.tap, weights | learned)

    def run(name: str, passes: list[list[list[_Lesson]]], rate: float, adapter_rate: float) -> None:
        shares = list(enumerate(s for i, some in enumerate(passes) for s in _shares(some, i)))
        adapters = [(list(encoder.parameters()), adapter_rate)] if adapter_rate else []
        fit(
            [(list(learned.values()), rate), *adapters],
            [shares[i : i + 2] for i in range(0, len(shares), 2)],
            lambda share: trainer.loss(share, adapt=bool(adapters)),
            checkpoint=checkpoints / f"{name}.safetensors",
            threads=threads,
        )

    if not scorer_start:
        first = list(dict.fromkeys(lesson for text in texts[0] for lesson in text))
        logger.info("Encoding %d windows", len(first))
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(trainer.remember, first))
        states = torch.cat(
            [lesson.states for lesson in sample if lesson.states is not None]
        ).float()
        trainer.weights["mean"] = states.mean(0).half().float()
        trainer.weights["spread"] = (states.std(0, correction=0) + 0.02).half().float()
        run("scorer", texts[:1] * 2, 1e-3, 0)
        for lesson in first:
            lesson.states = lesson.attention = None
    run("adapters", texts, 3e-4, 5e-4)
    return encoder.export(), {name: t.detach().numpy() for name, t in trainer.weights.items()}
