"""Write a text as paragraphs with its marks, in blocks that are laid out as they come into view."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from antecede.report.lines import Break, breaks_in
from antecede.report.marks import Mark
from antecede.report.parts import verbatim

_BLOCK = 3000  # characters
_NEEDS_NO_SPACE = re.compile(r"(?<= )|(?<=\S[-\u00ad\u2010–—])")  # as after "well-"


def marked_text(source: str, marks: Sequence[Mark]) -> Iterator[str]:
    """A block says where it starts, and how much it holds: heights.js makes a height of that."""
    pieces, start, lines, gaps = list[str](), 0, 0, 0
    for paragraph, after in _paragraphs(source, marks):
        gap = after.kind == "paragraph"
        # The break's own characters stay, unseen, so that the page's text is the user's.
        between = "\n" * max(source.count("\n", after.start, after.end), after.end > after.start)
        classes = " ".join(name for name, on in (("gap", gap), ("row", after.ends_a_row)) if on)
        opening = f'<p class="{classes}">' if classes else "<p>"
        pieces.append(f"{opening}{paragraph}</p>{between}" if paragraph else between)
        lines, gaps = lines + 1, gaps + gap
        if after.end - start > _BLOCK or after.start == len(source):
            sizes = f"--characters:{after.end - start};--lines:{lines};--gaps:{gaps}"
            yield f'<div data-from="{start}" style="{sizes}">{"".join(pieces)}</div>'
            pieces, start, lines, gaps = [], after.end, 0, 0


def _paragraphs(source: str, marks: Sequence[Mark]) -> Iterator[tuple[str, Break]]:
    """Each line that the writer meant, and the break after it."""
    starting: dict[int, list[Mark]] = defaultdict(list)
    for mark in marks:
        starting[mark.start].append(mark)
    breaks = {found.start: found for found in breaks_in(source)}
    nest, pieces, done = _Nest(), list[str](), 0
    for at in sorted({*starting, *(mark.end for mark in marks), *breaks}):
        if at > done:
            pieces += [nest.open(), verbatim(source[done:at])]
            done = at
        pieces.append(nest.close(at))
        nest.add(starting.get(at, ()))
        if found := breaks.get(at):
            done = found.end
            if found.kind == "wrap":
                pieces.append("" if _NEEDS_NO_SPACE.match(source, at) else " ")
            else:
                yield "".join([*pieces, nest.suspend()]), found
                pieces = []


class _Nest:
    """The marks that are under way. Elements must nest, so one that is cut short is resumed."""

    def __init__(self) -> None:
        self._open: list[Mark] = []
        self._waiting: list[tuple[Mark, bool]] = []

    def add(self, marks: Sequence[Mark]) -> None:
        self._waiting += [(mark, False) for mark in marks]

    def open(self) -> str:
        # A speaker's label is a button, so its quotation goes around any mark of its own length.
        waiting = sorted(self._waiting, key=lambda pair: (-pair[0].end, not pair[0].before))
        self._open += [mark for mark, _ in waiting]
        self._waiting = []
        return "".join(mark.opening(resumed=resumed) for mark, resumed in waiting)

    def close(self, at: int) -> str:
        ended = (depth for depth, mark in enumerate(self._open) if mark.end <= at)
        closed = self.suspend(next(ended, len(self._open)))
        self._waiting = [pair for pair in self._waiting if pair[0].end > at]
        return closed

    def suspend(self, depth: int = 0) -> str:
        self._open, inner = self._open[:depth], self._open[depth:]
        self._waiting += [(mark, True) for mark in inner]
        return "</span>" * len(inner)
