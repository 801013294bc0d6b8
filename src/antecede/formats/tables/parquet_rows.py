"""Read Parquet, with pyarrow."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from antecede.core.errors import InputError
from antecede.formats.tables.records import Record


class Layout(NamedTuple):
    """What a writer needs before the first row."""

    schema: Any
    footer: Any = None  # the metadata of the file that the rows come from


def arrow() -> Any:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError("Parquet needs pyarrow. Install the `parquet` extra.") from None
    return pyarrow


def read_parquet(path: Path, text_field: str) -> Iterator[Record]:
    """A record's `raw` is a batch of one row, but the first's is the file's `Layout`."""
    pyarrow, number = arrow(), 0
    try:
        with _opened(path, _int96_unit(path)) as file:
            names = file.schema_arrow.names
            if twice := [name for name in names if names.count(name) > 1]:
                raise InputError(f"Two columns are headed {twice[0]!r}. Rename one of them.")
            yield Record(raw=Layout(file.schema_arrow, file.metadata))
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


def _opened(path: Path, unit: str) -> Any:
    return arrow().parquet.ParquetFile(
        path, page_checksum_verification=True, coerce_int96_timestamp_unit=unit
    )


def _int96_unit(path: Path) -> str:
    """Spark's and Hive's times have any year, and nanoseconds. Arrow's have one or the other."""
    with _opened(path, "us") as coarse, _opened(path, "ns") as fine:
        times = [column.path for column in fine.schema if column.physical_type == "INT96"]
        if not times:
            return "us"
        in_us, in_ns = coarse.read(times), fine.read(times)
    if in_us.cast(in_ns.schema, safe=False).equals(in_ns):  # Far years overflow alike in both.
        return "us"
    try:
        in_us.cast(in_ns.schema)
    except arrow().ArrowInvalid:
        raise InputError(
            "Its INT96 times have both nanoseconds and years outside 1678 to 2261, and Arrow "
            "cannot hold both. Save them as microseconds."
        ) from None
    return "ns"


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
