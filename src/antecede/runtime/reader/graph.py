"""Write the reader as an ONNX graph, with its adapters merged."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from antecede.runtime.checkpoint import Floats
from antecede.runtime.onnx_graph import Graph, smoothing_for
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.weights import published

_FIRST = np.array([0], np.int64)


class Converter:
    """`base` is the folder of the published encoder, for the tensors that `trained` lacks.

    The graph takes a window's `ids` and `shapes`, and the `places` of its words. It gives the
    syntax head's output for those, and the reference head's for the words numbered in `referring`.
    """

    def __init__(self, size: Size, trained: Mapping[str, Floats], base: Path) -> None:
        self._size, self._trained, self._base = size, trained, base
        self._graph = Graph()
        self._places = self._graph.input("places", np.int64, [None])

    def build(self) -> Graph:
        graph, node, tensor, size = self._graph, self._graph.node, self._tensor, self._size
        ids, shapes, referring = (
            graph.input(name, np.int64, [None]) for name in ("ids", "shapes", "referring")
        )
        x = node("Cast", node("Gather", tensor("pieces.weight").astype(np.float16), ids), to=1)
        x = node("Add", x, node("Slice", tensor("positions.weight"), _FIRST, node("Shape", ids)))
        extra = node("Unsqueeze", node("Gather", tensor("shapes.weight"), shapes), _FIRST)
        x = self._norm(node("Unsqueeze", x, _FIRST), extra, "norm")  # [1, pieces, width]
        for layer in range(size.layers):
            if layer == size.tap:
                late = node("Add", x, node("Gather", tensor("late_shapes.weight"), shapes))
            x = self._layer(x, f"layers.{layer}", last=layer == size.layers - 1)
        states = self._norm(x, node("Gather", late, self._places, axis=1), "state_norm")
        graph.output(self._head(states, "syntax"))
        graph.output(self._head(node("Gather", states, referring, axis=1), "reference"))
        return graph

    def _tensor(self, name: str) -> Floats:
        return self._trained[name] if name in self._trained else published(self._base, name)

    def _affine(self, name: str) -> tuple[Floats, Floats]:
        weight, bias = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")
        if f"{name}.up" in self._trained:
            weight = weight + self._trained[f"{name}.up"] @ self._trained[f"{name}.down"]
        return weight, bias

    def _norm(self, x: str, skip: str, name: str) -> str:
        """On a CPU, the runtime's SkipLayerNormalization takes six times as long as these two."""
        node, affine, epsilon = self._graph.node, self._affine(name), self._size.epsilon
        return node("LayerNormalization", node("Add", x, skip), *affine, epsilon=epsilon)

    def _product(self, x: str, weight: Floats, bias: Floats, ranges: Floats | None = None) -> str:
        node = self._graph.node
        if ranges is not None:
            scales = smoothing_for(ranges)
            x, weight = node("Mul", x, 1 / scales), weight * scales
        return self._graph.int8_product(x, weight.T, bias)

    def _layer(self, x: str, name: str, *, last: bool) -> str:
        """The last layer computes only the states that are kept."""
        node, product, size = self._graph.node, self._product, self._size

        def parts(part: str) -> tuple[Floats, Floats, Floats]:
            return *self._affine(f"{name}.{part}"), self._trained[f"{name}.{part}.range"]

        own = node("Gather", x, self._places, axis=1) if last else x
        weights, biases, ranges = parts("qkv")
        three = zip((own, x, x), np.split(weights, 3), np.split(biases, 3), strict=True)
        query, key, value = (product(y, weight, bias, ranges) for y, weight, bias in three)
        mixed = node("MultiHeadAttention", query, key, value, num_heads=size.heads)
        x = self._norm(own, product(mixed, *parts("attended")), f"{name}.norm1")
        change = product(node("Gelu", product(x, *parts("wide"))), *parts("narrow"))
        return self._norm(x, change, f"{name}.norm2")

    def _head(self, states: str, name: str) -> str:
        node = self._graph.node
        hidden = node("Gelu", self._product(states, *self._affine(f"{name}.0")))
        return node("Squeeze", self._product(hidden, *self._affine(f"{name}.3")), _FIRST)
