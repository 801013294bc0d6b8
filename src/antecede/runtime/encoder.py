"""RoBERTa with our adapters, converted once to an int8 ONNX graph and run without PyTorch."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from antecede.runtime.cache import cached, is_cached
from antecede.runtime.checkpoint import Floats, Source, published, published_config
from antecede.runtime.folder import read_tensors
from antecede.runtime.sessions import Sessions
from antecede.runtime.transformer_graph import Linear, TransformerGraph, ints
from antecede.runtime.wordpieces import WordPieces

_GRAPH_VERSION = 1  # Raise it when the conversion changes, so that old caches are not used.
_STORED_NAMES = {"qkv": "qkv", "attended": "mix", "wide": "up", "narrow": "down"}


@dataclass(frozen=True, slots=True)
class Architecture:
    """The first `layers` layers, with adapters from `frozen` upwards.

    With a `tap`, it gives the states after that many layers and after the last, and the adapted
    layers' attention. Without one, it ends in the masked language model's head.
    """

    source: Source
    layers: int
    frozen: int
    tap: int = 0

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Architecture":
        return cls(**{**fields, "source": Source(**fields["source"])})


class Encoder:
    def __init__(self, architecture: Architecture, adapters: Path, threads: int) -> None:
        self._architecture, self._adapters = architecture, adapters
        self._sessions = Sessions(lambda: self.folder / "encoder.onnx", threads)

    @cached_property
    def folder(self) -> Path:
        """The converted encoder, which is downloaded and built if it is not in the cache."""
        return cached(
            self._cache_name(),
            lambda to: convert(self._architecture, read_tensors(self._adapters), to),
        )

    def is_downloaded(self) -> bool:
        return is_cached(self._cache_name()) or self._architecture.source.is_fetched()

    def _cache_name(self) -> str:
        key = repr((_GRAPH_VERSION, self._architecture)).encode() + self._adapters.read_bytes()
        return f"{Path(self._architecture.source.name).name}-{hashlib.sha256(key).hexdigest()[:16]}"

    @cached_property
    def pieces(self) -> WordPieces:
        return WordPieces(self.folder)

    def run(self, ids: Sequence[int], rows: Sequence[int], **more: Any) -> list[Floats]:
        return self._sessions.run({"ids": ints(*ids), "rows": ints(*rows), **more})

    def run_each(
        self, inputs: Iterable[tuple[Sequence[int], Sequence[int]]]
    ) -> Iterator[list[Floats]]:
        """What `run` gives for each pair of ids and rows, in order."""
        feeds = ({"ids": ints(*ids), "rows": ints(*rows)} for ids, rows in inputs)
        return self._sessions.run_each(feeds)


def stored_name(linear: str) -> str:
    """What a model's file calls a matrix: "3.mix" for "layers.3.attended"."""
    _, layer, part = linear.split(".")
    return f"{layer}.{_STORED_NAMES[part]}"


def convert(architecture: Architecture, adapters: Mapping[str, Floats], folder: Path) -> None:
    from rich.console import Console
    from rich.progress import track

    base = architecture.source.fetch()
    shutil.copyfile(base / "tokenizer.json", folder / "tokenizer.json")
    tensor = partial(published, base)

    def linear(name: str) -> Linear:
        key = stored_name(name)
        adapter = (adapters[f"{key}.a"], adapters[f"{key}.b"]) if f"{key}.a" in adapters else None
        weight, bias = tensor(f"{name}.weight"), tensor(f"{name}.bias")
        return Linear(weight, bias, adapters[f"{key}.smooth"], adapter)

    graph = TransformerGraph(tensor, linear, *published_config(base)[1:])
    ids, rows = (graph.input(name, np.int64, [None]) for name in ("ids", "rows"))
    node, x = graph.node, graph.norm(graph.placed(ids), "norm")
    tapped, maps = [], list[str]()
    console, last = Console(stderr=True), architecture.layers - 1
    for layer in track(
        range(last + 1), "Converting", console=console, disable=not console.is_terminal
    ):
        if layer and layer == architecture.tap:
            tapped.append(node("Gather", x, rows))
        watched = maps if architecture.tap and layer >= architecture.frozen else None
        x = graph.layer(x, f"layers.{layer}", rows=rows if layer == last else None, maps=watched)
    if architecture.tap:
        maps[:-1] = (node("Gather", attention, rows, axis=1) for attention in maps[:-1])
        among_rows = node("Gather", node("Concat", *maps, axis=0), rows, axis=2)
        graph.output(node("Concat", *tapped, x, axis=1))
        graph.output(node("Transpose", among_rows, perm=[1, 2, 0]))
    else:
        graph.output(_log_probabilities(graph, x, tensor))
    graph.save(folder / "encoder.onnx")


def _log_probabilities(graph: TransformerGraph, x: str, tensor: Callable[[str], Floats]) -> str:
    """Those of `hidden` [candidates, rows]. Only the normaliser is computed in int8."""
    node, hidden = graph.node, graph.input("hidden", np.int64, [None, None])
    dense = node("Gemm", x, tensor("lm_head.dense.weight"), tensor("lm_head.dense.bias"), transB=1)
    x, bias = graph.norm(node("Gelu", dense), "lm_head.layer_norm"), tensor("lm_head.bias")
    every = graph.int8_product(x, tensor("pieces.weight").T, bias)
    total = node("ReduceLogSumExp", every, axes=[1], keepdims=0)
    own = node("ReduceSum", node("Mul", graph.embedding(hidden), x), ints(2), keepdims=0)
    return node("Sub", node("Add", own, node("Gather", bias, hidden)), total)
