"""Tell the user which names of a cast list bound nothing."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

logger = logging.getLogger("antecede")
_SHOWN = 5
_MISSING = (
    "The text has no %s, which the cast list names. "
    "Check the spelling, unless it is what you call a row."
)
_TOO_COMMON = (
    "The resolver decides on %s, which the text uses more often than the cast list's mentions "
    "say. To bind every use, empty that cell."
)


class CastCheck:
    """Each name is reported once, and never after a text has had it."""

    def __init__(self) -> None:
        self._missing: list[str] | None = None  # from every text so far
        self._too_common: dict[str, None] = {}
        self._reported: set[str] = set()
        self._waiting = False

    def note(self, missing: Sequence[str], too_common: Sequence[str]) -> None:
        before = set(missing if self._missing is None else self._missing)
        self._missing = [name for name in missing if name in before]
        self._too_common |= dict.fromkeys(too_common)
        if not self._waiting:
            self._report()

    @contextmanager
    def at_the_end(self) -> Iterator[None]:
        """A later chapter may have the name, so a run that stops early reports none."""
        self._waiting = True
        try:
            yield
        finally:
            self._waiting = False
        self._report()

    def _report(self) -> None:
        for names, message in ((self._missing or (), _MISSING), (self._too_common, _TOO_COMMON)):
            if new := [name for name in names if name not in self._reported]:
                more = f" and {len(new) - _SHOWN:,} more" if len(new) > _SHOWN else ""
                logger.warning(message, ", ".join(map(repr, new[:_SHOWN])) + more)
                self._reported.update(new)
