"""The user's text, the clean copy that models read, and the one map between them."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import Literal, NamedTuple

from antecede.core.errors import InputError

MAX_CHARACTERS = 20_000_000

_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0e\ufe0f\ufeff"
_GAP = rf"\s\x00-\x1f\x7f-\x9f{_INVISIBLE}"
_COLOUR = r"\x1b\[[0-9;]{0,20}m"  # a terminal's code, as in text copied from a log
_UNCLEAN = re.compile(
    r"(?P<hyphenated>\u00ad[ \t]*\r?\n[ \t]*(?=\w))"
    rf"|(?P<gap>(?! [^{_GAP}]| \Z)(?:{_COLOUR}|[{_GAP}])+)"
    r"|(?P<accented>\w[\u0300-\u036f]{1,8})"
    rf"|(?P<run>(?:[^\w{_GAP}]|_){{12,}})"
    # Emphasis, as in _she_ or **he**, but not snake_case, _private or a blank.
    r"|(?P<emphasis>(?<![\w*])[_*]{1,3}(?=[^\W_][^_*]{0,2000}+(?<!\s)[_*])|(?<=[^\s_*])[_*]{1,3}(?![\w*]))"
    r"|(?P<other>[‘’ʼ“”„«»…\ufb00-\ufb06\ud800-\udfff])"
)
_PLAIN = {"‘": "'", "’": "'", "ʼ": "'", **dict.fromkeys("“”„«»", '"')}
_PLAIN |= dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd")
_ONLY_INVISIBLE = re.compile(f"(?:{_COLOUR}|[{_INVISIBLE}])+")
_LINE_END = re.compile(r"\r\n|[\r\n\x85\u2028]")
# Nobody wraps lines this long, so a line that is longer is a whole paragraph.
_LONGEST_WRAPPED_LINE = 200
_LONE_SPACE = re.compile(rf" (?![{_GAP}])")
_WHITE_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
BLANKS = ("", " ", "\r", "\n")  # from the weakest break to the strongest

#: How the word starts that models read for code or an address. They take it for a thing's name.
CODE = "Unix"


class Substitution(NamedTuple):
    """A stretch of the source, and what stands for it in the clean copy.

    For markup that is "", " ", "\\r" (a line ends) or "\\n" (a paragraph does). A `character` is
    prose that the format spells in its own way, as in `&amp;`. `copy` is how to write a character
    or code elsewhere in the document.
    """

    start: int
    end: int
    new: str = ""
    kind: Literal["markup", "code", "character", "layout"] = "markup"
    copy: str = ""


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of the input, in code points: always `source[start:end] == text`."""

    start: int
    end: int
    text: str


class Text:
    """`clean` has single spaces, plain quotes, composed accents, and a newline between paragraphs.

    `hidden` lists, in order, stretches that are not prose, such as Markdown's code. `escape`
    writes prose so that the format cannot take it for markup.
    """

    def __init__(
        self, source: str, hidden: Iterable[Substitution] = (), escape: Callable[[str], str] = str
    ) -> None:
        check_source(source)
        self.source, self.escape = source, escape
        self._hidden: list[Substitution] = []
        # For each substitution that changes the length: where it lies in either text.
        self._clean_starts, self._clean_ends = array("l", [0]), array("l", [0])
        self._starts, self._ends = array("l", [0]), array("l", [0])
        #: Where `clean` has a space for the end of a line within a paragraph.
        self.line_ends = array("l")
        pieces, done, length = [], 0, 0
        for part in _single_spaced(_substitutions(source, hidden), len(source)):
            start, end, new = part.start, part.end, part.new
            length += start - done
            if part.kind != "layout" and start < end:
                self._hidden.append(part)
            if new == "\r":
                new = " "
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

    def wording(self, start: int, end: int) -> str:
        """The words of `clean[start:end]`, as they should be copied elsewhere in this document.

        They have the source's spelling, with code whole, no markup and single spaces, and are
        escaped for the format.

        >>> Text("the  **old**\\nboat").wording(0, 12)
        'the old boat'
        """
        span = self.span(start, end)
        pieces, prose, done = [], "", span.start
        for part in self._hidden_in(span):
            prose += self.source[done : part.start]
            done = part.end
            if part.copy and part.new not in BLANKS:
                pieces += [self.escape(_spaced(prose)), part.copy]
                prose = ""
            else:
                prose += part.new
        prose += self.source[done : span.end]
        return "".join([*pieces, self.escape(_spaced(prose))]).strip()

    def shown(self, start: int, end: int) -> str:
        """`clean[start:end]` for people to read, with its code in place."""
        pieces, done = [], start
        for part in self._hidden_in(self.span(start, end)):
            if part.kind == "code":
                at = self.clean_offset(part.end) - len(part.new)
                pieces += [self.clean[done:at], part.copy]
                done = at + len(part.new)
        return "".join([*pieces, self.clean[done:end]])

    def is_plain(self, start: int, end: int) -> bool:
        """Whether the source of `clean[start:end]` can be replaced with no markup or code lost."""
        return all(part.kind == "character" for part in self._hidden_in(self.span(start, end)))

    def _hidden_in(self, span: Span) -> list[Substitution]:
        first, stop = (bisect_left(self._hidden, (at,)) for at in (span.start, span.end))
        return self._hidden[first:stop]


def _spaced(prose: str) -> str:
    """With single spaces, and with words whole that a soft hyphen had parted."""
    return _WHITE_SPACE.sub(" ", re.sub(r"\u00ad\s*", "", prose))


def check_source(source: object) -> None:
    if not isinstance(source, str):
        raise InputError(f"The text is {type(source).__name__}, not str. Pass a string.")
    if len(source) > MAX_CHARACTERS:
        raise InputError(
            f"The text has {len(source):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Split it into several documents."
        )


def is_missing(cell: object) -> bool:
    """Say whether a table's cell is None, NaN, or pandas' NA or NaT."""
    is_nan = isinstance(cell, Real) and cell != cell
    return cell is None or is_nan or type(cell).__name__ in ("NAType", "NaTType")


def _substitutions(source: str, hidden: Iterable[Substitution]) -> Iterator[Substitution]:
    done = line_start = 0
    for part in [*hidden, None]:
        stop = part.start if part else len(source)
        # The pattern passes over a lone space, but beside markup it may be one too many.
        if done and done < stop and _LONE_SPACE.match(source, done, stop):
            yield Substitution(done, done + 1, " ", "layout")
            done += 1
        for match in _UNCLEAN.finditer(source, done, stop):
            old, kind, done = match[0], match.lastgroup, match.end()
            if kind == "gap":
                breaks = len(_LINE_END.findall(old))
                long_line = match.start() - line_start > _LONGEST_WRAPPED_LINE
                if breaks > 1 or (breaks and long_line) or "\u2029" in old:
                    plain = "\n"
                else:
                    plain = "\r" if breaks else "" if _ONLY_INVISIBLE.fullmatch(old) else " "
                line_start = match.end() if breaks else line_start
            elif kind in ("emphasis", "hyphenated"):
                plain = ""
            else:  # A long run of symbols says no more than its first three.
                plain = _plain(old[:3] if kind == "run" else old)
            markup = kind == "emphasis" or "\x1b[" in old
            yield Substitution(*match.span(), plain, "markup" if markup else "layout")
        if part:
            if done < stop and source[stop - 1] == " ":
                yield Substitution(stop - 1, stop, " ", "layout")
            if part.new == "\r" and part.start - line_start > _LONGEST_WRAPPED_LINE:
                part = part._replace(new="\n")
            yield part._replace(new=_plain(part.new)) if part.kind == "character" else part
            done = part.end
            if part.new in ("\r", "\n") or _LINE_END.search(source, part.start, done):
                line_start = done


def _plain(characters: str) -> str:
    if _ONLY_INVISIBLE.fullmatch(characters):
        return ""
    if _WHITE_SPACE.fullmatch(characters):
        return " "
    return unicodedata.normalize("NFKC", "".join(_PLAIN.get(c, c) for c in characters))


def _single_spaced(parts: Iterable[Substitution], length: int) -> Iterator[Substitution]:
    """Of blanks that touch, only the strongest is kept, and none for markup at either end."""
    run: list[Substitution] = []
    for part in chain(parts, [None]):
        if run and not (part and part.start == run[-1].end and part.new in BLANKS):
            outer = run[0].start == 0 or run[-1].end == length
            kept = max(run, key=lambda blank: BLANKS.index(blank.new))
            drop = outer and any(blank.kind == "markup" for blank in run)
            for blank in run:
                yield blank if blank is kept and not drop else blank._replace(new="")
            run = []
        if part and part.new in BLANKS:
            run.append(part)
        elif part:
            yield part
