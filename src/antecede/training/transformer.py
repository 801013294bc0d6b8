"""A BERT encoder in PyTorch, with low-rank adapters (LoRA; Hu et al., 2022).

Frozen matrices are multiplied in int8 by ONNX Runtime, forwards and backwards. That is nearly
twice as fast as float32 on a CPU, and the adapters learn to bear the rounding that they will meet.
An encoder that is trained whole is multiplied in bfloat16, where the processor has it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention.varlen import varlen_attn

from antecede.runtime.checkpoint import Floats
from antecede.runtime.onnx_graph import Graph, open_session

Dropout = Callable[[Tensor], Tensor]
HAS_BFLOAT16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
#: Each new shape of bfloat16 product is compiled, so lengths are padded to a multiple of this.
BLOCK = 32


def dropout(rate: float, seed: int) -> Dropout:
    """With a generator of its own, since threads would draw from PyTorch's in any order."""
    generator = torch.Generator().manual_seed(seed)

    def drop(x: Tensor) -> Tensor:
        return x * torch.rand(x.shape, generator=generator).ge_(rate).div_(1 - rate) if rate else x

    return drop


NO_DROPOUT = dropout(0, 0)


def _multiplier(matrix: Floats, bias: Floats | None = None) -> Callable[[Tensor], Tensor]:
    graph = Graph()
    graph.output(graph.int8_product(graph.input("x", np.float32, [None, None]), matrix, bias))
    session = open_session(graph.to_bytes(), threads=1)
    return lambda x: torch.from_numpy(session.run(None, {"x": x.detach().numpy()})[0])


class _Int8(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, linear: "LoraLinear") -> Tensor:
        context.linear = linear
        return linear.forwards(x / linear.smoothing)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None]:
        # Rows differ in size by orders of magnitude, so each is rounded on its own scale.
        size = torch.linalg.vector_norm(gradient, dim=1, keepdim=True).clamp(min=1e-30)
        return context.linear.backwards(gradient / size).mul_(size), None


_int8: Callable[[Tensor, "LoraLinear"], Tensor] = _Int8.apply


class LoraLinear(nn.Linear):
    """With a rank, its matrix is frozen, and it learns a change of that rank instead."""

    range: Tensor  # the largest size that each input takes

    def __init__(self, inputs: int, outputs: int, rank: int) -> None:
        super().__init__(inputs, outputs)
        self.rank, self._rounded = rank, False
        self.register_buffer("range", torch.ones(inputs))
        if rank:
            self.requires_grad_(False)
            self.down = nn.Parameter(torch.randn(rank, inputs) / math.sqrt(inputs))
            self.up = nn.Parameter(torch.zeros(outputs, rank))

    def reset_parameters(self) -> None:
        """They are always loaded, and drawing them takes seconds."""

    @torch.no_grad()
    def round_to_int8(self, smoothing: Floats) -> None:
        """The adapter as it now stands is rounded too, unless it is still to be trained."""
        self._learning = self.down.requires_grad
        matrix = (self.weight if self._learning else self.weight + self.up @ self.down).numpy()
        self.smoothing, self._rounded = torch.from_numpy(smoothing), True
        self.forwards = _multiplier((matrix * smoothing).T, self.bias.numpy())
        if self._learning:
            self.backwards = _multiplier(matrix)

    @torch.no_grad()
    def merge(self) -> None:
        """Add the adapter to the matrix, for a network that learns no more."""
        if self.rank:
            self.weight += self.up @ self.down
            self.rank = 0

    def forward(self, input: Tensor) -> Tensor:
        if self._rounded and not self._learning:
            return self.forwards(input / self.smoothing)
        y: Tensor = _int8(input, self) if self._rounded else super().forward(input)
        return torch.addmm(y, input @ self.down.T, self.up.T) if self.rank else y


def _attend(projections: Tensor) -> Tensor:
    """From the queries, keys and values, [3, heads, pieces, width]."""
    query, key, value = projections[:, None]
    return functional.scaled_dot_product_attention(query, key, value)[0]


def _attend_in_bfloat16(projections: Tensor) -> Tensor:
    """Written out, it is three times as fast as PyTorch's own."""
    length, width = projections.shape[2:]
    query, key, value = functional.pad(projections, (0, 0, 0, -length % BLOCK)).contiguous()
    mask = functional.pad(query.new_zeros(length), (0, -length % BLOCK), value=-math.inf)
    scores = (query / math.sqrt(width)) @ key.mT + mask
    return torch.matmul(scores.softmax(-1), value)[:, :length]


@lru_cache(maxsize=1)
def _bounds(lengths: tuple[int, ...]) -> Tensor:
    """Kept for the next layer, since each copy to a GPU waits for it."""
    return torch.tensor([0, *accumulate(lengths)], dtype=torch.int32, device="cuda")


def _attention(projections: Tensor, lengths: Sequence[int]) -> Tensor:
    """[pieces, 3, heads, width] to [pieces, heads, width]"""
    if projections.is_cuda:
        (query, key, value), bounds = projections.unbind(1), _bounds(tuple(lengths))
        longest = max(lengths)
        return torch.as_tensor(varlen_attn(query, key, value, bounds, bounds, longest, longest))
    attend = _attend_in_bfloat16 if torch.is_autocast_enabled("cpu") else _attend
    sequences = projections.split(list(lengths))
    return torch.cat([attend(one.permute(1, 2, 0, 3)).transpose(0, 1) for one in sequences])


class Layer(nn.Module):
    def __init__(self, width: int, heads: int, epsilon: float, rank: int) -> None:
        super().__init__()
        self.heads = heads
        self.qkv = LoraLinear(width, 3 * width, rank)
        self.attended = LoraLinear(width, width, rank)
        self.wide = LoraLinear(width, 4 * width, rank)
        self.narrow = LoraLinear(4 * width, width, rank)
        self.norm1, self.norm2 = (nn.LayerNorm(width, epsilon) for _ in range(2))

    def forward(self, x: Tensor, lengths: Sequence[int], drop: Dropout = NO_DROPOUT) -> Tensor:
        """Sequences of these lengths lie end to end in `x`, [pieces, width], with no padding."""
        mixed = _attention(self.qkv(x).unflatten(1, (3, self.heads, -1)), lengths)
        x = self.norm1(x + drop(self.attended(mixed.flatten(1))))
        return torch.as_tensor(self.norm2(x + drop(self.narrow(functional.gelu(self.wide(x))))))


def linears(network: nn.Module) -> list[LoraLinear]:
    return [module for module in network.modules() if isinstance(module, LoraLinear)]


@contextmanager
def measuring_ranges(network: nn.Module) -> Iterator[None]:
    """Note how large each matrix's inputs get meanwhile, so that rounding can even them out."""

    def note(linear: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        assert isinstance(linear, LoraLinear)
        torch.maximum(linear.range, inputs[0].abs().amax(0), out=linear.range)

    hooks = [linear.register_forward_pre_hook(note) for linear in linears(network)]
    for linear in linears(network):
        linear.range.fill_(1e-6)
    with torch.no_grad():
        yield
    for hook in hooks:
        hook.remove()
