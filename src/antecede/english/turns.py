"""Find the turns of a transcript or a play, which open with a name, and signed letters."""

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
_IN_A_PLAY = re.compile(
    r"(?P<name>(?:MRS?\. |DR\. )?[A-Z]{2,}(?: [A-Z]{2,}){0,2})"
    r"(?: [(\[][^)\]\n]{1,60}[)\]])?\.(?=\s\S)"
)
_SALUTATION = re.compile(r"(?m)^(?:My )?(?i:dear|dearest|darling)\b[^\n,:—-]{0,40}[,:—-]")
_SIGNATURE = re.compile(
    r"(?m)(?:^|[,.] )(?:[\w' ]{0,40}"
    r"\b(?:[Yy]ours?|[Ll]ove|[Rr]egards|wishes|[Ss]incerely|[Ee]ver)\b"
    r"[\w' ]{0,40},\s)(?P<name>(?:[A-Z][\w'-]*\.? ){0,3}[A-Z][\w'-]*)\.?$"
)
_LONGEST_TURN, _LONGEST_LETTER = 4000, 20_000


class Turn(NamedTuple):
    start: int
    end: int
    speaker: str  # the same for each of one speaker's turns
    label: Place | None  # of the name, unless it came from a treebank's notes


def _labels(text: Text) -> Iterator[re.Match[str]]:
    paragraphs = (match.end() for match in re.finditer("\n", text.clean))
    for start in sorted({0, *paragraphs, *(end + 1 for end in text.line_ends)}):
        label = _LABEL.match(text.clean, start, start + 120)
        if label := label or _IN_A_PLAY.match(text.clean, start, start + 120):
            yield label


def turns_in(text: Text, is_person: Callable[[Place], bool]) -> list[Turn]:
    """`is_person` tells "Ana:" from "Note:". In a transcript, a label that recurs is one too."""
    clean, labels = text.clean, list(_labels(text))
    people = {label["name"].lower() for label in labels if is_person(label.span("name"))}
    counts = Counter(label["name"].lower() for label in labels)
    # One "TOM." may be a heading or a signature.
    if len(labels) < 2 or len(clean) > _LONGEST_TURN * len(labels):
        labels = [label for label in labels if label.re is _LABEL]
    if people:
        people |= {name for name, count in counts.items() if count > 1 or len(counts) == 2}
    labels = [label for label in labels if label["name"].lower() in people]
    turns = []
    for label, end in zip(labels, [*(m.start() for m in labels[1:]), len(clean)], strict=False):
        # A long stretch with no label is prose, where "Dear Ana: ..." was no turn.
        if (len(labels) == 1 or end - label.end() > _LONGEST_TURN) and "\n" in clean[
            label.end() : end
        ]:
            end = clean.index("\n", label.end())
        turns.append(Turn(label.end(), end, label["name"].lower(), label.span("name")))
    return turns


def letters_in(text: Text, is_person: Callable[[Place], bool]) -> list[Turn]:
    """From "Dear Ana," to a signature after a closing such as "Yours ever,"."""
    clean, letters = text.clean, []
    starts = [match.start() for match in _SALUTATION.finditer(clean)]
    for start, following in zip(starts, [*starts[1:], len(clean)], strict=False):
        signed = _SIGNATURE.search(clean, start, min(following, start + _LONGEST_LETTER))
        if signed and is_person(signed.span("name")):
            letters.append(Turn(start, signed.end(), signed["name"].lower(), signed.span("name")))
    return letters
