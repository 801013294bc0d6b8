"""Fit the reasoner's adapters: a masked language model that prefers the right candidate."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from antecede.resolvers.reasoner.cloze import Cloze, mask
from antecede.runtime.checkpoint import Floats, published, published_config
from antecede.runtime.encoder import Architecture, stored_name
from antecede.runtime.onnx_graph import smoothing_for
from antecede.runtime.wordpieces import WordPieces
from antecede.training.optimiser import Optimiser, Schedule, Shard
from antecede.training.transformer import Layer, LoraLinear, measuring_ranges

_RANK, _BATCH, _SHARD = 8, 8, 320  # the last two in examples


@dataclass(frozen=True, slots=True)
class Example:
    """A cloze test and its answer. Twins are taught together, so that their noise cancels."""

    cloze: Cloze
    answer: int
    twin: str


def shuffle_twins(examples: Sequence[Example], seed: int) -> list[Example]:
    twins: dict[str, list[Example]] = {}
    for example in examples:
        twins.setdefault(example.twin, []).append(example)
    groups = list(twins.values())
    random.Random(seed).shuffle(groups)
    return [example for group in groups for example in group]


def mix(once: Sequence[Example], twice: Sequence[Example], seed: int) -> list[Example]:
    """Shuffle examples together, with all of `twice` in either half."""
    rest, middle = shuffle_twins(once, seed), len(once) // 2
    halves = enumerate((rest[:middle], rest[middle:]), seed + 1)
    return [example for own, half in halves for example in shuffle_twins([*half, *twice], own)]


class LanguageModel(nn.Module):
    """`start` has the tensors of an earlier run. Without those, `sample` sets the rounding."""

    def __init__(
        self,
        architecture: Architecture,
        start: Mapping[str, Floats],
        sample: Sequence[Sequence[int]],
    ) -> None:
        super().__init__()
        folder = architecture.source.fetch()
        width, heads, epsilon = published_config(folder)
        self._pieces, self._positions, self._biases = (
            torch.from_numpy(published(folder, name))
            for name in ("pieces.weight", "positions.weight", "lm_head.bias")
        )
        self.norm = nn.LayerNorm(width, epsilon)
        self.layers = nn.ModuleList(
            Layer(width, heads, epsilon, _RANK) for _ in range(architecture.layers)
        )
        self.lm_head = nn.ModuleDict(
            {"dense": nn.Linear(width, width), "layer_norm": nn.LayerNorm(width, epsilon)}
        )
        for name, parameter in self.named_parameters():
            is_adapter = name.endswith((".up", ".down"))
            parameter.requires_grad_(is_adapter and int(name.split(".")[1]) >= architecture.frozen)
            if not is_adapter:
                parameter.data = torch.from_numpy(published(folder, name))
        if not start:
            with measuring_ranges(self):
                self(sample, [[0]] * len(sample))
        for key, linear in self._linears().items():
            if f"{key}.a" in start:
                linear.down.data, linear.up.data = (
                    torch.tensor(start[f"{key}.{m}"].T.copy()) for m in "ab"
                )
            linear.round_to_int8(start.get(f"{key}.smooth", smoothing_for(linear.range.numpy())))

    def _linears(self) -> dict[str, LoraLinear]:
        return {stored_name(n): m for n, m in self.named_modules() if isinstance(m, LoraLinear)}

    def forward(self, sequences: Sequence[Sequence[int]], rows: Sequence[Sequence[int]]) -> Tensor:
        """The log-probabilities [rows, pieces] at the given rows of each sequence."""
        lengths = [len(ids) for ids in sequences]
        x = torch.cat([self._pieces[list(ids)] + self._positions[: len(ids)] for ids in sequences])
        x = self.norm(x)
        for layer in self.layers:
            x = layer(x, lengths)
        starts = accumulate(lengths, initial=0)
        x = x[[start + row for start, own in zip(starts, rows, strict=False) for row in own]]
        x = self.lm_head["layer_norm"](functional.gelu(self.lm_head["dense"](x)))
        return functional.linear(x, self._pieces, self._biases).log_softmax(1)

    def trained(self) -> dict[str, Floats]:
        """What a model's folder keeps: the scales for rounding, and the adapters."""
        tensors = {}
        for key, linear in self._linears().items():
            tensors[f"{key}.smooth"] = linear.smoothing.numpy()
            if linear.down.requires_grad:
                tensors[f"{key}.a"] = linear.down.detach().T.contiguous().numpy()
                tensors[f"{key}.b"] = linear.up.detach().T.contiguous().numpy()
        return tensors


def fit_reasoner(
    examples: Sequence[Example],
    architecture: Architecture,
    rate: float,
    start: Mapping[str, Floats],
    *,
    checkpoint: Path,
    threads: int,
) -> dict[str, Floats]:
    """Go once through the examples, in order, and give the model's tensors."""
    torch.manual_seed(0)
    pieces = WordPieces(architecture.source.fetch())
    sample = [masked.ids for example in examples[:32] for masked in mask(example.cloze, pieces)]
    model = LanguageModel(architecture, start, sample)

    def shard(number: int) -> Shard[Sequence[Example]]:
        own = examples[number * _SHARD : (number + 1) * _SHARD]
        batches = [own[i : i + _BATCH] for i in range(0, len(own), _BATCH)]
        return Shard([batches[i : i + 2] for i in range(0, len(batches), 2)], _words(own))

    def losses(batch: Sequence[Example]) -> dict[str, Tensor]:
        questions = [mask(example.cloze, pieces) for example in batch]
        inputs = [masked for question in questions for masked in question]
        table = model([m.ids for m in inputs], [m.rows for m in inputs])
        blocks, total = iter(table.split([len(m.rows) for m in inputs])), torch.zeros(())
        for example, question in zip(batch, questions, strict=True):
            scores = {
                index: block[range(len(hidden)), hidden].mean()
                for users, block in zip(question.values(), blocks, strict=False)
                for index, hidden in users.items()
            }
            total = total + torch.stack(list(scores.values())).logsumexp(0) - scores[example.answer]
        return {"cloze": total / (2 * _BATCH)}

    learning = {name: p for name, p in model.named_parameters() if p.requires_grad}
    optimiser, words = (
        Optimiser(learning, dict.fromkeys(learning, rate), checkpoint),
        _words(examples),
    )
    optimiser.fit(
        shard, losses, Schedule(words, words // 25, words // 25, words // 20 + 1), threads
    )
    return model.trained()


def _words(examples: Sequence[Example]) -> int:
    return sum(len(f"{one.cloze.before} _ {one.cloze.after}".split()) for one in examples)
