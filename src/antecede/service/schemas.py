"""What a request may hold."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from antecede.catalogue import RESOLVERS
from antecede.core.edit_options import DEFAULTS, HELP, EditOptions, Names, Style, Unit
from antecede.english.options import MAX_CANDIDATES
from antecede.formats.markup.reading import Markup
from antecede.formats.rows import Row

if TYPE_CHECKING:
    Name = str
else:
    Name = Literal[tuple(RESOLVERS)]  # Never a path: a request must not choose files to open.
Place = str | tuple[StrictInt, StrictInt]


class ResolveRow(BaseModel):
    """Any other keys come back under `meta`."""

    model_config = ConfigDict(extra="allow")
    text: str
    id: Any = None
    resolver: Name | None = None

    def row(self, markup: Markup | None = None) -> Row:
        return Row("request", self.id, self.text, self.model_extra or {}, format=markup or "text")


class ChooseRow(ResolveRow):
    """The pronoun and each candidate is its words, or its [start, end] in code points."""

    pronoun: Place
    candidates: list[Place] = Field(min_length=2, max_length=MAX_CANDIDATES)


class Failure(BaseModel):
    version: int = Field(alias="schema")
    id: Any
    error: str


ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure, "description": description}
    for status, description in {
        400: "The body cannot be read.",
        413: "The body is over the size limit.",
        422: "The row or an option is wrong.",
        503: "The queue is full, or a model cannot be fetched. See Retry-After.",
    }.items()
}


def _query(name: str, **limits: Any) -> Any:
    return Query(description=HELP[name], **limits)


@dataclass
class _Rewriting:
    min_probability: Annotated[float | None, _query("min_probability", ge=0, le=1)] = (
        DEFAULTS.min_probability
    )
    first_in: Annotated[Unit | None, _query("first_in")] = DEFAULTS.first_in
    replace: Annotated[tuple[str, ...], _query("replace")] = DEFAULTS.targets
    style: Annotated[Style, _query("style")] = DEFAULTS.style
    keep_quotes: Annotated[bool, _query("keep_quotes")] = DEFAULTS.keep_quotes
    names: Annotated[Names, _query("names")] = DEFAULTS.names
    markup: Annotated[Markup | None, Query(description="Read and change only the prose.")] = None

    def editing(self) -> EditOptions:
        return EditOptions(**{name: getattr(self, name) for name in DEFAULTS.keywords()})


Rewriting = Annotated[_Rewriting, Depends()]
