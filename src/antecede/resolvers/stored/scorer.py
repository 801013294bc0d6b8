"""The network that scores pairs from the encoder's states and attention.

It is written once for NumPy and PyTorch: `xp` is either module, and the arrays are its own.
"""

from collections.abc import Callable, Mapping
from typing import Any

from antecede.resolvers.stored.features import MENTION_COLUMNS, PAIR_COLUMNS

Array = Any
_MENTION, _HEADS, _HEAD, _PAIR = 384, 8, 32, 96
_MATCH = _HEADS * _HEAD
IMPOSSIBLE = -1e4


def shapes(states: int, attention_heads: int) -> dict[str, tuple[int, int]]:
    """The learned matrices, as [inputs, outputs]."""
    return {
        "states": (states, _MENTION),
        "traits": (sum(MENTION_COLUMNS.values()), _MENTION),
        "anaphor": (_MENTION, _MATCH + _PAIR),
        "candidate": (_MENTION, _MATCH + _PAIR),
        "nobody": (_MENTION, 2),
        "matches": (_HEADS, _PAIR),
        "attention": (2 * attention_heads, _PAIR),
        "pair": (sum(PAIR_COLUMNS.values()), _PAIR),
        "deep": (_PAIR, _PAIR // 2),
        "score": (_PAIR // 2, 1),
    }


def mention_states(states: Array, places: Array) -> Array:
    return (states[places[:, 0]] + states[places[:, 1]]) / 2


def attention_features(xp: Any, attention: Array, own: Array, other: Array) -> Array:
    """How much each head looks from anaphor to candidate and back: [anaphors, candidates, 2h].

    `attention` is [rows, rows, h]; `own` [anaphors] and `other` [anaphors, candidates, 2] are rows.
    """
    size, flat = attention.shape[0], attention.reshape(-1, attention.shape[2])
    own, one, two = own[:, None], other[..., 0].clip(min=0), other[..., 1].clip(min=0)
    towards = flat[own * size + one] + flat[own * size + two]
    back = flat[one * size + own] + flat[two * size + own]
    both = xp.concatenate([towards, back], axis=2) * (other[..., :1] >= 0)
    return xp.log1p(both * 300) / 2


def describe(
    weights: Mapping[str, Array],
    states: Array,
    traits: Array,
    dropout: Callable[[Array], Array] = lambda x: x,
) -> Array:
    """One vector for each mention, from its states and its one-hot columns."""
    scaled = ((states - weights["mean"]) / weights["spread"]).clip(min=-6, max=6)
    return dropout((dropout(scaled) @ weights["states"] + traits @ weights["traits"]).clip(min=0))


def score(
    xp: Any,
    weights: Mapping[str, Array],
    vectors: Array,
    anaphors: Array,
    candidates: Array,
    attention: Array,
    pairs: Array,
) -> Array:
    """Score [anaphors, 2 + candidates]: "nothing so far", "expletive", then each candidate."""
    own, other = vectors[anaphors] @ weights["anaphor"], vectors @ weights["candidate"]
    queries = own[:, :_MATCH].reshape(len(own), _HEADS, _HEAD).swapaxes(0, 1)
    keys = other[:, :_MATCH].reshape(-1, _HEADS, _HEAD).swapaxes(0, 1).swapaxes(1, 2)
    every = (queries @ keys).reshape(_HEADS, len(own) * len(other)).swapaxes(0, 1)
    slots = candidates.clip(min=0)
    matches = every[xp.arange(len(anaphors))[:, None] * len(vectors) + slots] / _HEAD**0.5
    hidden = matches @ weights["matches"] + attention @ weights["attention"]
    hidden = hidden + pairs @ weights["pair"] + own[:, None, _MATCH:] + other[:, _MATCH:][slots]
    hidden = (hidden.clip(min=0) @ weights["deep"]).clip(min=0)  # [anaphors, candidates, 48]
    scores = (hidden @ weights["score"])[..., 0] + matches.sum(axis=2) / _HEADS
    scores = xp.where(candidates >= 0, scores, IMPOSSIBLE)
    return xp.concatenate([vectors[anaphors] @ weights["nobody"], scores], axis=1)
