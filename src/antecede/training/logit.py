"""Fit the few weights of a decoder, a gate or a calibration."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from antecede.resolvers.reasoner.scoring import Reals, softmax

#: The features of each alternative, as [alternatives, features], and which alternatives are right.
Case = tuple[ArrayLike, Sequence[bool]]


def fit_choice(
    cases: Sequence[Case], prior: Mapping[str, float], pull: float, shares: ArrayLike = 1
) -> dict[str, float]:
    """A conditional logit. `pull` draws the weights towards `prior`, which is all with no cases.

    `shares` says how much each case counts.
    """
    answered = [any(right) for _, right in cases]
    counts = np.broadcast_to(np.asarray(shares, float), len(cases))[answered]
    cases = list(compress(cases, answered))
    start = np.array(list(prior.values()), dtype=float)
    if not cases:
        return dict(prior)
    width = max(len(right) for _, right in cases)
    features = np.zeros((len(cases), width, len(start)))
    absent, wrong = np.full((2, len(cases), width), -1e4)
    for i, (rows, right) in enumerate(cases):
        features[i, : len(right)] = rows
        absent[i, : len(right)] = 0
        wrong[i, np.flatnonzero(right)] = 0

    def loss(weights: Reals) -> tuple[float, Reals]:
        scores = features @ weights
        every, wanted = softmax(scores + absent), softmax(scores + wrong)
        value = -np.log((every * (wrong == 0)).sum(1) + 1e-12) @ counts
        gradient = np.einsum("c,ca,caf->f", counts, every - wanted, features)
        return value + pull * np.sum((weights - start) ** 2) / 2, gradient + pull * (
            weights - start
        )

    fitted = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 4) for name, weight in zip(prior, fitted, strict=True)}


def fit_logistic(
    cases: Sequence[tuple[Sequence[float], bool]],
    prior: Mapping[str, float],
    pull: float,
    shares: ArrayLike = 1,
) -> dict[str, float]:
    pairs: list[Case] = [([row, [0] * len(prior)], [true, not true]) for row, true in cases]
    return fit_choice(pairs, prior, pull, shares)
