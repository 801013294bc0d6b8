"""Count what a parsed document shows about verbs, their arguments and their connectives."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from antecede.core.document import Sentence
from antecede.core.mention import Kind, Mention, Utterance
from antecede.core.text import Text
from antecede.english.connectives import connectives_in
from antecede.english.entities import Entities
from antecede.english.events import Event, Part, adjectives_of, events_in, parts_of
from antecede.english.mentions import read_passages
from antecede.mining.settled import settled_keys, speaker_of
from antecede.resolvers.base import Discourse
from antecede.resolvers.knowledge.tables import noun_key
from antecede.resolvers.rules.lrc import LRC_F
from antecede.resolvers.rules.search import SearchResolver

# A protagonist's event is paired with its last few. In a novel, all pairs would be mostly noise.
_CHAIN_EVENTS, _CHAIN_SENTENCES = 4, 4


def _resolved(text: Text, sentences: Iterable[Sentence], entities: Entities) -> Iterator[Utterance]:
    resolver = SearchResolver(LRC_F, "paper")
    for passage in read_passages(text, sentences):
        deque(resolver.resolve(Discourse(text, [passage], entities=entities)), maxlen=0)
        yield from passage


def syntax_keys(text: Text, sentences: Iterable[Sentence]) -> Iterator[str]:
    protagonists: dict[object, deque[tuple[int, Part]]] = {}
    previous: tuple[Utterance, list[Event]] | None = None
    entities = Entities()
    for utterance in _resolved(text, sentences, entities):
        events = events_in(utterance.sentence)
        mentions = [m for m in utterance.mentions if m.kind is not Kind.PAIR and not m.expletive]
        parts = {m: [part for part in parts_of(m, events) if not part.nested] for m in mentions}
        yield from _arguments(parts)
        yield from _triples(utterance, events)
        yield from _chain_pairs(parts, protagonists, entities)
        yield from settled_keys(utterance, events, previous, entities)
        previous = utterance, events


def _arguments(parts: dict[Mention, list[Part]]) -> Iterator[str]:
    """Subjects and direct objects. "A sharp knife" counts like "the knife is sharp"."""
    for mention, own in parts.items():
        noun = noun_key(mention)
        for part in own:
            if part.role == "s" or part.event.direct is mention.phrase:
                yield f"argument\t{part.slot}\t{noun}"
        for adjective in adjectives_of(mention):
            yield f"argument\t{adjective}-s\t{noun}"


def _triples(utterance: Utterance, events: Sequence[Event]) -> Iterator[str]:
    """As in the paper: sentences with one connective between clauses, which is not first."""
    tokens = utterance.sentence.tokens
    openings = {e.clause.start for e in events if e.subject or e.passive}
    openings &= {m.phrase.start for m in utterance.mentions}
    found = [
        (position, word)
        for position, word in connectives_in(tokens, 0, len(tokens))
        if position + 1 + (word == "so-that") in openings
    ]
    if len(found) == 1:
        position, connective = found[0]
        before = [e for e in events if e.verb.position < position]
        after = [e for e in events if e.verb.position > position]
        for first in before[-3:]:
            for second in after[:3]:
                yield f"triple\t{first.name} {connective}\t{second.name}"


def _chain_pairs(
    parts: dict[Mention, list[Part]],
    protagonists: dict[object, deque[tuple[int, Part]]],
    entities: Entities,
) -> Iterator[str]:
    """Pairs of slots that one entity fills (Chambers and Jurafsky 2008), adjectives included."""
    for mention, own in parts.items():
        speaker = speaker_of(mention)
        who = (speaker, mention.quoted and mention.paragraph) if speaker else entities.of(mention)
        if who is None or not own:
            continue
        recent = protagonists.setdefault(who, deque(maxlen=_CHAIN_EVENTS))
        for part in own:
            for sentence, other in recent:
                close = mention.utterance - sentence <= _CHAIN_SENTENCES
                if close and other.event.name != part.event.name:
                    yield "chain\t{}\t{}".format(*sorted((part.slot, other.slot)))
            recent.append((mention.utterance, part))
