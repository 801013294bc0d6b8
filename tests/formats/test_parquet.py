"""A rewritten Parquet file has its other columns and its settings as they were."""

from datetime import datetime
from decimal import Decimal

import pyarrow
import pytest
from commands import LRC
from pyarrow import parquet

T, NEW = "Ana left. She waved.", "Ana left. Ana waved."
SPARKS_KEY = b"org.apache.spark.sql.parquet.row.metadata"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.parquet"


def write_as_spark(path, table, **options):
    options = {"use_deprecated_int96_timestamps": True, "store_schema": False, **options}
    with parquet.ParquetWriter(path, table.schema, **options) as writer:
        writer.write_table(table, row_group_size=2)
        writer.add_key_value_metadata({SPARKS_KEY: b"{}"})


def settings_of(path):
    footer = parquet.read_metadata(path)
    groups = [footer.row_group(i).to_dict() for i in range(footer.num_row_groups)]
    keys = ("path_in_schema", "physical_type", "compression", "has_dictionary_page", "is_stats_set")
    chunks = [[chunk[key] for key in keys] for group in groups for chunk in group["columns"]]
    rows = [(group["num_rows"], group["sorting_columns"]) for group in groups]
    return footer.metadata, footer.format_version, rows, chunks


@pytest.mark.parametrize(
    "options",
    [
        {"compression": "zstd", "store_decimal_as_integer": True},
        {"compression": {"text": "gzip", "price": "lz4"}, "use_dictionary": ["text"]},
        {"compression": "none", "version": "1.0", "write_statistics": False},
        {"use_compliant_nested_type": False, "sorting_columns": [parquet.SortingColumn(2)]},
        {"store_schema": True},
    ],
)
def test_far_dates_and_settings_stay(command, path, options):
    def table(text):
        times = [datetime(9999, 12, 31), datetime(1, 1, 1, 5, 0, 0, 7), None]
        prices = [Decimal("1.10")] * 3
        return pyarrow.table({"text": [text] * 3, "to": times, "price": prices, "all": [times] * 3})

    write_as_spark(path, table(T), **options)
    before = settings_of(path)
    assert '"to": "9999-12-31 00:00:00"' in command("resolve", path, "--format", "jsonl", *LRC)[1]
    assert command("rewrite", "--in-place", path, *LRC)[0] == 0
    after = parquet.read_table(path, coerce_int96_timestamp_unit="us")
    assert (after.to_pylist(), settings_of(path)) == (table(NEW).to_pylist(), before)


def test_int96_nanoseconds_stay(command, path):
    at = pyarrow.array([1700000000123456789], pyarrow.timestamp("ns"))
    write_as_spark(path, pyarrow.table({"text": [T], "at": at}))
    assert command("rewrite", "--in-place", path, *LRC)[0] == 0
    assert parquet.read_table(path).equals(pyarrow.table({"text": [NEW], "at": at}))


def test_times_that_arrow_cannot_hold_are_refused(command, path):
    at = pyarrow.array([1700000000123456789], pyarrow.timestamp("ns"))
    write_as_spark(path, pyarrow.table({"text": [T], "at": at, "to": [datetime(9999, 12, 31)]}))
    before = path.read_bytes()
    status, _, message = command("rewrite", "--in-place", path, *LRC)
    assert (status, "nanoseconds" in message, path.read_bytes()) == (1, True, before)


def test_a_categorical_text_column(command, path):
    def categories(values):
        return pyarrow.array(values).cast(pyarrow.dictionary(pyarrow.int8(), pyarrow.string()))

    kinds = pyarrow.DictionaryArray.from_arrays([1] * 65, ["unused", "tale"], ordered=True)
    texts = categories([f"{T} {number}" for number in range(65)])
    parquet.write_table(pyarrow.table({"text": texts, "kind": kinds}), path)
    before = parquet.read_table(path)
    assert command("rewrite", "--in-place", path, *LRC)[0] == 0
    after = parquet.read_table(path)
    assert after["text"].chunk(0).dictionary.to_pylist() == [f"{NEW} {n}" for n in range(65)]
    assert after["kind"].chunk(0).dictionary.to_pylist() == ["unused", "tale"]
    assert after["kind"].equals(before["kind"])


def test_a_table_with_no_rows(command, path):
    table = pyarrow.table({"text": pyarrow.array([], pyarrow.string())})
    parquet.write_table(table, path)
    assert command("rewrite", "--in-place", path, *LRC)[0] == 0
    assert parquet.read_table(path).equals(table)
