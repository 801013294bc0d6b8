"""Tell the line breaks that a writer meant from those that only wrap a paragraph."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

_END = r"(?:\r\n|[\r\n\f\v\x85\u2028\u2029])"
# The line's end, any blank lines after it, and the next line's indent.
_BREAK = re.compile(rf"(?:{_END}|\Z)(?P<blank>(?:[ \t]*+{_END})*+)(?P<indent>[ \t]*)")
_FENCE = re.compile(r"[ \t]*(?:```|~~~)")
_ITEM = re.compile(r"[-*+•#>]+ |[|<]|\d+[.)] |[\[(]?\d+:\d\d|(?:[A-Z][\w.'-]* ?){1,3}: ")
# Two spaces after a sentence are a typist's habit, and no gap between columns.
_COLUMNS = re.compile(r"""\S(?:\t|   )\s*\S|[^\s.?!:;"'’”)]  \S""")
_WORD = re.compile(r"\S{0,30}")
_NARROWEST, _WIDEST = 50, 130  # that anyone wraps prose at
_FULL = 0.8  # Wrapping by eye, or for a proportional font, leaves lines this short.
_SHORTEST_STANZA = 4  # lines


class Break(NamedTuple):
    start: int
    end: int
    kind: Literal["wrap", "line", "paragraph"]
    ends_a_row: bool = False  # of a table that is aligned with spaces


class _Line(NamedTuple):
    ending: re.Match[str]
    length: int
    reach: int  # its length with the next word on it
    may_wrap: bool
    mid_sentence: bool  # whether the next line starts in lower case
    has_columns: bool


def breaks_in(source: str) -> Iterator[Break]:
    """The end of each line. A wrap covers the next line's indent. Verse, tables, lists, turns and
    code keep their lines.

    >>> prose = "The ferryman, a tall man with a lantern, took her ticket\\nand read it.\\nGo on."
    >>> [found.kind for found in breaks_in(prose)]
    ['wrap', 'line', 'line']
    """
    lines = list(_lines(source))
    width = _width([line for line in lines if line.may_wrap])
    for block in _runs(lines, lambda line: bool(line.ending["blank"])):
        table = len(block) > 1 and 2 * sum(line.has_columns for line in block) > len(block)
        for run in _runs(block, lambda line: not line.may_wrap):
            prose = width is not None and not table and not _is_verse(run, width)
            for line in run:
                match, full = line.ending, line.reach > _FULL * (width or 0)
                if prose and line.may_wrap and full and line.length <= _WIDEST:
                    yield Break(*match.span(), "wrap")
                else:
                    kind: Literal["line", "paragraph"] = "paragraph" if match["blank"] else "line"
                    yield Break(match.start(), match.start("indent"), kind, table)


def _lines(source: str) -> Iterator[_Line]:
    start, indent, fenced = 0, 0, False
    for match in _BREAK.finditer(source):
        end, fence = match.end(), bool(_FENCE.match(source, start))
        fenced ^= fence
        mid_sentence = source[end : end + 1].islower()
        opens = len(match["indent"]) > indent and not mid_sentence
        opens = opens or bool(_ITEM.match(source, end, end + 60) or _FENCE.match(source, end))
        may_wrap = not (match["blank"] or fence or fenced or opens or end == len(source))
        length, word = match.start() - start, _WORD.match(source, end)
        reach = length + 1 + len(word[0] if word else "")
        has_columns = length <= _WIDEST and bool(_COLUMNS.search(source, start, match.start()))
        yield _Line(match, length, reach, may_wrap, mid_sentence, has_columns)
        start, indent = match.start("indent"), len(match["indent"])


def _runs(lines: Sequence[_Line], is_last: Callable[[_Line], bool]) -> Iterator[Sequence[_Line]]:
    start = 0
    for end, line in enumerate(lines, 1):
        if is_last(line) or end == len(lines):
            yield lines[start:end]
            start = end


def _is_verse(run: Sequence[_Line], width: int) -> bool:
    """Its lines start with capitals: too many for chance, or where the word would have fitted."""
    if any(line.mid_sentence for line in run[:-1]):
        return False
    return len(run) >= _SHORTEST_STANZA or any(line.reach <= width for line in run[:-1])


def _width(lines: Sequence[_Line]) -> int | None:
    """Where the text was wrapped, if it was: prose then breaks in the middle of its sentences."""
    lengths = sorted(line.length for line in lines if line.mid_sentence)
    width = lengths[len(lengths) * 3 // 4] if lengths else 0
    full = sum(line.reach > _FULL * width for line in lines)
    return width if _NARROWEST <= width <= _WIDEST and len(lengths) * 4 >= full else None
