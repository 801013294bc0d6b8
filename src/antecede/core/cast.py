"""A user's corrections to who is who."""

from collections.abc import Sequence
from typing import NamedTuple


class Character(NamedTuple):
    """Names that are one entity, and no other character's."""

    names: tuple[str, ...]
    goes_by: str = ""  # "he", "she", "it" or "they"


Cast = Sequence[Character]


def spelling(name: str) -> str:
    """The same for "Mr. O’Neil" and "MR O'NEIL"."""
    return "".join(filter(str.isalnum, name.casefold()))
