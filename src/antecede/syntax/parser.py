"""What the resolvers ask of a parser."""

from collections.abc import Iterator
from typing import Protocol

from antecede.core.document import Sentence
from antecede.core.text import Text


class Parser(Protocol):
    def parse(self, text: Text) -> Iterator[Sentence]:
        """Give the sentences of the clean text in order, without holding them all."""

    def prepare(self) -> None:
        """Fetch and convert its model."""
