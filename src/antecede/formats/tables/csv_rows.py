"""Read CSV and TSV. Python's `csv` parses them; this finds the header, and names what is amiss."""

import csv
import io
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from antecede.core.errors import InputError
from antecede.formats.files import LONG_LINE, MAX_LINE, Opened, bounded_lines
from antecede.formats.tables.records import Record

logger = logging.getLogger("antecede")
_LINES_ABOVE_A_HEADER = 20
_LONE = "\x1f"  # A lone column has no separator, so its commas are text.
_SENTENCE = re.compile(r"\S+ \S+ .*[.!?][\"'”’]?$")
_AS_TEXT = "its quotation mark is read as text, and opens or closes no cell."
_REREADINGS = 4  # of each line, on average, so that the work stays linear


class _Lines:
    """A file's lines from the `first` that is not yet taken, read only as they are needed."""

    def __init__(self, opened: Opened) -> None:
        self._source, self._held, self._offset = bounded_lines(opened.stream), list[str](), 0
        self.first = 1

    def at(self, index: int) -> str:
        while self._offset + index >= len(self._held):
            if not (line := next(self._source, "")):
                return ""
            self._held.append(line)
        return self._held[self._offset + index]

    def take(self, count: int) -> list[str]:
        taken = self._held[self._offset : self._offset + count]
        self._offset, self.first = self._offset + count, self.first + count
        if 2 * self._offset >= len(self._held):
            self._held, self._offset = self._held[self._offset :], 0
        return taken

    def parse(self, start: int, delimiter: str, spaced: bool, most: int = MAX_LINE) -> "_Parsed":
        """The row that begins `start` lines on, if it has at most so many lines."""
        used: list[str] = []

        def feed() -> Iterator[str]:
            size = 0
            while len(used) < most and (line := self.at(start + len(used))):
                used.append(line)
                if (size := size + len(line)) > MAX_LINE:
                    return
                yield line

        reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=spaced, strict=True)
        try:
            return _Parsed(next(reader, []), used, spaced=spaced)
        except csv.Error as error:
            return _Parsed([], used, str(error))


@dataclass(frozen=True, slots=True)
class _Parsed:
    cells: list[str]
    lines: list[str]
    error: str = ""
    spaced: bool = False


@dataclass(frozen=True, slots=True)
class _Header:
    above: int
    length: int  # in lines
    delimiter: str
    keys: list[str]
    spaced: bool  # as in "id, text"

    @property
    def rank(self) -> int:
        """A title may be "Text" or "Text, 2024". A header has more headings, or an id."""
        return (sum(map(bool, self.keys)) > 1) + ("id" in self.keys)


def _header_at(lines: _Lines, start: int, text_field: str, lone: str) -> _Header | None:
    wanted = {"id": "id", text_field.lower(): text_field}
    found = []
    for delimiter in ",;\t|":
        parsed = lines.parse(start, delimiter, True, _LINES_ABOVE_A_HEADER)
        cells = [cell.strip().lstrip("\ufeff") for cell in parsed.cells]
        keys = [wanted.get(cell.lower(), cell) for cell in cells]
        if text_field in keys:
            spaced = len(keys) > 1 and parsed.lines[0].count(f"{delimiter} ") >= len(keys) - 1
            separator = delimiter if len(keys) > 1 else lone
            found.append(_Header(start, len(parsed.lines), separator, keys, spaced))
    return max(found, key=lambda header: len(header.keys), default=None)


def _find_header(lines: _Lines, text_field: str, lone: str, live: bool) -> _Header | None:
    best, start = None, 0
    while start < _LINES_ABOVE_A_HEADER and (line := lines.at(start)):
        header = _header_at(lines, start, text_field, lone)
        # "Ana sends mail, text, and all the rest." is a row.
        if header and (not best or (header.rank > best.rank and not _is_prose(header.keys))):
            best = header
        elif best and (line.count('"') % 2 or (live and line.strip())):
            break  # What follows is within a cell, or has not come yet.
        if best and best.rank == 2:
            break
        start += header.length if header and header is best else 1
    if best is None and (lines.at(start) or any(lines.at(i).strip() for i in range(start))):
        raise InputError(f"No column is headed {text_field!r}. Name the text's with --text-field.")
    if best and len(set(named := list(filter(None, best.keys)))) < len(named):
        twice = next(key for i, key in enumerate(named) if named.index(key) < i)
        raise InputError(f"Two columns are headed {twice!r}. Rename one of them.")
    return best


def _is_prose(cells: Sequence[str]) -> bool:
    return bool(_SENTENCE.search(" ".join(cells)[-200:].strip()))


def read_csv(
    opened: Opened, name: str, text_field: str, *, tabs: bool, live: bool
) -> Iterator[Record]:
    """`tabs` says that the file is called TSV. A `live` one is not read ahead."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE + 1))
    lines = _Lines(opened)
    header = _find_header(lines, text_field, "\t" if tabs else _LONE, live)
    if header is None:
        return
    above = "".join(lines.take(header.above))
    if above.strip(f"{header.delimiter} \r\n"):
        logger.info("%s: the header is on line %d, and what is above is no row.", name, lines.first)
    number, raw = lines.first, "".join(lines.take(header.length))
    if flaw := opened.encoding.flaw(raw):
        raise InputError(f"line {number}: {flaw}")
    yield Record(raw=above + raw)
    yield from _Body(lines, header, opened, name, text_field).records()


class _Body:
    def __init__(
        self, lines: _Lines, header: _Header, opened: Opened, name: str, text_field: str
    ) -> None:
        self._lines, self._header, self._opened, self._name = lines, header, opened, name
        self._text_field, self._column = text_field, header.keys.index(text_field)
        self._said: set[object] = set()
        self._reread = 0

    def records(self) -> Iterator[Record]:
        while self._lines.at(0):
            number, parsed = self._lines.first, self._parse()
            if parsed.error or sum(map(len, parsed.lines)) > MAX_LINE:
                yield self._broken(parsed)
            else:
                yield self._record(number, parsed.cells, self._lines.take(len(parsed.lines)))

    def _warn(self, kind: object, message: str) -> None:
        if kind not in self._said:
            self._said.add(kind)
            logger.warning("%s, %s Later such rows are read alike.", self._name, message)

    def _parse(self) -> _Parsed:
        header, lines, width = self._header, self._lines, len(self._header.keys)
        parsed = lines.parse(0, header.delimiter, header.spaced)
        if any(cell.lstrip(" ").startswith('"') for cell in _unquoted(parsed)):
            spaced = lines.parse(0, header.delimiter, True)  # 1, "Ana left, and she waved."
            if not spaced.error or (width > 1 and header.delimiter != "\t"):
                parsed = spaced
        place = f"line {lines.first}"
        if any(cell.count('"') % 2 for cell in _unquoted(parsed)):
            self._warn("plain", f"{place}: {_AS_TEXT}")
        if len(parsed.lines) == 1 and not parsed.error:
            return parsed
        plain = [line.rstrip("\r\n").split(header.delimiter) for line in parsed.lines[:1000]]
        plain = [cells for cells in plain if cells != [""]]
        rows_too = len(plain) > 1 < width and all(len(cells) == width for cells in plain)
        # Most programs that write TSV quote nothing, so that a quotation mark is only text.
        if header.delimiter == "\t" and len(plain[0]) == width and (parsed.error or rows_too):
            self._warn("plain", f"{place}: {_AS_TEXT}")
            self._reread += len(parsed.lines) - 1
            if self._may_reread(parsed):
                return _Parsed(plain[0], parsed.lines[:1])
        elif not parsed.error and len(plain) > 1 < width and _are_numbered(plain):
            self._warn(
                "numbered",
                f"{place}: a quoted cell runs to line {lines.first + len(parsed.lines) - 1}, over "
                "what look like rows. If they are, close its quotation mark.",
            )
        return parsed

    def _may_reread(self, parsed: _Parsed) -> bool:
        return self._reread <= _REREADINGS * (self._lines.first + len(parsed.lines))

    def _broken(self, parsed: _Parsed) -> Record:
        """An open quote has run on into the next rows. They are read again, each by itself."""
        number, count = self._lines.first, len(parsed.lines)
        if len(parsed.lines[0]) > MAX_LINE:
            self._lines.take(1)
            return Record(f"line {number}", error=LONG_LINE)
        cause = parsed.error or "too long"
        if count > 1 or "end of data" in cause:
            cause = "a quotation mark opens a cell and is not closed"
        error = f"Not valid CSV ({cause}). Quote the whole cell, and double the quotes within it."
        self._reread += count - 1
        if count == 1 or self._may_reread(parsed):
            return Record(f"line {number}", error=error, raw=self._lines.take(1)[0])
        place = f"lines {number} to {number + count - 1}"
        return Record(place, error=error, raw="".join(self._lines.take(count)))

    def _record(self, number: int, cells: list[str], lines: list[str]) -> Record:
        keys, delimiter = self._header.keys, self._header.delimiter
        place, raw = f"line {number}", "".join(lines)
        count = f"{len(cells)} cell{'s' * (len(cells) != 1)} under {len(keys)} headings"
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
            self._warn("header", f"{place}: this repeats the header, and is no row.")
            return Record(raw=raw)
        if len(cells) != len(keys):
            self._warn(len(cells), f"{place}: there are {count}. The last are taken to be empty.")
        named = enumerate(zip(keys, cells + [""] * len(keys), strict=False), 1)
        fields = {key or f"column {i}": cell for i, (key, cell) in named if key or cell}
        return Record(place, fields, "", raw, partial(self._respelled, cells, raw))

    def _respelled(self, cells: list[str], raw: str, text: str) -> str:
        delimiter, body, new = self._header.delimiter, raw.rstrip("\r\n"), cells.copy()
        new[self._column] = disarmed(text, cells[self._column])
        if delimiter == "\t" and body.split("\t") == cells and not re.search("[\t\r\n]", text):
            return "\t".join(new) + raw[len(body) :]  # It quoted nothing, and still does not.
        return csv_line(new, delimiter).removesuffix("\r\n") + raw[len(body) :]


def _unquoted(parsed: _Parsed) -> Iterator[str]:
    """The cells that have a quotation mark, though they were not quoted."""
    raw, at = "".join(parsed.lines), 0
    for cell in parsed.cells:
        at += parsed.spaced and _run_of_spaces(raw, at)
        if raw.startswith('"', at):
            at += cell.count('"') + 2
        elif '"' in cell:
            yield cell
        at += len(cell) + 1


def _run_of_spaces(raw: str, start: int) -> int:
    return next((i for i in range(start, len(raw)) if raw[i] != " "), len(raw)) - start


def _are_numbered(rows: list[list[str]]) -> bool:
    """Say whether lines begin alike, as "q17" and "q18" do."""
    shapes = {re.sub(r"\d+", "0", cells[0]) for cells in rows if len(cells) > 1}
    return len(shapes) == 1 and "0" in shapes.pop() and all(len(cells) > 1 for cells in rows)


def disarmed(cell: str, earlier: str = "") -> str:
    """A cell that a spreadsheet will not run, unless the user's own cell began in the same way."""
    start = cell.lstrip()[:1]
    return f"'{cell}" if start in tuple("=+-@") and start != earlier.lstrip()[:1] else cell


def csv_line(cells: Sequence[str], delimiter: str) -> str:
    """With CRLF at its end: `csv` quotes only those line breaks that its own line end has."""
    line = io.StringIO()
    csv.writer(line, delimiter="," if delimiter == _LONE else delimiter).writerow(cells)
    return line.getvalue()
