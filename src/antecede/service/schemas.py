"""What a request may hold."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from antecede.catalogue import RESOLVERS
from antecede.core.edit_options import DEFAULTS, HELP, EditOptions, Names, Style, Unit
from antecede.formats.markup.reading import Markup
from antecede.formats.rows import Row
from antecede.pipeline import DEFAULT_CHOOSER, DEFAULT_RESOLVER
from antecede.resolvers.questions import MAX_CANDIDATES

if TYPE_CHECKING:
    Name = str
else:
    Name = Literal[tuple(RESOLVERS)]  # Never a path: a request must not choose files to open.
Place = str | tuple[StrictInt, StrictInt]
NamedResolver = Annotated[Name | None, Query(description="It overrides the body's `resolver`.")]
Explain = Annotated[bool, Query(description="Add `evidence`: what was weighed, and how it fared.")]
_DEFAULT = "By default, the one that the server was started with, or else `{}`."


class ResolveRow(BaseModel):
    """Any other keys come back under `meta`."""

    model_config = ConfigDict(extra="allow")
    text: str = Field(description="English text.")
    id: Any = Field(None, description="It comes back as it is.")
    resolver: Name | None = Field(None, description=_DEFAULT.format(DEFAULT_RESOLVER))

    def row(self, markup: Markup | None = None) -> Row:
        return Row("request", self.id, self.text, self.model_extra or {}, format=markup or "text")


class ChooseRow(ResolveRow):
    """Offsets count code points, from 0. Any other keys come back under `meta`."""

    resolver: Name | None = Field(None, description=_DEFAULT.format(DEFAULT_CHOOSER))
    pronoun: Place = Field(description="Its words or, if they occur twice, its [start, end].")
    candidates: list[Place] = Field(
        min_length=2, max_length=MAX_CANDIDATES, description="Each one's words, or [start, end]."
    )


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
