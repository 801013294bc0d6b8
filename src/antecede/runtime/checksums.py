"""Checksums that show damage to a model's files. XXH3 is faster than the disk's cache is read."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from xxhash import xxh3_64

CHECKSUMS = "checksums.json"


def checksum(path: Path) -> str:
    digest, buffer = xxh3_64(), memoryview(bytearray(1 << 18))
    with path.open("rb", buffering=0) as file:
        while size := file.readinto(buffer):
            digest.update(buffer[:size])
    return digest.hexdigest()


def checksums_of(folder: Path, files: Iterable[Path]) -> dict[str, str]:
    return {path.relative_to(folder).as_posix(): checksum(path) for path in sorted(files)}


def visible_files(folder: Path) -> list[Path]:
    """Not the hidden ones, which file managers and editors leave behind."""
    inside = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    return [folder / name for name in inside if not any(p.startswith(".") for p in name.parts)]


def first_damaged(folder: Path, checksums: Mapping[str, str]) -> Path | None:
    for name, expected in checksums.items():
        if not (folder / name).is_file() or checksum(folder / name) != expected:
            return folder / name
    return None
