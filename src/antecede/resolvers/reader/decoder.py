"""Run the stages in order: nouns, third-person pronouns, speakers, and "I" and "you"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from antecede.core.cast import Cast
from antecede.resolvers.reader import (
    descriptions,
    nouns,
    participants,
    pronouns,
    referents,
    speakers,
)
from antecede.resolvers.reader.cast import given_by, join_characters
from antecede.resolvers.reader.decisions import Review
from antecede.resolvers.reader.ledger import Ledger, Profile
from antecede.resolvers.reader.ties import draws, meetings
from antecede.resolvers.reader.voices import Voices
from antecede.resolvers.reader.weighing import Scales, Weights

#: Each stage's features, and their weights before any fitting.
PRIORS: Weights = {
    "nouns": nouns.PRIOR,
    "pronouns": pronouns.PRIOR,
    "speakers": speakers.PRIOR,
    "participants": participants.PRIOR,
    "calibration": referents.PRIOR,
    "descriptions": descriptions.PRIOR,
}


@dataclass(frozen=True, slots=True)
class Decoded:
    ledger: Ledger
    voices: Voices
    turns: Sequence[int]  # the entity of each
    pronouns: pronouns.Pronouns
    speakers: Sequence[speakers.Speaker]
    participants: Mapping[int, float]  # the probability of each one's entity


def decode(
    ledger: Ledger,
    voices: Voices,
    scales: Scales,
    *,
    cast: Cast = (),
    review: Review | None = None,
    options: Mapping[int, Sequence[int]] | None = None,
) -> Decoded:
    """Fill a new ledger. `options` are as for `Pronouns.settle`."""
    given = given_by(cast, ledger)
    turns, in_turn = _turn_entities(ledger, voices, given), {}
    for turn, entity in zip(voices.turns, turns, strict=True):
        for number in ledger.graph.within(turn.start, turn.end):
            node = ledger.nodes[number]
            if voices.quoted.holding(node.at) is None:
                in_turn[number] = entity
                if node.head.lower in speakers.FIRST_PERSON and node.label is None:
                    given[number] = entity
    first = nouns.Nouns(ledger, scales, given)
    first.settle()
    join_characters(ledger, draws(ledger, voices, first.pulls), meetings(ledger, voices))
    second = pronouns.Pronouns(ledger, scales, in_turn, review)
    second.settle(options or {})
    last = participants.Participants(ledger, scales, voices, turns)
    last.settle(None)
    third = speakers.Speakers(ledger, scales, voices)
    third.settle()
    last.settle(third.speakers)
    return Decoded(ledger, voices, turns, second, third.speakers, last.probabilities)


def _turn_entities(ledger: Ledger, voices: Voices, given: dict[int, int]) -> list[int]:
    """One entity for each speaker, which their labels are then given."""
    entities: dict[str, int] = {}
    for number, turn in enumerate(voices.turns):
        label = voices.labels.get(number, -1)
        if turn.speaker not in entities:
            entity = entities[turn.speaker] = given.get(label) or ledger.new_entity()
            ledger.profiles.setdefault(entity, Profile(fixed=True))
        if label >= 0:
            given[label] = entities[turn.speaker]
    return [entities[turn.speaker] for turn in voices.turns]
