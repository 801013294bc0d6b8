"""A trained reader, converted once into the cache and run without PyTorch."""

import hashlib
import shutil
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from antecede.core.text import Text
from antecede.runtime.cache import cached, is_cached
from antecede.runtime.checkpoint import Floats
from antecede.runtime.checksums import checksum
from antecede.runtime.folder import ModelFolder, damaged
from antecede.runtime.reader.graph import reader_graph
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.reading import Reading, Stream
from antecede.runtime.reader.weights import TOKENIZER_FILE, WEIGHTS_FILE, load_weights
from antecede.runtime.reader.words import Encoded, Pieces, Words
from antecede.runtime.sessions import Sessions

_GRAPH_VERSION = 2  # Raise it when the conversion changes, so that old caches are not used.
_GRAPH_FILE, _RELATIONS_FILE = "reader.onnx", "relations.safetensors"


class Network:
    """`model` is the folder with its weights."""

    def __init__(self, size: Size, model: Path, threads: int) -> None:
        self.size, self._model = size, model
        self._sessions = Sessions(lambda: self.folder / _GRAPH_FILE, threads)

    @classmethod
    def of(cls, model: ModelFolder, threads: int) -> "Network":
        return cls(Size.from_dict(model.settings["reader"]), model.network, threads)

    @cached_property
    def folder(self) -> Path:
        """The converted network, which is downloaded and built if it is not in the cache."""
        return cached(self._cache_name(), self._convert)

    def is_downloaded(self) -> bool:
        return not self.size.rank or is_cached(self._cache_name()) or self.size.source.is_fetched()

    def _cache_name(self) -> str:
        key = hashlib.sha256(repr((_GRAPH_VERSION, self.size, "cpu")).encode())
        weights = self._model / WEIGHTS_FILE
        try:  # A whole network is too large to hash slowly at every start.
            key.update(weights.read_bytes() if self.size.rank else checksum(weights).encode())
        except OSError as error:
            raise damaged(weights) from error
        return f"reader-{key.hexdigest()[:16]}"

    def _convert(self, folder: Path) -> None:
        source, trained = self.size.source, load_weights(self._model / WEIGHTS_FILE)
        base = source.fetch() if self.size.rank else self._model
        shutil.copyfile(base / TOKENIZER_FILE, folder / TOKENIZER_FILE)
        try:
            graph = reader_graph(self.size, trained, base)
            relations = {name: trained[f"relation.{name}"] for name in ("weight", "bias")}
        except (KeyError, ValueError, IndexError) as error:
            raise damaged(self._model / WEIGHTS_FILE) from error
        graph.save(folder / _GRAPH_FILE)
        save_file(relations, folder / _RELATIONS_FILE)

    @cached_property
    def pieces(self) -> Pieces:
        return Pieces(self.folder / TOKENIZER_FILE, self.size)

    @cached_property
    def _relations(self) -> dict[str, np.ndarray]:
        return load_file(self.folder / _RELATIONS_FILE)

    def vectors(self, encoded: Encoded, *, references: bool = True) -> Iterator[list[Floats]]:
        """The two heads' outputs for each window's words."""
        return self._sessions.run_each(
            {**window._asdict(), "referring": np.arange(len(window.places) if references else 1)}
            for window in self.pieces.windows(encoded)
        )

    def read(self, text: Text, *, references: bool = True) -> Iterator[Reading]:
        """Read a text, a few sentences at a time. Without `references`, only their syntax."""
        words = Words.of(text)
        if not len(words.starts):
            return
        stream = Stream(words, self._relations["weight"], self._relations["bias"])
        for syntax, reference in self.vectors(words.encode(self.pieces), references=references):
            yield from stream.add(syntax, reference if references else None)
