"""RoBERTa with low-rank adapters, trained through the same int8 products that users run.

The frozen matrices are multiplied by ONNX Runtime, forwards and backwards. That is twice as
fast as fp32 on a CPU, and the adapters learn to make up for the rounding that they will meet.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from antecede.runtime.checkpoint import PRODUCTS, Checkpoint, Floats
from antecede.runtime.onnx_graph import Graph, open_session

_ADAPTER_GAIN = 2.0


def _multiplier(matrix: Floats, bias: Floats | None = None) -> Callable[[Tensor], Tensor]:
    graph = Graph()
    graph.output(graph.int8_product(graph.input("x", np.float32, [None, None]), matrix, bias))
    session = open_session(graph.to_bytes(), threads=1)
    return lambda x: torch.from_numpy(session.run(None, {"x": x.detach().numpy()})[0])


class _Int8(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, product: "_Product") -> Tensor:
        context.product = product
        return product.forwards(x / product.smoothing)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        # Rows differ in size by orders of magnitude, so each is rounded on its own scale.
        size = gradient.abs().amax(dim=1, keepdim=True).clamp(min=1e-30)
        return context.product.backwards(gradient / size).mul_(size), None


class _Product(nn.Module):
    """One frozen matrix, and its adapter if the rank is not 0."""

    def __init__(self, matrix: Floats, bias: Floats, rank: int, smoothing: Floats | None) -> None:
        super().__init__()
        self.rank, self._exact = rank, (matrix, bias)
        if rank:
            bound = len(matrix) ** -0.5
            self.a = nn.Parameter(torch.empty(len(matrix), rank).uniform_(-bound, bound))
            self.b = nn.Parameter(torch.zeros(rank, len(bias)))
        if smoothing is not None:
            self._quantise(smoothing)

    def _quantise(self, smoothing: Floats) -> None:
        matrix, bias = self._exact
        del self._exact
        self.smoothing = torch.from_numpy(smoothing)
        self.forwards = _multiplier(matrix * smoothing[:, None], bias)
        if self.rank:
            self.backwards = _multiplier(matrix.T)

    def forward(self, x: Tensor) -> Tensor:
        if hasattr(self, "_exact"):
            # The first input is a sample. A few of its channels are far larger than the rest:
            # move half of their size into the weights (SmoothQuant, Xiao et al. 2023).
            matrix, bias = map(torch.from_numpy, self._exact)
            peaks = x.abs().amax(dim=0)
            self._quantise(peaks.clamp(min=peaks.median()).sqrt().half().float().numpy())
            return x @ matrix + bias
        y: Tensor = _Int8.apply(x, self)  # type: ignore[no-untyped-call]
        return torch.addmm(y, x @ self.a, self.b, alpha=_ADAPTER_GAIN) if self.rank else y


class _Layer(nn.Module):
    def __init__(
        self, checkpoint: Checkpoint, index: int, rank: int, start: Mapping[str, Floats]
    ) -> None:
        super().__init__()
        self.heads, self.epsilon = checkpoint.heads, checkpoint.epsilon
        self.products = nn.ModuleDict()
        for name in PRODUCTS:
            key = f"{index}.{name}"
            product = _Product(*checkpoint.product(index, name), rank, start.get(f"{key}.smooth"))
            if f"{key}.a" in start:
                product.a.data = torch.tensor(start[f"{key}.a"])
                product.b.data = torch.tensor(start[f"{key}.b"]) / _ADAPTER_GAIN
            self.products[name] = product
        self.norms = {
            name: [torch.from_numpy(t) for t in checkpoint.norm(index, name)]
            for name in ("mix", "down")
        }

    def _add_and_norm(self, x: Tensor, change: Tensor, name: str) -> Tensor:
        weight, bias = self.norms[name]
        total = x + self.products[name](change)
        return functional.layer_norm(total, x.shape[1:], weight, bias, self.epsilon)

    def forward(
        self,
        x: Tensor,
        lengths: list[int],
        rows: Tensor | None = None,
        watch: Callable[[int, Tensor, Tensor], None] | None = None,
    ) -> Tensor:
        """Give the states at `rows`, or all. `watch` is shown each sequence's queries and keys."""
        attended = []
        for i, one in enumerate(self.products["qkv"](x).split(lengths)):  # [pieces, 3 * width]
            query, key, value = one.view(1, len(one), 3, self.heads, -1).permute(2, 0, 3, 1, 4)
            if watch is not None:
                watch(i, query[0], key[0])
            mixed = functional.scaled_dot_product_attention(query, key, value)
            attended.append(mixed[0].transpose(0, 1).flatten(1))  # [pieces, width]
        context = torch.cat(attended)
        if rows is not None:
            x, context = x[rows], context[rows]
        x = self._add_and_norm(x, context, "mix")
        return self._add_and_norm(x, functional.gelu(self.products["up"](x)), "down")


class AdaptedEncoder(nn.Module):
    """The first `layers` layers, of which those from `frozen` upwards have adapters.

    Sequences lie end to end, with no padding. `start` holds the tensors of an earlier run, as
    `export` gave them. Without those, `sample` sets the scales for rounding.
    """

    def __init__(
        self,
        checkpoint: Checkpoint,
        *,
        layers: int,
        frozen: int,
        rank: int,
        sample: Sequence[Sequence[int]],
        start: Mapping[str, Floats],
    ) -> None:
        super().__init__()
        self.frozen, self.epsilon = frozen, checkpoint.epsilon
        self.words = torch.from_numpy(checkpoint.words())
        self.positions = torch.from_numpy(checkpoint.positions())
        self.norm = [torch.from_numpy(t) for t in checkpoint.affine("roberta.embeddings.LayerNorm")]
        self.layers = nn.ModuleList(
            _Layer(checkpoint, i, rank if i >= frozen else 0, start) for i in range(layers)
        )
        if not start:
            self._run(sample, layers)

    @torch.no_grad()
    def _run(self, sequences: Sequence[Sequence[int]], layers: int) -> Tensor:
        x = torch.cat([self.words[list(ids)] + self.positions[: len(ids)] for ids in sequences])
        x = functional.layer_norm(x, x.shape[1:], self.norm[0], self.norm[1], self.epsilon)
        for layer in list(self.layers)[:layers]:
            x = layer(x, [len(ids) for ids in sequences])
        return x

    def frozen_states(self, sequences: Sequence[Sequence[int]]) -> list[Tensor]:
        """The states below the adapters. They never change, so callers keep them."""
        return list(self._run(sequences, self.frozen).half().split([len(s) for s in sequences]))

    def forward(
        self, states: Sequence[Tensor], rows: Sequence[Sequence[int]], tap: int | None = None
    ) -> tuple[Tensor, list[Tensor]]:
        """The last states at the given rows of each sequence.

        With `tap`, the states after that many layers come before them, and for each sequence
        there is the adapted layers' attention among its rows, as [rows, rows, heads].
        """
        attention: list[list[Tensor]] = [[] for _ in states]

        def watch(i: int, query: Tensor, key: Tensor) -> None:
            some = torch.tensor(rows[i])
            scores = (query[:, some] * query.shape[2] ** -0.5) @ key.transpose(1, 2)
            attention[i].append(scores.softmax(2).index_select(2, some))

        lengths = [len(one) for one in states]
        offsets = accumulate(lengths, initial=0)
        wanted = torch.tensor([o + r for o, some in zip(offsets, rows, strict=False) for r in some])
        x, outputs = torch.cat(list(states)).float(), []
        for index in range(self.frozen, len(self.layers)):
            if index == tap:
                outputs.append(x[wanted])
            last = index == len(self.layers) - 1
            x = self.layers[index](x, lengths, wanted if last else None, watch if tap else None)
        maps = [torch.cat(heads).permute(1, 2, 0).contiguous() for heads in attention if heads]
        return torch.cat([*outputs, x], dim=1), maps

    def export(self) -> dict[str, Floats]:
        """What a model folder keeps of the encoder: rounding scales and adapters."""
        tensors = {}
        for path, product in self.layers.named_modules():
            if isinstance(product, _Product):
                key = path.replace(".products", "")
                tensors[f"{key}.smooth"] = product.smoothing.numpy()
                if product.rank:
                    tensors[f"{key}.a"] = product.a.detach().numpy()
                    tensors[f"{key}.b"] = product.b.detach().numpy() * _ADAPTER_GAIN
        return tensors
