"""Read a file as rows: one for a plain text, and many for JSON Lines, CSV or Parquet."""

import json
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from antecede.core.errors import InputError
from antecede.core.text import MAX_CHARACTERS, is_missing
from antecede.formats.annotated import Annotated
from antecede.formats.brackets import read_brackets
from antecede.formats.conll2012 import read_conll2012
from antecede.formats.conllu import read_conllu
from antecede.formats.endings import BOOKS, FORMATS, TABLES, refuse_structured, refuse_unread
from antecede.formats.files import (
    LONG_LINE,
    MAX_LINE,
    Encoding,
    Opened,
    bounded_lines,
    ending_of,
    is_pipe,
    open_text,
)
from antecede.formats.markup.reading import Markup, markup_of
from antecede.formats.tables.csv_rows import read_csv
from antecede.formats.tables.json_rows import json_line as json_line
from antecede.formats.tables.json_rows import read_json
from antecede.formats.tables.parquet_rows import read_parquet
from antecede.formats.tables.records import Record

ANNOTATED = {"conllu": read_conllu, "conll2012": read_conll2012, "ptb": read_brackets}
_TOO_LONG = f"The limit is {MAX_CHARACTERS:,} characters. Split it into several documents."
_UTF8 = Encoding()


@dataclass(frozen=True, slots=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    text_field: str = "text"
    markup: str | None = None  # of the texts whose format does not say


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
    written_in: str | None = None  # as the row or the user says

    @property
    def markup(self) -> Markup | None:
        return markup_of(self.format) or markup_of(self.written_in or "text")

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
    last = ""
    try:
        for row in _parts(path, options, name):
            if not row.between:
                last = f"the row of {row.record.place}" if row.record else row.id
            yield row
    except InputError as error:
        lost = f" Nothing after {last} was read." if last else ""
        yield Row(name, name, error=str(error).removeprefix(f"{path}: ") + lost)


def _parts(path: Path, options: ReadOptions, name: str) -> Iterator[Row]:
    kind, key = format_of(path, options), options.text_field
    if not options.format:
        refuse_unread(path)
    if kind in BOOKS:
        from antecede.formats.books import read_book

        text = read_book(path, kind)
        yield Row(name, name, text, error=_too_long(text), format=kind)
    elif kind == "parquet":
        yield from (_row(record, name, options, kind, _UTF8) for record in read_parquet(path, key))
    elif kind in TABLES:
        with open_text(path, options.encoding, live=is_pipe(path)) as opened:
            tabs, quoted = ending_of(path) in (".tsv", ".tab"), kind == "csv"
            for record in (
                read_json(opened, key)
                if kind == "jsonl"
                else read_csv(opened, name, key, tabs=tabs or not quoted, quoted=quoted)
            ):
                yield _row(record, name, options, kind, opened.encoding)
    elif kind in ANNOTATED:
        with open_text(path, options.encoding) as opened:
            for one in ANNOTATED[kind](_sound_lines(opened), name):
                error = _too_long(one.source)
                yield Row(name, one.id, one.source, {}, error, kind, opened.encoding, one)
    else:
        with open_text(path, options.encoding) as (stream, encoding):
            text = stream.read(MAX_CHARACTERS + 1)
        if kind == "text" and not (options.format or options.markup):
            refuse_structured(text)
        error = _too_long(text) or encoding.flaw(text, whole_file=True)
        yield Row(name, name, text, {}, error, kind, encoding, written_in=options.markup)


def _too_long(text: str) -> str:
    return _TOO_LONG if len(text) > MAX_CHARACTERS else ""


def _sound_lines(opened: Opened) -> Iterator[str]:
    for number, line in enumerate(bounded_lines(opened.stream), 1):
        if flaw := LONG_LINE if len(line) > MAX_LINE else opened.encoding.flaw(line):
            raise InputError(f"line {number}: {flaw}")
        yield line.removeprefix("\ufeff")  # from files joined by cat


def _row(record: Record, name: str, options: ReadOptions, kind: str, encoding: Encoding) -> Row:
    fields, error, text_field = record.fields or {}, record.error, options.text_field
    meta = {key: value for key, value in fields.items() if key not in ("id", text_field)}
    text = fields.get(text_field)
    own = "" if is_missing(meta.get("markup")) else str(meta["markup"]).strip().lower()
    markup = own if own == "text" or markup_of(own) else options.markup
    if error or not record.place:
        text, meta = "", {}
    elif text_field not in fields:
        error = f"There is no {text_field!r} field. Name the text's field with --text-field."
    elif not isinstance(text, str):
        error = f"The {text_field!r} field is {json.dumps(text, default=str):.40}. Give a string."
    elif len(text) > MAX_CHARACTERS:
        text, error = "", _TOO_LONG
    elif own and not markup:
        error = (
            f"There is no markup {own!r:.40}. Write text, markdown, html, srt or vtt, "
            "or if the key means something else, pass --markup."
        )
    place = f"{name}, {record.place}"
    return Row(place, fields.get("id"), text, meta, error, kind, encoding, None, record, markup)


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
