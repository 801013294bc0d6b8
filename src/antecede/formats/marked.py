"""Read passages with their coreference marked in line: `Ana{1} said it{0} was late for her{1}`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from antecede.core.errors import InputError

_BETWEEN = re.compile(r"^===[ \t]*\r?$", re.MULTILINE)
_MARK = re.compile(r"\{(?=[\d:])(?P<entity>\d{0,6})(?::(?P<tag>[A-Z$]+))?\}")
_CLOSES = {
    '"': re.compile(r'"|\n\s*\n|\Z'),
    "“": re.compile(r"”|\n\s*\n|\Z"),
    **dict.fromkeys("'‘", re.compile(r"(?<=[^\w\s])['’](?!\w)|\n\s*\n|\Z")),
}


@dataclass(frozen=True, slots=True)
class Marked:
    """Entity 0 is none. An anchor or a tag is given by the offset at which its word ends."""

    place: str
    source: str
    anchors: list[tuple[int, int]] = field(default_factory=list)
    tags: list[tuple[int, str]] = field(default_factory=list)
    quotes: list[tuple[int, int, int]] = field(default_factory=list)  # start, end and speaker


def read_marked(content: str, name: str) -> Iterator[Marked]:
    """Lines of `===` part the passages. A mark after an opening quotation mark is the speaker.

    >>> (one,) = read_marked('"{1}Go," said Ana{1}.', "a.txt")
    >>> one.source, one.anchors, one.quotes
    ('"Go," said Ana.', [(14, 1)], [(0, 5, 1)])
    """
    line = 1
    for block in _BETWEEN.split(content):
        first = line + block[: len(block) - len(block.lstrip())].count("\n")
        line += block.count("\n")
        if block.strip():
            yield _passage(block.strip(), f"{name}, line {first}")


def _passage(block: str, place: str) -> Marked:
    marked, removed = Marked(place, _MARK.sub("", block)), 0
    for mark in _MARK.finditer(block):
        end = mark.start() - removed
        removed += len(mark[0])
        before = marked.source[max(0, end - 1) : end]
        if not before.strip():
            raise InputError(f"{place}: {mark[0]} follows no word. Put it straight after one.")
        if mark["tag"]:
            marked.tags.append((end, mark["tag"]))
        opens = before in _CLOSES and not marked.source[max(0, end - 2) : end - 1].isalnum()
        if mark["entity"] and opens and (close := _CLOSES[before].search(marked.source, end)):
            stop = close.end() if close[0].strip() else close.start()
            marked.quotes.append((end - 1, stop, int(mark["entity"])))
        elif mark["entity"]:
            marked.anchors.append((end, int(mark["entity"])))
    return marked
