"""Tell the line breaks that a writer meant from those that only wrap a paragraph."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

_END = r"(?:\r\n|[\r\n\f\v\x85\u2028\u2029])"
# The line's end, any blank lines after it, and the next line's indent.
_BREAK = re.compile(rf"{_END}(?P<blank>(?:[ \t]*+{_END})*+)(?P<indent>[ \t]*)")
_FENCE = re.compile(r"[ \t]*(?:```|~~~)")
_ITEM = re.compile(r"[-*+•#>]+ |[|<]|\d+[.)] |[\[(]?\d+:\d\d|(?:[A-Z][\w.'-]* ?){1,3}: ")
_WORD = re.compile(r"\S{0,30}")
_NARROWEST, _WIDEST = 50, 130  # that anyone wraps prose at
_FULL = 0.8  # Wrapping by eye, or for a proportional font, leaves lines this short.


class Break(NamedTuple):
    start: int
    end: int
    kind: Literal["wrap", "line", "paragraph"]


class _Joint(NamedTuple):
    """A break that may be a wrap. `reach` is the line's length with the next word on it."""

    length: int
    reach: int
    mid_sentence: bool


def breaks_in(source: str) -> Iterator[Break]:
    """A wrap covers the next line's indent. Verse, lists, turns and code keep their lines.

    >>> prose = "The ferryman, a tall man with a lantern, took her ticket\\nand read it.\\nGo on."
    >>> [found.kind for found in breaks_in(prose)]
    ['wrap', 'line']
    """
    found = list(_joints(source))
    width = _width([joint for _, joint in found if joint])
    for match, joint in found:
        if width and joint and joint.reach > _FULL * width and joint.length <= _WIDEST:
            yield Break(*match.span(), "wrap")
        else:
            kind: Literal["line", "paragraph"] = "paragraph" if match["blank"] else "line"
            yield Break(match.start(), match.start("indent"), kind)


def _joints(source: str) -> Iterator[tuple[re.Match[str], _Joint | None]]:
    start, indent, fenced = 0, 0, False
    for match in _BREAK.finditer(source):
        end, fence = match.end(), bool(_FENCE.match(source, start))
        fenced ^= fence
        mid_sentence = source[end : end + 1].islower()
        opens = len(match["indent"]) > indent and not mid_sentence
        opens = opens or bool(_ITEM.match(source, end, end + 60) or _FENCE.match(source, end))
        if match["blank"] or fence or fenced or opens:
            yield match, None
        else:
            length, word = match.start() - start, _WORD.match(source, end)
            yield match, _Joint(length, length + 1 + len(word[0] if word else ""), mid_sentence)
        start, indent = match.start("indent"), len(match["indent"])


def _width(joints: list[_Joint]) -> int | None:
    """Where the text was wrapped, if it was: prose then breaks in the middle of its sentences."""
    lengths = sorted(joint.length for joint in joints if joint.mid_sentence)
    width = lengths[len(lengths) * 3 // 4] if lengths else 0
    full = sum(joint.reach > _FULL * width for joint in joints)
    return width if _NARROWEST <= width <= _WIDEST and len(lengths) * 4 >= full else None
