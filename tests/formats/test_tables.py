"""Tables that are odd, ambiguous or damaged give the right rows, or a message with the place."""

import csv
import gzip
import io
import json
import re
import tracemalloc
from decimal import Decimal

import pyarrow
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from antecede.formats import files
from antecede.formats.rows import ReadOptions, json_line, read_parts, read_rows
from antecede.formats.tables import csv_rows, json_rows

T = "Ana left. She waved."


@pytest.fixture
def read(tmp_path):
    def call(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_rows(path, ReadOptions(**options), name))

    return call


def seen(rows):
    return [row.place.partition(", ")[2] if row.error else (row.id, row.text) for row in rows]


@pytest.mark.parametrize("strays", [b"\xa0", b"\xa0\x93\x94", b"\x81"])
@pytest.mark.parametrize("word", ["Zoë", "Ana’s", "Анна", "🎉"])
def test_utf8_with_stray_bytes_is_not_taken_for_windows_1252(read, word, strays):
    (row,) = read("a.txt", f"{word} left.\nShe waved.".encode() + strays)
    assert "--encoding" in row.error
    (row,) = read("a.txt", f"{word} left.\nShe waved.".encode() + strays, encoding="utf-8")
    assert f"Byte {strays[0]:#x} on line 2" in row.error
    rows = read("a.csv", f"id,text\n1,{word}\n2,a".encode() + strays, encoding="utf-8")
    assert seen(rows) == [("1", word), "line 3"]


def test_windows_1252_that_happens_to_spell_utf8(read):
    text = "“THE CAFÉ” shut, café…”"
    assert read("a.txt", text.encode("cp1252"))[0].text == text


def test_utf8_late_in_a_windows_1252_file(read):
    rows = read("a.csv", b"text\ncaf\xe9\n" + (b"a " * 500 + b"\n") * 1100 + "Zoë".encode())
    assert (rows[0].text, "mixes UTF-8" in rows[-1].error) == ("café", True)


@pytest.mark.parametrize(
    ("name", "content", "rows"),
    [
        ("a.tsv", 'id\ttext\n1\tI said "Go".\n2\t"Ana,\nBo"\n', ['I said "Go".', "Ana,\nBo"]),
        ("a.csv", 'id,text\n1,"Dear Ana,\nthanks, Tom"\n', ["Dear Ana,\nthanks, Tom"]),
        ("a.csv", 'id, text, year\n1, "Ana left, and she waved."', ["Ana left, and she waved."]),
        ("a.csv", 'id,text\n1," ""a"", b"\n', [' "a", b']),
        ("a.csv", 'Our 6" pipes,,\r\n,,\r\nid,text,year\r\n1,Ana,3\r\n', ["Ana"]),
        ("a.csv", 'id,text,"first\nseen"\n1,Ana,3\n', ["Ana"]),
        ("a.csv", '"first\nseen",text,id\n3,Ana,1\n', ["Ana"]),
        ("a.csv", "id,text\n1,Ana\n\ufeffid,text\n2,Bo\n", ["Ana", "Bo"]),
        ("a.csv", "id,kind,text\n1,text,Ana\n", ["Ana"]),
        ("a.json", '[\n {"id": "1",\n  "text": "a"},\n {"id": "2", "text": "b"}\n]\n', ["a", "b"]),
        ("a.json", '[{"id": "1", "text": "a"}]', ["a"]),
        ("a.json", '{\n "id": "1", "text": "a"\n}\n{\n "id": "2", "text": "b"\n}', ["a", "b"]),
        ("a.json", "[]", []),
    ],
)
def test_the_right_cells(read, name, content, rows):
    assert seen(read(name, content)) == [(str(i), text) for i, text in enumerate(rows, 1)]


@pytest.mark.parametrize("text", ["Ana left, and she waved.", '"a\nid,text\nb"'])
def test_a_lone_columns_row_is_no_header(read, text):
    assert [row.text for row in read("a.csv", f"text\n{text}\nBo\n")] == [text.strip('"'), "Bo"]


@pytest.mark.parametrize(
    ("name", "content", "place", "cause"),
    [
        ("a.tsv", 'id\ttext\na\t"Ana left.\nb\tTom is 6"\n', "lines 2 to 3", "unquoted-tsv"),
        ("a.tsv", 'id\ttext\n1\t"Go," she said.\n', "line 2", "unquoted-tsv"),
        ("a.csv", 'id,text\n1,"Ana left.\n2,Tom is 6"\n', "lines 2 to 3", "look like rows"),
        ("a.csv", 'id,text\n1,"Ana left.\n2,Tom\n3,Bo\n', "lines 2 to 4", "Not valid CSV"),
        ("a.csv", 'id,text\n1, "Ana, Bo"\n', "line 2", "3 cells under 2"),
        ("a.csv", "Text\nid,text\n1,Ana\n", "a.csv", "Lines 1 and 2 could each be the header"),
        ("a.csv", "Text,,\n,,\nname,text\nAna,Hi\n", "a.csv", "Lines 1 and 3"),
        ("a.csv", "Text, March\nid,text\n1,Ana\n", "a.csv", "Lines 1 and 2"),
    ],
)
def test_what_is_ambiguous_gets_a_message_and_no_repair(read, name, content, place, cause):
    (row,) = read(name, content)
    assert (row.place.endswith(place), cause in row.error) == (True, True)


def test_tsv_that_quotes_nothing(read):
    rows = read("a.tsv", 'id\ttext\n1\t"Go," I said.\n2\t"Ana.\n3\t6"\n', format="unquoted-tsv")
    assert seen(rows) == [("1", '"Go," I said.'), ("2", '"Ana.'), ("3", '6"')]


def test_an_empty_cell_too_many_is_not_silent(read, caplog):
    read("a.csv", "id,text,year\n1,Ana left, and waved,\n")
    assert "line 2: there are 4 cells" in caplog.text


def test_rows_are_read_after_one_that_is_not_valid(read):
    rows = read("a.csv", 'id,text\n1,"Ana left.\n2,"Tom"\n3,Bo\n')
    assert seen(rows) == ["lines 2 to 3", ("3", "Bo")]


def test_rows_that_have_been_read_are_not_kept(tmp_path):
    (path := tmp_path / "a.csv").write_text("Title\nid,text\n" + f"1,{'a' * 10_000}\n" * 2000)
    tracemalloc.start()
    count = sum(not row.error for row in read_rows(path, ReadOptions()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (count, peak < 10_000_000) == (2000, True)


def test_a_broken_array_is_said_once(read):
    (row,) = read("a.json", '[\n {"text": "a"},\n {"text": b}\n]')
    assert (row.place, "No row was read" in row.error) == ("a.json, line 3", True)


def test_a_key_that_comes_twice(read):
    assert "'text' comes twice" in read("a.jsonl", '{"text": "a", "text": "b"}')[0].error


@pytest.mark.parametrize("key", ["id", "more"])
@pytest.mark.parametrize("depth", [600, 100_000])
def test_deep_nesting_costs_one_row(read, key, depth):
    deep = f'{{"text": "a", "{key}": {"[" * depth}{"]" * depth}}}\n{{"text": "b"}}'
    first, second = read("a.jsonl", deep)
    assert ("deep" in first.error, first.id, first.meta, second.text) == (True, None, {}, "b")


def test_numbers_that_json_lacks(read):
    (row,) = read("a.jsonl", '{"text": "Hi.", "score": NaN, "b": [1e999, -1e999, 1.5]}')
    assert json_line(row.meta) == '{"score": null, "b": ["Infinity", "-Infinity", 1.5]}\n'


@pytest.mark.parametrize(
    ("name", "start", "end"),
    [("a.jsonl", '{"text": "', '"}\n{"text": "b"}'), ("a.csv", "id,text\n1,", "\n2,b")],
)
def test_an_endless_line_is_not_kept(tmp_path, monkeypatch, name, start, end):
    for module in (files, csv_rows, json_rows):
        monkeypatch.setattr(module, "MAX_LINE", 1000)
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress((start + "a " * 30_000_000 + end).encode(), 1))
    tracemalloc.start()
    first, second = read_rows(path, ReadOptions(encoding="utf-8"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ("The limit for a row" in first.error, second.text) == (True, "b")
    assert peak < 15_000_000


def test_parquets_own_types(tmp_path):
    moment, stamp = 1700000000123456789, pyarrow.timestamp("ns")
    columns = {
        "text": [T],
        "at": pyarrow.array([moment], stamp),
        "all": pyarrow.array([[{"at": moment}]], pyarrow.list_(pyarrow.struct({"at": stamp}))),
        "zoned": pyarrow.array([moment], pyarrow.timestamp("ns", "UTC")),
        "price": [Decimal("1.10")],
    }
    parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    (row,) = read_rows(tmp_path / "a.parquet", ReadOptions())
    at = "2023-11-14 22:13:20.123456789"
    assert json.loads(json_line(row.meta)) == {
        "at": at,
        "all": [{"at": at}],
        "zoned": f"{at}+00:00",
        "price": "1.10",
    }


ODD = st.sampled_from([*'""\',;|\t\n\r\\ =#[{', "\r\n", "\ufeff", "\x85", "\u2028", "é", "🎉"])
CELLS = st.lists(ODD | st.sampled_from(["Ana", " left", "text", "6"]), max_size=8).map("".join)
TABLES = st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=6).map(
    lambda rows: [{"id": f"r{i}", "text": t, "note": n} for i, (t, n) in enumerate(rows)]
)
KINDS = ["a.csv", "semicolons.csv", "a.tsv", "a.jsonl", "a.json", "a.parquet"]
often = settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])


def saved(table, name, encoding="utf-8", quoting=csv.QUOTE_MINIMAL):
    if name.endswith(".parquet"):
        stream = io.BytesIO()
        parquet.write_table(pyarrow.Table.from_pylist(table), stream, write_page_checksum=True)
        return stream.getvalue()
    if name.endswith(".json"):
        return json.dumps(table, indent=1, ensure_ascii=False).encode(encoding)
    if name.endswith(".jsonl"):
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in table).encode(encoding)
    stream, delimiter = io.StringIO(), {"a.csv": ",", "a.tsv": "\t"}.get(name, ";")
    writer = csv.DictWriter(stream, list(table[0]), delimiter=delimiter, quoting=quoting)
    writer.writeheader()
    writer.writerows(table)
    return stream.getvalue().encode(encoding)


def fields(rows):
    return [{"id": row.id, "text": row.text, **row.meta} for row in rows if not row.error]


@pytest.mark.parametrize("name", KINDS)
@often
@given(
    TABLES,
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_table_is_read_back_whole(read, tmp_path, name, table, encoding, quoting):
    content = saved(table, name, encoding, quoting)
    rows = read(name, content)
    # Tabs and line breaks within a cell can spell rows of a TSV that quotes nothing.
    assume(not (name == "a.tsv" and any("look like rows" in row.error for row in rows)))
    assert (fields(rows), len(rows)) == (table, len(table))
    if name != "a.parquet":
        parts = read_parts(tmp_path / name, ReadOptions())
        assert "".join(part.record.raw for part in parts) == content.decode(encoding)


@pytest.mark.parametrize("name", KINDS)
@often
@given(TABLES, st.data())
def test_a_damaged_table_gives_right_rows_or_the_place(read, caplog, name, table, data):
    """The damage is to the table's form. A changed letter makes only another table."""
    content = saved([{**row, "note": "é" + row["note"]} for row in table], name, quoting=1)
    assume(not any(row.error for row in read(name, content)))
    table = fields(read(name, content))
    caplog.set_level("INFO", "antecede")
    caplog.clear()
    form = rb'"[,;\t:]|"\r?\n' + rb"|[{}]\n" * ("json" in name)
    marks = [match.start() for match in re.finditer(form, content)]
    at = data.draw(st.integers(1, len(content) - 1))
    damage = data.draw(st.sampled_from(["byte", "cut", "mark"]))
    if name == "a.parquet":
        content = content[:at] + b"\xa0" * (damage == "byte") + content[at:] * (damage == "byte")
    elif damage == "byte":
        assume(at > content.index("é".encode()) + 1)  # or it may be a file in Windows-1252
        content = content[:at] + b"\xa0" + content[at:]
    elif damage == "cut":
        name, content = f"{name}.gz", (packed := gzip.compress(content))[: 1 + at % len(packed[1:])]
    else:
        at = data.draw(st.sampled_from(marks))
        content = content[:at] + content[at + 1 :]
    rows = read(name, content)
    messages = [f"{row.place}: {row.error}" for row in rows if row.error] + caplog.messages
    if fields(rows) != table:
        places = r"line|Parquet|cannot be read|No column is headed|--encoding"
        assert any(re.search(places, message) for message in messages), (content, rows)
