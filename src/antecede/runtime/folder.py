"""A model's folder: model.json, which has the format's version, and the weights beside it."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from antecede.core.atomic import write_whole
from antecede.core.errors import ModelError
from antecede.runtime.checkpoint import Floats
from antecede.runtime.checksums import CHECKSUMS, checksums_of, first_damaged, visible_files

FORMAT, NEWEST_FORMAT = 1, 2  # Only a reader needs the second.
SHIPPED = Path(__file__).parent.parent / "data"
MANIFEST, WEIGHTS_FILE = "model.json", "weights.json"
# What a user may keep beside a model, and go on changing.
_NOTES = re.compile(r"(?i)^(readme|notes|licen[cs]e)|(?<![a-z])log\b|\.(md|out|err)$")


@dataclass(frozen=True, slots=True)
class ModelFolder:
    path: Path
    settings: dict[str, Any]

    @classmethod
    def open(cls, path: Path) -> "ModelFolder":
        try:
            settings = json.loads((path / MANIFEST).read_text(encoding="utf-8"))
            version = int(settings["format"])
            checksums = dict(settings.pop("checksums", {}))  # The first release wrote none.
        except FileNotFoundError:
            raise ModelError(
                f"{path} has no {MANIFEST}. Give a folder that `antecede train` has finished."
            ) from None
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise damaged(path / MANIFEST) from error
        if version > NEWEST_FORMAT:
            raise ModelError(
                f"{path} has model format {version}, and this antecede reads up to "
                f"{NEWEST_FORMAT}. Upgrade antecede."
            )
        if file := first_damaged(path, checksums):
            raise damaged(file)
        return cls(path, settings)

    @property
    def network(self) -> Path:
        """The folder with its reader's weights. Two shipped models share theirs."""
        return SHIPPED / self.settings["network"] if "network" in self.settings else self.path

    def save(self) -> None:
        """Write the manifest. This comes last, so a folder that has one is whole."""
        checksums = checksums_of(self.path, _model_files(self.path))
        fields = {"format": FORMAT, **self.settings, "checksums": checksums}
        write_whole(self.path / MANIFEST, _spelled(fields))


def _model_files(folder: Path) -> list[Path]:
    """A folder's own files, and those of the models within it."""
    inner = [path.parent for path in folder.glob(f"*/{MANIFEST}")]
    files = [path for path in folder.glob("[!.]*") if path.is_file() and path.name != MANIFEST]
    files = [path for path in files if not _NOTES.search(path.name)]
    return files + [path for model in inner for path in _model_files(model)]


def _spelled(fields: Mapping[str, Any]) -> bytes:
    return json.dumps(fields, indent=1).encode() + b"\n"


def shipped_file(name: str) -> Path:
    """A file of the package's data that is in no model's folder, once it is seen to be sound."""
    try:
        expected = json.loads((SHIPPED / CHECKSUMS).read_bytes())["files"][name]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(SHIPPED / CHECKSUMS) from error
    if first_damaged(SHIPPED, {name: expected}):
        raise damaged(SHIPPED / name)
    return SHIPPED / name


def refresh_shipped(data: Path = SHIPPED) -> None:
    """Record the checksums of the package's data as it is now."""
    loose = set(visible_files(data)) - {data / CHECKSUMS}
    for manifest in data.rglob(MANIFEST):
        ModelFolder(manifest.parent, json.loads(manifest.read_bytes())).save()
        loose -= {manifest, *_model_files(manifest.parent)}
    write_whole(data / CHECKSUMS, _spelled({"format": 1, "files": checksums_of(data, loose)}))


def damaged(path: Path) -> ModelError:
    fix = "Restore it, or train the model again"
    return ModelError(
        f"{path} is missing or damaged. "
        f"{'Install antecede again' if path.is_relative_to(SHIPPED) else fix}."
    )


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
    write_whole(path, save({name: tensor.astype(np.float16) for name, tensor in tensors.items()}))
