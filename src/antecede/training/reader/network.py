"""The reader in PyTorch: a BERT encoder under two small heads."""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.layout import (
    BUCKETS,
    FIELDS,
    HEADS,
    POINTERS,
    RELATIONS,
    Size,
    bucket,
)
from antecede.runtime.reader.weights import POSITIONS, published, published_names
from antecede.runtime.reader.words import SHAPES

Fields = dict[str, Tensor]


class Product(nn.Linear):
    """A linear layer. With a rank it is frozen, and learns a change of that rank instead."""

    range: Tensor  # the largest size that each input takes, for rounding to int8

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__(inputs, outputs)
        self.rank = rank
        self.register_buffer("range", torch.ones(inputs))
        if rank:
            self.requires_grad_(False)
            self.down = nn.Parameter(torch.randn(rank, inputs) / math.sqrt(inputs))
            self.up = nn.Parameter(torch.zeros(outputs, rank))

    def reset_parameters(self) -> None:
        """They are always loaded, and drawing them takes seconds."""

    def matrix(self) -> Tensor:
        return self.weight + self.up @ self.down if self.rank else self.weight

    def forward(self, input: Tensor, gates: Tensor | None = None) -> Tensor:
        if self.rank and not input.is_cuda:  # Fewer sums, where a GPU wants fewer kernels.
            x = input if gates is None else input * gates
            return functional.linear(x, self.weight, self.bias) + x @ self.down.T @ self.up.T
        matrix = self.matrix() if gates is None else self.matrix() * gates
        return functional.linear(input, matrix, self.bias)


def _attend(query: Tensor, key: Tensor, value: Tensor, mask: Tensor) -> Tensor:
    if query.is_cuda:
        return functional.scaled_dot_product_attention(query, key, value, mask)
    # On a CPU, in bfloat16, the fused kernel takes several times as long.
    scores = (query / math.sqrt(query.shape[-1])) @ key.transpose(-1, -2)
    return scores.add_(mask).softmax(-1) @ value


class Layer(nn.Module):
    """`heads` and `neurons` are gates: 1, or 0 for one that has been pruned."""

    heads: Tensor
    neurons: Tensor

    def __init__(self, size: Size) -> None:
        super().__init__()
        width, rank = size.width, size.rank
        self.qkv, self.attended = Product(width, 3 * width, rank), Product(width, width, rank)
        self.wide, self.narrow = Product(width, 4 * width, rank), Product(4 * width, width, rank)
        self.norm1, self.norm2 = (nn.LayerNorm(width, size.epsilon) for _ in range(2))
        self.drop, self.gated = nn.Dropout(0.0), False
        self.register_buffer("heads", torch.ones(size.heads))
        self.register_buffer("neurons", torch.ones(4 * width))

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:  # x: [lines, pieces, width]
        count = len(self.heads)
        heads = self.heads[:, None].expand(-1, x.shape[-1] // count).flatten()
        gates = (heads, self.neurons) if self.gated else (None, None)
        query, key, value = self.qkv(x).unflatten(-1, (3, count, -1)).permute(2, 0, 3, 1, 4)
        mixed = _attend(query, key, value, mask)
        x = self.norm1(x + self.drop(self.attended(mixed.transpose(1, 2).flatten(2), gates[0])))
        change = self.narrow(functional.gelu(self.wide(x)), gates[1])
        return torch.as_tensor(self.norm2(x + self.drop(change)))


def _head(width: int, name: str) -> nn.Module:
    hidden, outputs = HEADS[name], sum(FIELDS[name].values())
    return nn.Sequential(
        nn.Linear(width, hidden), nn.GELU(), nn.Dropout(0.0), nn.Linear(hidden, outputs)
    )


class Reader(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.size, width = size, size.width

        def table(rows: int, frozen: bool = False) -> nn.Embedding:
            return nn.Embedding(rows, width, _weight=torch.zeros(rows, width), _freeze=frozen)

        self.pieces = table(size.vocabulary, frozen=bool(size.rank))
        self.positions = table(POSITIONS, frozen=bool(size.rank))
        self.shapes, self.late_shapes = table(SHAPES), table(SHAPES)
        self.norm, self.state_norm = (nn.LayerNorm(width, size.epsilon) for _ in range(2))
        self.layers = nn.ModuleList(Layer(size) for _ in range(size.layers))
        self.syntax, self.reference = _head(width, "syntax"), _head(width, "reference")
        self.relation = nn.Linear(FIELDS["syntax"]["dependent"], len(RELATIONS))

    def each_layer(self) -> Iterator[Layer]:
        return (layer for layer in self.layers if isinstance(layer, Layer))

    def load(self, tensors: Mapping[str, Floats]) -> "Reader":
        loaded = self.load_state_dict({n: torch.tensor(t) for n, t in tensors.items()}, False)
        assert not loaded.unexpected_keys
        for layer in self.each_layer():
            layer.gated = not (layer.heads.all() and layer.neurons.all())
        return self

    def load_published(self, folder: Path) -> "Reader":
        return self.load({n: published(folder, n) for n in published_names(self.size.layers)})

    def trained(self) -> dict[str, Floats]:
        """All that a model's file holds: everything but the frozen published weights."""
        own = {n: p for n, p in self.named_parameters() if p.requires_grad}
        tensors = {**own, **dict(self.named_buffers())}
        return {name: tensor.detach().float().cpu().numpy() for name, tensor in tensors.items()}

    def frozen(self) -> "Reader":
        """Make it a teacher, with its adapters merged."""
        for module in self.modules():
            if isinstance(module, Product):
                module.weight.data, module.rank = module.matrix().detach(), 0
        return self.requires_grad_(False).eval()

    def set_dropout(self, rate: float) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate

    def forward(self, pieces: Tensor, places: Tensor) -> tuple[Tensor, Fields]:
        """Each word's state [rows, words, width], and its fields by name."""
        ids, shapes, positions, windows = pieces  # each [lines, pieces]
        x = self.norm(self.pieces(ids) + self.positions(positions) + self.shapes(shapes))
        mask = torch.where(windows[:, None, :, None] == windows[:, None, None, :], 0.0, -math.inf)
        mask = mask.to(torch.bfloat16 if torch.is_autocast_enabled(x.device.type) else x.dtype)
        for depth, layer in enumerate(self.layers, 1):
            x = layer(x, mask)
            if depth == self.size.tap:
                tapped = x
        states = (x + tapped + self.late_shapes(shapes)).flatten(0, 1)
        states = self.state_norm(states.index_select(0, places.flatten())).view(*places.shape, -1)
        fields: Fields = {}
        for head, widths in FIELDS.items():
            outputs = self.get_submodule(head)(states).split(list(widths.values()), -1)
            fields |= dict(zip(widths, outputs, strict=True))
        return states, fields

    def relations(self, fields: Fields, heads: Tensor) -> Tensor:
        governors = fields["governor"].gather(1, heads[..., None].expand_as(fields["governor"]))
        scores: Tensor = self.relation(functional.relu(fields["dependent"] + governors))
        return scores.float().log_softmax(-1)


@cache
def _distances(count: int, device: torch.device, dtype: torch.dtype) -> Tensor:
    """One-hot [from, bucket, to]."""
    offsets = np.arange(count)[None] - np.arange(count)[:, None]
    buckets = functional.one_hot(torch.from_numpy(bucket(offsets)).to(device), BUCKETS)
    return buckets.transpose(1, 2).to(dtype).contiguous()


def pointer_scores(name: str, field: Tensor, same_spelling: Tensor) -> Tensor:
    """[rows, from, to]"""
    width = POINTERS[name]
    query, key, by_distance, if_same = field.split([width, width, BUCKETS, 1], -1)
    distances = _distances(field.shape[1], field.device, field.dtype)
    near = torch.bmm(by_distance.transpose(0, 1).contiguous(), distances).transpose(0, 1)
    content = (query / math.sqrt(width)) @ key.contiguous().transpose(1, 2)
    return torch.as_tensor(content.float() + (near + if_same * same_spelling))
