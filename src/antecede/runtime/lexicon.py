"""The shipped table of what words say about gender and animacy. training/lexicon.py builds it."""

import sqlite3
from functools import cache, lru_cache
from typing import NamedTuple

from antecede.core.mention import Gender
from antecede.runtime.database import open_read_only
from antecede.runtime.folder import SHIPPED, shipped_file

LEXICON = SHIPPED / "lexicon.sqlite"


class Usage(NamedTuple):
    """How often a word is taken up by each pronoun, in percent."""

    he: int
    she: int
    it: int
    they: int


class Entry(NamedTuple):
    alone: Usage | None = None  # as a whole noun phrase
    last: Usage | None = None  # as the last word of one
    feminine: int | None = None  # as a given name: the percentage of its bearers who are women
    person: bool = False  # whether one of its senses is a kind of person
    gender: Gender = Gender.UNKNOWN  # by its meaning, as for "aunt"


@cache
def _connection() -> sqlite3.Connection:
    return open_read_only(shipped_file(LEXICON.name))


@lru_cache(maxsize=50_000)
def look_up(word: str) -> Entry:
    """What is known of a lower-case word."""
    row = _connection().execute("SELECT * FROM words WHERE word = ?", (word,)).fetchone()
    if row is None:
        return Entry()
    _, alone, last, feminine, person, gender = row
    return Entry(
        alone and Usage(*alone), last and Usage(*last), feminine, bool(person), Gender(gender)
    )


def is_mostly_a_name(word: str) -> bool:
    """Say whether a word is a given name that, standing alone, is mostly "he" or "she"."""
    entry = look_up(word)
    return entry.feminine is not None and (not entry.alone or sum(entry.alone[:2]) > entry.alone.it)
