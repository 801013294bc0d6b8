"""Every download is announced first, and the service forbids them."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from antecede.core.errors import ModelError

logger = logging.getLogger("antecede")
_allowed = ContextVar("downloads_allowed", default=True)


@contextmanager
def no_downloads() -> Iterator[None]:
    """Within this, and on this thread only, what would start a download raises `ModelError`."""
    token = _allowed.set(False)
    try:
        yield
    finally:
        _allowed.reset(token)


def announce_download(name: str, megabytes: int) -> None:
    if not _allowed.get():
        raise ModelError(f"{name} is missing or damaged. Run `antecede download`.")
    logger.info("Downloading %s (%d MB). This happens once.", name, megabytes)
