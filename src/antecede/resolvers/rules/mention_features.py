"""The 39 features of Rahman and Ng (2009, Table 1), for a candidate and a later mention."""

from antecede.core.mention import Animacy, Kind, Mention, Role
from antecede.core.pronouns import form_of
from antecede.english.names import initials, read_name

_CLASSES = {"PERSON": "person", "GPE": "location", "LOC": "location", "ORG": "organization"}
_CLASSES |= {name: name.lower() for name in ("DATE", "TIME", "MONEY", "PERCENT")}
_BY_ANIMACY = {
    Animacy.PERSON: "person",
    Animacy.THING: "object",
    Animacy.COLLECTIVE: "organization",
}
_FURTHEST = 4


def _own(mention: Mention) -> dict[str, str]:
    """Features 4 to 10. What is unknown is ""."""
    traits, pronoun = mention.traits, mention.kind is Kind.PRONOUN
    return {
        "NUMBER": {True: "plural", False: "singular", None: ""}[traits.plural],
        "GENDER": "neuter"
        if traits.animacy is Animacy.THING
        else ("", "male", "female")[traits.gender],
        "PRONOUN": _yes(pronoun),
        "NESTED": _yes(mention.container is not None),
        "SEMCLASS": _CLASSES.get(mention.head.entity) or _BY_ANIMACY.get(traits.animacy, ""),
        "ANIMACY": _yes(traits.animacy is Animacy.PERSON) if traits.animacy else "",
        "PRO_TYPE": form_of(mention.head).family.name if pronoun else "",
    }


def _yes(true: bool) -> str:
    return "Y" if true else "N"


def _fits(true: object) -> str:
    return "C" if true else "I"


def _same(one: object, other: object) -> str:
    return _fits(one == other) if one and other else "NA"


def _both(one: bool, other: bool) -> str:
    return _fits(one) if one == other else "NA"


def _outermost(mention: Mention) -> Mention:
    while mention.container is not None:
        mention = mention.container
    return mention


def mention_features(candidate: Mention, mention: Mention) -> dict[str, str]:
    pair, first, second = (candidate, mention), _own(candidate), _own(mention)
    one, other = (" ".join(token.lower for token in m.tokens) for m in pair)
    pronouns, names = ([m.kind is kind for m in pair] for kind in (Kind.PRONOUN, Kind.NAME))
    modifiers = [[t.lower for t in m.tokens if t is not m.head and t.tag != "DT"] for m in pair]
    agreeing = {key: _same(first[key], second[key]) for key in first}
    aliased = candidate.alias is mention or mention.alias is candidate
    roles, together = {candidate.role, mention.role}, candidate.sentence is mention.sentence
    nested = candidate.phrase.covers(mention.phrase) or mention.phrase.covers(candidate.phrase)
    acronyms = [initials(read_name(m.tokens)) for m in pair] if all(names) else ["", ""]
    return {
        "PRONOUN_1": first["PRONOUN"],
        "SUBJECT_1": _yes(candidate.role is Role.SUBJECT),
        "NESTED_1": first["NESTED"],
        **{f"{key}_2": value for key, value in second.items()},
        "HEAD_MATCH": _fits(candidate.head.lower == mention.head.lower),
        "STR_MATCH": _fits(one == other),
        "SUBSTR_MATCH": _fits(f" {one} " in f" {other} " or f" {other} " in f" {one} "),
        "PRO_STR_MATCH": _fits(all(pronouns) and one == other),
        "PN_STR_MATCH": _fits(all(names) and one == other),
        "NONPRO_STR_MATCH": _fits(not any(pronouns) and one == other),
        "MODIFIER_MATCH": _same(*modifiers),
        "PRO_TYPE_MATCH": agreeing["PRO_TYPE"],
        **{key: agreeing[key] for key in ("NUMBER", "GENDER", "ANIMACY", "SEMCLASS")},
        "AGREEMENT": agreeing["NUMBER"] if agreeing["NUMBER"] == agreeing["GENDER"] else "NA",
        "BOTH_PRONOUNS": _both(*pronouns),
        "BOTH_PROPER_NOUNS": _both(*names),
        "MAXIMALNP": _fits(_outermost(candidate) is not _outermost(mention)),
        "SPAN": _fits(not (together and nested)),
        "INDEFINITE": _fits(mention.determiner in ("a", "an") and Role.APPOSITIVE not in roles),
        "APPOSITIVE": _fits(aliased and Role.APPOSITIVE in roles),
        "COPULAR": _fits(aliased and Role.PREDICATE in roles),
        "ALIAS": _fits(acronyms[0] == other or acronyms[1] == one),
        "DISTANCE": str(min(abs(mention.utterance - candidate.utterance), _FURTHEST)),
        **{f"{key}'": f"{first[key]}-{second[key]}" for key in first},
    }


def one_hot(candidate: Mention, mention: Mention) -> dict[str, float]:
    return {f"{name}={value}": 1.0 for name, value in mention_features(candidate, mention).items()}
