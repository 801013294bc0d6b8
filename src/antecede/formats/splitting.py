"""Cut a source into chunks: at paragraphs, then at sentences, and then at words.

The library knows neither hard wraps nor markup. So it cuts an outline of the source, in which
markup is part of the word beside it, and the only line ends are those that we put there.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from semantic_text_splitter import TextSplitter

from antecede.core.findings import Place
from antecede.core.text import Text
from antecede.english.books import headings_in, paragraphs_of

# The breaks that are put into the outline, from the strongest. They take up none of a chunk's size.
_PARAGRAPH, _LINE, _SENTENCE = "\n\n", "\n", "\u2028"
_JOINER = "\u2060"  # To Unicode, it belongs to the character before it.
_MARKUP = re.compile(r"(?:<[^<>]*>|\S)+")
_ABBREVIATION = re.compile(r"\b(Mrs?|Ms|Dr|Prof|Rev|Capt|Col|Gen|St|vs|[A-Z]|e\.g|i\.e)\.(?=\s)")
_BLANK_LINE = re.compile(r"\n[ \t\r]*\n")
_LINE_END = re.compile(r"[\r\n]")
_OPENING_TAG = re.compile(r"<(?!/)")
_ITEM_OR_TURN = re.compile(r"[-*•] |\d+[.)] |(?:[A-Z][\w.'-]* ?){1,3}: ")


def split(text: Text, size: int) -> Iterator[Place]:
    """Stretches of the source, of at most `size` characters. Only white space lies between them.

    >>> source = "Ana met Mr.\\nPell. He left.\\n\\nShe stayed."
    >>> [source[start:end] for start, end in split(Text(source), 20)]
    ['Ana met Mr.\\nPell.', 'He left.', 'She stayed.']
    """
    splitter = TextSplitter.from_callback(lambda piece: len(_bare(piece).strip()), size, trim=False)
    done = 0
    for piece in map(_bare, splitter.chunks(_outline(text))):
        if piece.strip():
            yield done + len(piece) - len(piece.lstrip()), done + len(piece.rstrip())
        done += len(piece)


def _bare(outline: str) -> str:
    return outline.replace(_LINE, "").replace(_SENTENCE, "")


def _outline(text: Text) -> str:
    masked = _masked(text)
    breaks = dict(_breaks(text, masked))
    flat = re.sub("[\ud800-\udfff]", "X", re.sub(r"\s", " ", masked))  # The library takes UTF-8.
    flat = _ABBREVIATION.sub(rf"\1{_JOINER}", flat)
    places = pairwise(sorted({0, *breaks, len(flat)}))
    return "".join(flat[start:end] + breaks.get(end, "") for start, end in places)


def _masked(text: Text) -> str:
    """The source, with nothing in its markup or inline code that could end a word."""
    source, pieces, done = text.source, [], 0
    for part in text._hidden:
        runs = [(part.start, part.end)]
        if part.kind == "markup":
            runs = [match.span() for match in _MARKUP.finditer(source, part.start, part.end)]
        for start, end in runs:
            follows_a_word = bool(source[start - 1 : start].strip())
            pieces += [source[done:start], (_JOINER if follows_a_word else "X") * (end - start)]
            done = end
    return "".join([*pieces, source[done:]])


def _breaks(text: Text, masked: str) -> Iterator[tuple[int, str]]:
    """Where each goes in the source. A later one for the same place overrules an earlier one."""
    for at in text.line_ends:
        if _ITEM_OR_TURN.match(text.clean, at + 1, at + 80):
            yield text.span(at, at + 1).start, _SENTENCE
    source, headings = text.source, set(headings_in(text))
    done, after_heading = 0, False
    for place in [*paragraphs_of(text), None]:
        span = place and text.span(*place)
        # What lies between two paragraphs: white space, tags, a cue's times or a block of code.
        gap = (done, span.start if span else len(source))
        blanks = [match.start() for match in _BLANK_LINE.finditer(masked, *gap)]
        lines = [match.start() for match in _LINE_END.finditer(masked, *gap)]
        tags = [match.start() for match in _OPENING_TAG.finditer(source, *gap)]
        yield from ((at, _SENTENCE) for at in (*lines, *tags))
        # A block of code has a blank line on either side, and may have more within it.
        strong = sorted({*blanks[:1], *blanks[-1:]}) or tags[:1] or lines[:1] or [gap[1]]
        kind = _PARAGRAPH if blanks or tags else _LINE if lines else _SENTENCE
        yield from ((at, kind) for at in strong)
        if after_heading:  # It stays with what follows it.
            yield strong[0], _SENTENCE
        after_heading = place in headings and (kind == _PARAGRAPH or not done)
        done = span.end if span else done
