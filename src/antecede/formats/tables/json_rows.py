"""Read JSON Lines, or a JSON array of objects, and write a line of JSON."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from antecede.formats.files import LONG_LINE, MAX_LINE, Opened, bounded_lines
from antecede.formats.tables.records import Record

MAX_DEPTH = 100
TOO_DEEP = f"The row is nested over {MAX_DEPTH} deep. Flatten it."
_DECODER = json.JSONDecoder()
# An array of objects, or an object that is spread over lines.
_NOT_BY_LINES = re.compile(r"\s*(?:\[\s*(?:\{|\]?\s*$)|\{\s*$)")
_PUNCTUATION = re.compile(r"[\s,:]*")


def json_line(row: dict[str, Any]) -> str:
    """One line of JSON that any reader takes: what would break a line or a terminal is escaped."""
    return json_text(row) + "\n"


def json_text(value: Any) -> str:
    try:
        text = json.dumps(value, ensure_ascii=False, default=str, allow_nan=False)
    except ValueError:
        text = json.dumps(_finite(value), ensure_ascii=False, default=str)
    return re.sub("[\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda m: f"\\u{ord(m[0]):04x}", text)


def _finite(value: Any) -> Any:
    """JSON has no NaN, which in a table means a missing value, and no infinity."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else json.dumps(value)
    return value


def is_too_deep(value: Any) -> bool:
    """Python's own limit would be met later, and at another depth in each place."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        nests = [v.values() if isinstance(v, dict) else v for v in level if type(v) in (dict, list)]
        if not nests:
            return False
        level = [item for nest in nests for item in nest]
    return True


def read_json(opened: Opened, text_field: str) -> Iterator[Record]:
    started = False
    for number, line in enumerate(bounded_lines(opened.stream), 1):
        if line.startswith("\ufeff"):  # from files joined by cat
            yield Record(raw="\ufeff")
            line = line[1:]
        if not started and _NOT_BY_LINES.match(line):
            rest = opened.stream.read(max(0, MAX_LINE + 1 - len(line)))
            yield from _spread(line + rest, number, opened, text_field)
            return
        if len(line) > MAX_LINE:
            started = True
            yield Record(f"line {number}", error=LONG_LINE)
        elif line.strip():
            started = True
            yield _record(line, f"line {number}", opened, text_field)
        else:
            yield Record(raw=line)


def _record(raw: str, place: str, opened: Opened, text_field: str) -> Record:
    keys: list[str] = []

    def as_dict(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        keys[:] = (key for key, _ in pairs)  # The row itself is the last object to close.
        return dict(pairs)

    flaw = opened.encoding.flaw(raw)
    try:
        fields = json.loads(raw, object_pairs_hook=as_dict)
    except (ValueError, RecursionError) as error:
        invalid = f"Not valid JSON ({_cause(error)}). Put one whole object on each line."
        return Record(place, error=flaw or invalid, raw=raw)
    if not isinstance(fields, dict):
        expected = f'Expected an object such as {{"{text_field}": "..."}} on each line.'
        return Record(place, error=expected, raw=raw)
    if is_too_deep(fields):
        identifier = None if is_too_deep(fields.get("id")) else fields.get("id")
        return Record(place, {"id": identifier}, TOO_DEEP, raw)
    if len(keys) > len(fields):
        flaw = flaw or f"The key {Counter(keys).most_common(1)[0][0]!r:.40} comes twice. Drop one."
    return Record(place, fields, flaw, raw, partial(_respelled, raw, text_field))


def _cause(error: Exception) -> str:
    return str(getattr(error, "msg", "too deep or too long")).removesuffix(" at")


def _inside(text: str, start: int) -> Iterator[tuple[Any, int, int]]:
    """The items, or the keys and values, of a valid array or object, each with its offsets."""
    end = start + 1
    while text[start := _skip(text, end)] not in "]}":
        value, end = _DECODER.raw_decode(text, start)
        yield value, start, end


def _skip(text: str, start: int) -> int:
    return match.end() if (match := _PUNCTUATION.match(text, start)) else start


def _respelled(raw: str, text_field: str, text: str) -> str:
    members = _inside(raw, raw.index("{"))
    pairs = zip(members, members, strict=True)
    _, start, end = next(value for (key, _, _), value in pairs if key == text_field)
    spelled = json.dumps(text) if raw.isascii() else json_text(text)
    return raw[:start] + spelled + raw[end:]


def _spread(text: str, line: int, opened: Opened, text_field: str) -> Iterator[Record]:
    """Read JSON whose line ends mean nothing. A fault hides where the next row starts."""
    advice = "Save it as JSON Lines, with one object on each line."
    if len(text) > MAX_LINE:
        limit = f"The limit for a JSON array is {MAX_LINE:,} characters."
        yield Record(f"line {line}", error=f"{limit} {advice}")
        return
    done = end = count = 0
    while (start := _skip(text, end)) < len(text):
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            line += text.count("\n", done, getattr(error, "pos", start))
            lost = f"No row after the first {count} was read" if count else "No row was read"
            cause = f"Not a valid JSON array or object ({_cause(error)}). {lost}. Mend it."
            yield Record(f"line {line}", error=cause, raw=text[done:])
            return
        for _, first, last in _inside(text, start) if type(value) is list else [(0, start, end)]:
            yield Record(raw=text[done:first])
            line, count = line + text.count("\n", done, first), count + 1
            yield _record(text[first:last], f"line {line}, item {count}", opened, text_field)
            line, done = line + text.count("\n", first, last), last
    yield Record(raw=text[done:])
