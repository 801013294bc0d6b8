"""The unlabelled documents, and random stretches of them."""

import json
import lzma
import re
from collections.abc import Callable
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

from antecede.formats.rows import read_annotated

GENRES = ("fiction", "wikipedia", "meetings", "manuals")
_SENTENCE_END = re.compile(r"(?<!\bM[rs])(?<!\bMrs)(?<!\b[DS][rt])[.?!][\"”]? +(?=[\"“]?[A-Z])")
_PARAGRAPH_END = re.compile(r"\n+")
_CHARACTERS_PER_WORD = 5.7


class Stretch(NamedTuple):
    id: str  # of its document
    start: int
    text: str


def is_held_out(document_id: str) -> bool:
    """Nothing learns from one document in twenty, so that edits can be judged on those."""
    return crc32(document_id.encode()) % 20 == 0


def read_genre(data: Path, genre: str) -> dict[str, str]:
    """Documents by id. The genre "web" is the text of the English Web Treebank."""
    if genre == "web":
        return {f"ewt:{one.id}": one.source for one in read_annotated([data / "ewt"])}
    paths = sorted((data / "text").glob(f"{genre}*.jsonl.xz"))
    lines = (line for path in paths for line in lzma.decompress(path.read_bytes()).splitlines())
    return {row["id"]: row["text"] for row in map(json.loads, lines)}


class Shelf:
    """The documents of one genre that may be learned from."""

    def __init__(self, documents: dict[str, str]) -> None:
        self._documents = documents
        self._ids = [name for name in documents if not is_held_out(name)]
        self._lengths = list(accumulate(len(documents[name]) for name in self._ids))

    def draw(self, words: int, rng: Random) -> Stretch:
        """At most about so many words, in whole paragraphs where those are short enough."""
        (name,) = rng.choices(self._ids, cum_weights=self._lengths)
        text, length = self._documents[name], int(words * _CHARACTERS_PER_WORD)
        start = rng.randrange(-length // 2, max(1, len(text) - length // 2))
        start = _next_break(text, start, start + length) if start > 0 else 0
        end = start + length
        end = _next_break(text, end - length // 4, end) if end < len(text) else end
        return Stretch(name, start, text[start:end].rstrip())

    def draw_best(
        self, words: int, merit: Callable[[str], float], tries: int, rng: Random
    ) -> Stretch:
        return max((self.draw(words, rng) for _ in range(tries)), key=lambda s: merit(s.text))


def _next_break(text: str, start: int, limit: int) -> int:
    found = _PARAGRAPH_END.search(text, start, limit) or _SENTENCE_END.search(text, start, limit)
    return found.end() if found else text.rfind(" ", start, limit) + 1 or limit
