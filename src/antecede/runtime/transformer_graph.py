"""Write a BERT encoder's layers as an ONNX graph in int8."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from antecede.runtime.checkpoint import Floats
from antecede.runtime.onnx_graph import Graph


class Linear(NamedTuple):
    weight: Floats  # [outputs, inputs]
    bias: Floats
    smoothing: Floats | None = None
    #: Its two matrices, where an adapter stays beside the rounded one, as it was in training.
    adapter: tuple[Floats, Floats] | None = None


def ints(*values: int) -> np.ndarray:
    return np.array(values, dtype=np.int64)


class TransformerGraph(Graph):
    """`tensor` and `linear` give the weights by name. States are [pieces, width]."""

    def __init__(
        self,
        tensor: Callable[[str], Floats],
        linear: Callable[[str], Linear],
        heads: int,
        epsilon: float,
    ) -> None:
        super().__init__()
        self._tensor, self._linear, self._heads, self._epsilon = tensor, linear, heads, epsilon
        self._pieces = self.constant(tensor("pieces.weight").astype(np.float16))

    def embedding(self, ids: str) -> str:
        return self.node("Cast", self.node("Gather", self._pieces, ids), to=1)

    def placed(self, ids: str) -> str:
        """The embeddings of a sequence's pieces and of their positions."""
        table, length = self._tensor("positions.weight"), self.node("Shape", ids)
        return self.node("Add", self.embedding(ids), self.node("Slice", table, ints(0), length))

    def norm(self, x: str, name: str) -> str:
        """On a CPU, the runtime's SkipLayerNormalization is six times as slow as Add and this."""
        affine = (self._tensor(f"{name}.{kind}") for kind in ("weight", "bias"))
        return self.node("LayerNormalization", x, *affine, epsilon=self._epsilon)

    def product(self, x: str, name: str) -> str:
        weight, bias, smoothing, adapter = self._linear(name)
        if smoothing is None:
            y = self.int8_product(x, weight.T, bias)
        else:
            y = self.int8_product(self.node("Mul", x, 1 / smoothing), (weight * smoothing).T, bias)
        if adapter is None:
            return y
        return self.node("Gemm", self.node("MatMul", x, adapter[0]), adapter[1], y)

    def layer(
        self, x: str, name: str, *, rows: str | None = None, maps: list[str] | None = None
    ) -> str:
        """The next states, at `rows` or everywhere. `maps` gains the attention, as
        [heads, rows, pieces].
        """
        node, three = self.node, self.product(x, f"{name}.qkv")
        query, key, value = self.split(node("Unsqueeze", three, ints(0)), 3)
        if rows is not None:
            query, x = node("Gather", query, rows, axis=1), node("Gather", x, rows)
        if maps is None:
            mixed = node("MultiHeadAttention", query, key, value, num_heads=self._heads)
        else:
            shape = ints(1, 0, self._heads, -1)
            query, key, value = (
                node("Transpose", node("Reshape", one, shape), perm=[0, 2, 1, 3])
                for one in (query, key, value)
            )
            scale = (len(self._tensor("norm.weight")) / self._heads) ** -0.5
            attention = node("Softmax", node("FusedMatMul", query, key, transB=1, alpha=scale))
            maps.append(node("Squeeze", attention, ints(0)))
            mixed = node("Transpose", node("MatMul", attention, value), perm=[0, 2, 1, 3])
            mixed = node("Reshape", mixed, ints(1, 0, -1))
        change = self.product(node("Squeeze", mixed, ints(0)), f"{name}.attended")
        x = self.norm(node("Add", x, change), f"{name}.norm1")
        change = self.product(node("Gelu", self.product(x, f"{name}.wide")), f"{name}.narrow")
        return self.norm(node("Add", x, change), f"{name}.norm2")
