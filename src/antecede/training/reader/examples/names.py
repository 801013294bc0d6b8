"""First names by gender, and passages in which people and things bear other names."""

import csv
import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from antecede.core.pronouns import THIRD_PERSON, Family, words
from antecede.training.reader.passages import Change, Passage

_ALSO_WORDS = words(
    "April May June August Will Mark Grace Rose Bill Frank Virginia Victoria Hope Faith Joy Dawn "
    "Summer Autumn Destiny Christian Chase Hunter Miles Grant Guy Earl Dean Georgia Florence"
)
_TITLES = ("Dr.", "Dr", "Prof.", "Captain", "Judge", "Sergeant", "Councillor", "Rev.")
_PART_OF_A_NAME = re.compile(r"\b([A-Z]\w*|[A-Z]\w{0,3} \.|the)$|[&-]$")
_SHAPES = (
    "{a} & {b}",
    "{a} and {b}",
    "{a} {n}",
    "{a} {b}",
    "{a}, {b} & {c}",
    "{a}-{b}",
    "{a} X{n}",
)


@dataclass(frozen=True, slots=True)
class FirstNames:
    """From births in the US, where the rarer names come from all over the world."""

    genders: dict[str, Family]  # where it is clear
    every: dict[Family, list[str]]
    common: dict[Family, list[str]]
    plain: frozenset[str]  # those that are nearly always people's, wherever they stand

    @classmethod
    def read(cls, path: Path) -> "FirstNames":
        genders, common = {}, set()
        for name, *counts in list(csv.reader(path.read_text().splitlines(), delimiter="\t"))[1:]:
            male, female = map(int, counts)
            if max(male, female) >= 0.85 * (male + female):
                genders[name] = Family.HE if male > female else Family.SHE
                if max(male, female) >= max(20_000, 0.985 * (male + female)):
                    common.add(name)
        every = {g: [n for n in genders if genders[n] is g] for g in (Family.HE, Family.SHE)}
        plain = frozenset(common - _ALSO_WORDS)
        return cls(genders, every, {g: [n for n in every[g] if n in plain] for g in every}, plain)

    def draw(self, gender: Family, rng: Random, *, rare: float = 0.3) -> str:
        return rng.choice((self.every if rng.random() < rare else self.common)[gender])


def families(passage: Passage) -> dict[int, Family]:
    """By chain, the pronoun that it goes by, if that is always the same."""
    found: dict[int, set[Family]] = {}
    for word, chain in zip(passage.words, passage.labels["chain"].tolist(), strict=True):
        if chain >= 0 and (form := THIRD_PERSON.get(word.lower())):
            found.setdefault(chain, set()).add(form.family)
    return {chain: own.pop() for chain, own in found.items() if len(own) == 1}


def with_rare_names(passage: Passage, names: FirstNames, rng: Random) -> Passage:
    known = [n for n in sorted(names.plain.intersection(passage.words)) if rng.random() < 0.6]
    new = {name: names.draw(names.genders[name], rng, rare=1) for name in known}
    spelled = [new.get(word, word) for word in passage.words]
    return Passage(spelled, passage.gaps, passage.labels, passage.altered)


def with_a_long_name(passage: Passage, names: FirstNames, rng: Random) -> Passage:
    """A name of one word gets a title, a number or an "and", and is still one mention."""
    spelled, labels, goes_by = passage.words, passage.labels, families(passage)
    nouns = [
        i for i in np.flatnonzero(labels["noun"] > 0).tolist() if labels["chain"][i] in goes_by
    ]

    def stands_alone(i: int) -> bool:
        before, after = " ".join(spelled[max(0, i - 2) : i]), "".join(spelled[i + 1 : i + 2])
        return not (_PART_OF_A_NAME.search(before) or after.istitle() or after.isdigit())

    bare = [i for i in nouns if spelled[i].istitle() and spelled[i].lower() not in spelled]
    bare = [i for i in bare if goes_by[labels["chain"][i]] is not Family.THEY]
    if not bare:
        return passage
    chosen = rng.choice(bare)
    uses = [i for i, word in enumerate(spelled) if word == spelled[chosen]]
    if not all(i in bare and stands_alone(i) for i in uses):
        return passage
    a, b, c = (names.draw(Family.HE, rng, rare=1) for _ in range(3))
    if goes_by[labels["chain"][chosen]] is Family.IT:
        text = rng.choice(_SHAPES).format(a=a, b=b, c=c, n=rng.randint(2, 40))
    else:
        text = f"{rng.choice(_TITLES)} {a}"
    labels = {name: values.copy() for name, values in labels.items()}
    for name in ("start", "end"):
        labels[name][uses] = np.where(labels[name][uses] < 0, uses, labels[name][uses])
    labels["mention"][uses], labels["tag"][uses] = 1, -1
    extended = Passage(spelled, passage.gaps, labels, passage.altered)
    return extended.edited(Change(i, i + 1, text, i) for i in uses)


def as_one_family(passage: Passage, rng: Random) -> Passage:
    """ "Mr. Ashby" and "Miss Cole" become "Mr. Ashby" and "Miss Ashby", and are still two."""
    spelled, chains, titles = passage.words, passage.labels["chain"], dict[str, set[str]]()
    for i in np.flatnonzero(passage.labels["noun"] > 0).tolist():
        if title := re.search(r"\b(Mrs?|Miss)( \.)?$", " ".join(spelled[max(0, i - 2) : i])):
            titles.setdefault(spelled[i], set()).add(title[1])
    pairs = [(a, b) for a in titles for b in titles if not titles[a] & titles[b]]
    if not pairs:
        return passage
    kept, lost = rng.choice(pairs)
    family = passage.cut(0, len(spelled))
    family.words = [kept if word == lost else word for word in spelled]
    for i, word in enumerate(family.words):
        if word == kept and chains[i] >= 0:
            family.labels["asks_link"][i] = 1
    return family
