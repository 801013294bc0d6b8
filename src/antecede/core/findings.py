"""What a resolver returns for a whole text. It holds no trees. Offsets are into the clean text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from antecede.core.mention import Entity, Label

Place = tuple[int, int]
Status = Literal["resolved", "nonreferential", "unresolved"]


class Verb(NamedTuple):
    """A verb that changes with its subject: what it becomes after a singular, and otherwise."""

    start: int
    end: int
    singular: str
    otherwise: str = ""


class Slot(NamedTuple):
    """What the place of a mention asks of any words that replace it."""

    start: int
    end: int
    possessive: bool
    word: str  # its head, in lower case
    subject: int  # the offset of the head of its clause's subject, or -1
    asks: bool  # whether it is in a question
    fixed: bool  # no other noun phrase can stand here, or we are not sure how it would
    opens_sentence: bool
    shouted: bool
    verbs: tuple[Verb, ...]
    utterance: int
    paragraph: int
    quoted: bool


class Weighed(NamedTuple):
    place: Place
    score: float | None
    ruled_out: str = ""


@dataclass(frozen=True, slots=True)
class Finding:
    """A mention that a rewrite could replace, and what it refers to."""

    slot: Slot
    entity: Entity
    referents: Sequence[Label]
    probability: float | None
    status: Status = "resolved"
    antecedents: Sequence[Place] = ()
    candidates: Sequence[Weighed] = ()  # best first
    notes: Mapping[str, str] = field(default_factory=dict)


class Quotation(NamedTuple):
    place: Place
    entity: Entity | None = None  # the speaker's
    speaker: Place | None = None
    probability: float | None = None
    addressee: Entity | None = None
    marked: bool = True  # by quotation marks or a dash, unlike a turn or a play's speech


@dataclass(frozen=True, slots=True)
class Findings:
    """A resolver that follows only the third person leaves `descriptions` and `speakers` None."""

    pronouns: Sequence[Finding]
    entities: Sequence[Entity]
    quotations: Sequence[Quotation]
    descriptions: Sequence[Finding] | None = None
    speakers: Sequence[Finding] | None = None
    lone: Sequence[Label] = ()  # the descriptions that are in no entity
    unmatched: Sequence[str] = ()  # the names of a cast list that the text lacks
