"""Find quotations by their marks: straight, curly or single, and over several paragraphs."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence

from antecede.core.findings import Place
from antecede.core.text import Text

_DOUBLE = re.compile(r"\"|``|''(?![^\W\d])|\n|\Z")  # In "''Tis late,'" the second is no mark.
# Not the apostrophes of "'tis" and "the '90s".
_SINGLE_OPENS = re.compile(
    r"(?<![^\s(\[—–-])['`](?=[\w.\"—-]|'\w)(?!(?:tis|twas|twere|twill|em|cause|til|n|\d\ds?)\b)",
    re.IGNORECASE,
)
_SINGLE_CLOSES = re.compile(r"(?<=[.,;:!?\"—–-])'(?!\w)|(?<=[^s\W])(?<!in)'(?!\w)|\n(?!')")
_SINGLE_AFTER_A_WORD = re.compile(r"(?:\w+ ){0,3}\w+'(?!\w)")
_SPACED_SINGLE = re.compile(r"(?<!\S)' (?=[A-Z]|(?<=[,;] ' ))[^\n]{1,2000}?[.,;:!?—-] '(?!\S)")
_LONGEST_SINGLE = 20_000


def quoted_stretches(text: Text) -> list[Place]:
    """Everything between quotation marks, marks included, in order. Inner ones are left out."""
    double, found = list(_double(text)), list[Place]()
    within = Stretches(double)
    for start, end in sorted([*double, *_single(text.clean, within), *_spaced(text.clean, within)]):
        if not found or start >= found[-1][1]:
            found.append((start, end))
    return found


def is_speech(clean: str, place: Place) -> bool:
    """Speech has punctuation of its own or is long, unlike a title or a word in scare quotes."""
    start, end = place
    inside, after = clean[start:end].strip("\"'` "), clean[end : end + 6]
    said = re.match(r",? (said|says|she|he)\b", after) or clean[max(0, start - 2) : start] == ": "
    return bool(inside.endswith(tuple(".,!?;—-")) or inside.count(" ") > 5 or (inside and said))


def _double(text: Text) -> Iterator[Place]:
    clean, opened = text.clean, None
    for mark in _DOUBLE.finditer(clean):
        start, end = mark.span()
        if not mark[0].strip():
            # A speech of several paragraphs opens each one, and closes only the last.
            if opened is not None and not clean.startswith('"', end):
                yield opened, len(clean[opened:start].rstrip()) + opened
                opened = None
        elif (opens := _opens(text, start, end)) is not False and opened is None:
            opened = start
        elif not opens and opened is not None:
            yield opened, end
            opened = None


def _opens(text: Text, start: int, end: int) -> bool | None:
    """None where neither the mark's shape nor the spaces around it tell."""
    before, after = text.clean[max(0, start - 1) : start], text.clean[end : end + 1]
    left, right = not before.strip() or before in "([", not after.strip() or after in ".,;:!?)]"
    if left != right:
        return left
    shape = text.span(start, end).text
    if shape in ("“", "„", "«", "``", "”", "»", "''"):
        return shape in ("“", "„", "«", "``")
    return None if left or not before.isalnum() else False  # a 6" nail


def _single(clean: str, double: "Stretches") -> Iterator[Place]:
    done = 0
    for mark in _SINGLE_OPENS.finditer(clean):
        start = mark.start()
        if start < done or double.holding(start) is not None:
            continue
        close = _SINGLE_CLOSES.search(clean, start + 2, start + _LONGEST_SINGLE)
        short = _SINGLE_AFTER_A_WORD.match(clean, start + 1)
        if short and (close is None or close[0] == "\n" or not mark.string[start + 1].isupper()):
            close = short
        if close is not None and close[0] != "\n":
            yield start, (done := close.end())


def _spaced(clean: str, double: "Stretches") -> Iterator[Place]:
    """Tokenised text sets its marks apart, so only their order tells which ones open."""
    for found in _SPACED_SINGLE.finditer(clean):
        if double.holding(found.start()) is None:
            yield found.span()


class Stretches:
    """Places in order that do not overlap."""

    def __init__(self, places: Sequence[Place]) -> None:
        self.places, self._starts = places, [start for start, _ in places]

    def holding(self, offset: int) -> int | None:
        number = bisect_right(self._starts, offset) - 1
        return number if number >= 0 and offset < self.places[number][1] else None

    def overlaps(self, start: int, end: int) -> bool:
        last = bisect_right(self._starts, end - 1) - 1
        return last >= 0 and start < self.places[last][1]


def speeches(text: Text, said: Callable[[int], float | None] = lambda _: None) -> list[Place]:
    """`said` gives a model's probability that the mark at an offset opens speech, if it has one."""
    found = []
    for place in quoted_stretches(text):
        likely = said(place[0])
        if (likely or 0) > 0.5 or (
            is_speech(text.clean, place) and (likely is None or likely > 0.02)
        ):
            found.append(place)
    return found
