"""The tone of a stretch of words, under any table of their values."""

from collections.abc import Iterable, Mapping

from antecede.english.grammar import NEGATIONS
from antecede.resolvers.knowledge.analysis import Features
from antecede.syntax.stems import stems_of

_REVERSING = NEGATIONS | {"no", "less", "hardly", "without"}
_LIGHT = ("", "be", "do", "have", "go", "get", "make", "will", "can", "may", "shall", "must")
_SCOPE = 4


def sentiment_features(words: Iterable[str]) -> Features:
    """Each content word counts for its stem, or against it just after a negation."""
    features: Features = {}
    scope = 0
    for word in words:
        stems = stems_of(word)
        if word in _REVERSING or word.endswith("n't"):
            scope = _SCOPE + 1
        elif not word[0].isalpha():
            scope = 0
        elif (stem := word if stems.adjective else stems.noun or stems.verb) not in _LIGHT:
            features[stem] = -1 if scope > 0 else 1
        scope -= 1
    return features


def tone_of(words: Iterable[str], values: Mapping[str, float]) -> float:
    return sum(values.get(stem, 0) * sign for stem, sign in sentiment_features(words).items())
