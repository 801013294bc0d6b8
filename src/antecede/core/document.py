"""Words, phrases and sentences. Their offsets point into the clean copy of the text."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from antecede.core.text import Text

CLAUSES = frozenset({"S", "SINV", "SQ"})
#: Longer sentences are cut, so that no work within a sentence can grow with the text.
MAX_SENTENCE_WORDS = 200


class Token(NamedTuple):
    position: int  # in its sentence
    start: int
    end: int
    text: str
    lower: str
    lemma: str
    tag: str  # Penn's
    entity: str = ""  # a named-entity type, where a recogniser ran
    head: int = -1  # the position of its governor, where the input had dependencies
    relation: str = ""


class Phrase:
    """A node of a Penn-style tree over the words from `start` up to `end`. A leaf is a word."""

    __slots__ = ("children", "end", "function", "head", "label", "parent", "start")

    def __init__(
        self, label: str, head: Token, children: Sequence["Phrase"] = (), function: str = ""
    ) -> None:
        self.label, self.head, self.children = label, head, children
        self.function = function  # such as "SBJ" or "LOC-CLR"
        self.parent: Phrase | None = None
        start, end = head.position, head.position + 1
        for child in children:
            child.parent = self
            if child.start < start:
                start = child.start
            if child.end > end:
                end = child.end
        self.start: int = start
        self.end: int = end

    def ancestors(self) -> Iterator["Phrase"]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def child(self, label: str) -> "Phrase | None":
        return next((child for child in self.children if child.label == label), None)

    def covers(self, other: "Phrase") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(frozen=True, slots=True, eq=False)
class Sentence:
    tokens: Sequence[Token]
    tree: Phrase

    def __reduce__(self) -> tuple[Any, ...]:
        """Go to a worker as a flat list: pickle would overflow the stack on a deep tree."""
        nodes = [self.tree]
        for node in nodes:
            nodes += node.children
        flat = [(n.label, n.head.position, len(n.children), n.function) for n in nodes]
        return _unflatten, (self.tokens, flat)


def _unflatten(tokens: Sequence[Token], flat: list[tuple[str, int, int, str]]) -> Sentence:
    built: deque[Phrase] = deque()
    for label, head, count, function in reversed(flat):
        children = [built.popleft() for _ in range(count)]
        built.append(Phrase(label, tokens[head], children[::-1], function))
    return Sentence(tokens, built[0])


@dataclass(frozen=True, slots=True, eq=False)
class Document:
    """A text that came with its syntax, and so is not parsed again."""

    text: Text
    sentences: Sequence[Sentence]
    #: For evaluation on gold mentions: only noun phrases headed at these offsets are mentions.
    mention_heads: frozenset[int] | None = None
    #: Where each turn starts in the clean text, and whose it is, if the file says so.
    speakers: Sequence[tuple[int, str]] = ()
