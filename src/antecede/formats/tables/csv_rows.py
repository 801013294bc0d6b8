"""Read CSV and TSV. Python's `csv` parses them; this finds the header, and names what is amiss."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice, tee
from typing import NamedTuple

from antecede.core.errors import InputError, counted
from antecede.formats.files import LONG_LINE, MAX_LINE, Opened, bounded_lines
from antecede.formats.tables.records import Record

logger = logging.getLogger("antecede")
_LINES_ABOVE_A_HEADER = 20
_LONE = "\x1f"  # A lone column has no separator, so its commas are text.
_QUOTE_IT = "Quote the whole cell, and double the quotes within it."
_UNQUOTED = "If the file quotes nothing, pass --input-format unquoted-tsv."


class _Header(NamedTuple):
    keys: list[str]
    delimiter: str
    spaced: bool  # as in "id, text"
    length: int  # in lines


def _header(lines: Iterator[str], text_field: str) -> _Header | None:
    """The first row as a header, if some delimiter gives it the text's heading."""
    wanted, found = {"id": "id", text_field.lower(): text_field}, []
    for delimiter, ahead in zip(",;\t|", tee(lines, 4), strict=True):
        ahead, raw = tee(islice(ahead, _LINES_ABOVE_A_HEADER))
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells = [cell.strip().lstrip("\ufeff") for cell in next(reader, [])]
        except csv.Error:
            continue
        keys = [wanted.get(cell.lower(), cell) for cell in cells]
        if text_field in keys:
            spaced = next(raw).count(f"{delimiter} ") >= len(keys) - 1 > 0
            found.append(_Header(keys, delimiter, spaced, reader.line_num))
    return max(found, key=lambda header: len(header.keys), default=None)


def read_csv(
    opened: Opened, name: str, text_field: str, *, tabs: bool, quoted: bool
) -> Iterator[Record]:
    """`tabs` says that the file is called TSV. Unless it is `quoted`, quotation marks are text."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE + 1))
    lines, above = bounded_lines(opened.stream), list[str]()
    while True:
        lines, ahead = tee(lines)
        header = _header(ahead, text_field)
        del ahead  # or `tee` would keep every line for it
        if header or len(above) == _LINES_ABOVE_A_HEADER or not (line := next(lines, "")):
            break
        above.append(line)
    if header is None:
        if "".join(above).strip() or len(above) == _LINES_ABOVE_A_HEADER:
            message = f"No column is headed {text_field!r}. Name the text's with --text-field."
            raise InputError(message)
        return
    if twice := [key for key, count in Counter(header.keys).items() if key and count > 1]:
        raise InputError(f"Two columns are headed {twice[0]!r}. Rename one of them.")
    number, raw = len(above) + 1, "".join(islice(lines, header.length))
    if flaw := opened.encoding.flaw(raw):
        raise InputError(f"line {number}: {flaw}")
    if "".join(above).strip(f"{header.delimiter} \r\n"):
        logger.info("%s: the header is on line %d, and what is above is no row.", name, number)
    if len(header.keys) == 1:
        header = header._replace(delimiter="\t" if tabs else _LONE)
    yield Record(raw="".join(above) + raw)
    yield from _Body(header, opened, name, text_field).records(lines, number, quoted)


class _Body:
    def __init__(self, header: _Header, opened: Opened, name: str, text_field: str) -> None:
        self._header, self._opened, self._name, self._text_field = header, opened, name, text_field
        self._column, self._said = header.keys.index(text_field), set[str]()
        self._advice = f"{_QUOTE_IT} {_UNQUOTED}" if header.delimiter == "\t" else _QUOTE_IT

    def records(self, lines: Iterator[str], header_line: int, quoted: bool) -> Iterator[Record]:
        header, number, started = self._header, header_line + self._header.length, False
        for first in lines:
            used = [first]
            reader = csv.reader(
                _row_lines(lines, used),
                delimiter=header.delimiter,
                skipinitialspace=header.spaced,
                quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
                strict=True,
            )
            try:
                cells, error = next(reader, []), ""
            except csv.Error as cause:
                cells, error = [], f"Not valid CSV ({cause}). {self._advice}"
            if len(first) > MAX_LINE:
                record = Record(f"line {number}", error=LONG_LINE)
            elif error := error or self._joined_rows(used):
                last = number + len(used) - 1
                place = f"lines {number} to {last}" if last > number else f"line {number}"
                record = Record(place, error=error, raw="".join(used))
            else:
                record = self._record(f"line {number}", cells, "".join(used))
                if quoted and record.raw.count('"') % 2:
                    self._warn(f"line {number}", "a lone quotation mark is read as text.")
            if record.place and not started and self._is_a_fuller_header(used):
                raise InputError(
                    f"Lines {header_line} and {number} could each be the header. "
                    "If the first is a title, delete it. If not, quote the second's text."
                )
            yield record
            number, started = number + len(used), started or bool(record.place)

    def _is_a_fuller_header(self, lines: list[str]) -> bool:
        """A title may be "Text" or "Text, 2024"."""
        keys, other = self._header.keys, _header(iter(lines), self._text_field)
        if other is None or "id" in keys:
            return False
        return "id" in other.keys or sum(map(bool, other.keys)) > sum(map(bool, keys))

    def _joined_rows(self, lines: list[str]) -> str:
        """Two stray quotation marks make valid CSV of the rows between them, as one cell."""
        width, delimiter = len(self._header.keys), self._header.delimiter
        rows = [line.split(delimiter) for line in lines if line.strip()]
        if len(rows) < 2 or width == 1 or any(len(cells) < width for cells in rows):
            return ""
        shapes = {re.sub(r"\d+", "0", cells[0]) for cells in rows}  # "q17" and "q18" have one.
        if delimiter == "\t" or (len(shapes) == 1 and "0" in shapes.pop()):
            return f"A quoted cell runs over what look like rows. {self._advice}"
        return ""

    def _record(self, place: str, cells: list[str], raw: str) -> Record:
        keys, delimiter = self._header.keys, self._header.delimiter
        count = f"{counted(len(cells), 'cell')} under {counted(len(keys), 'heading')}"
        if not any(cell.strip() for cell in cells):
            return Record(raw=raw)
        if flaw := self._opened.encoding.flaw(raw):
            return Record(place, error=flaw, raw=raw)
        if any(cell.strip() for cell in cells[len(keys) :]):
            error = f"There are {count}. Quote any cell that holds {delimiter!r}."
            return Record(place, error=error, raw=raw)
        if len(cells) <= self._column:
            error = f"There is no text: {count}. Quote any cell that holds a line break."
            return Record(place, error=error, raw=raw)
        if len(keys) > 1 and [c.strip(" \ufeff").lower() for c in cells] == [*map(str.lower, keys)]:
            self._warn(place, "this repeats the header, and is no row.")
            return Record(raw=raw)
        if len(cells) != len(keys):
            self._warn(place, f"there are {count}. The last are taken to be empty.")
        named = enumerate(zip(keys, cells + [""] * len(keys), strict=False), 1)
        fields = {key or f"column {i}": cell for i, (key, cell) in named if key or cell}
        return Record(place, fields, "", raw, partial(self._respelled, cells, raw))

    def _warn(self, place: str, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            logger.warning("%s, %s: %s Later such rows are read alike.", self._name, place, message)

    def _respelled(self, cells: list[str], raw: str, text: str) -> str:
        delimiter, body, new = self._header.delimiter, raw.rstrip("\r\n"), cells.copy()
        new[self._column] = disarmed(text, cells[self._column])
        if delimiter == "\t" and body.split("\t") == cells and not re.search("[\t\r\n]", text):
            return "\t".join(new) + raw[len(body) :]  # It quoted nothing, and still does not.
        return csv_line(new, delimiter).removesuffix("\r\n") + raw[len(body) :]


def _row_lines(rest: Iterator[str], used: list[str]) -> Iterator[str]:
    """The one line in `used`, and as many more as are asked for, which are added to it."""
    yield used[0]
    size = len(used[0])
    while size <= MAX_LINE and (line := next(rest, "")):
        used.append(line)
        size += len(line)
        yield line


def disarmed(cell: str, earlier: str = "") -> str:
    """A cell that a spreadsheet will not run, unless the user's own cell began in the same way."""
    start = cell.lstrip()[:1]
    return f"'{cell}" if start in tuple("=+-@") and start != earlier.lstrip()[:1] else cell


def csv_line(cells: Sequence[str], delimiter: str) -> str:
    """With CRLF at its end: `csv` quotes only those line breaks that its own line end has."""
    line = io.StringIO()
    csv.writer(line, delimiter="," if delimiter == _LONE else delimiter).writerow(cells)
    return line.getvalue()
