"""What one decoding has settled so far: each node's entity, and what is known of each entity."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from antecede.core.mention import Animacy, Gender
from antecede.core.pronouns import Family
from antecede.english.agreement import is_nearly_always_male
from antecede.english.names import TITLES, Name
from antecede.resolvers.reader.nodes import Form, Node, Nodes
from antecede.resolvers.reader.weighing import add, heaviest
from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.layout import KINDS

_PERSON, _ANIMAL, _ORGANISATION = map(KINDS.index, ("person", "animal", "organization"))


def plain_gender(node: Node) -> tuple[int, Gender]:
    """A noun's gender, and how far to trust it: a title or "aunt", a full name, a first name."""
    traits, name = node.traits, node.name
    if not traits.gender or not traits.sure or traits.plural:
        return 0, Gender.UNKNOWN
    if name is None or TITLES.get(name.title):
        return 3, traits.gender
    return (min(2, len(name.words)), traits.gender) if is_personal(node) else (0, Gender.UNKNOWN)


def takes_either_number(node: Node) -> bool:
    """ "Halvern Foods" is "it" as well as "they", where "the Beatles" are only "they"."""
    return bool(node.traits.plural and not node.traits.sure and node.kinds[_ORGANISATION] > 0.5)


def is_personal(node: Node) -> bool:
    return bool(node.kinds[_PERSON] > 0.5) or (
        not node.anchor.mention and node.traits.animacy is Animacy.PERSON
    )


@dataclass(slots=True, eq=False)
class Profile:
    nouns: list[int] = field(default_factory=list)  # its names and descriptions, in order
    named: list[int] = field(default_factory=list)  # the names alone
    names: Counter[Name] = field(default_factory=Counter)
    heads: tuple[str, ...] = ()  # of the descriptions, each once
    kinds: Floats = field(default_factory=lambda: np.zeros(len(KINDS), np.float32))
    genders: Counter[tuple[int, Gender]] = field(default_factory=Counter)
    plurals: int = 0  # how many more of its nouns are plural than singular
    #: How much of the name pointers' weight it drew from "he", "she", "it" and "they".
    called: list[float] = field(default_factory=lambda: [0.0] * len(Family))
    goes_by: Family | None = None  # as the user says
    fixed: bool = False  # whether the user or a speaker's label has set it apart

    def enter(self, number: int, node: Node) -> None:
        self.nouns.append(number)
        self.kinds += node.kinds
        self.plurals += {True: 1, False: -1, None: 0}[node.traits.plural]
        if node.name is not None:
            self.named.append(number)
            self.names[node.name] += 1
        elif node.head.lower not in self.heads:
            self.heads += (node.head.lower,)
        if (gender := plain_gender(node))[0]:
            self.genders[gender] += 1

    def absorb(self, other: "Profile") -> None:
        self.nouns, self.named = sorted(self.nouns + other.nouns), sorted(self.named + other.named)
        self.kinds += other.kinds
        self.names += other.names
        self.heads = tuple(dict.fromkeys(self.heads + other.heads))
        self.genders += other.genders
        self.plurals += other.plurals
        self.called = [a + b for a, b in zip(self.called, other.called, strict=True)]

    @property
    def gender(self) -> Gender:
        """The plain one. A first name alone gives way to a text that keeps saying otherwise."""
        if self.goes_by in (Family.HE, Family.SHE):
            return Gender(1 + self.goes_by)
        if self.goes_by is not None:
            return Gender.UNKNOWN
        if self.genders:
            trust, gender = max(self.genders, key=lambda key: self.genders[key] * 3 ** key[0])
        elif self.names and self.personal and all(map(is_nearly_always_male, self.names)):
            trust, gender = 1, Gender.MASCULINE
        else:
            return Gender.UNKNOWN
        own, other = self.called[gender - 1], self.called[2 - gender]
        return Gender.UNKNOWN if trust < 3 and other > 2.5 + 3 * own else gender

    @property
    def plural(self) -> bool | None:
        return self.plurals > 0 if self.plurals else None

    @property
    def kind_shares(self) -> Floats:
        return np.asarray(self.kinds / max(1, len(self.nouns)), np.float32)

    @property
    def animate(self) -> float:
        return float(self.kinds[_PERSON] + self.kinds[_ANIMAL]) / max(1, len(self.nouns))

    @property
    def personal(self) -> bool:
        return bool(self.kinds[_PERSON] > 0.5 * len(self.nouns))


_BLANK = Profile()


class Ledger:
    """An entity is a number: that of the node which began it, or a higher one."""

    def __init__(self, nodes: Nodes) -> None:
        self.text, self.graph, self.nodes = nodes.text, nodes, nodes.nodes
        count = len(self.nodes)
        self.entities = list(range(count))
        #: For a pronoun, the entities that it may belong to. A noun is taken to be where it is.
        self.beliefs: dict[int, Mapping[int, float]] = {}
        #: How sure it is that a noun belongs with its entity's name, or a pronoun with its noun.
        self.sureness = [1.0] * count
        self.profiles: dict[int, Profile] = {}
        self._unused = count

    def new_entity(self) -> int:
        self._unused += 1
        return self._unused

    def profile(self, entity: int) -> Profile:
        return self.profiles.get(entity, _BLANK)

    def enter(self, number: int, entity: int) -> None:
        self.entities[number] = entity
        if self.nodes[number].form in (Form.NAME, Form.NOUN):
            self.profiles.setdefault(entity, Profile()).enter(number, self.nodes[number])

    def believe(self, number: int, masses: Mapping[int, float]) -> None:
        self.beliefs[number] = {entity: masses[entity] for entity in heaviest(masses, 3)}
        self.entities[number] = next(iter(self.beliefs[number]))

    def masses(self, weights: Mapping[int, float], own: int = -1) -> dict[int, float]:
        """A pointer by entity. Weight on a pronoun is shared over what that one might be."""
        masses: dict[int, float] = {}
        for number, weight in weights.items():
            if number == own:
                continue
            if (belief := self.beliefs.get(number)) is None:
                add(masses, self.entities[number], weight)
            else:
                for entity, share in belief.items():
                    add(masses, entity, weight * share)
        return masses

    def merge(self, into: Mapping[int, int]) -> None:
        """Move each of these entities into another, which does not itself move."""
        for entity, other in into.items():
            self.profiles[other].absorb(self.profiles.pop(entity))
        self.entities = [into.get(entity, entity) for entity in self.entities]
        for number, belief in self.beliefs.items():
            if any(entity in into for entity in belief):
                merged: dict[int, float] = {}
                for entity, share in belief.items():
                    add(merged, into.get(entity, entity), share)
                self.beliefs[number] = merged
