"""The replies' shapes, for openapi.json. Replies are not made from these: a test compares them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from antecede.core.findings import Status
from antecede.runtime.reader.layout import KINDS

_Cluster = Annotated[int | None, Field(description="An index into `clusters`.")]
_Meta = Annotated[dict[str, Any], Field(description="The request's other keys, if it had any.")]
_Resolver = Annotated[str, Field(description="The resolver that answered.")]


def _said(description: str) -> Any:
    return Field(description=description)


def _optional(description: str) -> Any:
    return Field(default_factory=dict, description=description)


class _Shape(BaseModel):
    model_config = ConfigDict(extra="forbid")

    @classmethod
    def __get_pydantic_json_schema__(cls, *arguments: Any) -> Any:
        """Later versions may add fields, so a client must not refuse those that it doesn't know."""
        schema = super().__get_pydantic_json_schema__(*arguments)
        schema.pop("additionalProperties", None)
        return schema


class Span(_Shape):
    """A stretch of the text. Offsets count code points, from 0."""

    start: int
    end: int = _said("Just past its last character.")
    text: str


class Edit(_Shape):
    """Put `text` in place of the stretch from `start` to `end`."""

    start: int
    end: int
    text: str


class Candidate(Span):
    """A mention that the resolver weighed."""

    score: float | None = _said("Higher is better. It is no probability.")
    ruled_out: str | None = _said("Why it cannot be the antecedent.")


class LinkEvidence(_Shape):
    """How a pronoun was decided."""

    candidates: list[Candidate] = _said("The best first.")
    notes: dict[str, str] = _said("For people to read. The wording may change.")


class Link(_Shape):
    """One third-person pronoun, and what it refers to."""

    pronoun: Span
    status: Status = _said('`nonreferential` is for the "it" of "it is raining".')
    antecedents: list[Span] = _said("The mention that the resolver chose. Two for a pair.")
    referents: list[Span] = _said("The mention that best names the entity. Two for a pair.")
    probability: float | None = _said("The chance that this is right. Rules give none.")
    cluster: _Cluster
    evidence: LinkEvidence = _optional("Only with `explain`.")


class Cluster(_Shape):
    """An entity with two or more mentions."""

    name: Span | None = _said("The mention that names it best.")
    kind: str | None = _said(f"One of {', '.join(KINDS)}.")
    mentions: list[Span]


class Quote(_Shape):
    """A quotation, and who says it."""

    quote: Span = _said("With its marks.")
    speaker: Span | None = _said("A mention of the speaker. Only `standard` and `accurate` say.")
    cluster: _Cluster
    probability: float | None = _said("The chance that the speaker is right.")
    addressee: int | None = _said("Who it is said to, as an index into `clusters`.")


class _Reply(_Shape):
    version: Literal[1] = Field(alias="schema", description="The version of this format.")
    id: Any = _said("The request's own, or null.")


class Resolution(_Reply):
    """What the pronouns of a text refer to."""

    resolver: _Resolver
    links: list[Link] = _said("In the text's order.")
    chains: list[list[Span]] = _said("Each entity that has a pronoun, with all its mentions.")
    clusters: list[Cluster] = _said("In the order of their first mentions.")
    quotes: list[Quote]
    rewritten: str = _said("The text with `edits` made.")
    edits: list[Edit]
    meta: _Meta = Field(default_factory=dict)


class ChoiceEvidence(_Shape):
    """How a choice was made."""

    scores: list[float | None] = _said("For each candidate: higher is better, and null is out.")
    notes: dict[str, str] = _said("For people to read. The wording may change.")


class Choice(_Reply):
    """Which of the candidates the pronoun refers to."""

    resolver: _Resolver
    choice: int | None = _said("An index into `candidates`, or null for no decision.")
    probabilities: list[float] | None = _said("For each candidate. Rules give none.")
    evidence: ChoiceEvidence = _optional("Only with `explain`.")
    meta: _Meta = Field(default_factory=dict)


class Health(_Shape):
    """The service is up."""

    status: Literal["ok"]


class Failure(_Reply):
    """The body of every reply whose status is not 200."""

    error: str = _said("What is wrong, and what to do.")


def replies(shape: type[BaseModel]) -> dict[int | str, dict[str, Any]]:
    """What a route that takes a row may answer."""
    failures = {
        400: "The body cannot be read, or the Host is not allowed.",
        408: "The body took too long to arrive.",
        413: "The body is over the size limit.",
        422: "The row or an option is wrong.",
        503: "The queue is full (see Retry-After), or the resolver is not on this server.",
    }
    return {
        200: {"model": shape, "description": shape.__doc__},
        **{status: {"model": Failure, "description": said} for status, said in failures.items()},
    }
