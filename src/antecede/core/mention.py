"""Mentions, what is known about them, and the entities that they stand for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from antecede.core.document import Phrase, Sentence, Token


class Kind(IntEnum):
    PRONOUN = 0  # third person: the ones that we resolve
    NAME = 1
    DESCRIPTION = 2
    GROUP = 3  # "Nora and Felix"
    PAIR = 4  # the two in "Nora phoned Felix": a possible split antecedent
    DEMONSTRATIVE = 5  # "this" or "that" alone
    SPEAKER = 6  # "I", "you", "we"


class Role(IntEnum):
    SUBJECT = 0
    OBJECT = 1
    PREDICATE = 2
    OBLIQUE = 3  # after a preposition
    POSSESSOR = 4
    APPOSITIVE = 5
    CONJUNCT = 6
    OTHER = 7


class Gender(IntEnum):
    UNKNOWN = 0
    MASCULINE = 1
    FEMININE = 2


class Animacy(IntEnum):
    UNKNOWN = 0
    PERSON = 1
    THING = 2
    COLLECTIVE = 3  # a firm or a crowd: "it" or "they"


class Fit(IntEnum):
    YES = 0
    DOUBTFUL = 1
    NO = 2


class Tense(IntEnum):
    """That of the clause in which a noun phrase stands."""

    NONE = 0  # It has no verb.
    PRESENT = 1
    PAST = 2
    IMPERATIVE = 3
    QUESTION = 4


class Traits(NamedTuple):
    """What a pronoun has to agree with. `sure` is false where usage is mixed."""

    plural: bool | None = None
    gender: Gender = Gender.UNKNOWN
    animacy: Animacy = Animacy.UNKNOWN
    sure: bool = True


class Label(NamedTuple):
    """The words of a mention, kept after its tree is gone so that it can name its entity."""

    start: int
    end: int
    tokens: tuple[Token, ...]
    plural: bool
    utterance: int
    quoted: bool
    restriction: tuple[Token, ...] = ()  # what follows and narrows it: "with gout"
    copyable: bool = True  # whether those words would mean the same elsewhere
    subject: bool = False
    tense: Tense = Tense.PRESENT


@dataclass(slots=True, eq=False)
class Entity:
    """Someone or something that the text mentions. It holds no trees, so it is cheap to keep."""

    traits: Traits
    names: list[Label] = field(default_factory=list)
    descriptions: list[Label] = field(default_factory=list)
    others: list[tuple[int, int]] = field(default_factory=list)  # mentions that cannot name it
    pronouns: list[tuple[int, int]] = field(default_factory=list)
    parts: tuple["Entity", ...] = ()  # of a split antecedent
    called: list[int] = field(default_factory=lambda: [0, 0, 0, 0])  # he, she, it, they
    #: The whole noun phrase of a mention, by its place without modifiers, if that is known.
    extents: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    kind: str | None = None
    goes_by: int | None = None  # as a user's cast list says: an index into `called`
    title: str = ""  # what that list calls it, or "(narrator)"
    narrates: bool = False
    roles: list[tuple[str, str]] = field(default_factory=list)  # such as ("agent", "row")

    @property
    def size(self) -> int:
        return len(self.names) + len(self.descriptions) + len(self.others) + len(self.pronouns)


@dataclass(slots=True, weakref_slot=True, eq=False)
class Mention:
    """A noun phrase. `phrase` is all of it; `tokens` leaves out relative clauses and the like."""

    kind: Kind
    sentence: Sentence
    phrase: Phrase
    tokens: tuple[Token, ...]
    head: Token
    role: Role
    clause: Phrase | None  # the nearest one above it
    container: "Mention | None"  # the noun phrase that it is part of, within that clause
    depth: int
    determiner: str = ""
    traits: Traits = field(default_factory=Traits)
    members: tuple["Mention", ...] = ()
    alias: "Mention | None" = None  # what an apposition or a copula equates it with
    utterance: int = 0  # the number of its sentence
    paragraph: int = 0
    quoted: bool = False
    expletive: str = ""  # the construction, if it is an "it" that refers to nothing
    marks: dict[str, str] = field(default_factory=dict)  # what each filter has said of it

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end


@dataclass(frozen=True, slots=True, eq=False)
class Utterance:
    """A sentence and its mentions, in the order of their heads."""

    sentence: Sentence
    mentions: list[Mention]


#: A few thousand characters. A long text streams through a resolver one passage at a time.
Passage = list[Utterance]


def mentions_in(passages: Iterable[Passage]) -> Iterator[Mention]:
    return (m for passage in passages for utterance in passage for m in utterance.mentions)
