"""Write the reader as an ONNX graph, with its adapters merged."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from antecede.runtime.checkpoint import Floats, published
from antecede.runtime.onnx_graph import Graph, smoothing_for
from antecede.runtime.reader.layout import Size
from antecede.runtime.transformer_graph import Linear, TransformerGraph


def reader_graph(size: Size, trained: Mapping[str, Floats], base: Path) -> Graph:
    """`base` is the folder of the published encoder, for the tensors that `trained` lacks.

    The graph takes a window's `ids` and `shapes`, and the `places` of its words. It gives the
    syntax head's output for those, and the reference head's for the words numbered in `referring`.
    """

    def tensor(name: str) -> Floats:
        return trained[name] if name in trained else published(base, name)

    def linear(name: str) -> Linear:
        weight, ranges = tensor(f"{name}.weight"), trained.get(f"{name}.range")
        if f"{name}.up" in trained:
            weight = weight + trained[f"{name}.up"] @ trained[f"{name}.down"]
        smoothing = None if ranges is None else smoothing_for(ranges)
        return Linear(weight, tensor(f"{name}.bias"), smoothing)

    graph = TransformerGraph(tensor, linear, size.heads, size.epsilon)
    node, inputs = graph.node, ("ids", "shapes", "places", "referring")
    ids, shapes, places, referring = (graph.input(name, np.int64, [None]) for name in inputs)
    x = node("Add", graph.placed(ids), node("Gather", tensor("shapes.weight"), shapes))
    x = graph.norm(x, "norm")
    for depth in range(size.layers):
        if depth == size.tap:
            late = node("Add", x, node("Gather", tensor("late_shapes.weight"), shapes))
        x = graph.layer(x, f"layers.{depth}", rows=places if depth == size.layers - 1 else None)
    states = graph.norm(node("Add", x, node("Gather", late, places)), "state_norm")
    for head, own in (("syntax", states), ("reference", node("Gather", states, referring))):
        graph.output(graph.product(node("Gelu", graph.product(own, f"{head}.0")), f"{head}.3"))
    return graph
