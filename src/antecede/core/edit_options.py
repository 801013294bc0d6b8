"""What a rewrite replaces, and how. Python, the commands and the service all take these."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypedDict, get_args

from antecede.core.errors import UsageError

Unit = Literal["sentence", "paragraph"]
Target = Literal["pronouns", "descriptions", "speakers"]
Style = Literal["replace", "annotate"]
Names = Literal["nearest", "full"]


class EditKeywords(TypedDict, total=False):
    min_probability: float | None
    first_in: Unit | None
    replace: Sequence[Target] | str
    style: Style
    keep_quotes: bool
    names: Names


@dataclass(frozen=True, slots=True)
class EditOptions:
    """With no `min_probability`, the resolver's own holds. `replace` may be a list with commas."""

    min_probability: float | None = None
    first_in: Unit | None = None
    replace: Sequence[Target] | str = ("pronouns",)
    style: Style = "replace"
    keep_quotes: bool = False
    names: Names = "nearest"

    def __post_init__(self) -> None:
        if self.min_probability is not None and not 0 <= self.min_probability <= 1:
            message = f"min_probability is {self.min_probability}. Pass a number from 0 to 1."
            raise UsageError(message)
        if self.first_in not in (None, *get_args(Unit)):
            message = f"first_in is {self.first_in!r}. Pass 'sentence', 'paragraph' or None."
            raise UsageError(message)
        if not self.targets:
            raise UsageError("replace is empty. Pass pronouns, descriptions or speakers.")
        checks = [("style", self.style, Style), ("names", self.names, Names)]
        for name, value, kind in [*checks, *(("replace", t, Target) for t in self.targets)]:
            if value not in get_args(kind):
                raise UsageError(f"{name} is {value!r}. Pass {' or '.join(get_args(kind))}.")

    @property
    def targets(self) -> tuple[str, ...]:
        listed = self.replace.split(",") if isinstance(self.replace, str) else self.replace
        return tuple(sorted({str(target).strip() for target in listed}))
