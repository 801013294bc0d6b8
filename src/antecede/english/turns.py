"""Find the turns of a transcript: lines that open with `Name:`, with or without a time."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from antecede.core.findings import Place
from antecede.core.text import Text

_TIME = r"[\[(]?(?:[\d/.-]{6,10},? )?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?(?: ?[AaPp][Mm])?[\])]?"
_PART = r"[^\W\d_][\w.'-]*"
_LABEL = re.compile(
    rf" ?(?:{_TIME}(?: -)? )?@?(?P<name>{_PART}(?: (?:(?![a-z]){_PART}|\d\d?|de|van|von)){{0,3}}?)"
    rf"(?: ?[(\[][^)\]\n]{{1,30}}[)\]]| {_TIME})?:(?= )"
)


class Turn(NamedTuple):
    start: int
    end: int
    speaker: str  # the same for each of one speaker's turns
    label: Place | None  # of the name, unless it came from a treebank's notes


def _labels(text: Text) -> Iterator[re.Match[str]]:
    paragraphs = (match.end() for match in re.finditer("\n", text.clean))
    for start in sorted({0, *paragraphs, *(end + 1 for end in text.line_ends)}):
        if label := _LABEL.match(text.clean, start, start + 120):
            yield label


def turns_in(text: Text, is_person: Callable[[Place], bool]) -> list[Turn]:
    """`is_person` tells "Ana:" from "Note:". In a transcript, a label that recurs is one too."""
    clean, labels = text.clean, list(_labels(text))
    people = {label["name"].lower() for label in labels if is_person(label.span("name"))}
    counts = Counter(label["name"].lower() for label in labels)
    if people:
        people |= {name for name, count in counts.items() if count > 1 or len(counts) == 2}
    labels = [label for label in labels if label["name"].lower() in people]
    turns = []
    for label, end in zip(labels, [*(m.start() for m in labels[1:]), len(clean)], strict=False):
        # A long stretch with no label is prose, where "Dear Ana: ..." was no turn.
        if (len(labels) == 1 or end - label.end() > 4000) and "\n" in clean[label.end() : end]:
            end = clean.index("\n", label.end())
        turns.append(Turn(label.end(), end, label["name"].lower(), label.span("name")))
    return turns
