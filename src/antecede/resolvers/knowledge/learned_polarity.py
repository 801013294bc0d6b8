"""Learned polarity (section 4.5): a linear classifier of phrases stands in for OpinionFinder."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import tanh

from antecede.core.document import Token
from antecede.english.events import Event
from antecede.resolvers.knowledge.analysis import Evidence, Schema
from antecede.resolvers.knowledge.ranks import add_ranks, ranks_in, tone_features
from antecede.resolvers.knowledge.sources import Sources
from antecede.resolvers.knowledge.tone import tone_of

_NEUTRAL = {1: 0.3, 2: 0.3, 3: 0.6}  # the widest score that is, by the features' version


def _polarity(weights: Mapping[str, float], neutral: float, event: Event) -> int:
    """The phrase is the predicate, without its clauses, names and prepositional phrases."""
    phrases = [p for p in event.parts if p.label not in ("S", "SBAR", "PP")]
    leaves = (leaf for p in phrases for leaf in p.children or [p] if leaf.label != "PP")
    score = tone_of((leaf.head.lower for leaf in leaves if leaf.head.tag != "NNP"), weights)
    return (score > neutral) - (score < -neutral)


def _tone(weights: Mapping[str, float], tokens: Sequence[Token]) -> float:
    return tanh(tone_of((token.lower for token in tokens), weights))


def learned_polarity(schema: Schema, sources: Sources) -> Evidence:
    weights = sources.lexicons.sentiment
    polarity = partial(_polarity, weights, _NEUTRAL[sources.version])
    evidence = tone_features(schema, polarity, partial(_tone, weights), "LPOL")
    if ranks := ranks_in(schema, polarity, sources.version):
        add_ranks(evidence, schema, ranks, "LPOL")
    return evidence
