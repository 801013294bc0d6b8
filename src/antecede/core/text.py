"""The user's text, the clean copy that models read, and the one map between them."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Real

from antecede.core.errors import InputError

MAX_CHARACTERS = 20_000_000

_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff"
_GAP = rf"\s\x00-\x1f\x7f-\x9f{_INVISIBLE}"
_COLOUR = r"\x1b\[[0-9;]{0,20}m"  # a terminal's code, as in text copied from a log
_UNCLEAN = re.compile(
    rf"(?P<gap>(?! [^{_GAP}]| \Z)(?:{_COLOUR}|[{_GAP}])+)"
    r"|(?P<accented>\w[\u0300-\u036f]{1,8})"
    rf"|(?P<run>(?:[^\w{_GAP}]|_){{12,}})"
    # Emphasis, as in _she_ or **he**, but not snake_case or a blank.
    r"|(?P<emphasis>(?<![\w*])[_*]{1,3}(?=[^\W_])|(?<=[^\s_*])[_*]{1,3}(?![\w*]))"
    r"|(?P<other>[‘’ʼ“”„«»…\ufb00-\ufb06\ud800-\udfff])"
)
_PLAIN = {"‘": "'", "’": "'", "ʼ": "'", **dict.fromkeys("“”„«»", '"')}
_PLAIN |= dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")
_ONLY_INVISIBLE = re.compile(f"(?:{_COLOUR}|[{_INVISIBLE}])+")
_LINE_END = re.compile(r"\r\n|[\r\n\x85\u2028]")
# Nobody wraps lines this long, so a line that is longer is a whole paragraph.
_LONGEST_WRAPPED_LINE = 200

#: A stretch of the source, and what stands for it in the clean copy.
Substitution = tuple[int, int, str]


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of the input, in code points: always `source[start:end] == text`."""

    start: int
    end: int
    text: str


class Text:
    """`clean` has single spaces, plain quotes, composed accents, and a newline between paragraphs.

    `hidden` lists, in order, stretches that are not prose, such as Markdown's code.
    """

    def __init__(self, source: str, hidden: Iterable[Substitution] = ()) -> None:
        if not isinstance(source, str):
            raise InputError(f"The text is {type(source).__name__}, not str. Pass a string.")
        if len(source) > MAX_CHARACTERS:
            raise InputError(
                f"The text has {len(source):,} characters, and the limit is "
                f"{MAX_CHARACTERS:,}. Split it into several documents."
            )
        self.source = source
        # For each substitution that changes the length: where it lies in either text.
        self._clean_starts, self._clean_ends = array("l", [0]), array("l", [0])
        self._starts, self._ends = array("l", [0]), array("l", [0])
        #: Where `clean` has a space for the end of a line within a paragraph.
        self.line_ends = array("l")
        pieces, done, length = [], 0, 0
        for start, end, new in _substitutions(source, hidden):
            length += start - done
            if new == " " and _LINE_END.search(source, start, end):
                self.line_ends.append(length)
            if len(new) != end - start:
                self._clean_starts.append(length)
                self._clean_ends.append(length + len(new))
                self._starts.append(start)
                self._ends.append(end)
            pieces += [source[done:start], new]
            done, length = end, length + len(new)
        self.clean = "".join([*pieces, source[done:]])

    def _origin(self, position: int) -> tuple[int, int]:
        i = bisect_right(self._clean_starts, position) - 1
        if position < self._clean_ends[i]:
            return self._starts[i], self._ends[i]
        start = self._ends[i] + position - self._clean_ends[i]
        return start, start + 1

    def span(self, start: int, end: int) -> Span:
        """The source of `clean[start:end]`, which must not be empty."""
        start, end = self._origin(start)[0], self._origin(end - 1)[1]
        return Span(start, end, self.source[start:end])

    def clean_offset(self, offset: int) -> int:
        """Where an offset into the source falls in the clean copy."""
        i = max(0, bisect_left(self._starts, offset) - 1)
        return self._clean_ends[i] + max(0, offset - self._ends[i])


def is_missing(cell: object) -> bool:
    """Say whether a table's cell is None, NaN, or pandas' NA or NaT."""
    is_nan = isinstance(cell, Real) and cell != cell
    return cell is None or is_nan or type(cell).__name__ in ("NAType", "NaTType")


def _substitutions(source: str, hidden: Iterable[Substitution]) -> Iterator[Substitution]:
    done = line_start = 0
    for start, end, new in [*hidden, (len(source), len(source), "")]:
        for match in _UNCLEAN.finditer(source, done, start):
            old, kind = match[0], match.lastgroup
            if kind == "gap":
                breaks = len(_LINE_END.findall(old))
                long_line = match.start() - line_start > _LONGEST_WRAPPED_LINE
                if breaks > 1 or (breaks and long_line) or "\u2029" in old:
                    plain = "\n"
                else:
                    plain = "" if _ONLY_INVISIBLE.fullmatch(old) else " "
                line_start = match.end() if breaks else line_start
            elif kind == "emphasis":
                plain = ""
            else:  # A long run of symbols says no more than its first three.
                short = old[:3] if kind == "run" else old
                plain = unicodedata.normalize("NFKC", "".join(_PLAIN.get(c, c) for c in short))
            yield match.start(), match.end(), plain
        yield start, end, new
        done = end
