"""A published encoder's checkpoint, fetched from the Hugging Face hub and read without PyTorch."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from antecede.core.errors import ModelError
from antecede.runtime.downloads import announce_download

Floats = NDArray[np.float32]

#: Our names for a layer's parts, and the published weights that make up each.
_PARTS = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "attended": ("attention.output.dense",),
    "norm1": ("attention.output.LayerNorm",),
    "wide": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "norm2": ("output.LayerNorm",),
}
POSITIONS = 512
_FILES = ("config.json", "tokenizer.json", "model.safetensors")


@dataclass(frozen=True, slots=True)
class Source:
    """Where an encoder is published: a hub repository at a pinned revision, or a folder.

    Its `repr` is part of the names in users' caches, so the fields must stay as they are.
    """

    name: str
    revision: str = ""
    megabytes: int = 0

    def is_fetched(self) -> bool:
        """Say whether its files are on this machine. They are not checked."""
        return not self.revision or all(map(self._in_hub_cache, _FILES))

    def fetch(self) -> Path:
        """Give the folder that holds the checkpoint, downloading what is missing or damaged."""
        if not self.revision:
            return Path(self.name)
        if (self.name, self.revision) not in _SHA256:
            raise ModelError(
                f"This antecede cannot check {self.name} at the revision {self.revision}. "
                "Upgrade antecede."
            )
        pinned = dict(zip(_FILES, _SHA256[self.name, self.revision], strict=True))
        paths = {file: self._in_hub_cache(file) for file in _FILES}
        if wanted := [file for file in _FILES if _sha256(paths[file]) != pinned[file]]:
            announce_download(self.name, self.megabytes)
        for file in wanted:
            paths[file] = self._download(file, damaged=paths[file])
            if _sha256(paths[file]) != pinned[file]:
                raise ModelError(
                    f"{paths[file]} was just downloaded, and is not the published file. Check "
                    "your disk, and any proxy or HF_ENDPOINT, and run `antecede download`."
                )
        return Path(paths[_FILES[0]]).parent

    def _in_hub_cache(self, file: str) -> str:
        """The file's path, or "" if it is not there."""
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # It is read on import.
        from huggingface_hub import try_to_load_from_cache

        path = try_to_load_from_cache(self.name, file, revision=self.revision)
        return path if isinstance(path, str) else ""

    def _download(self, file: str, damaged: str) -> str:
        from huggingface_hub import hf_hub_download

        try:
            return hf_hub_download(
                self.name, file, revision=self.revision, force_download=bool(damaged)
            )
        except Exception as error:  # The hub client passes on the errors of its HTTP library.
            reason = f"{damaged} is damaged. " if damaged else ""
            raise ModelError(
                f"{reason}Could not download {self.name} from the Hugging Face hub "
                f"({_cause(error)}). Run `antecede download` once that is mended, "
                "or use --resolver fast, which needs no download."
            ) from error


def _sha256(path: str) -> str | None:
    if not path:
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _cause(error: BaseException) -> str:
    """The hub's client wraps a refusal or a lost connection in "not found in the local cache"."""
    while error.__cause__ is not None and str(error.__cause__):
        if getattr(error, "response", None) is not None:
            break
        error = error.__cause__
    return f"{type(error).__name__}: {' '.join(str(error).split()):.300}"


ROBERTA_BASE = Source("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", 500)
ROBERTA_LARGE = Source("FacebookAI/roberta-large", "722cf37b1afa9454edce342e7895e588b6ff1d59", 1420)
MINILM_6 = Source(
    "sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 90
)
#: One for each of `_FILES`. Stored models name these sources, so none may be taken out.
_SHA256 = {
    (ROBERTA_BASE.name, ROBERTA_BASE.revision): (
        "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9",
        "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
    ),
    (ROBERTA_LARGE.name, ROBERTA_LARGE.revision): (
        "82ba49810e6441735e696033ac2512ee09da555507b2917ac3865b202d592cc3",
        "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
    ),
    (MINILM_6.name, MINILM_6.revision): (
        "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    ),
}


def published_config(folder: Path) -> tuple[int, int, float]:
    """An encoder's width, its number of heads, and the epsilon of its layer norms."""
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    return config["hidden_size"], config["num_attention_heads"], config["layer_norm_eps"]


def published(folder: Path, name: str) -> Floats:
    """A tensor of a BERT or RoBERTa checkpoint of the Hugging Face hub, by our name for it."""
    # Opened anew each time, so that the pages of a 1.4 GB file do not pile up in memory.
    with safe_open(folder / "model.safetensors", "numpy") as file:
        prefix = "roberta." * any(key.startswith("roberta.") for key in file.keys())  # noqa: SIM118

        def tensor(key: str) -> Floats:
            return np.asarray(file.get_tensor(prefix + key), dtype=np.float32)

        match name.split("."):
            case ["lm_head", *_]:
                return np.asarray(file.get_tensor(name), dtype=np.float32)
            case ["pieces", _]:
                return tensor("embeddings.word_embeddings.weight")
            case ["positions", _]:
                table = tensor("embeddings.position_embeddings.weight")[-POSITIONS:]
                return np.asarray(table + tensor("embeddings.token_type_embeddings.weight")[0])
            case ["norm", kind]:
                return tensor(f"embeddings.LayerNorm.{kind}")
            case ["layers", layer, part, kind]:
                keys = (f"encoder.layer.{layer}.{theirs}.{kind}" for theirs in _PARTS[part])
                return np.concatenate([tensor(key) for key in keys])
    raise KeyError(name)


def published_names(layers: int) -> list[str]:
    parts = ["norm", *(f"layers.{i}.{part}" for i in range(layers) for part in _PARTS)]
    affine = [f"{part}.{kind}" for part in parts for kind in ("weight", "bias")]
    return ["pieces.weight", "positions.weight", *affine]
