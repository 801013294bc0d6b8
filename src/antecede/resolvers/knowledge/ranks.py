"""What both components of polarity share: who comes out better, and who worse."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from antecede.core.document import Token
from antecede.core.pronouns import words
from antecede.english.events import Event
from antecede.resolvers.knowledge.analysis import Evidence, Schema

# Lexicons disagree on whether these are good or bad. Either way their subject comes out better.
_VICTORIES = words(
    "beat best conquer crush defeat dominate outdo outperform outrun outsell outsmart outwit "
    "overcome overpower overtake surpass triumph vanquish win"
)
_VALUES = {1: "positive", -1: "negative"}
Polarity = Callable[[Event], int]  # 1, -1 or 0


class Ranks(NamedTuple):
    """The pronoun's value and the candidates', each with the word that gives it."""

    own: int
    word: Token
    others: list[int]
    anchor: Event

    def winner(self, schema: Schema) -> int:
        return self.others.index(self.own * _flip(schema))

    def reason(self, schema: Schema) -> str:
        reversal = f', which "{schema.connective}" reverses' if _flip(schema) < 0 else ""
        better = schema.candidates[self.others.index(1)].words
        return (
            f'"{self.word.text}" is {_VALUES[self.own]}{reversal}, '
            f'and {better} comes out better from "{self.anchor.word.text}"'
        )


def _flip(schema: Schema) -> int:
    return -1 if schema.relation == "contrast" else 1


def is_a_contest(event: Event) -> bool:
    return bool(event.comparison) or event.name in _VICTORIES


def tone_features(
    schema: Schema, polarity_of: Polarity, tone_of: Callable[[Sequence[Token]], float], name: str
) -> Evidence:
    """Features 4 to 6, which are ours. `tone_of` gives a clause a value from -1 to 1.

    Most first clauses are neutral, so 4 needs only the tone of the pronoun's. 6 is for clauses
    alike in tone: one who gives good help is kind.
    """
    evidence, shared = Evidence.none(), schema.shared_event()
    subject = _rank_of_subject(shared[0].event, polarity_of) if shared else 0
    flip, tone = _flip(schema), tone_of(schema.after)
    evidence.lean(f"{name}4", schema.roles(), tone * flip)
    evidence.lean(f"{name}5", schema.roles(), tone * flip * subject)
    evidence.lean(f"{name}6", schema.roles(), 2 * tone * flip * tone_of(schema.before))
    if tone:
        evidence.reasons.append(f"the pronoun's clause is {_VALUES[1 if tone > 0 else -1]}")
    return evidence


def ranks_in(schema: Schema, polarity_of: Polarity, version: int) -> Ranks | None:
    """The features of version 1 ranked the candidates only by an event that they share."""
    polar = ((part, polarity_of(part.event)) for part in reversed(schema.pronoun.parts))
    part, own = next(((part, value) for part, value in polar if value), (None, 0))
    if version > 1:
        others, anchor = _own_ranks(schema, polarity_of)
    elif shared := schema.shared_event():
        subject = _rank_of_subject(anchor := shared[0].event, polarity_of)
        others = [subject if one.role == "s" else -subject for one in shared]
    else:
        return None
    if part is None or anchor is None or not any(others):
        return None
    if part.event.name in _VICTORIES:
        own = (1 if part.role == "s" else -1) * (-1 if part.event.negated else 1)
    return Ranks(own, part.event.word, others, anchor)


def add_ranks(evidence: Evidence, schema: Schema, ranks: Ranks, name: str) -> None:
    """Features 1 to 3, which are the paper's."""
    evidence.favour(f"{name}1", ranks.winner(schema))
    for features, rank in zip(evidence.features, ranks.others, strict=True):
        both = f"{_VALUES[ranks.own]}-{_VALUES[rank]}"
        features[f"{name}2={both}"] = features[f"{name}3={both}-{schema.connective}"] = 1
    evidence.reasons.append(ranks.reason(schema))


def _own_ranks(schema: Schema, polarity_of: Polarity) -> tuple[list[int], Event | None]:
    """Each candidate is rated by its own anchor, and one with none ranks opposite the other."""
    values, anchor = [0, 0], None
    for index, candidate in enumerate(schema.candidates):
        for event in (part.event for part in candidate.parts if part.role == "s"):
            won = (-1 if event.negated else 1) * (event.name in _VICTORIES)
            if value := won or polarity_of(event):
                values[index], anchor = value, event
    better = (values[0] > values[1]) - (values[0] < values[1])
    return [better, -better], anchor


def _rank_of_subject(event: Event, polarity_of: Polarity) -> int:
    """A verb's polarity falls on its object, as with "blame". A description's does not."""
    if event.name in _VICTORIES:
        return -1 if event.negated else 1
    describes = event.copular or event.comparison or event.name in ("fail", "lose")
    return polarity_of(event) * (1 if describes else -1)
