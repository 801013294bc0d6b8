"""Open an SQLite file that never changes, for any number of threads."""

import os
import sqlite3
from pathlib import Path, PurePath
from urllib.parse import quote


def address_of(path: PurePath) -> str:
    """Not `as_uri`: that makes a Windows share's server the URI's host, which SQLite refuses."""
    name = path.as_posix().removeprefix("//?/")
    name = f"/{name[3:]}" if name.startswith("UNC/") else name
    return f"file://{'/' * (not name.startswith('/'))}{quote(os.fsencode(name), '/:')}?immutable=1"


def open_read_only(path: Path) -> sqlite3.Connection:
    # From Python 3.12, threads that share a cached statement get one another's rows.
    return sqlite3.connect(
        address_of(path.resolve()), uri=True, check_same_thread=False, cached_statements=0
    )
