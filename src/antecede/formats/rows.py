"""Read a file as rows: one for a plain text, and many for JSON Lines, CSV or Parquet."""

import json
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from antecede.core.errors import InputError
from antecede.core.text import MAX_CHARACTERS
from antecede.formats.annotated import Annotated
from antecede.formats.brackets import read_brackets
from antecede.formats.conll2012 import read_conll2012
from antecede.formats.conllu import read_conllu
from antecede.formats.files import (
    LONG_LINE,
    MAX_LINE,
    NOT_PLAIN,
    Encoding,
    Opened,
    bounded_lines,
    ending_of,
    is_pipe,
    open_text,
)
from antecede.formats.tables.csv_rows import read_csv
from antecede.formats.tables.json_rows import json_line as json_line
from antecede.formats.tables.json_rows import read_json
from antecede.formats.tables.parquet_rows import read_parquet
from antecede.formats.tables.records import Record

FORMATS = {
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".srt": "srt",
    ".vtt": "vtt",
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".parquet": "parquet",
    ".conllu": "conllu",
    **dict.fromkeys((".conll", ".conll2012", ".v4_gold_conll", ".gold_conll"), "conll2012"),
    **dict.fromkeys((".ptb", ".mrg", ".parse"), "ptb"),
}
TABLES = ("jsonl", "csv", "parquet")
ANNOTATED = {"conllu": read_conllu, "conll2012": read_conll2012, "ptb": read_brackets}
_TOO_LONG = f"The limit is {MAX_CHARACTERS:,} characters. Split it into several documents."
_UTF8 = Encoding()


@dataclass(frozen=True, slots=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    text_field: str = "text"


@dataclass(frozen=True, slots=True)
class Row:
    """One document and where it came from, or with `error`, why it could not be read."""

    place: str
    id: Any = None
    text: Any = ""
    meta: dict[str, Any] = field(default_factory=dict)
    error: str = ""
    format: str = "text"
    encoding: Encoding = _UTF8
    annotated: Annotated | None = None
    record: Record | None = None  # only from `read_parts`

    @property
    def name(self) -> str:
        return self.place if self.id is None else str(self.id)

    @property
    def between(self) -> bool:
        """Whether this is no row, but a table's header or a blank line."""
        return self.record is not None and not self.record.place


def format_of(path: Path, options: ReadOptions) -> str:
    return options.format or FORMATS.get(ending_of(path), "text")


def read_rows(path: Path, options: ReadOptions, name: str | None = None) -> Iterator[Row]:
    """Give a file's rows, lazily. What cannot be read comes back as a row with an error."""
    parts = read_parts(path, options, name)
    return (replace(part, record=None) for part in parts if not part.between)


def read_parts(path: Path, options: ReadOptions, name: str | None = None) -> Iterator[Row]:
    """The rows, with all that it takes to write a table again as it was."""
    name = name or ("standard input" if str(path) == "-" else str(path))
    kind, key, last = format_of(path, options), options.text_field, ""
    try:
        if not options.format and ending_of(path) in NOT_PLAIN:
            raise InputError(f"{path}: this is not plain text. Save it as text or CSV first.")
        if kind == "parquet":
            yield from (_row(record, name, key, kind, _UTF8) for record in read_parquet(path, key))
            return
        live = kind in TABLES and is_pipe(path)
        with open_text(path, options.encoding, live=live) as opened:
            if kind in TABLES:
                tabs = ending_of(path) == ".tsv"
                for record in (
                    read_json(opened, key)
                    if kind == "jsonl"
                    else read_csv(opened, name, key, tabs=tabs, live=live)
                ):
                    last = record.place or last
                    yield _row(record, name, key, kind, opened.encoding)
            elif kind in ANNOTATED:
                for one in ANNOTATED[kind](_sound_lines(opened), name):
                    last, error = one.id, _TOO_LONG * (len(one.source) > MAX_CHARACTERS)
                    yield Row(name, one.id, one.source, {}, error, kind, opened.encoding, one)
            else:
                text = opened.stream.read(MAX_CHARACTERS + 1)
                error = _TOO_LONG * (len(text) > MAX_CHARACTERS)
                error = error or opened.encoding.flaw(text, whole_file=True)
                yield Row(name, name, text, {}, error, kind, opened.encoding)
    except InputError as error:
        lost = f" Nothing after {'the row of ' * (kind in TABLES)}{last} was read." if last else ""
        yield Row(name, name, error=str(error).removeprefix(f"{path}: ") + lost)


def _sound_lines(opened: Opened) -> Iterator[str]:
    for number, line in enumerate(bounded_lines(opened.stream), 1):
        if flaw := LONG_LINE if len(line) > MAX_LINE else opened.encoding.flaw(line):
            raise InputError(f"line {number}: {flaw}")
        yield line.removeprefix("\ufeff")  # from files joined by cat


def _row(record: Record, name: str, text_field: str, kind: str, encoding: Encoding) -> Row:
    fields, error = record.fields or {}, record.error
    meta = {key: value for key, value in fields.items() if key not in ("id", text_field)}
    text = fields.get(text_field)
    if error or not record.place:
        text, meta = "", {}
    elif text_field not in fields:
        error = f"There is no {text_field!r} field. Name the text's field with --text-field."
    elif not isinstance(text, str):
        error = f"The {text_field!r} field is {json.dumps(text, default=str):.40}. Give a string."
    elif len(text) > MAX_CHARACTERS:
        text, error = "", _TOO_LONG
    place = f"{name}, {record.place}"
    return Row(place, fields.get("id"), text, meta, error, kind, encoding, record=record)


def files_under(paths: Iterable[Path], formats: Container[str]) -> list[Path]:
    """The given files, and those of these formats in the given folders, in a fixed order."""
    found = []
    for path in paths:
        inside = sorted(path.rglob("*")) if path.is_dir() else None
        if inside is None:
            found.append(path)
        else:
            found += [p for p in inside if p.is_file() and FORMATS.get(ending_of(p), "") in formats]
    return found


def read_annotated(
    paths: Iterable[Path], options: ReadOptions | None = None
) -> Iterator[Annotated]:
    """Read CoNLL-U and CoNLL-2012 files, or folders of them, stopping at the first fault."""
    for path in files_under(paths, ("conllu", "conll2012")):
        for row in read_rows(path, options or ReadOptions()):
            if row.error or row.annotated is None:
                cause = row.error or "It has no coreference. Give .conllu or .conll files."
                raise InputError(f"{row.place}: {cause}")
            yield row.annotated
