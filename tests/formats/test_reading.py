import bz2
import gzip
import json
import lzma

import pyarrow
import pytest
from pyarrow import parquet

from antecede.formats.rows import ReadOptions, json_line, read_rows

TEXT = "Zoë’s café shut.\r\nShe wept."


def read(tmp_path, name, content, **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_rows(path, ReadOptions(**options)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("copies", [1, 50_000])
def test_encodings(tmp_path, encoding, copies):
    (row,) = read(tmp_path, "a.txt", (TEXT * copies).encode(encoding))
    assert (row.error, row.text == TEXT * copies) == ("", True)


@pytest.mark.parametrize("text", ["", "é", "🎉" * 9, "!" * 99, "a\x00b", "Ã la ‰¶§", "\uf0b7 Ana."])
def test_odd_text_is_still_utf8(tmp_path, text):
    assert [(row.error, row.text) for row in read(tmp_path, "a.txt", text)] == [("", text)]


def test_encoding_can_be_named(tmp_path):
    assert read(tmp_path, "a.txt", "Łódź".encode("cp1250"), encoding="cp1250")[0].text == "Łódź"
    assert "--encoding" in read(tmp_path, "a.txt", TEXT.encode("cp1252"), encoding="utf-8")[0].error


@pytest.mark.parametrize(("ending", "module"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_rows(tmp_path, ending, module):
    content = module.compress(b'{"text": "a"}\n{"text": "b"}\n')
    assert [row.text for row in read(tmp_path, f"a.jsonl.{ending}", content)] == ["a", "b"]
    assert "cannot be read" in read(tmp_path, f"a.jsonl.{ending}", content[:-9])[-1].error


@pytest.mark.parametrize(
    "content",
    [bytes(range(256)) * 4, TEXT.encode("utf-16-le"), "Анна ушла домой.".encode("cp1251")],
)
def test_what_is_in_no_known_encoding_is_refused(tmp_path, content):
    assert "not text" in read(tmp_path, "a.txt", content)[0].error


@pytest.mark.parametrize("name", ["a.jsonlines", "a.jl", "a.JL.gz", "a.tab", "a.psv"])
def test_other_endings_of_tables(tmp_path, name):
    content = {"a.tab": b"id\ttext\n1\ta\n2\tb", "a.psv": b"id|text\n1|a\n2|b"}.get(
        name, b'{"text": "a"}\n{"text": "b"}'
    )
    rows = read(tmp_path, name, gzip.compress(content) if name.endswith("gz") else content)
    assert [row.text for row in rows] == ["a", "b"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        *((f"a.{ending}", TEXT) for ending in ("ipynb", "eml", "mbox", "rst", "tex", "XML", "py")),
        *((f"a.{ending}", TEXT) for ending in ("yaml", "toml", "sql", "rtf", "pdf", "org")),
        ("Makefile", TEXT),
        ("Inbox", "From ana@a.example Mon Jan  5 10:00:00 2026\nSubject: She left"),
        ("a.txt", "From: a\nSubject: She\n left\nContent-Transfer-Encoding: base64\n\nU2hl"),
        ("1.", "Received: from a.example\r\n\tby b.example\r\n\r\nShe left."),
        ("2", "Date: Mon, 5 Jan 2026\r\nMessage-Id: <1@a.example>\r\n\r\nShe left."),
        ("a.txt", r"{\rtf1 She left.}"),
        ("a.out", '{"text": "Ana left."}\n{"text": "She waved."}'),
        ("build", "#!/bin/sh\nit=1"),
    ],
)
def test_a_structured_kind_is_read_as_prose_only_if_asked(tmp_path, name, content):
    assert "--input-format text" in read(tmp_path, name, content)[0].error
    assert [(r.error, r.text) for r in read(tmp_path, name, content, format="text")] == [
        ("", content)
    ]


@pytest.mark.parametrize(
    "name", ["README", "chapter.1", "a.story", "a.log", "Mr. Hale", "setup.txt"]
)
def test_other_names_are_plain_text(tmp_path, name):
    assert read(tmp_path, name, "From Ana to Tom.")[0].text == "From Ana to Tom."


@pytest.mark.parametrize(
    "text",
    [
        "From: Ana\nTo: Tom\nSubject: The kiln\n\nIt cracked.",
        "Received: 5 January 2026\nAccepted: 9 March 2026\n\nThe kiln cracked.",
        "Ana: What do I send?\n\nContent-Type: text/plain is the header.",
    ],
)
def test_headings_that_people_type_are_plain_text(tmp_path, text):
    assert read(tmp_path, "a.txt", text)[0].text == text


def test_a_rows_markup_comes_before_the_tables(tmp_path):
    content = "text,markup\na,HTML\nb,\nc,text\nd,0.2\n"
    rows = read(tmp_path, "a.csv", content, markup="markdown")
    assert [(r.markup, r.error) for r in rows] == [
        (m, "") for m in ("html", "markdown", None, "markdown")
    ]
    *sound, last = read(tmp_path, "a.csv", content)
    assert [row.markup for row in sound] == ["html", None, None]
    assert "no markup '0.2'" in last.error


def test_a_bad_json_line_keeps_its_place(tmp_path):
    lines = [
        '{"id": 7, "text": "a\u2028b", "k": 1}',
        "",
        "{oops",
        "[1]",
        '{"text": null}',
        "{}",
        '{"text": "z"}',
    ]
    rows = read(tmp_path, "a.jsonl", "\r\n".join(lines))
    assert (rows[0].id, rows[0].text, rows[0].meta, rows[-1].text) == (7, "a\u2028b", {"k": 1}, "z")
    assert [row.place[-6:] for row in rows if row.error] == [f"line {n}" for n in (3, 4, 5, 6)]


def test_a_stray_byte_late_in_a_file_costs_one_row(tmp_path):
    content = b'{"text": "some words"}\n' * 50_000 + b'{"text": "caf\xe9"}\n{"text": "z"}\n'
    rows = read(tmp_path, "a.jsonl", content)
    assert ("0xe9" in rows[-2].error, rows[-1].text) == (True, "z")


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"Ana, then\nBo"\n',
        'ID; Text \r\n\r\n1;"Ana, then\nBo"\r\n;\r\n',
        'My export\n\nid\ttext\t\n1\t"Ana, then\nBo"\t\n',
        '\ufeffsep=;\n"id";"text"\n1;"Ana, then\nBo"',
    ],
)
def test_csv_as_spreadsheets_save_it(tmp_path, content):
    rows = read(tmp_path, "a.csv", content)
    assert [(row.id, row.text, row.meta) for row in rows] == [("1", "Ana, then\nBo", {})]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,body\n1,a\n", "--text-field"),
        ("text,text\na,b\n", "Two columns"),
        ("id,text\n1,Ana, then Bo\n", "3 cells under 2"),
        ('id,text\n1,"Ana\n', "Not valid CSV"),
    ],
)
def test_ambiguous_csv_names_its_cause(tmp_path, content, message):
    assert message in read(tmp_path, "a.csv", content)[0].error


def test_parquet(tmp_path):
    parquet.write_table(
        pyarrow.table({"body": ["a", None], "year": [1, 2]}), tmp_path / "a.parquet"
    )
    first, second = read_rows(tmp_path / "a.parquet", ReadOptions(text_field="body"))
    assert (first.text, first.meta, "null" in second.error) == ("a", {"year": 1}, True)
    assert "Parquet" in read(tmp_path, "b.parquet", "junk")[0].error


def test_a_json_line_is_one_line_of_utf8():
    row = {"text": "é\ud800\u2028\x85\x1b"}
    assert json.loads(json_line(row).encode()) == row
    assert len(json_line(row).splitlines()) == 1
