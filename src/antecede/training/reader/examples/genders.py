"""Change people's genders: their pronouns, titles, nouns and first names.

Changing one gender into the other leaves pronouns that only sense can resolve, after KnowRef
(Emami et al., 2019). Changing both shows that an occupation decides nothing (Zhao et al., 2018).
"""

from collections.abc import Collection
from random import Random

from antecede.core.pronouns import Family, words
from antecede.runtime.reader.layout import PENN_TAGS
from antecede.training.reader.examples.names import FirstNames, families
from antecede.training.reader.passages import Change, Passage

# Where a word stands twice, its first partner is the one that it becomes.
_PAIRS = [
    pair.split("/")
    for pair in """
    he/she himself/herself man/woman men/women boy/girl boys/girls father/mother fathers/mothers
    son/daughter sons/daughters brother/sister brothers/sisters husband/wife husbands/wives
    uncle/aunt nephew/niece grandfather/grandmother grandson/granddaughter grandpa/grandma
    papa/mamma papa/mama dad/mum dad/mom daddy/mummy pa/ma gentleman/lady gentlemen/ladies
    king/queen prince/princess duke/duchess count/countess earl/countess baron/baroness
    emperor/empress marquis/marchioness lord/lady master/mistress sir/madam lad/lass lad/maiden
    youth/damsel fellow/woman chap/girl guy/girl manservant/maid widower/widow bridegroom/bride
    monk/nun abbot/abbess wizard/witch actor/actress waiter/waitress host/hostess hero/heroine
    landlord/landlady tutor/governess boyfriend/girlfriend stepfather/stepmother godfather/godmother
    policeman/policewoman chairman/chairwoman spokesman/spokeswoman businessman/businesswoman
    englishman/englishwoman frenchman/frenchwoman monsieur/madame monsieur/mademoiselle herr/frau
    signor/signora señor/señora don/doña uncle/auntie grandpa/granny male/female mister/missus
    """.split()  # noqa: SIM905
]
_OTHER = {
    Family.HE: dict(reversed(_PAIRS)) | {"him": "her"},
    Family.SHE: {she: he for he, she in reversed(_PAIRS)} | {"hers": "his"},
}
_EITHER = words("count youth fellow actor host hero tutor waiter don")  # They can stay.
_TITLES = {Family.HE: words("Mr"), Family.SHE: words("Mrs Ms Miss")}
_BEFORE_A_SURNAME = words("Mr Mrs Ms Miss Dr Lord Lady Captain Colonel General Major Professor")
_AFTER_AN_OBJECT = words(
    "a an the this that these those some any no all so too very as and or but if when while "
    "because than to of in on at by for from with without into upon about over up down out off "
    "away again now then there here once how what why where who i you he she it we they my your "
    "his their our not is was were had would could go come feel look see know be think say do"
)


def regendered(
    passage: Passage, genders: Collection[Family], names: FirstNames, rng: Random
) -> Passage | None:
    """Everyone of these genders takes the other. None if two people would then share a name."""
    spelled, changes = passage.words, []
    new_names = {
        name: names.draw(Family(1 - gender), rng)
        for name, gender in _first_names(passage, names).items()
        if gender in genders
    }
    bearers: dict[str, set[str]] = {}
    for_mr = rng.choice(("Mrs.", "Miss", "Ms."))
    for i, word in enumerate(spelled):
        end = i + 1 + (spelled[i + 1 : i + 2] == ["."])
        title = next((g for g in _TITLES if word in _TITLES[g]), None)
        if title is not None:
            bearers.setdefault("".join(spelled[end : end + 1]), set()).add(word)
            if title in genders:
                changes.append(Change(i, end, "Mr." if title is Family.SHE else for_mr, i))
        elif new := new_names.get(word) or _counterpart(passage, i, genders):
            changes.append(Change(i, i + 1, new, i))
    if any(len(titles) > (1 if len(genders) == 1 else 2) for titles in bearers.values()):
        return None
    if any(titles >= {"Mrs", "Miss"} for titles in bearers.values()):
        return None
    return passage.edited(changes)


def _first_names(passage: Passage, names: FirstNames) -> dict[str, Family]:
    """Those that are plainly so, and any other word that starts the name of a "he" or a "she"."""
    spelled, goes_by, surnames = passage.words, families(passage), set()
    found = {word: names.genders[word] for word in spelled if word in names.plain}
    for i, chain in enumerate(passage.labels["chain"].tolist()):
        if goes_by.get(chain) not in _OTHER or passage.labels["noun"][i] <= 0:
            continue
        first = i
        while first and _may_be_a_name(spelled[first - 1], spelled):
            first -= 1
        titled = _BEFORE_A_SURNAME.intersection(spelled[max(0, first - 2) : first])
        if first < i or titled:
            surnames.add(spelled[i])
        if _may_be_a_name(spelled[first], spelled) and not (titled and first == i):
            found[spelled[first]] = goes_by[chain]
    return {name: gender for name, gender in found.items() if name not in surnames}


def _may_be_a_name(word: str, spelled: Collection[str]) -> bool:
    lower = word.lower()
    known = lower in _OTHER[Family.HE] or lower in _OTHER[Family.SHE] or word in _BEFORE_A_SURNAME
    return word.istitle() and not known and lower not in spelled and lower not in _AFTER_AN_OBJECT


def _counterpart(passage: Passage, i: int, genders: Collection[Family]) -> str:
    word, after = passage.words[i], "".join(passage.words[i + 1 : i + 2]).lower()
    lower, tag = word.lower(), passage.labels["tag"][i]
    owns = after[:1].isalnum() and after not in _AFTER_AN_OBJECT
    if lower == "her" and Family.SHE in genders:
        new = "his" if (PENN_TAGS[tag] == "PRP$" if tag >= 0 else owns) else "him"
    elif lower == "his" and Family.HE in genders:
        new = "her" if after[:1].isalnum() or after in "\"'" else "hers"
    elif (lower in _EITHER and not word.istitle()) or after == "n't":
        return ""
    else:
        new = next((_OTHER[g][lower] for g in genders if lower in _OTHER[g]), "")
    return new.upper() if word.isupper() else new.title() if word.istitle() else new
