"""What every reader of tables gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Record:
    """A stretch of a table: a row, one that cannot be read, or with no `place`, what lies between.

    `raw` is the stretch as the file has it, so the records in order are the file. `respell` gives
    it with another text.
    """

    place: str = ""  # such as "line 3"
    fields: dict[str, Any] | None = None
    error: str = ""
    raw: Any = ""
    respell: Callable[[str], Any] | None = None
