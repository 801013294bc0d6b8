"""Decide which stretches of the text are marked, and what each says of itself."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from antecede.core.cast import UNNAMED
from antecede.core.pronouns import SPEAKERS
from antecede.core.resolution import Link, Quote, Resolution
from antecede.core.text import Span
from antecede.english.quotations import Stretches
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
    #: Attributes by which a link finds it, which only its first part has.
    address: str = ""

    def opening(self, *, resumed: bool) -> str:
        """A mark is resumed after a paragraph's end, or after one that it crosses."""
        parts = [f'class="{self.kind}{" resumed" * resumed}"', *self.attributes]
        parts += [f'data-note="{quoted(self.note)}"'] if self.note else []
        parts += [self.address] if self.address and not resumed else []
        return f"{'' if resumed else self.before}<span {' '.join(parts)}>"


def marks_of(result: Resolution, figures: Mapping[int, Figure], least: float) -> list[Mark]:
    """A link or a speaker is doubtful if its probability is below `least`."""
    marks = {
        span: Mark(span.start, span.end, "none", note=_filtered(reason))
        for span, reason in result._marks
    }
    # Who "I" and "you" are is no surer than who is speaking.
    unsure = Stretches(
        [(q.quote.start, q.quote.end) for q in result.quotes if _below(q.probability, least)]
    )
    for figure in figures.values():
        for span in figure.cluster.mentions:
            marks[span] = _mention(span, figure, unsure.holding(span.start) is not None)
    for link in result.links:
        marks[link.pronoun] = _pronoun(link, _find(figures, link.cluster), least)
    for link in result.links:
        for span in link.referents or link.antecedents:
            target = marks.setdefault(span, Mark(span.start, span.end, "target"))
            target.address = f'data-at="{span.start}-{span.end}"'
    finds_speakers = any(quote.speaker for quote in result.quotes)
    quotations = [_quotation(quote, figures, least) for quote in result.quotes if finds_speakers]
    return [*quotations, *marks.values()]


def chapter_marks(result: Resolution, document: int) -> Iterator[Mark]:
    for number, heading in enumerate(result._chapters, 1):
        address = f'id="chapter-{document}-{number}" role="heading" aria-level="2"'
        yield Mark(heading.start, heading.end, "chapter", address=address)


def _below(probability: float | None, least: float) -> bool:
    return probability is not None and probability < least


def _find(figures: Mapping[int, Figure], cluster: int | None) -> Figure | None:
    return None if cluster is None else figures[cluster]


def _filtered(reason: str) -> str:
    return f"The filter judges that no pronoun can refer to this ({reason})"


def _sure(probability: float | None) -> str:
    return "" if probability is None else f", {min(probability, 0.99):.0%} sure"


def _mention(span: Span, figure: Figure, unsure: bool) -> Mark:
    if span.text.lower() not in SPEAKERS:
        return Mark(span.start, span.end, "m", [figure.attributes], figure.name)
    kind, name = ("p doubtful", f"perhaps {figure.name}") if unsure else ("m p", figure.name)
    attributes = [figure.attributes, _BUTTON, f'aria-label="{quoted(f"{span.text} ({name})")}"']
    return Mark(span.start, span.end, kind, attributes, f"{span.text} → {name}")


def _pronoun(link: Link, figure: Figure | None, least: float) -> Mark:
    word, doubtful = link.pronoun.text, _below(link.probability, least)
    if link.status == "nonreferential":
        # Only "it" can fill a place and no more. Any other stands for someone, if a vague one.
        doubtful = doubtful or word.lower() != "it"
        kind = "p none doubtful" if doubtful else "p none"
        heard = "perhaps refers to nothing" if doubtful else "refers to nothing"
        example = "it is raining" if word.lower() == "it" else "they say it will rain"
        note = f"{word} {heard}, as in “{example}”{_sure(link.probability)}"
    elif link.status == "unresolved":
        kind, heard = "p doubtful", "referent not found"
        note = f"{word}: nothing was found that it refers to"
    else:
        otherwise = figure.name if figure else UNNAMED
        name = " and ".join(span.text for span in link.referents) or otherwise
        kind, heard = ("p doubtful", f"perhaps {name}") if doubtful else ("m p", name)
        note = f"{word} → {name}{_sure(link.probability)}"
    attributes = [_BUTTON, f'aria-label="{quoted(f"{word} ({heard})")}"']
    attributes += [figure.attributes] if figure else []
    if link.status == "resolved" and link.probability is not None:  # for the served page's slider
        attributes.append(f'data-sure="{link.probability}"')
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


def _quotation(quote: Quote, figures: Mapping[int, Figure], least: float) -> Mark:
    figure, hearer = _find(figures, quote.cluster), _find(figures, quote.addressee)
    if quote.speaker is None:
        name, doubtful, note, heard = "", True, "No speaker was found", "Speaker not found:"
    else:
        name = figure.name if figure else quote.speaker.text
        doubtful = _below(quote.probability, least)
        note = f"Said by {name}{_sure(quote.probability)}"
        note += f", to {hearer.name}" if hearer else ""
        heard = f"Said {'perhaps ' * doubtful}by {name}:"
    label = (
        f'<span class="speaker" {figure.attributes if figure else ""} {_BUTTON} '
        f'aria-label="{quoted(heard)}" data-note="{quoted(note)}" '
        f'data-name="{quoted(shortened(name, _LONGEST_LABEL))}{"?" * doubtful}"></span>'
    )
    by = [f'data-by="{figure.number}"'] if figure else []
    return Mark(quote.quote.start, quote.quote.end, "quote", by, before=label)
