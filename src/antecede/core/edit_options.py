"""What a rewrite replaces, and how. Python, the commands and the service all take these."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Literal, TypedDict, cast, get_args

from antecede.core.errors import UsageError

Unit = Literal["sentence", "paragraph"]
Target = Literal["pronouns", "descriptions", "speakers"]
Style = Literal["replace", "annotate"]
Names = Literal["nearest", "full"]

#: Each option in a line, for `--help` and the service's description.
HELP = {
    "min_probability": "Less sure links are not rewritten. By default, the resolver's own.",
    "first_in": "Replace only the first of an entity's mentions in each of these.",
    "replace": "What to replace: any of pronouns, descriptions and speakers, with commas between.",
    "style": 'replace writes "Ana waved", and annotate "She [Ana] waved".',
    "keep_quotes": "Change nothing inside a quotation.",
    "names": 'nearest writes "Marlow", as the text last did, and full "Edith Marlow".',
}


class EditKeywords(TypedDict, total=False):
    min_probability: float | None
    first_in: Unit | None
    replace: Sequence[str] | str
    style: Style
    keep_quotes: bool
    names: Names


@dataclass(frozen=True, slots=True)
class EditOptions:
    """With no `min_probability`, the resolver's own holds. `replace` may be a list with commas."""

    min_probability: float | None = None
    first_in: Unit | None = None
    replace: Sequence[str] | str = ("pronouns",)
    style: Style = "replace"
    keep_quotes: bool = False
    names: Names = "nearest"

    def __post_init__(self) -> None:
        least = self.min_probability
        if least is not None and not (isinstance(least, Real) and 0 <= float(least) <= 1):
            raise UsageError(f"min_probability is {least!r}. Pass a number from 0 to 1.")
        if self.keep_quotes not in (True, False):
            raise UsageError(f"keep_quotes is {self.keep_quotes!r}. Pass True or False.")
        object.__setattr__(self, "replace", self.targets)  # So that equal options compare equal.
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
        several = isinstance(self.replace, Iterable) and not isinstance(self.replace, str)
        listed = ",".join(map(str, self.replace if several else [self.replace])).split(",")
        return tuple(sorted({target.strip() for target in listed} - {""}))

    def threshold(self, resolvers_own: float | None) -> float | None:
        """The least probability of an edit. A resolver that gives no probabilities has none."""
        if self.min_probability is None:
            return resolvers_own
        if resolvers_own is None:
            raise UsageError(
                "This resolver gives no probabilities, so min_probability can hold nothing back. "
                "Leave it out, or use standard, accurate or fast."
            )
        return self.min_probability

    def keywords(self) -> EditKeywords:
        return cast(EditKeywords, asdict(self))


DEFAULTS = EditOptions()
