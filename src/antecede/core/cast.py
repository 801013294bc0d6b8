"""A user's corrections to who is who."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from antecede.core.pronouns import THIRD_PERSON, Family

#: What an entity is called that the text gives no noun.
NARRATOR, UNNAMED = "(narrator)", "(unnamed)"
#: Those of a summary, which is a cast list too.
ENTITY_COLUMNS = (
    *("document", "entity", "other_names", "mentions"),
    *("pronouns", "kind", "goes_by", "quotes"),
)


class Character(NamedTuple):
    """Names that are one entity, and no other character's."""

    names: tuple[str, ...]
    goes_by: str = ""  # "he", "she", "it" or "they"


Cast = Sequence[Character]


def spelling(name: str) -> str:
    """The same for "Mr. O’Neil" and "MR O'NEIL"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def rules_out(cast: Cast, name: str, pronoun: str) -> bool:
    """Whether the list has this name go by another pronoun. A firm's "it" allows "they"."""
    if (form := THIRD_PERSON.get(pronoun.lower())) is None:
        return False
    allowed = (form.family, Family.IT) if form.family is Family.THEY else (form.family,)
    own = (c for c in cast if c.goes_by and spelling(name) in map(spelling, c.names))
    return any(THIRD_PERSON[c.goes_by].family not in allowed for c in own)
