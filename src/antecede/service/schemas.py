"""What a request may hold."""

from typing import TYPE_CHECKING, Any, Literal

from fastapi import HTTPException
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
_DEFAULT = "By default, the one that the server was started with, or else `{}`."


class _Options(BaseModel):
    model_config = ConfigDict(extra="forbid")


class EditingOptions(_Options):
    min_probability: float | None = Field(None, ge=0, le=1, description=HELP["min_probability"])
    first_in: Unit | None = Field(DEFAULTS.first_in, description=HELP["first_in"])
    replace: list[str] = Field(list(DEFAULTS.targets), description=HELP["replace"])
    style: Style = Field(DEFAULTS.style, description=HELP["style"])
    keep_quotes: bool = Field(DEFAULTS.keep_quotes, description=HELP["keep_quotes"])
    names: Names = Field(DEFAULTS.names, description=HELP["names"])

    def editing(self) -> EditOptions:
        return EditOptions(**{name: getattr(self, name) for name in DEFAULTS.keywords()})


class ChooseOptions(_Options):
    resolver: Name | None = Field(None, description="It overrides the body's `resolver`.")
    explain: bool = Field(False, description="Add `evidence`: what was weighed, and how it fared.")


class ResolveOptions(EditingOptions, ChooseOptions):
    markup: Markup | None = Field(None, description="It overrides the body's `markup`.")


class _Row(BaseModel):
    model_config = ConfigDict(extra="allow")
    text: str = Field(description="English text.")
    id: Any = Field(None, description="It comes back as it is.")

    def row(self, options: type[_Options]) -> Row:
        """A key that names one of the route's options is refused, as it would change nothing."""
        meta = self.model_extra or {}
        for key in meta:
            if (name := key.replace("-", "_")) in options.model_fields:
                fix = f"Put it in the query, as ?{name}=..., or give your own key another name."
                raise HTTPException(422, f"body.{key}: This is an option. {fix}")
        return Row("request", self.id, self.text, meta)


class ResolveRow(_Row):
    """Any other keys come back under `meta`, unless they name an option."""

    resolver: Name | None = Field(None, description=_DEFAULT.format(DEFAULT_RESOLVER))
    markup: Markup | None = Field(None, description="Read and change only the prose.")


class ChooseRow(_Row):
    """Offsets count code points, from 0. Any other keys come back under `meta`."""

    resolver: Name | None = Field(None, description=_DEFAULT.format(DEFAULT_CHOOSER))
    pronoun: Place = Field(description="Its words or, if they occur twice, its [start, end].")
    candidates: list[Place] = Field(
        min_length=2, max_length=MAX_CANDIDATES, description="Each one's words, or [start, end]."
    )
