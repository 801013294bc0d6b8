"""What a batch folder remembers of each result: which file and which settings made it."""

import hashlib
import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from antecede.batch.folders import ERRORS, STATE, InputFile
from antecede.core.atomic import write_whole
from antecede.core.errors import UsageError
from antecede.formats.rows import json_line


@dataclass(frozen=True, slots=True)
class Receipt:
    name: str  # the input's, within its corpus
    places: list[str]  # its path, and the way to it from the output folder, if they are known
    content: str  # its checksum, or nothing while the result is being replaced
    settings: dict[str, Any]
    reading: dict[str, Any]
    answered: int = 0
    errors: list[dict[str, Any]] = field(default_factory=list)

    def fits(self, result: Path) -> bool:
        """Say whether a result still has all its rows."""
        return count_rows(result) == self.answered + len(self.errors)


def count_rows(result: Path) -> int:
    with result.open("rb") as lines:
        return sum(line.startswith(b"{") and line.rstrip().endswith(b"}") for line in lines)


def result_name(name: str) -> str:
    """Where an input's result lies in the output folder.

    >>> [result_name(name) for name in ("a/b.txt", "b.jsonl", "errors.jsonl")]
    ['a/b.txt.jsonl', 'b.jsonl', 'errors.jsonl.jsonl']
    """
    result = name if name.endswith(".jsonl") else f"{name}.jsonl"
    return f"{result}.jsonl" if result.lower() == ERRORS else result


class Receipts:
    """One file for each result, in the folder's state."""

    def __init__(self, output: Path) -> None:
        self._output, self._state = output.resolve(), output / STATE
        self._folder = self._state / "receipts"

    def places_of(self, source: InputFile) -> list[str]:
        """Either may stay the same when folders are moved."""
        path = source.path.parent.resolve() / source.path.name
        with suppress(ValueError):  # On Windows, no way leads to another drive.
            return [str(path), os.path.relpath(path, self._output)]
        return [str(path)]

    def input_exists(self, receipt: Receipt) -> bool:
        return any((self._output / place).exists() for place in receipt.places)

    def get(self, target: str) -> Receipt | None:
        path = self._folder / file_name(target)
        return self._read(path, target) if path.exists() else None

    def put(self, target: str, receipt: Receipt) -> None:
        write_whole(self._folder / file_name(target), json_line(asdict(receipt)), self._state)

    def all_but(self, targets: list[str]) -> list[Receipt]:
        others = set(self._folder.glob("[!.]*")) - {self._folder / file_name(t) for t in targets}
        return sorted((self._read(path, "its result") for path in others), key=lambda r: r.name)

    def _read(self, path: Path, target: str) -> Receipt:
        try:
            return Receipt(**json.loads(path.read_bytes()))
        except (ValueError, TypeError):
            raise UsageError(f"{path} is damaged. Delete it and {target}, and repeat.") from None


def file_name(name: str) -> str:
    return hashlib.sha256(repr(name).encode()).hexdigest()
