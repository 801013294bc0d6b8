"""Decide which stretches of the text are marked, and what each says of itself."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from antecede.core.pronouns import SPEAKERS
from antecede.core.resolution import Link, Quote, Resolution
from antecede.core.text import Span
from antecede.formats.display import referent_words
from antecede.report.figures import Figure
from antecede.report.parts import quoted, shortened

_BUTTON = 'role="button" tabindex="0"'
_LONGEST_LABEL, _CANDIDATES = 30, 5


@dataclass(slots=True)
class Mark:
    """`attributes` and `before` are HTML. `before` stands just ahead of the stretch."""

    start: int
    end: int
    kind: str
    attributes: list[str] = field(default_factory=list)
    note: str = ""
    before: str = ""
    #: Whether a pronoun leads here.
    target: bool = False

    def opening(self, *, resumed: bool) -> str:
        """A mark is resumed after a paragraph's end, or after one that it crosses."""
        parts = [f'class="{self.kind}{" resumed" * resumed}"', *self.attributes]
        parts += [f'data-note="{quoted(self.note)}"'] if self.note else []
        parts += [f'data-at="{self.start}-{self.end}"'] if self.target and not resumed else []
        return f"{'' if resumed else self.before}<span {' '.join(parts)}>"


def marks_of(result: Resolution, figures: Mapping[int, Figure], least: float) -> list[Mark]:
    """A link or a speaker is doubtful if its probability is below `least`."""
    marks = {
        span: Mark(span.start, span.end, "none", note=_filtered(reason))
        for span, reason in result._marks
    }
    for figure in figures.values():
        marks |= {span: _mention(span, figure) for span in figure.cluster.mentions}
    for link in result.links:
        marks[link.pronoun] = _pronoun(link, _find(figures, link.cluster), least)
    for link in result.links:
        for span in link.referents or link.antecedents:
            marks.setdefault(span, Mark(span.start, span.end, "target")).target = True
    quotations = [_quotation(q, _find(figures, q.cluster), least) for q in result.quotes]
    return [*filter(None, quotations), *marks.values()]


def _find(figures: Mapping[int, Figure], cluster: int | None) -> Figure | None:
    return None if cluster is None else figures[cluster]


def _filtered(reason: str) -> str:
    return f"The filter judges that no pronoun can refer to this ({reason})"


def _sure(probability: float | None) -> str:
    return "" if probability is None else f", {min(probability, 0.99):.0%} sure"


def _mention(span: Span, figure: Figure) -> Mark:
    if span.text.lower() not in SPEAKERS:
        return Mark(span.start, span.end, "m", [figure.attributes], figure.name)
    label = f'aria-label="{quoted(f"{span.text} ({figure.name})")}"'
    note = f"{span.text} → {figure.name}"
    return Mark(span.start, span.end, "m p", [figure.attributes, _BUTTON, label], note)


def _pronoun(link: Link, figure: Figure | None, least: float) -> Mark:
    word, doubtful = link.pronoun.text, link.probability is not None and link.probability < least
    if link.status == "nonreferential":
        kind, heard = "p none", "refers to nothing"
        note = f"{word} refers to nothing, as in “it is raining”"
    elif link.status == "unresolved":
        kind, heard = "p doubtful", "referent not found"
        note = f"{word}: nothing was found that it refers to"
    else:
        name = referent_words(link) if link.referents or not figure else figure.name
        kind, heard = ("p doubtful", f"perhaps {name}") if doubtful else ("m p", name)
        note = f"{word} → {name}{_sure(link.probability)}"
    attributes = [_BUTTON, f'aria-label="{quoted(f"{word} ({heard})")}"']
    attributes += [figure.attributes] if figure else []
    if targets := link.referents or link.antecedents:
        attributes.append(f'data-to="{" ".join(f"{s.start}-{s.end}" for s in targets)}"')
    if why := "; ".join(_weighed(link)):
        attributes.append(f'data-why="Weighed: {quoted(why)}"')
    return Mark(link.pronoun.start, link.pronoun.end, kind, attributes, note)


def _weighed(link: Link) -> Iterator[str]:
    for candidate in link.evidence["candidates"][:_CANDIDATES] if link.evidence else ():
        reason = candidate["ruled_out"]
        verdict = f"ruled out: {reason}" if reason else f"score {candidate['score']:g}"
        yield f"{shortened(candidate['text'], _LONGEST_LABEL)} ({verdict})"


def _quotation(quote: Quote, figure: Figure | None, least: float) -> Mark | None:
    if quote.speaker is None:
        return None
    name = figure.name if figure else quote.speaker.text
    doubtful = quote.probability is not None and quote.probability < least
    note = f"Said by {name}{_sure(quote.probability)}"
    heard = f"Said {'perhaps ' * doubtful}by {name}:"
    label = (
        f'<span class="speaker" {figure.attributes if figure else ""} {_BUTTON} '
        f'aria-label="{quoted(heard)}" data-note="{quoted(note)}" '
        f'data-name="{quoted(shortened(name, _LONGEST_LABEL))}{"?" * doubtful}"></span>'
    )
    by = [f'data-by="{figure.number}"'] if figure else []
    return Mark(quote.quote.start, quote.quote.end, "quote", by, before=label)
