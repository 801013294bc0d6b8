"""A reader's weights on disk."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors.numpy import save

from antecede.core.atomic import replacing
from antecede.runtime.checkpoint import Floats
from antecede.runtime.folder import read_tensors

WEIGHTS_FILE, TOKENIZER_FILE = "reader.safetensors", "tokenizer.json"
_ROUNDED = ("layers.", "pieces.")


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


def copy_network(source: Path, output: Path) -> None:
    """From one folder to another. Only a reader that is whole has a tokenizer of its own."""
    for name in (WEIGHTS_FILE, TOKENIZER_FILE):
        if (source / name).exists():
            shutil.copyfile(source / name, output / name)
