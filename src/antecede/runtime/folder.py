"""A model's folder: model.json, which has the format's version, and the weights beside it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from antecede.core.atomic import replacing
from antecede.core.errors import ModelError
from antecede.runtime.checkpoint import Floats

FORMAT = 1
SHIPPED = Path(__file__).parent.parent / "data"
MANIFEST, WEIGHTS_FILE = "model.json", "weights.json"


@dataclass(frozen=True, slots=True)
class ModelFolder:
    path: Path
    settings: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        try:
            settings = json.loads((path / MANIFEST).read_text(encoding="utf-8"))
            version = int(settings["format"])
        except FileNotFoundError:
            raise ModelError(
                f"{path} has no {MANIFEST}. Give a folder that `antecede train` has finished."
            ) from None
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise damaged(path / MANIFEST) from error
        if version > FORMAT:
            raise ModelError(
                f"{path} has model format {version}, and this antecede reads up to {FORMAT}. "
                "Upgrade antecede."
            )
        return cls(path, settings)

    def save(self) -> None:
        """Write the manifest. This comes last, so a folder that has one is whole."""
        with replacing(self.path / MANIFEST) as partial:
            partial.write_text(json.dumps({"format": FORMAT, **self.settings}, indent=1) + "\n")


def damaged(path: Path) -> ModelError:
    return ModelError(f"{path} is missing or damaged. Restore it, or train the model again.")


def read_weights(folder: Path) -> dict[str, float]:
    """Those of a linear ranker, by the names of its features."""
    try:
        weights = json.loads((folder / WEIGHTS_FILE).read_bytes())
        return {name: float(weight) for name, weight in weights.items()}
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise damaged(folder / WEIGHTS_FILE) from error


def read_tensors(path: Path) -> dict[str, Floats]:
    try:
        return {name: tensor.astype(np.float32) for name, tensor in load_file(path).items()}
    except (OSError, SafetensorError) as error:
        raise damaged(path) from error


def write_tensors(path: Path, tensors: Mapping[str, Floats]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(save({name: tensor.astype(np.float16) for name, tensor in tensors.items()}))
