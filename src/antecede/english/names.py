"""The parts of a name, and when two names can belong to one bearer."""

from collections.abc import Sequence
from typing import NamedTuple

from antecede.core.document import Token
from antecede.core.mention import Gender
from antecede.core.pronouns import words

TITLES = {
    **dict.fromkeys(
        words(
            "mr mister sir lord king prince duke count earl baron emperor father brother uncle "
            "master monsieur herr signor señor pope squire sheikh grandpa papa"
        ),
        Gender.MASCULINE,
    ),
    **dict.fromkeys(
        words(
            "mrs ms miss madam madame mme mademoiselle mlle lady dame queen princess duchess "
            "countess baroness empress mother sister aunt frau signora señora mistress grandma"
        ),
        Gender.FEMININE,
    ),
    **dict.fromkeys(
        words(
            "dr doctor prof professor president senator sen governor gov judge justice captain "
            "capt colonel col major general gen lieutenant lt sergeant sgt admiral inspector "
            "detective officer reverend rev bishop minister chancellor mayor secretary nurse "
            "coach chief mx cousin"
        ),
        Gender.UNKNOWN,
    ),
}
RANKS = frozenset(title for title, gender in TITLES.items() if not gender)
COMPANY_ENDINGS = words("inc ltd llc plc corp co gmbh ag corporation company limited")
# These say whose wife or daughter someone is: "Mrs. Ashby" is seldom the text's plain "Ashby".
_FAMILY_TITLES = words("mrs miss lady madame mme")
_GENERATIONS = words("jr sr ii iii iv")


class Name(NamedTuple):
    title: str
    words: tuple[str, ...]


def read_name(tokens: Sequence[Token]) -> Name:
    """Split "Prime Minister Ada King" into its last title and the words after it."""
    parts = [t.lower.rstrip(".") for t in tokens if t.tag != "DT" and t.text[0].isalnum()]
    if len(parts) > 1 and parts[-1] in COMPANY_ENDINGS:
        return Name("", tuple(parts[:-1]))
    end = parts.index("of") if "of" in parts else len(parts)
    titles = [i for i in range(end - 1) if parts[i] in TITLES]
    if not titles:
        return Name("", tuple(parts))
    gendered = [parts[i] for i in titles if TITLES[parts[i]]]
    return Name((gendered or [parts[titles[-1]]])[0], tuple(parts[titles[-1] + 1 :]))


def is_variant(one: Name, other: Name) -> bool:
    """Say whether two names of people could be those of one: "Edith Marlow", "Dr. Marlow"."""
    if one.title != other.title:
        if TITLES.get(one.title) and TITLES.get(other.title):
            gender = TITLES[one.title]
            if gender != TITLES[other.title] or {one.title, other.title} <= _FAMILY_TITLES:
                return False
        elif {one.title, other.title} & _FAMILY_TITLES and one.words == other.words:
            return len(one.words) > 1 and "mrs" not in (one.title, other.title)
    short, long = sorted((one.words, other.words), key=len)
    if len(short) == 1:
        surname = long[-2] if long[-1] in _GENERATIONS and len(long) > 1 else long[-1]
        return short[0] in (long[0], surname) and ("of" not in long or short[0] == long[0])
    remaining = iter(long)
    return all(word in remaining for word in short) and not (
        _GENERATIONS.intersection(long) - set(short)
    )


def could_share(one: Name, other: Name, personal: bool) -> bool:
    """Say whether one bearer could go by both: "Dr. Marlow" and "Edith Marlow", or "the UN"."""
    short, long = sorted((one, other), key=lambda name: len(name.words))
    if len(long.words) > 1 and short.words == (initials(long),):
        return True
    if not personal:  # "Halvern" for "Halvern Foods" and "Vela 2" for "Acme Vela 2", but no "York"
        size, numbered = len(short.words), short.words[-1].isdigit()
        return short.words in (long.words[:size], long.words[-size:] if numbered else ())
    if (one.title,) == other.words or (other.title,) == one.words:  # "the Colonel"
        return True
    return is_variant(one, other) or (one.words == other.words and "" in (one.title, other.title))


def are_at_odds(one: Name, other: Name) -> bool:
    """As "Mr. Ashby" and "Mrs. Ashby" are, "Tom Ashby" and "Will Ashby", or a "Jr" and a "III"."""
    if len({one.words[-1], other.words[-1]} & _GENERATIONS) > 1:
        return True
    nicknames = one.words[0][:3] == other.words[0][:3] and one.title == other.title
    return one.words[-1] == other.words[-1] and not could_share(one, other, True) and not nicknames


def initials(name: Name) -> str:
    return "".join(word[0] for word in name.words if word not in ("of", "and", "for"))
