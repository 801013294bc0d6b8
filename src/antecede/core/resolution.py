"""The results that callers get."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from antecede.core.errors import UsageError
from antecede.core.text import Span

SCHEMA = 1
Status = Literal["resolved", "nonreferential", "unresolved"]
Unit = Literal["sentence", "paragraph"]


@dataclass(frozen=True, slots=True)
class Edit:
    """Put `text` in place of `source[start:end]`."""

    start: int
    end: int
    text: str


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

    def to_dict(self) -> dict[str, Any]:
        return {
            "pronoun": span_dict(self.pronoun),
            "status": self.status,
            "antecedents": [span_dict(span) for span in self.antecedents],
            "referents": [span_dict(span) for span in self.referents],
            "probability": self.probability,
            **({} if self.evidence is None else {"evidence": self.evidence}),
        }


@dataclass(frozen=True, slots=True)
class EntitySummary:
    """An entity that has a pronoun. `names` are its distinct wordings, the commonest first."""

    names: tuple[str, ...]
    mentions: int
    pronouns: int


@dataclass(frozen=True, slots=True)
class NounPhrase:
    """`attributes` are the filter's seven. `mark` says why it is non-referring, if it is."""

    span: Span
    attributes: Mapping[str, str | bool]
    mark: str | None

    def to_dict(self) -> dict[str, Any]:
        return {**span_dict(self.span), "attributes": dict(self.attributes), "mark": self.mark}


class Editor(Protocol):
    def edits(self, min_probability: float, first_in: Unit | None) -> list[Edit]: ...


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
    _marks: Sequence[tuple[Span, str]] = field(repr=False, compare=False)
    _editor: Editor = field(repr=False, compare=False)
    _view: Callable[["Resolution"], str] = field(repr=False, compare=False)

    def _repr_html_(self) -> str:
        return self._view(self)

    def edits(self, *, min_probability: float = 0.5, first_in: Unit | None = None) -> list[Edit]:
        """The changes that `rewrite` makes, in text order."""
        if not 0 <= min_probability <= 1:
            raise UsageError(f"min_probability is {min_probability}. Pass a number from 0 to 1.")
        if first_in not in (None, "sentence", "paragraph"):
            raise UsageError(f"first_in is {first_in!r}. Pass 'sentence', 'paragraph' or None.")
        return self._editor.edits(min_probability, first_in)

    def rewrite(self, *, min_probability: float = 0.5, first_in: Unit | None = None) -> str:
        """The text with its pronouns replaced, or only each entity's first in a given unit."""
        return apply(self.text, self.edits(min_probability=min_probability, first_in=first_in))

    def to_dict(
        self, *, min_probability: float = 0.5, first_in: Unit | None = None
    ) -> dict[str, Any]:
        """The row that `antecede resolve --format jsonl` writes, without `id` and `meta`."""
        edits = self.edits(min_probability=min_probability, first_in=first_in)
        return {
            "schema": SCHEMA,
            "resolver": self.resolver,
            "links": [link.to_dict() for link in self.links],
            "chains": [[span_dict(span) for span in chain] for chain in self.chains],
            "rewritten": apply(self.text, edits),
            "edits": [span_dict(edit) for edit in edits],
        }


def apply(source: str, edits: Sequence[Edit]) -> str:
    pieces, done = [], 0
    for edit in edits:
        pieces += [source[done : edit.start], edit.text]
        done = edit.end
    return "".join([*pieces, source[done:]])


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
