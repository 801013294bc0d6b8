"""The pronouns of English."""

from enum import IntEnum
from typing import NamedTuple

from antecede.core.document import Token


class Family(IntEnum):
    HE = 0
    SHE = 1
    IT = 2
    THEY = 3


class Case(IntEnum):
    SUBJECT = 0
    OBJECT = 1
    DETERMINER = 2  # "her book"
    STANDALONE = 3  # "hers"
    REFLEXIVE = 4


class Form(NamedTuple):
    family: Family
    case: Case

    @property
    def possessive(self) -> bool:
        return self.case in (Case.DETERMINER, Case.STANDALONE)


PARADIGMS = {
    Family.HE: ("he", "him", "his", "his", "himself"),
    Family.SHE: ("she", "her", "her", "hers", "herself"),
    Family.IT: ("it", "it", "its", "its", "itself"),
    Family.THEY: ("they", "them", "their", "theirs", "themselves"),
}
#: Where two cases share a word, this has the first.
THIRD_PERSON = {
    word: Form(family, Case(words.index(word)))
    for family, words in PARADIGMS.items()
    for word in words
} | {"themself": Form(Family.THEY, Case.REFLEXIVE), "'em": Form(Family.THEY, Case.OBJECT)}


def words(listed: str) -> frozenset[str]:
    """A word list, written as one string."""
    return frozenset(listed.split())


SPEAKERS = words(
    "i me my mine myself we us our ours ourselves you your yours yourself yourselves "
    "thou thee thy thine thyself ye 's"
)


def form_of(pronoun: Token) -> Form:
    if pronoun.lower == "her" and pronoun.tag == "PRP$":
        return Form(Family.SHE, Case.DETERMINER)
    return THIRD_PERSON[pronoun.lower]


def is_third_person(token: Token) -> bool:
    # "She works in IT."
    return token.lower in THIRD_PERSON and not (token.text == "IT" and token.tag.startswith("NN"))
