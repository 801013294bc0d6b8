"""Write Parquet, with pyarrow: as its input was written, or from rows of another format."""

import logging
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, takewhile
from typing import Any, BinaryIO

from antecede.core.errors import InputError
from antecede.formats.tables.json_rows import json_text
from antecede.formats.tables.parquet_rows import Layout, arrow

logger = logging.getLogger("antecede")
_GROUP_BYTES = 1 << 25


class Writer:
    """Gathers batches into the input's row groups, or smaller ones if those are large."""

    def __init__(self, stream: BinaryIO, layout: Layout, text_field: str) -> None:
        pyarrow, (schema, footer) = arrow(), layout
        settings, self._ends = dict[str, Any](), set[int]()
        metadata = dict(footer.metadata or {}) if footer else {}
        if footer:
            settings = _settings(footer, text_field)
            groups = map(footer.row_group, range(footer.num_row_groups))
            self._ends = set(accumulate(group.num_rows for group in groups))
        index = schema.get_field_index(text_field)
        if index >= 0 and pyarrow.types.is_dictionary(kind := schema.field(index).type):
            # The old texts and the new may be more than a narrow index can count.
            wide = pyarrow.dictionary(pyarrow.int32(), kind.value_type, kind.ordered)
            schema = schema.set(index, schema.field(index).with_type(wide))
            metadata[b"ARROW:schema"] = b64encode(schema.serialize())
        self._schema, self._text_field = schema, text_field
        self._writer = pyarrow.parquet.ParquetWriter(
            stream, schema, write_page_checksum=True, **settings
        )
        self._writer.add_key_value_metadata(metadata)
        self._group, self._size, self._rows = list[Any](), 0, 0

    def add(self, batch: Any) -> None:
        if (index := batch.schema.get_field_index(self._text_field)) >= 0:
            kind = batch.schema.field(index).type
            if arrow().types.is_dictionary(kind):  # Each row has a dictionary of its own.
                plain = batch.schema.field(index).with_type(kind.value_type)
                batch = batch.set_column(index, plain, batch[index].dictionary_decode())
        self._group.append(batch)
        self._rows += len(batch)
        self._size += batch.nbytes + 500 * batch.num_columns  # Arrow's own objects count too.
        if self._size > _GROUP_BYTES or self._rows in self._ends:
            self._flush()

    def _flush(self) -> None:
        if self._group:
            table = arrow().Table.from_batches(self._group).combine_chunks()
            self._writer.write_table(table.cast(self._schema))
        self._group, self._size = [], 0

    def close(self) -> None:
        self._flush()
        self._writer.close()


def _settings(footer: Any, text_field: str) -> dict[str, Any]:
    """The writer's options, as far as a file's footer shows them."""
    columns = list(footer.schema)
    stored = {(column.logical_type.type, column.physical_type) for column in columns}
    int96 = any(physical == "INT96" for _, physical in stored)
    if int96 and ("TIMESTAMP", "INT64") in stored:
        raise InputError(
            "The table has both INT96 and INT64 times, and Arrow can write only one kind. "
            "Give an --output that ends in .jsonl, or save it with one kind."
        )
    settings = {
        "version": footer.format_version,
        "store_schema": False,  # It is copied with the rest of the metadata.
        "use_deprecated_int96_timestamps": int96,
        "use_compliant_nested_type": not any(".list.item" in column.path for column in columns),
        "store_decimal_as_integer": bool(stored & {("DECIMAL", "INT32"), ("DECIMAL", "INT64")}),
    }
    if not footer.num_row_groups:
        return settings
    group = footer.row_group(0)
    chunks = [group.column(index) for index in range(group.num_columns)]
    codecs = {c.path_in_schema: c.compression.replace("UNCOMPRESSED", "NONE") for c in chunks}
    # The rows stay in their order, but are no longer sorted by the text.
    order = takewhile(lambda by: columns[by.column_index].path != text_field, group.sorting_columns)
    return settings | {
        "compression": codecs if len(set(codecs.values())) > 1 else codecs.popitem()[1],
        "use_dictionary": [c.path_in_schema for c in chunks if c.has_dictionary_page],
        "write_statistics": [c.path_in_schema for c in chunks if c.is_stats_set],
        "write_page_index": any(c.has_offset_index for c in chunks),
        "sorting_columns": list(order) or None,
    }


def batches_from(
    groups: Callable[[], Iterator[list[dict[str, Any]]]], columns: Sequence[str]
) -> Iterator[Any]:
    """A layout, and then the batches. A column gets the type that fits all its values, or JSON."""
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
    yield Layout(schema)
    for rows in groups():
        spelled = [row | {n: json_text(row[n]) for n in mixed if n in row} for row in rows]
        yield pyarrow.RecordBatch.from_pylist(spelled, schema)
