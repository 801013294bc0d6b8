"""Write a table back with its texts replaced: as it was, or in another format."""

import pickle
from collections.abc import Iterable, Iterator
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, Any, TextIO

from antecede.formats.display import fit_for
from antecede.formats.endings import FORMATS
from antecede.formats.files import adopt_encoding
from antecede.formats.rows import Row
from antecede.formats.tables import parquet_rows, parquet_writing
from antecede.formats.tables.csv_rows import csv_line, disarmed
from antecede.formats.tables.json_rows import json_line, json_text

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".tab": "\t", ".psv": "|"}


class _Spool:
    """What waits on disk until the table's columns are known. Only this process can reach it."""

    def __init__(self) -> None:
        self._file: IO[bytes] = TemporaryFile()  # noqa: SIM115
        self._count = 0

    def add(self, item: Any) -> None:
        pickle.dump(item, self._file)
        self._count += 1

    def __iter__(self) -> Iterator[Any]:
        self._file.seek(0)
        return (pickle.load(self._file) for _ in range(self._count))

    def close(self) -> None:
        self._file.close()


class TableWriter:
    """With no `ending`, the one input is written as it was, but for the texts that change.

    A row that fails is kept as it is, as far as the format allows.
    """

    def __init__(self, ending: str | None, text_field: str) -> None:
        self._ending, self._text_field = ending, text_field
        if ending == ".parquet":
            parquet_rows.arrow()
        self._between: list[Row] = []
        self._columns: dict[str, None] = {}
        self._spool, self._started = _Spool(), False
        self._parquet: parquet_writing.Writer | None = None

    def rows(self, parts: Iterable[Row]) -> Iterator[Row]:
        """Pass on the rows, and keep what lies between them."""
        for part in parts:
            if not part.between:
                yield part
            elif self._ending is None:
                self._between.append(part)

    def start(self, stream: TextIO) -> None:
        pass

    def failure(self, stream: TextIO, row: Row, error: Exception) -> None:
        self.write(stream, row, None)

    def write(self, stream: TextIO, row: Row, text: str | None) -> None:
        record = row.record
        if self._ending is None:
            self._catch_up(stream)
            if record and record.respell and text is not None and text != row.text:
                self._copy(stream, row, record.respell(text))
            elif record:
                self._copy(stream, row, record.raw)
            return
        whole_file = None if text is None else {"id": row.id}
        if (fields := record.fields if record else whole_file) is None:
            return
        new = fields if text is None else fields | {self._text_field: text}
        if FORMATS[self._ending] == "jsonl":
            stream.write(json_line(new))
            return
        if self._ending != ".parquet":
            own = fields if row.format in ("csv", "unquoted-tsv") else {}
            new = {key: _cell(value, own.get(key, "")) for key, value in new.items()}
        self._columns |= dict.fromkeys(new)
        self._spool.add(new)

    def end(self, stream: TextIO) -> None:
        self._catch_up(stream)
        columns = list(self._columns) or [self._text_field]
        if self._ending == ".parquet":
            for batch in parquet_writing.batches_from(self._groups, columns):
                self._add_batch(stream, batch)
        elif delimiter := _DELIMITERS.get(self._ending or ""):
            stream.write(csv_line([disarmed(name) for name in columns], delimiter))
            for cells in self._spool:
                stream.write(csv_line([cells.get(name, "") for name in columns], delimiter))
        if self._parquet:
            self._parquet.close()
        self._spool.close()

    def _groups(self) -> Iterator[list[dict[str, Any]]]:
        rows = iter(self._spool)
        return iter(lambda: list(islice(rows, 256)), [])

    def _catch_up(self, stream: TextIO) -> None:
        for part in self._between:
            self._copy(stream, part, part.record and part.record.raw)
        self._between.clear()

    def _copy(self, stream: TextIO, row: Row, raw: Any) -> None:
        if row.format == "parquet":
            self._add_batch(stream, raw)
            return
        if not self._started and not stream.isatty():
            self._started = True
            adopt_encoding(stream, row.encoding)
        stream.write(fit_for(stream, raw))

    def _add_batch(self, stream: TextIO, batch: Any) -> None:
        if self._parquet:
            self._parquet.add(batch)
        else:  # The layout comes first.
            self._parquet = parquet_writing.Writer(stream.buffer, batch, self._text_field)


def _cell(value: Any, earlier: str) -> str:
    if isinstance(value, str):
        return disarmed(value, earlier)
    if isinstance(value, dict | list | bool):
        return json_text(value)
    return "" if value is None or value != value else str(value)
