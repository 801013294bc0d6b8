"""Find the turns of a transcript or a play, which open with a name, and signed letters."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from antecede.core.findings import Place
from antecede.core.pronouns import words
from antecede.core.text import Text
from antecede.english.books import paratext_in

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
# "EDITH" on a line of its own or before a tab, or "Edith." Either may be a heading or prose.
_BARE = re.compile(
    r"(?P<name>(?:(?i:mrs?|dr)\. )?[A-Z][\w'-]+(?: [A-Z][\w'-]+){0,2})"
    r"(?: [(\[][^)\]\n]{1,60}[)\]])?(?:\.?\Z|\.(?= ))"
)
_DIRECTION = re.compile(
    r"(?:\s\[[^\[\]\n]*\]?|\n\([^()\n]*\)|\n(?i:curtain|blackout|the end)"
    r"|\n(?:(?:Enter|Re-enter|Exit) [A-Z]{2}|Exeunt|Exit\.)[^\n]*)\.?\s*\Z"
)
_NO_SPEAKERS = words("from to cc bcc subject re date sent note warning exit exeunt curtain cast")
_NO_SPEAKERS |= {"characters", "dramatis personae", "dramatis personæ"}
_UNNAMED = words("q a question answer")
_SALUTATION = re.compile(r"(?m)^(?:My )?(?i:dear|dearest|darling)\b[^\n,:—-]{0,40}[,:—-]")
_SIGNATURE = re.compile(
    r"(?m)(?:^|[,.] )(?:[\w' ]{0,40}"
    r"\b(?:[Yy]ours?|[Ll]ove|[Rr]egards|wishes|[Ss]incerely|[Ee]ver)\b"
    r"[\w' ]{0,40},\s)(?P<name>(?:[A-Z][\w'-]*\.? ){0,3}[A-Z][\w'-]*)\.?$"
)
_LONGEST_LABEL, _LONGEST_TURN, _USUAL_TURN, _LONGEST_LETTER = 120, 4000, 1000, 20_000


class Turn(NamedTuple):
    start: int
    end: int
    speaker: str  # the same for each of one speaker's turns
    label: Place | None  # of the name, unless it is "Q:" or came from a treebank's notes


def _line_starts(text: Text) -> list[int]:
    paragraphs = (match.end() for match in re.finditer("\n", text.clean))
    return sorted({0, *paragraphs, *(end + 1 for end in text.line_ends)})


def _labels(text: Text) -> Iterator[re.Match[str]]:
    for start in _line_starts(text):
        label = _LABEL.match(text.clean, start, start + _LONGEST_LABEL)
        label = label or _IN_A_PLAY.match(text.clean, start, start + _LONGEST_LABEL)
        if label and _key(label) not in _NO_SPEAKERS:
            yield label


def _bare_names(text: Text) -> Iterator[re.Match[str]]:
    clean = text.clean
    for start, following in pairwise([*_line_starts(text), len(clean) + 1]):
        end = min(following - 1, start + _LONGEST_LABEL)
        if not clean[start:end][:1].isupper():
            continue
        line = text.span(start, end)
        if "\t" in line.text:
            end = text.clean_offset(line.start + len(line.text.partition("\t")[0].rstrip()))
        label = _BARE.match(clean, start, end)
        # With a stop, a name may also be a hard-wrapped sentence's last word, or a whole reply.
        opens, fills = clean[start - 1 : start] in "\n", clean[end : end + 1] in "\n"
        if label and label[0].endswith(".") and (not opens or (fills and label.end() == end)):
            continue
        if label and _key(label) not in _NO_SPEAKERS:
            yield label


def _key(label: re.Match[str]) -> str:
    return label["name"].lower()


def _plain_labels(text: Text, is_person: Callable[[Place], bool]) -> list[re.Match[str]]:
    """`is_person` tells "Ana:" from "Price:". In a transcript, a label that recurs is one too."""
    labels = list(_labels(text))
    people = {_key(label) for label in labels if is_person(label.span("name"))}
    counts = Counter(map(_key, labels))
    # One "TOM." may be a heading or a signature.
    if len(labels) < 2 or len(text.clean) > _LONGEST_TURN * len(labels):
        labels = [label for label in labels if label.re is _LABEL]
    if people:
        people |= {name for name, count in counts.items() if count > 1 or len(counts) == 2}
    return [label for label in labels if _key(label) in people]


def _bare_labels(text: Text, is_person: Callable[[Place], bool]) -> list[re.Match[str]]:
    """They count only where two people take turns all through the text."""
    labels = list(_bare_names(text))
    counts = Counter(map(_key, labels))
    people = {_key(label) for label in labels if is_person(label.span("name"))}
    labels = [label for label in labels if _key(label) in people]
    recur = sum(counts[name] > 1 for name in people)
    fewest = max(len(text.clean) / _USUAL_TURN, text.clean.count("\n") / 4)
    return labels if recur > 1 and len(labels) > fewest else []


def turns_in(text: Text, is_person: Callable[[Place], bool]) -> list[Turn]:
    """A turn ends before the next label or heading, and before the stage directions there."""
    clean = text.clean
    labels = max(_plain_labels(text, is_person), _bare_labels(text, is_person), key=len)
    if not labels:
        return []
    headings = (start for start, _ in paratext_in(text))
    stops, turns = sorted([*headings, *(label.start() for label in labels), len(clean)]), []
    for label in labels:
        start = label.end()
        end = stops[bisect_left(stops, start)]
        # A long stretch with no label is prose, where "Dear Ana: ..." was no turn.
        if (len(labels) == 1 or end - start > _LONGEST_TURN) and "\n" in clean[start:end]:
            end = clean.index("\n", start)
        while direction := _DIRECTION.search(clean, max(start + 1, end - _USUAL_TURN), end):
            end = direction.start()
        name = None if _key(label) in _UNNAMED else label.span("name")
        turns.append(Turn(start, end, _key(label), name))
    return [turn for turn in turns if clean[turn.start : turn.end].strip()]


def letters_in(text: Text, is_person: Callable[[Place], bool]) -> list[Turn]:
    """From "Dear Ana," to a signature after a closing such as "Yours ever,"."""
    clean, letters = text.clean, []
    starts = [match.start() for match in _SALUTATION.finditer(clean)]
    for start, following in zip(starts, [*starts[1:], len(clean)], strict=False):
        signed = _SIGNATURE.search(clean, start, min(following, start + _LONGEST_LETTER))
        if signed and is_person(signed.span("name")):
            letters.append(Turn(start, signed.end(), signed["name"].lower(), signed.span("name")))
    return letters
