"""A run's whole, unpruned counts. They live on disk, so memory stays bounded and runs can merge."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path

from antecede.core.errors import InputError, UsageError

FORMAT, COUNTS_FILE = 1, "counts.sqlite"
_KEYS_IN_MEMORY = 1_000_000
_SCHEMA = f"""
    PRAGMA user_version = {FORMAT};
    CREATE TABLE counts (key TEXT PRIMARY KEY, n INT) WITHOUT ROWID;
    CREATE TABLE done (
        job TEXT, name TEXT, state TEXT, errors TEXT, PRIMARY KEY (job, name, state)
    );
"""
_ADD = "ON CONFLICT DO UPDATE SET n = n + excluded.n"


class Counts:
    """A key is a kind, a head and a tail, with tabs between them."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def states(self, job: str, name: str) -> list[str]:
        """The states in which files of this name were counted."""
        rows = self._database.execute("SELECT state FROM done WHERE job=? AND name=?", (job, name))
        return [state for (state,) in rows]

    def errors(self) -> str:
        rows = self._database.execute("SELECT errors FROM done ORDER BY name")
        return "".join(errors for (errors,) in rows)

    def add(
        self, job: str, name: str, state: str, shards: Iterable[tuple[Mapping[str, int], str]]
    ) -> None:
        """Add a file's counts and errors, all or none."""
        pending, errors = Counter[str](), ""
        with self._database:
            for counts, failed in shards:
                pending.update(counts)
                errors += failed
                if len(pending) > _KEYS_IN_MEMORY:
                    self._flush(pending)
            self._flush(pending)
            self._database.execute("INSERT INTO done VALUES (?,?,?,?)", (job, name, state, errors))

    def _flush(self, pending: Counter[str]) -> None:
        rows = ((key, pending[key]) for key in sorted(pending))
        self._database.executemany(f"INSERT INTO counts VALUES (?, ?) {_ADD}", rows)
        pending.clear()

    def merge(self, folder: Path) -> None:
        """Add another run's counts, unless they are here already."""
        path, database = folder / COUNTS_FILE, self._database
        if not path.is_file():
            raise InputError(f"{folder} has no {COUNTS_FILE}. Give a folder that `mine` wrote.")
        with open_counts(path):  # checks its format
            database.execute("ATTACH ? AS other", (str(path),))
        new, shared = (
            database.execute(
                f"SELECT name FROM (SELECT * FROM other.done {how} SELECT * FROM done)"
            ).fetchall()
            for how in ("EXCEPT", "INTERSECT")
        )
        if new and shared:
            raise UsageError(
                f"{folder} would count {shared[0][0]} a second time. Merge runs that share no "
                "file, or pass --recount if that run has grown."
            )
        if new:
            with database:
                database.execute("INSERT INTO done SELECT * FROM other.done")
                database.execute(f"INSERT INTO counts SELECT * FROM other.counts WHERE 1 {_ADD}")
        database.execute("DETACH other")

    def rows(self, kind: str) -> Iterator[tuple[str, dict[str, int]]]:
        """Each head of a kind, with the counts of its tails."""
        found = self._database.execute(
            "SELECT key, n FROM counts WHERE key > ? AND key < ? ORDER BY key",
            (f"{kind}\t", f"{kind}\n"),
        )
        split = ((*key.split("\t")[1:], n) for key, n in found)
        for head, entries in groupby(split, key=lambda entry: entry[0]):
            yield head, {tail: n for _, tail, n in entries}


@contextmanager
def open_counts(path: Path) -> Iterator[Counts]:
    try:
        with closing(sqlite3.connect(path)) as database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise InputError(f"{path} has format {version}, which needs a newer antecede.")
            if not version:
                database.executescript(f"BEGIN; {_SCHEMA} COMMIT;")
            yield Counts(database)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path} cannot be used ({error}). Mine again with --recount.") from None
