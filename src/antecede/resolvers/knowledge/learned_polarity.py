"""Learned polarity (section 4.5): a linear classifier of phrases stands in for OpinionFinder."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import tanh

from antecede.core.document import Token
from antecede.english.events import Event
from antecede.resolvers.knowledge.analysis import Evidence, Schema
from antecede.resolvers.knowledge.ranks import rank_features
from antecede.resolvers.knowledge.sources import Sources
from antecede.resolvers.knowledge.tone import tone_of

_NEUTRAL = 0.3


def _polarity(weights: Mapping[str, float], event: Event) -> int:
    """The phrase is the predicate, without its clauses, names and prepositional phrases."""
    phrases = [p for p in event.parts if p.label not in ("S", "SBAR", "PP")]
    leaves = (leaf for p in phrases for leaf in p.children or [p] if leaf.label != "PP")
    score = tone_of((leaf.head.lower for leaf in leaves if leaf.head.tag != "NNP"), weights)
    return (score > _NEUTRAL) - (score < -_NEUTRAL)


def _tone(weights: Mapping[str, float], tokens: Sequence[Token]) -> float:
    return tanh(tone_of((token.lower for token in tokens), weights))


def learned_polarity(schema: Schema, sources: Sources) -> Evidence:
    weights = sources.lexicons.sentiment
    polarity, tone = partial(_polarity, weights), partial(_tone, weights)
    return rank_features(schema, polarity, tone, "LPOL", released=sources.released)
