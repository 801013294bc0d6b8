"""The reader's dependencies as our phrase trees."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from antecede.core.document import Sentence, Token
from antecede.core.text import Text
from antecede.runtime.reader.layout import KINDS
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.reading import Reading, Tagged
from antecede.syntax.lemmas import lemma
from antecede.syntax.projection import project

#: The reader's kinds, by the names that the grammar knows from entity recognisers.
_ENTITY_TYPES = {"person": "PERSON", "organization": "ORG", "place": "GPE", "time": "DATE"}
_ARGUMENTS = ("nsubj", "nsubj:pass", "obj", "vocative")


class ReaderParser:
    """`entities` says whether names are to get their types, which takes the reference head."""

    def __init__(self, network: Network, *, entities: bool = True) -> None:
        self._network, self._entities = network, entities

    def parse(self, text: Text) -> Iterator[Sentence]:
        for reading in self._network.read(text, references=self._entities):
            yield from sentences_of(text, reading)

    def prepare(self) -> None:
        _ = self._network.folder


def _with_symbols(text: Text, tagged: Sequence[Tagged]) -> list[Tagged]:
    """The network saw few emoji, and takes one beside a name for a part of it."""
    return [
        word._replace(tag="SYM")
        if word.tag.startswith("NN") and unicodedata.category(text.clean[word.start]) == "So"
        else word
        for word in tagged
    ]


def _with_whole_names(text: Text, tagged: Sequence[Tagged]) -> list[Tagged]:
    """Each word picks its own head, so both of "Pixel 7" or "Dr. Hall" can be a verb's subject."""
    words = list(tagged)
    for at, (first, second) in enumerate(pairwise(tagged)):
        rivals = first.head == second.head and first.relation == second.relation
        if not (rivals and first.tag == "NNP" and first.relation in _ARGUMENTS):
            continue
        if second.tag == "CD":
            words[at + 1] = second._replace(head=at, relation="flat")
        elif second.tag == "NNP" and text.clean[first.end - 1] == ".":
            words[at] = first._replace(head=at + 1, relation="nmod:desc")
    return words


@lru_cache(maxsize=50_000)
def _spellings(word: str) -> tuple[str, str]:
    """A book's tokens share their strings. Python 3.12 would never free an interned one."""
    return word, word.lower()


def sentences_of(text: Text, reading: Reading) -> Iterator[Sentence]:
    for tokens in tokens_of(text, reading):
        yield from project(tokens, universal=True)


def tokens_of(text: Text, reading: Reading) -> Iterator[list[Token]]:
    for tagged in (_with_whole_names(text, _with_symbols(text, s)) for s in reading.sentences):
        types = {}
        for position, (start, _, tag, head, relation) in enumerate(tagged):
            if tag.startswith("NNP") and (anchor := reading.anchors.get(start)):
                kind = KINDS[anchor.kinds.argmax()]
                own = _ENTITY_TYPES.get(kind, "" if kind == "animal" else "PRODUCT")
                types[position] = types[head if relation == "flat" else position] = own
        tokens = []
        for position, (start, end, tag, head, relation) in enumerate(tagged):
            word, lower = _spellings(text.clean[start:end])
            entity = types.get(position, "")
            tokens.append(
                Token(
                    position,
                    start,
                    end,
                    word,
                    lower,
                    lemma(lower, tag),
                    tag,
                    entity,
                    head,
                    relation,
                )
            )
        yield tokens
