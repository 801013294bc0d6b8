"""The files that a job reads, and the folder that it writes."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from antecede.core.atomic import PARTIALS, write_whole
from antecede.core.errors import InputError, UsageError
from antecede.formats.endings import FORMATS, is_unread
from antecede.formats.files import ending_of
from antecede.formats.rows import ReadOptions, json_line
from antecede.runtime.checksums import checksum

logger = logging.getLogger("antecede")
ERRORS, STATE = "errors.jsonl", ".antecede"


@dataclass(frozen=True, slots=True)
class InputFile:
    """An input file, and its name within the corpus."""

    path: Path
    name: str

    def key(self) -> str:
        """A name for this file as it is now. Work on an earlier state of it is not reused."""
        status = self.path.stat() if self.path.exists() else None
        state = (self.name, status and (status.st_size, status.st_mtime_ns))
        return hashlib.sha256(repr(state).encode()).hexdigest()[:24]


def find_sources(
    inputs: Sequence[Path], output: Path, options: ReadOptions, apart: Path | None = None
) -> list[InputFile]:
    """`apart` is a file that is no document, though it may lie among them."""
    sources, passed_over, inside = [], [], output.resolve()
    for given in inputs:
        if not given.exists():
            raise InputError(f"{given}: there is no such file or folder. Check the path.")
        if given.resolve().is_relative_to(inside):
            raise UsageError(f"{given} lies within the output folder. Choose another output.")
        if not given.is_dir():
            sources.append(InputFile(given, given.name))
            continue
        prefix = Path(given.resolve().name if len(inputs) > 1 else "")
        for path in sorted(given.rglob("*")):
            name = path.relative_to(given)
            if path.resolve().is_relative_to(inside) or (path.is_dir() and not path.is_symlink()):
                continue
            if apart is not None and path.resolve() == apart.resolve():
                continue
            known = options.format or (ending_of(path) in ("", *FORMATS) and not is_unread(path))
            hidden = any(part.startswith((".", "~$")) for part in name.parts)  # ~$ is Word's lock.
            if known and path.is_file() and not hidden:
                sources.append(InputFile(path, (prefix / name).as_posix()))
            else:
                passed_over.append(path)
    if passed_over:
        logger.warning(
            "Passing over %d hidden files, linked folders or files of unknown formats, such as "
            "%s. To read one, name it, or pass --input-format.",
            *(len(passed_over), passed_over[0]),
        )
    if not sources:
        raise InputError("There are no files to read. Check the input's path.")
    refuse_namesakes(sources, lambda source: source.name)
    return sources


def refuse_namesakes(sources: Iterable[InputFile], name: Callable[[InputFile], str]) -> None:
    names: dict[str, InputFile] = {}
    for source in sources:
        if (other := names.setdefault(name(source), source)) is not source:
            raise UsageError(f"{other.path} and {source.path} would have one output. Rename one.")


def refuse_lookalikes(sources: Iterable[InputFile], state: Path) -> None:
    """Work that is kept under `InputFile.key` must not pass for that of another corpus's file."""
    record = state / "contents.json"
    known = read_manifest(record).get("checksums", {})
    for source in sources:
        with suppress(OSError):  # Reading it gives the error row.
            content = checksum(source.path) if source.path.is_file() else ""
            if known.setdefault(source.key(), content) != content:
                raise UsageError(
                    f"{state.parent} has work on another {source.name} of the same size and "
                    "time. Choose another output."
                )
    write_whole(record, json_line({"version": 1, "checksums": known}), state)


@contextmanager
def locked(output: Path, command: str) -> Iterator[Path]:
    """Hold the folder for this run. Gives the folder for its work in progress."""
    state = output / STATE
    state.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(state / "lock").acquire(timeout=0)
    except Timeout:
        raise UsageError(f"Another {command} is writing to {output}. Wait for it to end.") from None
    with lock:
        for left in (*state.glob(PARTIALS), *output.glob(f".*.sqlite{PARTIALS}")):  # by a kill
            left.unlink()
        yield state


def read_manifest(record: Path) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    try:
        manifest = json.loads(record.read_bytes())
        return dict(manifest) if isinstance(manifest["version"], int) else {}
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def refuse_changes(output: Path, earlier: Mapping[str, Any], now: Mapping[str, Any]) -> None:
    for key, value in now.items():
        if earlier.get(key) != value:
            raise UsageError(
                f"{output} has results made with {key} {earlier.get(key)!r}, not "
                f"{value!r}. Repeat those options, or choose another output."
            )


@contextmanager
def claimed(
    output: Path, command: str, manifest: dict[str, Any], names: Sequence[str]
) -> Iterator[Path]:
    """Hold the folder, unless it has results that were made in another way.

    `names` are the files that the run will write.
    """
    record = output / STATE / f"{command}.json"
    there = [output / name for name in names if (output / name).exists()]
    if there and not record.exists():
        raise UsageError(f"{there[0]} is not from `{command}`. Choose another output.")
    with locked(output, command) as state:
        if record.exists() and (there or any(state.glob("*/*/*"))):
            if not (earlier := read_manifest(record)):
                raise UsageError(f"{record} is damaged. Restore it, or choose another output.")
            refuse_changes(output, earlier, manifest)
        write_whole(record, json_line(manifest), state)
        yield state
