"""A document read from an annotated file, and the builder that its readers share."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from antecede.core.document import Document, Token
from antecede.core.text import Text
from antecede.syntax.stems import lemma_of

Place = tuple[int, int]
_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "``": '"',
    "''": '"',
    "/.": ".",
    "/?": "?",
    "/-": "-",
}
_CLINGS_LEFT = re.compile(r"[.,;:!?%)\]}”’]+$|(n['’]t|['’](s|d|m|ll|re|ve))$|''$|-R.B-$|/.$", re.I)
_CLINGS_RIGHT = re.compile(r"[(\[{“‘$]$|``$|-L.B-$")


@dataclass(frozen=True, slots=True)
class GoldMention:
    """Offsets into the source. `core` is its head, with the rest of a name, where that is known."""

    start: int
    end: int
    core: Place | None = None
    nominal: bool = True  # unlike a clause, an adverb or "this"
    kind: str = ""  # of its entity, such as "person"


@dataclass(frozen=True, slots=True)
class Gold:
    """What the annotators said. It never reaches a resolver."""

    chains: dict[Hashable, list[GoldMention]] = field(default_factory=dict)
    expletives: set[int] = field(default_factory=set)  # their starts
    parts: dict[Hashable, set[Hashable]] = field(default_factory=dict)  # of split antecedents


class Word(NamedTuple):
    """A word as its file has it. Positions count from the start of its document."""

    place: Place
    sentence: int
    head: int | None = None  # the position of its governor, or -1, where there is syntax
    line: int = 0
    empty_nodes: int = 0  # so far in its sentence


@dataclass(frozen=True, slots=True)
class Annotated:
    """`document` is None where the file has words but no syntax."""

    id: str
    source: str
    document: Document | None
    gold: Gold
    genre: str = ""
    lines: Sequence[str] = ()  # of a CoNLL file, as they were
    words: Sequence[Word] = ()
    speakers: Sequence[tuple[int, str]] = ()  # as on `Document`, which there may not be


def split_documents(
    lines: Iterable[str], is_boundary: Callable[[str], object]
) -> Iterator[tuple[int, list[str]]]:
    """Share all of a CoNLL file's lines among its documents, each with its first line's number."""
    held: list[str] = []
    first, end, has_words, parted = 1, 0, False, False
    for line in lines:
        if line.startswith("#"):
            parted = parted or (has_words and bool(is_boundary(line)))
        elif line.strip():
            if parted:
                yield first, held[:end]
                first, held, parted = first + end, held[end:], False
            has_words = True
        held.append(line)
        # Comments go with the words that follow them.
        if not (parted or line.startswith("#")) or "end document" in line[:20]:
            end = len(held)
    if has_words:
        yield first, held


def turns_of(source: str, speakers: Iterable[tuple[int, str]]) -> list[tuple[int, str]]:
    """Where the speaker changes in the clean text, from offsets into the source."""
    turns = [(0, "")]
    for start, name in speakers:
        if name != turns[-1][1]:
            turns.append((start, name))
    text = Text(source) if turns[1:] else None
    return [(text.clean_offset(start), name) for start, name in turns[1:] if text]


class SourceBuilder:
    """Spells out a text from its words, and tells where each one lands."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length, self._gap, self._in_quotes = 0, "", False

    def add(self, word: str, *, gap: str = " ") -> Place:
        """`gap` comes between this word and the next."""
        start = self._length + len(self._gap)
        self._pieces += [self._gap, word]
        self._length, self._gap = start + len(word), gap
        return start, self._length

    def add_unspaced(self, word: str) -> Place:
        """Add a word of a format that does not record spaces, spacing it as in print."""
        opens = bool(_CLINGS_RIGHT.match(word))
        if word == '"':
            self._in_quotes = opens = not self._in_quotes
        if self._gap == " " and (_CLINGS_LEFT.match(word) or (word == '"' and not opens)):
            self._gap = ""
        return self.add(_ESCAPES.get(word, word).replace("\\/", "/"), gap="" if opens else " ")

    def new_paragraph(self) -> None:
        if self._length and self._gap.count("\n") < 2:
            self._gap = "\n\n"

    def widen_gap(self, spaces: str) -> None:
        self._gap += spaces

    def source(self) -> str:
        return "".join(self._pieces)


def make_token(text: Text, position: int, place: Place, tag: str, lemma: str = "") -> Token:
    """The token at a place of the source. Where there is no lemma, it is looked up."""
    start = text.clean_offset(place[0])
    end = text.clean_offset(place[1])
    if end <= start:  # The clean copy dropped it, as it does a mark of emphasis.
        start = max(0, min(start, len(text.clean) - 1))
        end = start + 1
    word = text.clean[start:end] or " "
    lower = word.lower()
    return Token(position, start, end, word, lower, lemma.lower() or lemma_of(lower, tag), tag)
