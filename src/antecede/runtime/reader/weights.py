"""A reader's weights on disk, and those of the published encoder under them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from antecede.core.atomic import replacing
from antecede.runtime.checkpoint import Floats
from antecede.runtime.folder import read_tensors

WEIGHTS_FILE, TOKENIZER_FILE = "reader.safetensors", "tokenizer.json"
PRODUCTS = ("qkv", "attended", "wide", "narrow")
_PUBLISHED = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attended": ("attention.output.dense",),
    "norm1": ("attention.output.LayerNorm",),
    "wide": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "norm2": ("output.LayerNorm",),
}
_ROUNDED = ("layers.", "pieces.")
POSITIONS = 512


def save_weights(path: Path, tensors: Mapping[str, Floats]) -> None:
    """The encoder's matrices go in int8, with a scale for each row under NAME.scale."""
    stored: dict[str, np.ndarray] = {}
    for name, tensor in tensors.items():
        if tensor.ndim == 2 and name.startswith(_ROUNDED):
            scale = np.maximum(np.abs(tensor).max(axis=1), 1e-8) / 127
            stored[name] = np.rint(tensor / scale[:, None]).astype(np.int8)
            stored[f"{name}.scale"] = scale
        else:
            stored[name] = tensor.astype(np.float16) if tensor.ndim == 2 else tensor
    with replacing(path) as partial:
        partial.write_bytes(save({n: np.ascontiguousarray(t) for n, t in stored.items()}))


def load_weights(path: Path) -> dict[str, Floats]:
    stored = read_tensors(path)
    for name in [name for name in stored if name.endswith(".scale")]:
        stored[name.removesuffix(".scale")] *= stored.pop(name)[:, None]
    return stored


def published(folder: Path, name: str) -> Floats:
    """A tensor of a BERT or RoBERTa checkpoint of the Hugging Face hub, by our name for it."""
    # Opened anew each time, so that the pages of a 1.4 GB file do not pile up in memory.
    with safe_open(folder / "model.safetensors", "numpy") as file:
        prefix = "roberta." * any(key.startswith("roberta.") for key in file.keys())  # noqa: SIM118

        def tensor(key: str) -> Floats:
            return np.asarray(file.get_tensor(prefix + key), dtype=np.float32)

        match name.split("."):
            case ["pieces", _]:
                return tensor("embeddings.word_embeddings.weight")
            case ["positions", _]:
                table = tensor("embeddings.position_embeddings.weight")[-POSITIONS:]
                return np.asarray(table + tensor("embeddings.token_type_embeddings.weight")[0])
            case ["norm", kind]:
                return tensor(f"embeddings.LayerNorm.{kind}")
            case ["layers", layer, part, kind]:
                keys = (f"encoder.layer.{layer}.{theirs}.{kind}" for theirs in _PUBLISHED[part])
                return np.concatenate([tensor(key) for key in keys])
    raise KeyError(name)


def published_names(layers: int) -> list[str]:
    parts = ["norm", *(f"layers.{i}.{part}" for i in range(layers) for part in _PUBLISHED)]
    affine = [f"{part}.{kind}" for part in parts for kind in ("weight", "bias")]
    return ["pieces.weight", "positions.weight", *affine]
