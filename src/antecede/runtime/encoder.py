"""RoBERTa with our adapters, converted once to an int8 ONNX graph and run without PyTorch."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from rich.console import Console
from rich.progress import track

from antecede.runtime.cache import cached, is_cached
from antecede.runtime.checkpoint import Checkpoint, Floats, Source
from antecede.runtime.folder import read_tensors
from antecede.runtime.onnx_graph import Graph
from antecede.runtime.sessions import Sessions
from antecede.runtime.wordpieces import WordPieces

_GRAPH_VERSION = 1  # Raise it when the conversion changes, so that old caches are not used.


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
        return self._sessions.run({"ids": _ints(*ids), "rows": _ints(*rows), **more})

    def run_each(
        self, inputs: Iterable[tuple[Sequence[int], Sequence[int]]]
    ) -> Iterator[list[Floats]]:
        """What `run` gives for each pair of ids and rows, in order."""
        feeds = ({"ids": _ints(*ids), "rows": _ints(*rows)} for ids, rows in inputs)
        return self._sessions.run_each(feeds)


def convert(architecture: Architecture, adapters: Mapping[str, Floats], folder: Path) -> None:
    checkpoint = Checkpoint(architecture.source)
    shutil.copyfile(checkpoint.folder / "tokenizer.json", folder / "tokenizer.json")
    _Converter(checkpoint, adapters).build(architecture).save(folder / "encoder.onnx")


def _ints(*values: int) -> np.ndarray:
    return np.array(values, dtype=np.int64)


class _Converter:
    def __init__(self, checkpoint: Checkpoint, adapters: Mapping[str, Floats]) -> None:
        self._checkpoint, self._adapters, self._graph = checkpoint, adapters, Graph()
        self._rows = self._graph.input("rows", np.int64, [None])
        self._words = self._graph.constant(checkpoint.words().astype(np.float16))

    def build(self, architecture: Architecture) -> Graph:
        graph, checkpoint, node = self._graph, self._checkpoint, self._graph.node
        ids = graph.input("ids", np.int64, [None])
        positions = node("Slice", checkpoint.positions(), _ints(0), node("Shape", ids))
        x = node("Add", self._embed(ids), positions)
        x = self._norm(x, checkpoint.affine("roberta.embeddings.LayerNorm"))
        tapped, maps = [], []
        console = Console(stderr=True)
        layers = range(architecture.layers)
        for layer in track(layers, "Converting", console=console, disable=not console.is_terminal):
            if layer and layer == architecture.tap:
                tapped.append(node("Gather", x, self._rows))
            x, attention = self._layer(x, layer, last=layer == architecture.layers - 1)
            if architecture.tap and layer >= architecture.frozen:
                maps.append(node("Gather", attention, self._rows, axis=2))
        if architecture.tap:
            graph.output(node("Concat", *tapped, x, axis=1))
            graph.output(node("Transpose", node("Concat", *maps, axis=0), perm=[1, 2, 0]))
        else:
            graph.output(self._log_probabilities(x))
        return graph

    def _embed(self, ids: str) -> str:
        return self._graph.node("Cast", self._graph.node("Gather", self._words, ids), to=1)

    def _norm(self, x: str, affine: tuple[Floats, Floats]) -> str:
        return self._graph.node("LayerNormalization", x, *affine, epsilon=self._checkpoint.epsilon)

    def _product(self, x: str, layer: int, name: str) -> str:
        """The adapter stays beside the rounded matrix, exactly as it was trained."""
        node, key = self._graph.node, f"{layer}.{name}"
        matrix, bias = self._checkpoint.product(layer, name)
        smoothing = self._adapters[f"{key}.smooth"]
        y = self._graph.int8_product(
            node("Mul", x, 1 / smoothing), matrix * smoothing[:, None], bias
        )
        if f"{key}.a" not in self._adapters:
            return y
        low = node("MatMul", x, self._adapters[f"{key}.a"])
        return node("Gemm", low, self._adapters[f"{key}.b"], y)

    def _layer(self, x: str, layer: int, *, last: bool) -> tuple[str, str]:
        """The next states, and the attention [heads, rows, pieces]. The last has only the rows."""
        node, heads, width = self._graph.node, self._checkpoint.heads, self._checkpoint.width
        three = node("Reshape", self._product(x, layer, "qkv"), _ints(0, 3, heads, width // heads))
        three = node("Transpose", three, perm=[1, 2, 0, 3])  # [3, heads, pieces, head width]
        query, key, value = (node("Gather", three, np.array(i, dtype=np.int64)) for i in range(3))
        if last:
            query, x = node("Gather", query, self._rows, axis=1), node("Gather", x, self._rows)
        scores = node("FusedMatMul", query, key, transB=1, alpha=(width // heads) ** -0.5)
        attention = node("Softmax", scores)
        mixed = node("Transpose", node("MatMul", attention, value), perm=[1, 0, 2])
        change = self._product(node("Reshape", mixed, _ints(0, width)), layer, "mix")
        x = self._norm(node("Add", x, change), self._checkpoint.norm(layer, "mix"))
        change = self._product(node("Gelu", self._product(x, layer, "up")), layer, "down")
        x = self._norm(node("Add", x, change), self._checkpoint.norm(layer, "down"))
        return x, attention if last else node("Gather", attention, self._rows, axis=1)

    def _log_probabilities(self, x: str) -> str:
        """Those of `hidden` [candidates, rows]. Only the normaliser is computed in int8."""
        graph, checkpoint, node = self._graph, self._checkpoint, self._graph.node
        hidden = graph.input("hidden", np.int64, [None, None])
        x = node("Gelu", node("Gemm", x, *checkpoint.affine("lm_head.dense"), transB=1))
        x = self._norm(x, checkpoint.affine("lm_head.layer_norm"))
        bias = checkpoint.tensor("lm_head.bias")
        every = graph.int8_product(x, checkpoint.words().T, bias)
        total = node("ReduceLogSumExp", every, axes=[1], keepdims=0)
        own = node("ReduceSum", node("Mul", self._embed(hidden), x), _ints(2), keepdims=0)
        return node("Sub", node("Add", own, node("Gather", bias, hidden)), total)
