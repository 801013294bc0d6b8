"""Read and write Parquet, with pyarrow."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from antecede.core.errors import InputError
from antecede.formats.tables.json_rows import json_text
from antecede.formats.tables.records import Record

logger = logging.getLogger("antecede")
_GROUP_BYTES = 1 << 25


def arrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError("Parquet needs pyarrow. Install the `parquet` extra.") from None
    return pyarrow


def read_parquet(path: Path, text_field: str) -> Iterator[Record]:
    """A record's `raw` is a batch of one row. The first has none, and only the columns' types."""
    pyarrow, number = arrow(), 0
    try:
        with pyarrow.parquet.ParquetFile(path, page_checksum_verification=True) as file:
            names = file.schema_arrow.names
            if twice := [name for name in names if names.count(name) > 1]:
                raise InputError(f"Two columns are headed {twice[0]!r}. Rename one of them.")
            yield Record(raw=pyarrow.RecordBatch.from_pylist([], file.schema_arrow))
            for batch in file.iter_batches(batch_size=64):
                for index in range(len(batch)):
                    number += 1
                    yield _record(batch.slice(index, 1), f"row {number}", text_field)
            if number != file.metadata.num_rows:
                raise OSError(f"it should have {file.metadata.num_rows} rows")
    except (OSError, UnicodeError, pyarrow.ArrowException) as error:
        where = f" after row {number}" if number else ""
        raise InputError(
            f"This cannot be read as Parquet{where} ({error}). Check the file."
        ) from None


def _record(row: Any, place: str, text_field: str) -> Record:
    fields = {}
    for name, column in zip(row.schema.names, row.columns, strict=True):
        try:
            fields[name] = _value(column[0])
        except UnicodeDecodeError as error:
            cause = f"Byte {error.object[error.start]:#x} in {name!r} is not UTF-8. Mend it."
            return Record(place, error=cause, raw=row)
    return Record(place, fields, "", row, partial(_respelled, row, text_field))


def _value(scalar: Any) -> Any:
    """Python has no nanoseconds and no year 10000, so such a time is spelled out."""
    pyarrow = arrow()
    try:
        return scalar.as_py()
    except UnicodeDecodeError:
        raise
    except (ValueError, OverflowError, KeyError):
        if isinstance(scalar, pyarrow.StructScalar):
            return {name: _value(item) for name, item in scalar.items()}
        if isinstance(scalar, pyarrow.ListScalar):
            return [_value(item) for item in scalar.values]
        if getattr(scalar.type, "tz", None):  # The zone's name may be unknown here.
            return f"{_value(scalar.cast(pyarrow.timestamp(scalar.type.unit)))}+00:00"
        return scalar.cast(pyarrow.string()).as_py()


def _respelled(row: Any, text_field: str, text: str) -> Any:
    index = row.schema.get_field_index(text_field)
    field = row.schema.field(index)
    return row.set_column(index, field, arrow().array([text]).cast(field.type))


class Writer:
    """Gathers batches of one schema into row groups of a bounded size."""

    def __init__(self, stream: BinaryIO, schema: Any) -> None:
        self._writer = arrow().parquet.ParquetWriter(stream, schema, write_page_checksum=True)
        self._group, self._size = list[Any](), 0

    def add(self, batch: Any) -> None:
        self._group.append(batch)
        self._size += batch.nbytes + 500 * batch.num_columns  # Arrow's own objects count too.
        if self._size > _GROUP_BYTES:
            self._flush()

    def _flush(self) -> None:
        if self._group:
            self._writer.write_table(arrow().Table.from_batches(self._group))
        self._group, self._size = [], 0

    def close(self) -> None:
        self._flush()
        self._writer.close()


def batches_from(
    groups: Callable[[], Iterator[list[dict[str, Any]]]], columns: Sequence[str]
) -> Iterator[Any]:
    """Give each column the type that fits all its values, or else write them as JSON."""
    pyarrow = arrow()
    unfit = (pyarrow.ArrowException, OverflowError, UnicodeError)
    types, mixed = dict.fromkeys(columns, pyarrow.null()), set()
    for check in (False, True):  # A type that two groups share may not hold the values of either.
        for rows in groups():
            for name in (name for name in columns if name not in mixed):
                try:
                    values = [row.get(name) for row in rows]
                    found = pyarrow.array(values, types[name] if check else None).type
                    schemas = [pyarrow.schema({name: kind}) for kind in (types[name], found)]
                    shared = pyarrow.unify_schemas(schemas, promote_options="permissive")
                    types[name] = shared.field(0).type
                except unfit:
                    mixed.add(name)
    mixed |= {name for name in columns if "struct<>" in str(types[name])}  # Parquet has no {}.
    for name in sorted(mixed):
        logger.warning("No one type of Parquet's fits %r, so its values are written as JSON.", name)
    schema = pyarrow.schema(types | dict.fromkeys(mixed, pyarrow.string()))
    yield pyarrow.RecordBatch.from_pylist([], schema)
    for rows in groups():
        spelled = [row | {n: json_text(row[n]) for n in mixed if n in row} for row in rows]
        yield pyarrow.RecordBatch.from_pylist(spelled, schema)
