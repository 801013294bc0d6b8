"""Number, gender and animacy: what a noun phrase has, and whether a pronoun fits it."""

from collections.abc import Sequence
from functools import cache, lru_cache

from antecede.core.document import Token
from antecede.core.mention import Animacy, Fit, Gender, Kind, Mention, Traits
from antecede.core.pronouns import Family, form_of, words
from antecede.english.names import COMPANY_ENDINGS, TITLES, Name, read_name
from antecede.runtime.lexicon import Usage, look_up

ANYONE = words("someone somebody anyone anybody everyone everybody nobody whoever")
_COLLECTIVES = words(
    "administration agency airline army association audience authority band bank board cabinet "
    "choir church class club coalition college commission committee community company congress "
    "corporation council couple court crew crowd department enemy faculty family firm fleet "
    "foundation gang generation government group household institute jury league majority "
    "management media military ministry mob nation navy opposition orchestra organisation "
    "organization pair panel parliament party population press public regiment school senate "
    "society squad staff team tribe union university"
)
_ALWAYS_PLURAL = words("people police cattle both many several few others these those")
_OF_PRONOUNS = {
    Family.HE: Traits(False, Gender.MASCULINE, Animacy.PERSON),
    Family.SHE: Traits(False, Gender.FEMININE, Animacy.PERSON),
    Family.IT: Traits(False, animacy=Animacy.THING),
    Family.THEY: Traits(True),
}
_PLACES_AND_THINGS = words("GPE LOC FAC PRODUCT EVENT WORK_OF_ART LAW LANGUAGE DATE TIME")


def traits_of(mention: Mention) -> Traits:
    head = mention.head
    if mention.kind is Kind.PRONOUN:
        return _OF_PRONOUNS[form_of(head).family]
    if mention.kind is Kind.SPEAKER:
        return Traits(animacy=Animacy.PERSON)
    if mention.members:
        if any(token.lower in ("or", "nor") for token in mention.tokens):
            return Traits()
        people = all(member.traits.animacy is Animacy.PERSON for member in mention.members)
        return Traits(True, animacy=Animacy.PERSON if people else Animacy.UNKNOWN)
    if mention.kind is Kind.NAME:
        return name_traits(mention.tokens, head)
    return noun_traits(head.lower, head.lemma, head.tag)


@lru_cache(maxsize=50_000)
def noun_traits(word: str, lemma: str, tag: str) -> Traits:
    """Gender comes only from meaning. Counts would make every nurse "she"."""
    if word in ANYONE:
        return Traits(None, animacy=Animacy.PERSON)
    plural = tag in ("NNS", "NNPS") or word in _ALWAYS_PLURAL
    if not tag.startswith("NN") and not plural:  # "this", "some", "three", "the poor"
        if word in ("this", "that"):
            return Traits(False, animacy=Animacy.THING)
        return Traits(False if word == "one" else None, sure=False)
    if word in _COLLECTIVES:
        return Traits(False, animacy=Animacy.COLLECTIVE)
    entry = look_up(lemma if plural else word)
    share = _personal_share(entry.alone or entry.last)
    # Slang makes a man of "dog" and a woman of "cat", but both are mostly called "it".
    if entry.gender and (share is None or share >= 0.5 or lemma in TITLES):
        return Traits(plural, entry.gender, Animacy.PERSON)
    # The list of people has gaps, such as "author". Usage alone would let in "hour".
    agent = lemma.endswith(("er", "or", "man", "ist")) and (share or 0) > 0.75
    if agent or (entry.person and (share is None or share > 0.5)):
        return Traits(plural, animacy=Animacy.PERSON)
    if entry.person and share is not None and share > 0.25:  # "dog", "figure"
        return Traits(plural, sure=False)
    return Traits(plural, animacy=Animacy.THING, sure=not entry.person and (share or 0) < 0.3)


def name_traits(tokens: Sequence[Token], head: Token) -> Traits:
    name = read_name(tokens)
    if not name.words:
        return Traits(False, sure=False)
    if head.lower.rstrip(".") in COMPANY_ENDINGS or head.lower in _COLLECTIVES:
        return Traits(False, animacy=Animacy.COLLECTIVE)
    first, last = look_up(name.words[0]), look_up(head.lower)
    determined = tokens[0].tag in ("DT", "PRP$")
    if head.tag == "NNPS" and (determined or first.feminine is None) and not name.title:
        return Traits(True, sure=determined)
    if TITLES.get(name.title):
        return Traits(False, TITLES[name.title], Animacy.PERSON)
    if last.person and (determined or len(name.words) == 1 or "of" in name.words):
        common = noun_traits(head.lower, head.lower, "NN")  # "the Duchess", "Mother"
        if common.animacy is Animacy.PERSON and (determined or first.feminine is None):
            return common
    usage = (last.alone or last.last) if len(name.words) == 1 else (last.last or last.alone)
    share = _personal_share(usage)
    given = (
        first.feminine is not None and not determined and (len(name.words) > 1 or not name.title)
    )
    if given and usage and (first.feminine or 0) > 97 and usage.she > 5 * usage.he + 10:
        share = max(share or 0, 0.5)  # The counts ignore case, so "Ana" is mostly an airline.
    votes = (
        (0 if share is None else 2 if share > 0.65 else -2 if share < 0.3 else 0)
        + (0 if not given else 2 if len(name.words) > 1 else 1)
        + 2 * (head.entity == "PERSON")
        - (head.entity == "ORG" or head.entity in _PLACES_AND_THINGS)
        + 5 * bool(name.title)
        - 3 * determined
    )
    if votes <= 0:
        animacy = Animacy.THING if head.entity in _PLACES_AND_THINGS else Animacy.COLLECTIVE
        return Traits(False, animacy=animacy if votes < -1 else Animacy.UNKNOWN, sure=votes < -2)
    if given and first.feminine is not None and not 20 < first.feminine < 80:
        gender = Gender.FEMININE if first.feminine >= 80 else Gender.MASCULINE
        # A word alone, such as "Taylor", may be a surname.
        surname = len(name.words) == 1 and first.last is not None and first.last.he > 40
        clear = votes > 1 and not surname and not 3 < first.feminine < 97
        return Traits(False, gender, Animacy.PERSON, sure=clear)
    return Traits(False, animacy=Animacy.PERSON, sure=votes > 2)


def is_personal_name(name: Name) -> bool:
    """Whether it needs no article: "Albert" or "Mr. Carter", but not "German"."""
    entry = look_up(name.words[0]) if name.words else None
    plain_title = name.title in ("mr", "mrs", "miss", "ms", "dr", "sir")
    return plain_title or bool(entry and entry.feminine is not None and not entry.person)


def is_nearly_always_male(name: Name) -> bool:
    """ "John" is a surname too, but one that stands alone is hardly ever a woman's."""
    if name.title or len(name.words) != 1:
        return False
    entry = look_up(name.words[0])
    given = entry.feminine is not None and entry.feminine <= 3
    return given and entry.alone is not None and entry.alone.he > 12 * entry.alone.she


def _personal_share(usage: Usage | None) -> float | None:
    """Of a word's singular pronouns, the share that are "he" or "she"."""
    if usage is None or not usage.he + usage.she + usage.it:
        return None
    return (usage.he + usage.she) / (usage.he + usage.she + usage.it)


@cache
def agreement(family: Family, traits: Traits) -> tuple[Fit, str]:
    """Say whether a pronoun can stand for something with these traits, and if not, in what."""
    clash = Fit.NO if traits.sure else Fit.DOUBTFUL
    if family is Family.THEY:
        if traits.plural or (traits.plural is None and traits.sure):
            return Fit.YES, ""
        # "The board met, and they voted." "A customer left their wallet."
        single = traits.animacy is Animacy.THING or (traits.gender and traits.sure)
        return Fit.NO if single else Fit.DOUBTFUL, "number"
    if traits.plural:
        return Fit.NO, "number"
    if traits.animacy is Animacy.UNKNOWN:  # "The dog wagged its tail." "Oyelaran lost his way."
        if traits.plural is None:
            return Fit.DOUBTFUL, "number"
        return (Fit.YES, "") if family is Family.IT else (Fit.DOUBTFUL, "animacy")
    if (family is Family.IT) == (traits.animacy is Animacy.PERSON):
        return clash, "animacy"
    if family is not Family.IT and traits.gender not in (0, _OF_PRONOUNS[family].gender):
        return clash, "gender"
    return Fit.YES, ""
