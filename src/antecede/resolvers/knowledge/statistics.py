"""Measures of association, from counts and from vectors."""

from collections.abc import Sequence
from math import log

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64] | None
_LIKENESS_SCALE = 4


def mutual_information(joint: float, one: float, other: float, total: float) -> float:
    """After Bergsma and Lin (2006). An unseen pair is no evidence.

    >>> round(mutual_information(10, 50, 20, 1000), 4)
    2.3026
    """
    return log(joint * total / (one * other)) if joint and one and other else 0.0


def discounted(joint: float, one: float, other: float, total: float) -> float:
    """Damp rare pairs, after Pantel and Ravichandran (2004).

    >>> round(discounted(4, 9, 19, 171), 4)
    0.9981
    """
    least = min(one, other)
    return mutual_information(joint, one, other, total) * joint / (joint + 1) * least / (least + 1)


def surprise(counts: Sequence[float], alone: Sequence[float], prior: float = 1) -> list[float]:
    """The log of each count over what its word's frequency alone would give it."""
    expected = [sum(counts) * count / sum(alone) if all(alone) else 0 for count in alone]
    return [
        log((n + prior) / (e + prior)) if e else 0 for n, e in zip(counts, expected, strict=True)
    ]


def likeness(own: Vector, others: Sequence[Vector]) -> list[float]:
    """Scaled to be about as large as the other features. It takes all the vectors, or gives 0s."""
    known = [other for other in others if other is not None]
    if own is None or len(known) < len(others):
        return [0.0] * len(others)
    return [_LIKENESS_SCALE * float(own @ other) for other in known]
