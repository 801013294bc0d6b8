"""Learn which role a pronoun takes from sentences where gender, number or person settles it.

"Ann thanked Tom because he had helped" shows that after "thank" and "because", the one who
helps was the object.
"""

from collections.abc import Iterator, Sequence

from antecede.core.mention import Animacy, Fit, Kind, Mention, Utterance
from antecede.core.pronouns import form_of
from antecede.english.agreement import agreement
from antecede.english.connectives import connective_between, relation_of
from antecede.english.entities import Entities
from antecede.english.events import Event, parts_of
from antecede.resolvers.knowledge.tables import role_contexts

_SPEAKERS = {
    word: forms[0]
    for forms in map(str.split, ("i me my", "we us our", "you your thou thee thy"))
    for word in forms
}
_REACH = 16  # words from the first verb to the pronoun


def speaker_of(mention: Mention) -> str:
    return _SPEAKERS.get(mention.head.lower, "") if mention.kind is Kind.SPEAKER else ""


def settled_keys(
    utterance: Utterance,
    events: Sequence[Event],
    previous: tuple[Utterance, Sequence[Event]] | None,
    entities: Entities,
) -> Iterator[str]:
    own = _pairs(utterance, events)
    earlier = _pairs(*previous) if previous else []
    tokens = utterance.sentence.tokens
    for mention in utterance.mentions if own or earlier else ():
        if mention.kind not in (Kind.PRONOUN, Kind.SPEAKER, Kind.NAME) or mention.expletive:
            continue
        position = mention.head.position
        parts = [part for part in parts_of(mention, events) if not part.nested][:2]
        before = [
            (event, pair, max(m.head.position for m in pair))
            for event, pair in own
            if 0 < position - event.verb.position <= _REACH
            and all(m.head.position < position for m in pair)
        ] or [(event, pair, 0) for event, pair in earlier[-1:] if position <= _REACH]
        for event, pair, start in before[-1:]:
            same = [_is_same(mention, member, entities) for member in pair]
            if set(same) == {True, False} and all(part.event is not event for part in parts):
                relation = relation_of(connective_between(tokens, start, position))
                contexts = {c for part in parts for c in role_contexts(event, relation, part)}
                yield from (f"role\t{context}\t{'s' if same[0] else 'o'}" for context in contexts)


def _pairs(
    utterance: Utterance, events: Sequence[Event]
) -> list[tuple[Event, tuple[Mention, Mention]]]:
    """Events between two people, or between two things. Otherwise animacy would teach nothing."""
    mentions = {m.phrase: m for m in utterance.mentions if m.kind is not Kind.PAIR}
    pairs = []
    for event in events:
        subject = mentions.get(event.subject) if event.subject else None
        if subject is not None and not subject.expletive:
            others = (mentions[phrase] for phrase in event.objects if phrase in mentions)
            if other := next((m for m in others if _is_person(m) == _is_person(subject)), None):
                pairs.append((event, (subject, other)))
    return pairs


def _is_person(mention: Mention) -> bool:
    return mention.traits.animacy is Animacy.PERSON or mention.head.lower == "they"


def _is_same(later: Mention, earlier: Mention, entities: Entities) -> bool | None:
    """None where their forms leave it open."""
    if later.quoted != earlier.quoted or (later.quoted and later.paragraph != earlier.paragraph):
        return None
    if Kind.SPEAKER in (later.kind, earlier.kind):
        return speaker_of(later) == speaker_of(earlier)
    if later.kind is Kind.NAME:
        return entities.of(later) is entities.of(earlier) if earlier.kind is Kind.NAME else None
    fit, _ = agreement(form_of(later.head).family, earlier.traits)
    return None if fit is Fit.DOUBTFUL else fit is Fit.YES
