"""Find where the chunks of someone else's splitter lie in their source."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from antecede.core.errors import UsageError
from antecede.core.findings import Place


def place(source: str, chunks: Sequence[str]) -> list[Place]:
    """The chunks are in order. They may overlap, repeat, or differ from the source in white space.

    >>> place("Go on.\\n\\n\\nGo  on. Stop.", ["Go on.", "Go on.", "on. Stop."])
    [(0, 6), (9, 16), (13, 22)]
    """
    # The search is done with no white space on either side.
    whole, parts = "".join(source.split()), ["".join(chunk.split()) for chunk in chunks]
    filled = list(filter(None, parts))
    found = (
        _apart(whole, filled) or _overlapping(whole, filled, 1) or _overlapping(whole, filled, 0)
    )
    if len(found) < len(filled):
        changed = (chunk for chunk, part in zip(chunks, parts, strict=True) if part not in whole)
        chunk = next(changed, None)
        fault = f"changed the words of the chunk {chunk!r:.60}" if chunk else "changed their order"
        raise UsageError(
            f"The chunks cannot be placed in the source, as the splitter {fault}. "
            "Use one that only cuts the text."
        )
    word_starts = [match.start() for match in re.finditer(r"\S+", source)]
    before_words = list(accumulate(map(len, source.split()), initial=0))

    def in_source(offset: int) -> int:
        word = bisect_right(before_words, offset) - 1
        return word_starts[word] + offset - before_words[word]

    places, starts, end = [], iter(found), 0
    for chunk, part in zip(chunks, parts, strict=True):
        start = end
        if part:
            at = next(starts)
            start, end = in_source(at), in_source(at + len(part) - 1) + 1
        # A chunk that is exactly as in the source keeps the white space around it.
        padded = start - (len(chunk) - len(chunk.lstrip()) if part else 0)
        if padded >= 0 and source.startswith(chunk, padded):
            start, end = padded, padded + len(chunk)
        places.append((start, end))
    return places


def _apart(whole: str, parts: Sequence[str]) -> list[int]:
    """Where the parts start if each follows the last one's end, and otherwise nothing."""
    starts, end = [], 0
    for part in parts:
        if (start := whole.find(part, end)) < 0:
            return []
        starts.append(start)
        end = start + len(part)
    return starts


def _overlapping(whole: str, parts: Sequence[str], step: int) -> list[int]:
    """Where the parts start if each starts and ends at least `step` later than the last."""
    # The latest that each can end, and still leave room for those after it.
    limits, start, end = [], len(whole), len(whole) + step
    for part in reversed(parts):
        start = whole.rfind(part, 0, max(0, min(start + len(part), end) - step))
        if start < 0:
            return []
        limits.append(end := start + len(part))
    # Of a part's copies, the last that leaves out no text is the one with the least overlap.
    starts, start, end = [], -step, 0
    for part, limit in zip(parts, reversed(limits), strict=True):
        earliest = max(start, end - len(part)) + step
        start = whole.rfind(part, earliest, min(limit, end + len(part)))
        if start < 0:
            start = whole.find(part, earliest, limit)
        starts.append(start)
        end = start + len(part)
    return starts
