"""Heuristic polarity (section 4.4): a lexicon's value, reversed by negation and by "less"."""

from collections.abc import Mapping, Sequence
from functools import partial
from math import tanh

from antecede.core.document import Token
from antecede.english.events import Event
from antecede.resolvers.knowledge.analysis import Evidence, Schema
from antecede.resolvers.knowledge.comparisons import weigh_comparison
from antecede.resolvers.knowledge.ranks import add_ranks, is_a_contest, ranks_in, tone_features
from antecede.resolvers.knowledge.sources import Sources
from antecede.resolvers.knowledge.tone import sentiment_features, tone_of
from antecede.syntax.stems import lemma_of

_CLASSES = {"JJ": "adj", "NN": "noun", "VB": "verb", "RB": "adverb"}


def _prior(lexicon: Mapping[str, int], token: Token) -> int:
    forms, kind = (lemma_of(token.lower, token.tag), token.lower), _CLASSES.get(token.tag[:2])
    keys = (key for form in forms for key in (f"{form}/{kind}", form))
    return next((lexicon[key] for key in keys if key in lexicon), 0)


def _polarity(lexicon: Mapping[str, int], event: Event, *, next_word: bool) -> int:
    """With `next_word`, that counts where the anchor is neutral, as in "sings well"."""
    others = [p.head for p in event.parts if next_word and p.label not in ("S", "SBAR", "PP")]
    anchors = [event.word, *(token for token in others if token.position > event.verb.position)]
    prior = next((value for token in anchors if (value := _prior(lexicon, token))), 0)
    return prior * (-1 if event.negated else 1) * (-1 if event.comparison == "less" else 1)


def _tone(lexicon: Mapping[str, int], tokens: Sequence[Token]) -> float:
    values = {stem: _prior(lexicon, t) for t in tokens for stem in sentiment_features([t.lower])}
    return max(-1, min(1, tone_of((token.lower for token in tokens), values)))


def heuristic_polarity(schema: Schema, sources: Sources) -> Evidence:
    """HPOL9 is ours: the paper's rule for any verb, with the next word to fall back on."""
    lexicon, version = sources.lexicons.polarity, sources.version
    polarity, tone = partial(_polarity, lexicon, next_word=True), partial(_tone, lexicon)
    evidence = tone_features(schema, polarity, tone, "HPOL")
    loose = ranks_in(schema, polarity, version)
    strict = ranks_in(schema, partial(_polarity, lexicon, next_word=False), version)
    if loose and version < 3:
        add_ranks(evidence, schema, loose, "HPOL")
    elif strict and is_a_contest(strict.anchor):
        add_ranks(evidence, schema, strict, "HPOL")
    elif loose:
        evidence.favour("HPOL9", loose.winner(schema))
        evidence.reasons.append(loose.reason(schema))
    if version > 1:
        learned = tanh(tone_of((token.lower for token in schema.after), sources.lexicons.sentiment))
        weigh_comparison(schema, (tone(schema.after) + learned) / 2, evidence)
    return evidence
