"""A hard pronoun as the components see it: who takes which part, and what joins the clauses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from antecede.core.document import Token
from antecede.core.mention import Kind, Mention, Traits
from antecede.english.agreement import noun_traits
from antecede.english.connectives import connective_between, relation_of
from antecede.english.events import Part, adjectives_of, events_in, parts_of
from antecede.resolvers.knowledge.tables import noun_key

Features = dict[str, float]


@dataclass(frozen=True, slots=True)
class Participant:
    """The pronoun or a candidate. A candidate that is no mention of the text has only words."""

    words: str
    head: str
    key: str  # under which the tables count it
    traits: Traits
    named: bool = False
    parts: Sequence[Part] = ()
    adjectives: Sequence[str] = ()
    mention: Mention | None = None
    name: str = ""  # what might stand in the pronoun's place

    @property
    def slots(self) -> list[str]:
        return [part.slot for part in self.parts]

    @classmethod
    def of(cls, mention: Mention) -> "Participant":
        return cls(
            " ".join(token.text for token in mention.tokens),
            mention.head.lower,
            noun_key(mention),
            mention.traits,
            mention.kind is Kind.NAME,
            parts_of(mention, events_in(mention.sentence)),
            adjectives_of(mention),
            mention,
            written([token for token in mention.tokens if token.tag != "POS"]),
        )

    @classmethod
    def unparsed(cls, words: str) -> "Participant":
        head = words.split()[-1].lower()
        named = words.split()[-1] != head
        # With no context to make "the moon" a "she", its usual traits are taken as sure.
        traits = Traits() if named else noun_traits(head, head, "NN")._replace(sure=True)
        return cls(words, head, head, traits, named, name=words)


@dataclass(frozen=True, slots=True)
class Schema:
    """The candidates are in the order of the text. `before` and `after` leave their words out."""

    pronoun: Participant
    candidates: tuple[Participant, Participant]
    connective: str
    before: Sequence[Token]
    after: Sequence[Token]

    @property
    def relation(self) -> str:
        return relation_of(self.connective)

    @property
    def following(self) -> list[Token]:
        """The words after the pronoun, up to a stop."""
        assert self.pronoun.mention is not None
        rest = self.pronoun.mention.sentence.tokens[self.pronoun.mention.head.position + 1 :]
        stop = next((i for i, t in enumerate(rest) if t.tag in (",", ".", ":")), len(rest))
        return list(rest[:stop])

    def shared_event(self) -> tuple[Part, Part] | None:
        """The candidates' parts in the last event that has one as subject and one as object."""
        first, second = self.candidates
        shared = [
            (one, other)
            for one in first.parts
            for other in second.parts
            if one.event.verb == other.event.verb and one.role != other.role
        ]
        return shared[-1] if shared else None

    def roles(self) -> tuple[str, str]:
        """With no shared event, the first candidate stands for the subject."""
        shared = self.shared_event()
        return (shared[0].role, shared[1].role) if shared else ("s", "o")


def analyse(pronoun: Participant, first: Participant, second: Participant) -> Schema:
    assert pronoun.mention is not None
    tokens, position = pronoun.mention.sentence.tokens, pronoun.mention.head.position
    mentions = [candidate.mention for candidate in (first, second) if candidate.mention]
    own = [m for m in mentions if m.sentence is pronoun.mention.sentence]
    start = max((m.head.position for m in own if m.head.position < position), default=0)
    # "When Ann rang Bo, she ..." has its connective first.
    connective = connective_between(tokens, start, position) or connective_between(tokens, 0, 2)
    opener = connective.removeprefix("even-").removesuffix("-that")
    cut = next((t.position for t in tokens[start:position] if t.lower == opener), position)
    hidden = {token for mention in mentions for token in mention.tokens}
    earlier = [t for m in mentions[-1:] if not own for t in m.sentence.tokens]
    before, after = (
        [token for token in some if token not in hidden and token.lower[0].isalnum()]
        for some in ([*earlier, *tokens[:cut]], tokens[cut + (cut < position) :])
    )
    return Schema(pronoun, (first, second), connective, before, after)


class Evidence(NamedTuple):
    """A component's features for either candidate, and its reasons in words."""

    features: tuple[Features, Features]
    reasons: list[str]

    @classmethod
    def none(cls) -> "Evidence":
        return cls(({}, {}), [])

    def favour(self, name: str, index: int | None) -> None:
        """Set a binary feature that encodes a heuristic's decision."""
        if index is not None:
            self.features[index][name] = 1

    def lean(self, name: str, roles: Sequence[str], value: float) -> None:
        """Set a feature that speaks for the subject, or if it is negative, against it."""
        self.measure(name, [value * (role == "s") for role in roles])

    def measure(self, name: str, values: Sequence[float]) -> None:
        for features, value in zip(self.features, values, strict=True):
            if value:
                features[name] = value


def greater(values: Sequence[float], by: float = 1.0) -> int | None:
    """Which of two values is the greater, by at least a factor."""
    one, other = values
    if one > other and one >= by * other:
        return 0
    return 1 if other > one and other >= by * one else None


def written(tokens: Sequence[Token], after: int | None = None) -> str:
    """With the text's own spacing, also between the offset `after` and the first."""
    ends = [after, *(token.end for token in tokens)]
    spaced = (
        " " * (end not in (None, t.start)) + t.text for t, end in zip(tokens, ends, strict=False)
    )
    return "".join(spaced)


def spelled(slot: str) -> str:
    name, _, role = slot.rpartition("-")
    return f"{name}-{'subject' if role == 's' else 'object'}"
