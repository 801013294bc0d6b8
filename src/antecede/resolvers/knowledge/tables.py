"""The pruned count tables that `antecede mine` writes and the components consult."""

import json
import sqlite3
import zlib
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from antecede.core.atomic import replacing
from antecede.core.errors import ModelError
from antecede.core.mention import Animacy, Kind, Mention
from antecede.english.events import Event, Part
from antecede.runtime.database import open_read_only
from antecede.syntax.stems import lemma_of

FORMAT, TABLES_FILE = 1, "tables.sqlite"
LONGEST_PHRASE, VECTOR_SCALE = 4, 50
PERSON = "<person>"


class Tables:
    """Each kind of table maps a head to a row, which maps tails to values."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._database = open_read_only(path)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
        except sqlite3.Error as error:
            raise self._damaged() from error
        if version > FORMAT:
            raise ModelError(f"{path} has table format {version}. Upgrade antecede to read it.")
        self.row = lru_cache(maxsize=4096)(self._row)
        self.row("total", "")

    def _row(self, kind: str, head: str) -> Mapping[str, Any]:
        try:
            query = "SELECT row FROM tables WHERE kind = ? AND head = ?"
            found = self._database.execute(query, (kind, head)).fetchone()
            return json.loads(zlib.decompress(found[0])) if found else {}
        except (sqlite3.Error, zlib.error, ValueError, TypeError) as error:
            raise self._damaged() from error

    def count(self, kind: str, head: str, tail: str = "") -> int:
        """With no tail, the head's own count before pruning."""
        return int(self.row(kind, head).get(tail, 0))

    def vector(self, kind: str, heads: Iterable[str]) -> NDArray[np.float64] | None:
        """The mean of those that there are."""
        found = [row[""] for head in heads if (row := self.row(f"{kind} vector", head))]
        return np.mean(found, axis=0) / VECTOR_SCALE if found else None

    def check(self) -> None:
        """Read every row, so that damage shows now and not at some later sentence."""
        try:
            for (row,) in self._database.execute("SELECT row FROM tables"):
                zlib.decompress(row)
        except (sqlite3.Error, zlib.error, TypeError) as error:
            raise self._damaged() from error

    def _damaged(self) -> ModelError:
        return ModelError(f"{self._path} is missing or damaged. Restore it, or mine it again.")


def save_tables(path: Path, rows: Iterable[tuple[str, str, Mapping[str, Any]]]) -> None:
    with replacing(path) as partial, closing(sqlite3.connect(partial)) as database:
        database.execute(f"PRAGMA user_version = {FORMAT}")
        database.execute(
            "CREATE TABLE tables (kind TEXT, head TEXT, row BLOB, PRIMARY KEY (kind, head))"
        )
        with database:
            database.executemany(
                "INSERT INTO tables VALUES (?, ?, ?)",
                (
                    (kind, head, zlib.compress(json.dumps(row, separators=(",", ":")).encode(), 9))
                    for kind, head, row in rows
                ),
            )
        database.execute("VACUUM")


def noun_key(mention: Mention) -> str:
    """A head's lemma. One person's name or pronoun says no more than another's."""
    personal = mention.kind in (Kind.NAME, Kind.PRONOUN, Kind.SPEAKER)
    if personal and mention.traits.animacy is Animacy.PERSON:
        return PERSON
    return lemma_of(mention.head.lower, mention.head.tag)


def role_contexts(first: Event, relation: str, part: Part) -> list[str]:
    """Ever more specific descriptions of a pronoun that plays `part` after an event."""
    slot = f"not {part.slot}" if part.event.negated else part.slot
    return [
        f"||{part.role}",
        f"|{relation}|{part.role}",
        f"||{slot}",
        f"|{relation}|{slot}",
        f"{first.name}||{part.role}",
        f"{first.name}||{slot}",
    ]
