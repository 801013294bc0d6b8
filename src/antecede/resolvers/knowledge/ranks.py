"""What both components of polarity share: who comes out better, and who worse."""

from collections.abc import Callable, Sequence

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


def rank_features(
    schema: Schema,
    polarity_of: Callable[[Event], int],
    tone_of: Callable[[Sequence[Token]], float],
    name: str,
    *,
    released: bool,
) -> Evidence:
    """`polarity_of` gives 1, -1 or 0 for an event, and `tone_of` a value between for a clause.

    Features 1 to 3 are the paper's. Most first clauses are neutral, so 4 needs only the tone of
    the pronoun's. 6 is for clauses alike in tone: one who gives good help is kind.
    """
    evidence, shared = Evidence.none(), schema.shared_event()
    subject = _rank_of_subject(shared[0].event, polarity_of) if shared else 0
    flip, tone = -1 if schema.relation == "contrast" else 1, tone_of(schema.after)
    evidence.lean(f"{name}4", schema.roles(), tone * flip)
    evidence.lean(f"{name}5", schema.roles(), tone * flip * subject)
    evidence.lean(f"{name}6", schema.roles(), 2 * tone * flip * tone_of(schema.before))
    if tone:
        evidence.reasons.append(f"the pronoun's clause is {_VALUES[1 if tone > 0 else -1]}")
    polar = ((part, polarity_of(part.event)) for part in reversed(schema.pronoun.parts))
    part, own = next(((part, value) for part, value in polar if value), (None, 0))
    if not released:
        ranks, anchor = _own_ranks(schema, polarity_of)
    elif shared:
        ranks, anchor = (
            [subject if one.role == "s" else -subject for one in shared],
            shared[0].event,
        )
    else:
        return evidence
    if part is None or anchor is None or not any(ranks):
        return evidence
    if part.event.name in _VICTORIES:
        own = (1 if part.role == "s" else -1) * (-1 if part.event.negated else 1)
    flipped = own * flip
    evidence.favour(f"{name}1", ranks.index(flipped))
    for features, rank in zip(evidence.features, ranks, strict=True):
        both = f"{_VALUES[own]}-{_VALUES[rank]}"
        features[f"{name}2={both}"] = features[f"{name}3={both}-{schema.connective}"] = 1
    better = schema.candidates[ranks.index(1)].words
    evidence.reasons.append(
        f'"{part.event.word.text}" is {_VALUES[own]}'
        + (f', which "{schema.connective}" reverses' if flipped != own else "")
        + f', and {better} comes out better from "{anchor.word.text}"'
    )
    return evidence


def _own_ranks(
    schema: Schema, polarity_of: Callable[[Event], int]
) -> tuple[list[int], Event | None]:
    """Each candidate is rated by its own anchor, and one with none ranks opposite the other."""
    values, anchor = [0, 0], None
    for index, candidate in enumerate(schema.candidates):
        for event in (part.event for part in candidate.parts if part.role == "s"):
            won = (-1 if event.negated else 1) * (event.name in _VICTORIES)
            if value := won or polarity_of(event):
                values[index], anchor = value, event
    better = (values[0] > values[1]) - (values[0] < values[1])
    return [better, -better], anchor


def _rank_of_subject(event: Event, polarity_of: Callable[[Event], int]) -> int:
    """A verb's polarity falls on its object, as with "blame". A description's does not."""
    if event.name in _VICTORIES:
        return -1 if event.negated else 1
    describes = event.copular or event.comparison or event.name in ("fail", "lose")
    return polarity_of(event) * (1 if describes else -1)
