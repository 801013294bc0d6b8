"""The results that callers get."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Integral
from typing import Any, Protocol, TypeVar, Unpack

from antecede.core.cast import Cast
from antecede.core.edit_options import EditKeywords, EditOptions
from antecede.core.errors import UsageError
from antecede.core.findings import Status
from antecede.core.text import Span

SCHEMA = 1


@dataclass(frozen=True, slots=True)
class Edit:
    """Put `text` in place of `source[start:end]`."""

    start: int
    end: int
    text: str


Placed = TypeVar("Placed", Span, Edit)


def span_dict(span: Span | Edit) -> dict[str, Any]:
    return {"start": span.start, "end": span.end, "text": span.text}


@dataclass(frozen=True, slots=True)
class Link:
    """One pronoun, and what it refers to."""

    pronoun: Span
    status: Status
    antecedents: tuple[Span, ...] = ()
    referents: tuple[Span, ...] = ()
    probability: float | None = None
    evidence: Mapping[str, Any] | None = None
    cluster: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "pronoun": span_dict(self.pronoun),
            "status": self.status,
            "antecedents": [span_dict(span) for span in self.antecedents],
            "referents": [span_dict(span) for span in self.referents],
            "probability": self.probability,
            "cluster": self.cluster,
            **({} if self.evidence is None else {"evidence": self.evidence}),
        }


@dataclass(frozen=True, slots=True)
class EntitySummary:
    """An entity that has a pronoun. `names` are its distinct wordings, the commonest first."""

    names: tuple[str, ...]
    mentions: int
    pronouns: int


@dataclass(frozen=True, slots=True)
class Cluster:
    """An entity with two or more mentions. `name` is the one that names it best."""

    name: Span | None
    kind: str | None
    mentions: tuple[Span, ...]
    _summary: EntitySummary = field(repr=False, compare=False)
    _goes_by: str | None = field(repr=False, compare=False)
    #: Whether each mention is a "name", a "description" or a "pronoun".
    _forms: tuple[str, ...] = field(repr=False, compare=False)
    #: Each lemma that it is the "agent", "patient" or "possessor" of, or has as a "modifier".
    _roles: Sequence[tuple[str, str]] = field(repr=False, compare=False)
    _narrates: bool = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name and span_dict(self.name),
            "kind": self.kind,
            "mentions": [span_dict(span) for span in self.mentions],
        }


@dataclass(frozen=True, slots=True)
class Quote:
    """A quotation with its marks, and a mention of who says it."""

    quote: Span
    speaker: Span | None
    cluster: int | None
    probability: float | None
    addressee: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "quote": span_dict(self.quote),
            "speaker": self.speaker and span_dict(self.speaker),
            "cluster": self.cluster,
            "probability": self.probability,
            "addressee": self.addressee,
        }


@dataclass(frozen=True, slots=True)
class NounPhrase:
    """`attributes` are the filter's seven. `mark` says why it is non-referring, if it is."""

    span: Span
    attributes: Mapping[str, str | bool]
    mark: str | None

    def to_dict(self) -> dict[str, Any]:
        return {**span_dict(self.span), "attributes": dict(self.attributes), "mark": self.mark}


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A stretch of a text, edited so that it stands alone. Offsets are into the whole text."""

    source: Span
    text: str
    edits: tuple[Edit, ...]
    entities: tuple[str, ...]  # the fullest names of those it mentions, the most mentioned first
    unresolved: tuple[Span, ...]  # the pronouns that are left with no referent in the stretch

    def _on_its_own(self) -> "Excerpt":
        """With offsets that count from its own start."""

        def moved(one: Placed) -> Placed:
            return replace(
                one, start=one.start - self.source.start, end=one.end - self.source.start
            )

        edits, unresolved = tuple(map(moved, self.edits)), tuple(map(moved, self.unresolved))
        return replace(self, source=moved(self.source), edits=edits, unresolved=unresolved)


class Editor(Protocol):
    min_probability: float | None

    def edits(self, options: EditOptions) -> list[Edit]: ...

    def excerpt(self, start: int, end: int, options: EditOptions) -> Excerpt: ...


@dataclass(frozen=True, slots=True)
class Resolution:
    """What the pronouns of one text refer to.

    >>> import antecede
    >>> result = antecede.load("lrc").resolve("Ana left. She waved.")
    >>> result.links[0].referents
    (Span(start=0, end=3, text='Ana'),)
    >>> result.rewrite()
    'Ana left. Ana waved.'
    """

    text: str = field(repr=False)
    resolver: str
    links: tuple[Link, ...]
    chains: tuple[tuple[Span, ...], ...]
    entities: tuple[EntitySummary, ...] = field(repr=False)  # one for each chain
    clusters: tuple[Cluster, ...] = field(repr=False)
    quotes: tuple[Quote, ...] = field(repr=False)
    _marks: Sequence[tuple[Span, str]] = field(repr=False, compare=False)
    _paragraphs: Sequence[int] = field(repr=False, compare=False)  # where each starts
    _chapters: Sequence[Span] = field(repr=False, compare=False)  # their headings
    _cast: Cast = field(repr=False, compare=False)  # the user's corrections
    _editor: Editor = field(repr=False, compare=False)
    _view: Callable[["Resolution"], str] = field(repr=False, compare=False)
    #: The latest edits, since `source_span` is called for each chunk of a book.
    _latest: dict[EditOptions, list[Edit]] = field(
        default_factory=dict, repr=False, compare=False, init=False
    )

    def _repr_html_(self) -> str:
        return self._view(self)

    def edits(self, **options: Unpack[EditKeywords]) -> list[Edit]:
        """The changes that `rewrite` makes, in text order."""
        if (edits := self._latest.get(chosen := EditOptions(**options))) is None:
            self._latest.clear()
            edits = self._latest[chosen] = self._editor.edits(chosen)
        return list(edits)

    def rewrite(self, **options: Unpack[EditKeywords]) -> str:
        """The text with its pronouns replaced. docs/rewriting.md has the options."""
        return apply(self.text, self.edits(**options))

    def excerpt(self, start: int, end: int, **options: Unpack[EditKeywords]) -> Excerpt:
        """`text[start:end]`, with a name for each entity that it mentions before naming it.

        >>> import antecede
        >>> antecede.load("lrc").resolve("Ana left. She took her cat.").excerpt(10, 27).text
        'Ana took her cat.'
        """
        whole = all(isinstance(offset, Integral) for offset in (start, end))
        if not whole or not 0 <= start <= end <= len(self.text):
            raise UsageError(
                f"({start!r}, {end!r}) is no stretch of the text, which has {len(self.text)} "
                "characters. Pass offsets into the original."
            )
        return self._editor.excerpt(int(start), int(end), EditOptions(**options))

    def source_span(self, start: int, end: int, **options: Unpack[EditKeywords]) -> Span:
        """The stretch of the text that `rewrite(**options)[start:end]` came from.

        >>> import antecede
        >>> antecede.load("lrc").resolve("Clara left. She waved.").source_span(12, 24)
        Span(start=12, end=22, text='She waved.')
        """
        start, end = origin(self.text, self.edits(**options), start, end)
        return Span(start, end, self.text[start:end])

    def to_dict(self, **options: Unpack[EditKeywords]) -> dict[str, Any]:
        """The row that `antecede resolve --format jsonl` writes, without `id` and `meta`."""
        edits = self.edits(**options)
        return {
            "schema": SCHEMA,
            "resolver": self.resolver,
            "links": [link.to_dict() for link in self.links],
            "chains": [[span_dict(span) for span in chain] for chain in self.chains],
            "clusters": [cluster.to_dict() for cluster in self.clusters],
            "quotes": [quote.to_dict() for quote in self.quotes],
            "rewritten": apply(self.text, edits),
            "edits": [span_dict(edit) for edit in edits],
        }


def apply(source: str, edits: Sequence[Edit]) -> str:
    pieces, done = [], 0
    for edit in edits:
        pieces += [source[done : edit.start], edit.text]
        done = edit.end
    return "".join([*pieces, source[done:]])


def origin(source: str, edits: Sequence[Edit], start: int, end: int) -> tuple[int, int]:
    """Map a stretch of the edited text back. One that cuts into an edit takes all of its source."""
    first, last, growth = start, end, 0
    for edit in edits:
        opens = edit.start + growth
        closes = opens + len(edit.text)
        growth = closes - edit.end
        first = start - growth if closes <= start else edit.start if opens < start else first
        last = end - growth if closes <= end else edit.end if opens < end else last
    if not 0 <= start <= end <= len(source) + growth:
        raise UsageError(
            f"({start}, {end}) is no stretch of the rewrite, which has {len(source) + growth} "
            "characters. Pass the options that you gave `rewrite`."
        )
    return first, last


@dataclass(frozen=True, slots=True)
class Choice:
    """Which of the given candidates a pronoun refers to. `index` is None for no decision.

    >>> import antecede
    >>> antecede.load("hobbs").choose("Ana met Tom, and he waved.", "he", ["Ana", "Tom"]).index
    1
    """

    resolver: str
    index: int | None
    probabilities: tuple[float, ...] | None
    candidates: tuple[str, ...]
    evidence: Mapping[str, Any] | None = None

    def to_dict(self) -> dict[str, Any]:
        """The row that `antecede choose --format jsonl` writes, without `id` and `meta`."""
        return {
            "schema": SCHEMA,
            "resolver": self.resolver,
            "choice": self.index,
            "probabilities": None if self.probabilities is None else list(self.probabilities),
            **({} if self.evidence is None else {"evidence": self.evidence}),
        }
