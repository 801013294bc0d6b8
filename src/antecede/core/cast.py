"""A user's corrections to who is who."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from antecede.core.pronouns import THIRD_PERSON, Family

#: What an entity is called that the text gives no noun.
NARRATOR, UNNAMED = "(narrator)", "(unnamed)"
#: Those of a summary, which is a cast list too.
ENTITY_COLUMNS = (
    *("document", "entity", "other_names", "mentions"),
    *("pronouns", "kind", "goes_by", "quotes"),
)
_PRO_FORM = re.compile(r"(?i)one|(?:some|any|every|no) ?(?:one|body|thing)")  # opening a sentence


class Character(NamedTuple):
    """Names and descriptions that are one entity. The first is what it is called."""

    names: tuple[str, ...]
    goes_by: str = ""  # "he", "she", "it" or "they"
    mentions: int = 0  # as a summary counted them, unless the row is a named person's


Cast = Sequence[Character]


def spelling(name: str) -> str:
    """The same for "Mr. O’Neil" and "MR O'NEIL". A play's "Narrator" is not `NARRATOR`."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    return folded if folded == NARRATOR else "".join(filter(str.isalnum, folded))


def is_name(words: str) -> bool:
    """
    >>> list(map(is_name, ["Mrs. Ashby", "Anne de Vere", "The ferryman", "a friend of Anne"]))
    [True, True, False, False]
    """
    first, last = words.split()[0], words.split()[-1]
    return not (first.islower() or last.islower() or _PRO_FORM.fullmatch(words))


def bearers(cast: Cast) -> dict[str, Character]:
    """By spelling. Namesakes each keep their name to be called by, and it binds neither."""
    pairs = [(key, one) for one in cast for key in dict.fromkeys(map(spelling, one.names))]
    rows = Counter(key for key, _ in pairs)
    return {key: one for key, one in pairs if rows[key] == 1}


def fitted(cast: Cast, text: str) -> tuple[Cast, list[str]]:
    """The list for this text, and the descriptions that are left out of it.

    A summary's row for one "the door", of three mentions, says nothing of the other forty.

    >>> fitted([Character(("the door",), mentions=2)], "The door, the door and the door.")
    ([], ['the door'])
    """
    counts = {n: one.mentions for one in cast if one.mentions for n in one.names if not is_name(n)}
    uses = _uses(set(map(_words, counts)), text)
    left_out = {name for name, count in counts.items() if uses[_words(name)] > count}
    kept = [
        one._replace(names=tuple(name for name in one.names if name not in left_out))
        for one in cast
        if one.names[0] not in left_out
    ]
    return kept, [name for name in counts if name in left_out]


def _words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+", text.casefold()))


def _uses(phrases: Collection[tuple[str, ...]], text: str) -> Counter[tuple[str, ...]]:
    words = _words(text) if phrases else ()
    lengths = set(map(len, phrases))
    runs = (words[at : at + length] for length in lengths for at in range(len(words) - length + 1))
    return Counter(run for run in runs if run in phrases)


def rules_out(cast: Cast, name: str, pronoun: str) -> bool:
    """Whether the list has this name go by another pronoun. A firm's "it" allows "they"."""
    form, bearer = THIRD_PERSON.get(pronoun.lower()), bearers(cast).get(spelling(name))
    if form is None or bearer is None or not bearer.goes_by:
        return False
    allowed = (form.family, Family.IT) if form.family is Family.THEY else (form.family,)
    return THIRD_PERSON[bearer.goes_by].family not in allowed
