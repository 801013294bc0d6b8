"""An entity as the decoder builds it, with the one rule of gender."""

from bisect import bisect_left, insort
from collections.abc import Mapping
from dataclasses import dataclass, field

from antecede.core.mention import Gender
from antecede.core.pronouns import Family
from antecede.english.agreement import is_nearly_always_male, name_traits, noun_traits
from antecede.english.names import TITLES
from antecede.resolvers.decoder.markables import Markable

# In pronouns: what a title or a word such as "aunt" says of gender, and what a first name does.
# One sure pronoun is enough to put a full name's in doubt, as with George Eliot.
_BY_MEANING, _BY_FIRST_NAME, _BY_FULL_NAME, _PLAIN = 100.0, 8.0, 4.0, 1.5


@dataclass(slots=True, eq=False)
class Chain:
    """Markables are given by their numbers, in order."""

    members: list[int] = field(default_factory=list)
    first: int = -1  # the first to be put in it, which a pronoun may choose before its turn
    nouns: list[int] = field(default_factory=list)
    names: list[int] = field(default_factory=list)
    called: list[float] = field(default_factory=lambda: [0.0] * len(Family))  # by each pronoun
    evidence: list[float] = field(default_factory=lambda: [0.0, 0.0])  # for "he" and for "she"
    plurals: int = 0  # how many more of its nouns are plural than singular
    character: bool = False  # whether it is of the cast, and so never joins another
    goes_by: Family | None = None  # as a user's cast list says
    title: str = ""  # what that list calls it
    parts: tuple[int, ...] = ()  # of a split antecedent
    joined: "Chain | None" = None  # the one that it became part of

    def add(self, number: int, markable: Markable) -> None:
        self.members.append(number)
        if markable.label is not None:
            self.nouns.append(number)
            self.plurals += 1 if markable.label.plural else -1
            if markable.name is not None:
                self.names.append(number)
            elif not self.character:
                self.note_gender(markable)

    def note_gender(self, noun: Markable) -> None:
        gender, weight = gender_of(noun)
        if gender is not None:
            self.evidence[gender] = max(self.evidence[gender], weight)

    def absorb(self, other: "Chain") -> None:
        for own, more in zip(self._lists(), other._lists(), strict=True):
            if more:
                own += more
                own.sort()
        self.called = [a + b for a, b in zip(self.called, other.called, strict=True)]
        self.evidence = [a + b for a, b in zip(self.evidence, other.evidence, strict=True)]
        self.plurals += other.plurals
        other.joined = self

    def _lists(self) -> tuple[list[int], ...]:
        return self.members, self.nouns, self.names

    @property
    def whole(self) -> "Chain":
        return self if self.joined is None else self.joined.whole

    @property
    def gender(self) -> Family | None:
        """Only where it is plain. A first name gives way to a text that keeps saying otherwise."""
        if self.goes_by is not None:
            return self.goes_by if self.goes_by < Family.IT else None
        he, she = self.evidence
        if max(he, she) < _PLAIN + 3 * min(he, she):
            return None
        return Family.HE if he > she else Family.SHE

    def agrees_with(self, other: "Chain") -> bool:
        """In gender, counting even one pronoun of this one's."""
        called = [family for family in (Family.HE, Family.SHE) if self.called[family]]
        return len({self.gender, other.gender, *called[:1]} - {None}) < 2

    def clash(self, family: Family) -> str:
        """What rules out a pronoun. "They" can be anyone's, unless the user says otherwise."""
        if self.goes_by is not None:
            either = self.goes_by is Family.IT and family is Family.THEY  # a firm
            return "" if family is self.goes_by or either else "the cast list"
        if family > Family.SHE:
            return ""
        if self.gender not in (None, family):
            return "gender"
        return "number" if self.plurals > 0 and not self.names else ""


def gender_of(noun: Markable) -> tuple[Family | None, float]:
    """What its words say, and how strongly. An occupation or an unknown name says nothing."""
    assert noun.label is not None
    head, titled = noun.head, bool(noun.name and TITLES.get(noun.name.title))
    if noun.label.plural or not (noun.personal or titled):
        return None, 0
    if noun.name is None:
        traits, weight = noun_traits(head.lower, head.lemma, "NN"), _BY_MEANING
    else:
        traits = name_traits(noun.label.tokens, head._replace(entity="PERSON"))
        by_name = _BY_FULL_NAME if len(noun.name.words) > 1 else _BY_FIRST_NAME
        weight = _BY_MEANING if titled else by_name
        if is_nearly_always_male(noun.name):
            return Family.HE, weight
    if not (traits.sure and traits.gender):
        return None, 0
    return Family.HE if traits.gender is Gender.MASCULINE else Family.SHE, weight


class Chains:
    """Each markable's chain so far. For a pronoun it also keeps the rivals, so that weight on a
    doubtful one is shared over what it might be.
    """

    def __init__(self, count: int) -> None:
        self._own: list[Chain | None] = [None] * count
        self._beliefs: dict[int, tuple[tuple[Chain, float], ...]] = {}
        #: How sure it is that a markable belongs with its chain's name, or else its first noun.
        self.sureness = [1.0] * count

    def __getitem__(self, number: int) -> Chain:
        """One that has none yet gets its own, which a pronoun that comes before it may choose."""
        if (chain := self._own[number]) is None:
            chain = self._own[number] = Chain(first=number)
        return chain if chain.joined is None else chain.whole

    def put(self, number: int, chain: Chain, rivals: Mapping[Chain, float] | None = None) -> None:
        self._own[number] = chain
        if chain.first < 0:
            chain.first = number
        self._beliefs.pop(number, None)
        if rivals:
            self._beliefs[number] = tuple(rivals.items())

    def move(self, number: int, chain: Chain) -> None:
        """Put a pronoun that was placed already in another chain."""
        members = self[number].members
        del members[bisect_left(members, number)]
        insort(chain.members, number)
        self.put(number, chain)

    def join(self, described: Chain, character: Chain, probability: float) -> None:
        """Say who someone is who was so far only described."""
        for member in described.members:
            self.sureness[member] *= probability
        character.absorb(described)

    def masses(self, weights: Mapping[int, float]) -> dict[Chain, float]:
        """A pointer, summed by chain."""
        masses: dict[Chain, float] = {}
        for number, weight in weights.items():
            for chain, share in self._beliefs.get(number) or ((self[number], 1.0),):
                whole = chain if chain.joined is None else chain.whole
                masses[whole] = masses.get(whole, 0.0) + weight * share
        return masses

    def way_to(self, chain: Chain, weights: Mapping[int, float]) -> float:
        """How sure the markables of a chain are that a pointer picks."""
        own = [(w, self.sureness[n]) for n, w in weights.items() if self[n] is chain]
        total = sum(weight for weight, _ in own)
        return sum(weight * sure for weight, sure in own) / total if total else 1.0
