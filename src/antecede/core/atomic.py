"""Files that appear whole or not at all. Everything that antecede writes goes through here."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

PARTIALS = ".*.partial"


@contextmanager
def replacing(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """Give an empty file to write, which takes this one's place unless the writing fails.

    It gets the mode and owner of the file that it replaces, and a link stays a link. Until then
    it lies beside its target, or in `scratch`, a folder on the same disk.
    """
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    earlier = path.stat() if path.exists() else None
    partial = (scratch or path.parent) / f".{path.name[:40]}.{secrets.token_hex(6)}.partial"
    try:
        partial.touch(0o600 if earlier else 0o666, exist_ok=False)
        mode = stat.S_IMODE((earlier or partial.stat()).st_mode)
        yield partial
        with partial.open("r+b") as written:
            os.fsync(written.fileno())
        if earlier and hasattr(os, "chown"):
            for owner in ((-1, earlier.st_gid), (earlier.st_uid, -1)):
                with suppress(OSError):  # Only root may give a file away.
                    os.chown(partial, *owner)
        if stat.S_IMODE(partial.stat().st_mode) != mode:  # Some disks have no modes to set.
            partial.chmod(mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def written_whole(path: Path, scratch: Path | None = None) -> Iterator[BinaryIO]:
    with replacing(path, scratch) as partial, partial.open("wb") as stream:
        yield stream


def write_whole(path: Path, content: str | bytes, scratch: Path | None = None) -> None:
    with written_whole(path, scratch) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)
