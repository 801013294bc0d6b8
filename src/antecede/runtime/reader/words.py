"""Text to words, words to an encoder's pieces, pieces to windows. The weights depend on all."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from antecede.core.text import Text
from antecede.runtime.reader.layout import Ints, Size

GLUED, SPACE, LINE, PARAGRAPH = range(4)
SHAPES = 21  # 0 for a piece that starts no word, and then five cases by four gaps
_WORD = re.compile(
    r"[^\W_]{1,40}?(?=n't\b)|n't\b|(?<=[^\W_])'(?:s|re|ve|ll|d|m)\b|[^\W_]{1,40}|\S", re.IGNORECASE
)
# A bullet, a time, a number or a speaker's label.
_OPENS_A_LINE = re.compile(
    r"[-*•] |[\[(]?\d{1,2}[:.)]"
    r"|(?:[a-z_\d]+|[A-Z][\w.'-]*(?: [A-Z\d][\w.'-]*){0,3})(?: \(.{1,20}\))?: "
)
_NARROWEST_WRAPPING = 50
_WORDS_AT_A_TIME = 50_000


class Word(NamedTuple):
    start: int
    end: int
    text: str
    gap: int  # what stands before it


def split(text: Text) -> Iterator[Word]:
    """A word is a run of letters and digits, a clitic such as "n't", or any other character."""
    clean, end = text.clean, -1
    lines = {at + 1 for number, at in enumerate(text.line_ends) if _is_meant(text, number)}
    for match in _WORD.finditer(clean):
        start = match.start()
        if start == end:
            gap = GLUED
        elif end < 0 or "\n" in clean[end:start]:
            gap = PARAGRAPH
        else:
            gap = LINE if start in lines else SPACE
        end = match.end()
        yield Word(start, end, match[0], gap)


def _is_meant(text: Text, number: int) -> bool:
    """Say whether the writer ended this line. Hard wrapping must not change the reading."""
    clean, ends, at = text.clean, text.line_ends, text.line_ends[number]
    if _OPENS_A_LINE.match(clean, at + 1, at + 80):
        return True
    if clean[at + 1 : at + 2].islower():
        return False

    def length(end: int) -> int:
        earlier = bisect_left(ends, end)
        start = ends[earlier - 1] if earlier else 0
        return end - max(start, clean.rfind("\n", start, end))

    following = clean[at + 1 : at + 40].partition(" ")[0]
    widths = [length(end) - 5 for end in ends[max(0, number - 1) : number + 2]]
    return length(at) + len(following) < max(_NARROWEST_WRAPPING, *widths)


def _case(word: str) -> int:
    if word.islower():
        return 0
    return 1 if word.istitle() else 2 if word.isupper() else 3 if word[0].isalpha() else 4


class Encoded(NamedTuple):
    ids: Ints
    shapes: Ints  # of each piece
    firsts: Ints  # each word's first piece


class Window(NamedTuple):
    """One input of the encoder. `places` are the first pieces of the words that it answers for."""

    ids: Ints
    shapes: Ints
    places: Ints


class Pieces:
    def __init__(self, tokenizer: Path, size: Size) -> None:
        self.size = size
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._first, self._last = self._tokenizer.encode("").ids
        self._of_word = lru_cache(maxsize=100_000)(self._encode_word)

    def _encode_word(self, spelling: str) -> list[int]:
        """A long word keeps its first six pieces and its last two. One with none gets a dash's."""
        ids = self._tokenizer.encode(spelling, add_special_tokens=False).ids or self._of_word("-")
        return list(ids if len(ids) <= 8 else ids[:6] + ids[-2:])

    def encode(self, words: Sequence[str], gaps: Sequence[int]) -> Encoded:
        spellings = [w if gap == GLUED else f" {w}" for w, gap in zip(words, gaps, strict=True)]
        for i in range(1, len(words)):
            if spellings[i] in ("n't", "N'T"):  # Encoders know "don" and "'t".
                spellings[i - 1] += spellings[i][0]
                spellings[i] = spellings[i][1:]
        ids: list[int] = []
        firsts = []
        for spelling in spellings:
            firsts.append(len(ids))
            ids += self._of_word(spelling)
        shapes = np.zeros(len(ids), np.int64)
        shapes[firsts] = [1 + 4 * _case(word) + gap for word, gap in zip(words, gaps, strict=True)]
        return Encoded(np.array(ids, np.int64), shapes, np.array(firsts, np.int64))

    def windows(self, encoded: Encoded) -> Iterator[Window]:
        """Overlapping windows that between them answer for each word once, in order."""
        ids, shapes, firsts = encoded
        done = 0
        while done < len(firsts):
            start = max(0, int(firsts[done]) - self.size.left)
            end = min(len(ids), start + self.size.window - 2)
            upto = int(np.searchsorted(firsts, end if end == len(ids) else end - self.size.right))
            yield Window(
                np.concatenate([[self._first], ids[start:end], [self._last]]),
                np.concatenate([[0], shapes[start:end], [0]]),
                firsts[done:upto] - start + 1,
            )
            done = upto


class Words(NamedTuple):
    """All of a text's words, as arrays: a book's would be too many objects."""

    clean: str
    starts: Ints
    ends: Ints
    gaps: Ints

    @classmethod
    def of(cls, text: Text) -> "Words":
        rows = np.fromiter(((w.start, w.end, w.gap) for w in split(text)), np.dtype((np.int64, 3)))
        return cls(text.clean, *rows.T)

    def spelled(self, first: int, last: int) -> list[str]:
        places = zip(self.starts[first:last].tolist(), self.ends[first:last].tolist(), strict=True)
        return [self.clean[start:end] for start, end in places]

    def encode(self, pieces: Pieces) -> Encoded:
        parts, count = [], 0
        for first in range(0, len(self.starts), _WORDS_AT_A_TIME):
            last = first + _WORDS_AT_A_TIME
            part = pieces.encode(self.spelled(first, last), self.gaps[first:last].tolist())
            parts.append(part._replace(firsts=part.firsts + count))
            count += len(part.ids)
        return Encoded(*map(np.concatenate, zip(*parts, strict=True)))
