"""A published RoBERTa checkpoint, fetched from the Hugging Face hub and read without PyTorch."""

import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from antecede.core.errors import ModelError

Floats = NDArray[np.float32]

#: A layer's four matrix products, and the published weights that make up each.
PRODUCTS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}
_NORMS = {"mix": "attention.output.LayerNorm", "down": "output.LayerNorm"}
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True, slots=True)
class Source:
    """Where an encoder is published: a hub repository at a pinned revision, or a folder."""

    name: str
    revision: str = ""
    megabytes: int = 0

    def is_fetched(self) -> bool:
        """Say whether `fetch` would download nothing."""
        from huggingface_hub import try_to_load_from_cache

        found = (try_to_load_from_cache(self.name, file, revision=self.revision) for file in _FILES)
        return not self.revision or all(isinstance(path, str) for path in found)

    def fetch(self) -> Path:
        """Give the folder that holds the checkpoint, downloading what is missing."""
        if not self.revision:
            return Path(self.name)
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from huggingface_hub import hf_hub_download

        try:
            paths = [hf_hub_download(self.name, file, revision=self.revision) for file in _FILES]
        except Exception as error:  # The hub client passes on the errors of its HTTP library.
            raise ModelError(
                f"Could not download {self.name} from the Hugging Face hub "
                f"({_cause(error)}). Run `antecede download` once that is mended, "
                "or use --resolver fast, which needs no encoder."
            ) from error
        return Path(paths[0]).parent


def _cause(error: BaseException) -> str:
    """The hub's client wraps a refusal or a lost connection in "not found in the local cache"."""
    while error.__cause__ is not None and str(error.__cause__):
        if getattr(error, "response", None) is not None:
            break
        error = error.__cause__
    return f"{type(error).__name__}: {' '.join(str(error).split()):.300}"


ROBERTA_BASE = Source("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", 500)
ROBERTA_LARGE = Source("FacebookAI/roberta-large", "722cf37b1afa9454edce342e7895e588b6ff1d59", 1420)


class Checkpoint:
    """The tensors of one checkpoint, read from disk as they are asked for."""

    def __init__(self, source: Source) -> None:
        self.folder = source.fetch()
        config = json.loads((self.folder / "config.json").read_text(encoding="utf-8"))
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.epsilon: float = config["layer_norm_eps"]
        self._first_position: int = config["pad_token_id"] + 1

    def tensor(self, name: str) -> Floats:
        # Opened anew each time, so that the pages of a 1.4 GB file do not pile up in memory.
        with safe_open(self.folder / "model.safetensors", "numpy") as tensors:
            return np.asarray(tensors.get_tensor(name), dtype=np.float32)

    def affine(self, name: str) -> tuple[Floats, Floats]:
        return self.tensor(f"{name}.weight"), self.tensor(f"{name}.bias")

    def words(self) -> Floats:
        return self.tensor("roberta.embeddings.word_embeddings.weight")

    def positions(self) -> Floats:
        """What is added to the word at each position, from position 0."""
        table = self.tensor("roberta.embeddings.position_embeddings.weight")
        segment = self.tensor("roberta.embeddings.token_type_embeddings.weight")[0]
        return np.asarray(table[self._first_position :] + segment)

    def product(self, layer: int, name: str) -> tuple[Floats, Floats]:
        """A product's matrix, as [inputs, outputs], and its bias."""
        parts = [self.affine(f"roberta.encoder.layer.{layer}.{part}") for part in PRODUCTS[name]]
        return np.concatenate([w for w, _ in parts]).T, np.concatenate([b for _, b in parts])

    def norm(self, layer: int, after: str) -> tuple[Floats, Floats]:
        return self.affine(f"roberta.encoder.layer.{layer}.{_NORMS[after]}")
