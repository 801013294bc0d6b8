"""The folder where downloads and converted encoders are kept."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from antecede.core.errors import ModelError


def cache_folder() -> Path:
    return Path(os.environ.get("ANTECEDE_CACHE") or user_cache_path("antecede"))


def cached(name: str, build: Callable[[Path], None]) -> Path:
    """Give the cache's folder of that name, having `build` fill it first if it is not there.

    It appears whole or not at all, and of two processes only one builds it.
    """
    folder = cache_folder() / name
    if folder.is_dir():
        return folder
    partial = folder.with_name(f"{name}.partial")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_name(f"{name}.lock")):
            if not folder.is_dir():
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                build(partial)
                partial.rename(folder)
    except OSError as error:
        raise ModelError(
            f"Could not write to the cache at {folder.parent}: {error.strerror}. "
            "Set ANTECEDE_CACHE to a folder with room."
        ) from error
    return folder
