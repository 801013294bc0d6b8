"""The folder where downloads and converted encoders are kept."""

import json
import logging
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from antecede.core.atomic import written_whole
from antecede.core.errors import ModelError
from antecede.runtime.checksums import CHECKSUMS, checksums_of, first_damaged, visible_files

logger = logging.getLogger("antecede")


def cache_folder() -> Path:
    # No shell expands the ~ in a Dockerfile's ENV or in a .env file.
    return Path(os.path.expanduser(os.environ.get("ANTECEDE_CACHE") or user_cache_path("antecede")))


def is_cached(name: str) -> bool:
    return os.path.isdir(cache_folder() / name)


def cached(name: str, build: Callable[[Path], None]) -> Path:
    """Give the cache's folder of that name, having `build` fill it if it is missing or damaged.

    It appears whole or not at all, and of two processes only one builds it.
    """
    folder = cache_folder() / name
    try:
        if folder.is_dir() and not _damage(folder):
            return folder
        from filelock import FileLock

        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{name}.lock")):
            if not folder.is_dir():
                _build(folder, build)
            elif damage := _damage(folder):
                logger.warning("%s is missing or damaged, so it is made again.", damage)
                _build(folder, build)
    except OSError as error:
        raise ModelError(
            f"Could not use the cache at {folder.parent} ({error}). "
            "Set ANTECEDE_CACHE to a folder that you may write to, with room."
        ) from error
    return folder


def _damage(folder: Path) -> Path | None:
    record = folder / CHECKSUMS
    if not record.exists():
        # The first release kept none, and a machine that is offline could not build it again.
        with suppress(OSError):
            _record(folder)
        return None
    try:
        return first_damaged(folder, json.loads(record.read_bytes())["files"])
    except (ValueError, KeyError, TypeError, AttributeError):
        return record


def _record(folder: Path) -> None:
    with written_whole(folder / CHECKSUMS) as stream:
        files = (path for path in visible_files(folder) if path != folder / CHECKSUMS)
        stream.write(json.dumps({"format": 1, "files": checksums_of(folder, files)}).encode())


def _build(folder: Path, build: Callable[[Path], None]) -> None:
    partial, old = (folder.with_name(f"{folder.name}.{end}") for end in ("partial", "old"))
    for left in (partial, old):
        shutil.rmtree(left, ignore_errors=True)
    partial.mkdir()
    build(partial)
    _record(partial)
    # Root may build it for a container's user, and some libraries write for the owner alone.
    for path in (partial, *partial.rglob("*")):
        with suppress(OSError):  # Some disks have no modes to set.
            path.chmod(path.stat().st_mode | (0o555 if path.is_dir() else 0o444))
    if folder.exists():
        folder.rename(old)
    partial.rename(folder)
    shutil.rmtree(old, ignore_errors=True)
