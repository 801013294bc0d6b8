"""Gather a resolver's answers into the result that callers get."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from antecede.core.mention import Entity, Kind, Mention
from antecede.core.question import Answer
from antecede.core.resolution import EntitySummary, Link, Resolution, Status, span_dict
from antecede.core.text import Span, Text
from antecede.english.entities import referents_of
from antecede.english.language import foreign_places
from antecede.formats.html import notebook_view
from antecede.rewriting.rewriter import Replacement, Rewriter
from antecede.rewriting.slots import Slot, slot_of

_CANDIDATES_SHOWN = 12


class _Pending(NamedTuple):
    """An answer without its trees. Its referent has to wait: a name may come later."""

    slot: Slot
    status: Status
    antecedents: tuple[Span, ...]
    entity: Entity
    probability: float | None
    evidence: dict[str, Any] | None


def assemble(
    text: Text,
    resolver: str,
    answers: Iterable[Answer],
    marks: Sequence[tuple[Span, str]],
    *,
    explain: bool,
) -> Resolution:
    foreign = foreign_places(text)
    answers = (_left_alone(a) if foreign(a.pronoun.start) else a for a in answers)
    pending = [_pending(text, answer, explain) for answer in answers]
    chains: dict[Entity, int] = {}
    links, replacements = [], []
    for slot, status, antecedents, entity, probability, evidence in pending:
        labels = referents_of(entity, slot.start) if status == "resolved" else ()
        referents = tuple(text.span(label.start, label.end) for label in labels)
        pronoun = text.span(slot.start, slot.end)
        links.append(Link(pronoun, status, antecedents, referents, probability, evidence))
        if entity.size > 1 or entity.parts:
            chains.setdefault(entity, len(chains))
        if labels:
            replacements.append(Replacement(slot, labels, probability, chains[entity]))
    spans = {entity: _chain(text, entity, foreign) for entity in chains}
    entities = sorted(spans, key=lambda entity: spans[entity][0].start)
    return Resolution(
        text.source,
        resolver,
        tuple(links),
        tuple(spans[entity] for entity in entities),
        tuple(_summary(text, entity) for entity in entities),
        marks,
        Rewriter(text, replacements),
        notebook_view,
    )


def _left_alone(answer: Answer) -> Answer:
    place = (answer.pronoun.start, answer.pronoun.end)
    return Answer(answer.pronoun, Entity(answer.entity.traits, pronouns=[place]))


def _pending(text: Text, answer: Answer, explain: bool) -> _Pending:
    antecedent = answer.antecedent
    status: Status = "nonreferential" if answer.nonreferential else "unresolved"
    mentions: tuple[Mention, ...] = ()
    if antecedent is not None:
        status = "resolved"
        mentions = antecedent.members if antecedent.kind is Kind.PAIR else (antecedent,)
    return _Pending(
        slot_of(answer.pronoun),
        status,
        tuple(text.span(mention.start, mention.end) for mention in mentions),
        answer.entity,
        None if answer.probability is None else round(answer.probability, 4),
        _evidence(text, answer) if explain else None,
    )


def _evidence(text: Text, answer: Answer) -> dict[str, Any]:
    candidates = [
        {
            **span_dict(text.span(candidate.mention.start, candidate.mention.end)),
            "score": None if candidate.score is None else round(candidate.score + 0.0, 4),
            "ruled_out": candidate.ruled_out or None,
        }
        for candidate in answer.candidates[:_CANDIDATES_SHOWN]
    ]
    return {"candidates": candidates, "notes": dict(answer.notes)}


def _chain(text: Text, entity: Entity, foreign: Callable[[int], bool]) -> tuple[Span, ...]:
    labels = [(label.start, label.end) for label in (*entity.names, *entity.descriptions)]
    pronouns = [place for place in entity.pronouns if not foreign(place[0])]
    return tuple(text.span(*place) for place in sorted({*labels, *entity.others, *pronouns}))


def _summary(text: Text, entity: Entity) -> EntitySummary:
    if entity.parts:
        labels = referents_of(entity, entity.pronouns[0][0])
        names = [" and ".join(text.shown(label.start, label.end) for label in labels)]
    else:
        known = entity.names or entity.descriptions
        counts = Counter(text.shown(label.start, label.end) for label in known)
        names = [name for name, _ in counts.most_common()]
    return EntitySummary(tuple(filter(None, names)), entity.size, len(entity.pronouns))
