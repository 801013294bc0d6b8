"""Read a file as rows: one for a plain text, and many for JSON Lines, CSV or Parquet."""

import csv
import json
import logging
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from antecede.core.errors import InputError
from antecede.core.text import MAX_CHARACTERS
from antecede.formats.annotated import Annotated
from antecede.formats.brackets import read_brackets
from antecede.formats.conll2012 import read_conll2012
from antecede.formats.conllu import read_conllu
from antecede.formats.files import ending_of, open_text

logger = logging.getLogger("antecede")
FORMATS = {
    **dict.fromkeys((".txt", ".text"), "text"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv"), "csv"),
    ".parquet": "parquet",
    ".conllu": "conllu",
    **dict.fromkeys((".conll", ".conll2012", ".v4_gold_conll", ".gold_conll"), "conll2012"),
    **dict.fromkeys((".ptb", ".mrg", ".parse"), "ptb"),
}
TABLES = ("jsonl", "csv", "parquet")
ANNOTATED = {"conllu": read_conllu, "conll2012": read_conll2012, "ptb": read_brackets}
_NOT_PLAIN = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".xls", ".xlsx", ".zip", ".zst")
_UNDECODED = re.compile("[\udc80-\udcff]")
_LINES_ABOVE_A_HEADER = 20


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
    encoding: str = "utf-8"
    annotated: Annotated | None = None

    @property
    def name(self) -> str:
        return self.place if self.id is None else str(self.id)


def format_of(path: Path, options: ReadOptions) -> str:
    return options.format or FORMATS.get(ending_of(path), "text")


def read_rows(path: Path, options: ReadOptions, name: str | None = None) -> Iterator[Row]:
    """Give a file's rows, lazily. What cannot be read comes back as a row with an error."""
    name = name or ("standard input" if str(path) == "-" else str(path))
    kind = format_of(path, options)
    try:
        if not options.format and ending_of(path) in _NOT_PLAIN:
            raise InputError(f"{path}: this is not plain text. Save it as text or CSV first.")
        if kind == "parquet":
            yield from _parquet(path, name, options.text_field)
            return
        with open_text(path, options.encoding) as (stream, encoding):
            if kind == "jsonl":
                yield from _json_lines(stream, name, options.text_field)
            elif kind == "csv":
                yield from _csv(stream, name, options.text_field)
            elif kind in ANNOTATED:
                for one in ANNOTATED[kind](stream, name):
                    error = _flaw(one.source)
                    yield Row(name, one.id, one.source, error=error, format=kind, annotated=one)
            else:
                text = stream.read(MAX_CHARACTERS + 1)
                yield Row(name, name, text, error=_flaw(text), format=kind, encoding=encoding)
    except InputError as error:
        yield Row(name, name, error=str(error).removeprefix(f"{path}: "))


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


def _flaw(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        return f"The limit is {MAX_CHARACTERS:,} characters. Split it into several documents."
    if match := _UNDECODED.search(text):
        return (
            f"Byte {ord(match[0]) - 0xDC00:#x} does not fit the encoding of the rest. "
            "Pass the file's --encoding."
        )
    return ""


def row_from(fields: Any, place: str, text_field: str = "text", kind: str = "jsonl") -> Row:
    if not isinstance(fields, dict):
        return Row(
            place, error=f'Expected an object such as {{"{text_field}": "..."}} on each line.'
        )
    meta = {key: value for key, value in fields.items() if key not in ("id", text_field)}
    text, error = fields.get(text_field), ""
    if text_field not in fields:
        error = f"There is no {text_field!r} field. Name the text's field with --text-field."
    elif not isinstance(text, str):
        error = f"The {text_field!r} field is {json.dumps(text, default=str):.40}. Give a string."
    return Row(place, fields.get("id"), text, meta, error, kind)


def _json_lines(stream: TextIO, name: str, text_field: str) -> Iterator[Row]:
    for number, line in enumerate(stream, 1):
        place, line = f"{name}, line {number}", line.lstrip("\ufeff")  # from files joined by cat
        if not line.strip():
            continue
        try:
            row = row_from(json.loads(line), place, text_field)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep or too long").removesuffix(" at")
            yield Row(place, error=f"Not valid JSON ({cause}). Put one whole object on each line.")
        else:
            yield Row(place, row.id, error=_flaw(line)) if _UNDECODED.search(line) else row


def _csv(stream: TextIO, name: str, text_field: str) -> Iterator[Row]:
    csv.field_size_limit(2 * MAX_CHARACTERS)
    top = list(islice(stream, _LINES_ABOVE_A_HEADER))
    if not any(line.strip() for line in top):
        return
    above, delimiter, header = _header(top, text_field)
    if any(line.strip(f"{delimiter} \r\n") for line in top[:above]):
        logger.info("%s: the header is on line %d, and what is above is no row.", name, above + 1)
    reader = csv.reader(chain(top[above + 1 :], stream), delimiter=delimiter, strict=True)
    while True:
        place = f"{name}, line {above + reader.line_num + 2}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield Row(place, error=f"Not valid CSV ({error}). Double the quotes within a cell.")
            continue
        if flaw := next(filter(None, map(_flaw, cells)), ""):
            yield Row(place, error=flaw)
        elif any(cell.strip() for cell in cells[len(header) :]):
            cause = f"{len(cells)} cells under {len(header)} headings"
            yield Row(place, error=f"There are {cause}. Quote any cell that holds {delimiter!r}.")
        elif any(cell.strip() for cell in cells):
            named = enumerate(zip(header, cells + [""] * len(header), strict=False), 1)
            fields = {key or f"column {i}": cell for i, (key, cell) in named if key or cell}
            yield row_from(fields, place, text_field, "csv")


def _header(lines: list[str], text_field: str) -> tuple[int, str, list[str]]:
    """The first line that names the text's column. It also shows what separates the cells."""
    wanted = {text_field.lower(): text_field, "id": "id"}
    for number, line in enumerate(lines):
        for delimiter in ",;\t|":
            cells = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter), [])]
            header = [wanted.get(cell.lower(), cell) for cell in cells]
            if text_field in header:
                if twice := [key for key in header if key and header.count(key) > 1]:
                    raise InputError(f"Two columns are headed {twice[0]!r}. Rename one of them.")
                # A lone column has no separator, so its commas are text.
                return number, delimiter if len(header) > 1 else "\x1f", header
    raise InputError(f"No column is headed {text_field!r}. Name the text's with --text-field.")


def _parquet(path: Path, name: str, text_field: str) -> Iterator[Row]:
    try:
        import pyarrow
        from pyarrow import parquet
    except ImportError:
        raise InputError("Reading Parquet needs pyarrow. Install the `parquet` extra.") from None
    try:
        with parquet.ParquetFile(path) as file:
            rows = (row for batch in file.iter_batches(batch_size=64) for row in batch.to_pylist())
            for number, fields in enumerate(rows, 1):
                yield row_from(fields, f"{name}, row {number}", text_field, "parquet")
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(f"This cannot be read as Parquet ({error}). Check the file.") from None


def json_line(row: dict[str, Any]) -> str:
    """One line of JSON that any reader takes: what would break a line or a terminal is escaped."""
    line = json.dumps(row, ensure_ascii=False, default=str)
    return (
        re.sub("[\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda m: f"\\u{ord(m[0]):04x}", line) + "\n"
    )
