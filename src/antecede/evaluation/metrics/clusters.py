"""MUC, B-cubed, CEAF-e and LEA, as the reference scorer defines them (Pradhan et al. 2014)."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from typing import NamedTuple

import numpy as np

Chains = Sequence[Set[Hashable]]
#: Gives the numerator and denominator of recall. With its arguments exchanged, those of precision.
Metric = Callable[[Chains, Chains], tuple[float, float]]


class Scores(NamedTuple):
    recall: float
    precision: float
    f1: float


def _overlaps(key: Chains, response: Chains) -> list[Counter[int]]:
    """For each chain of the key, how many of its mentions are in each chain of the response."""
    home = {mention: i for i, chain in enumerate(response) for mention in chain}
    return [Counter(home[mention] for mention in chain if mention in home) for chain in key]


def muc(key: Chains, response: Chains) -> tuple[float, float]:
    found = sum(shared.total() - len(shared) for shared in _overlaps(key, response))
    return found, sum(len(chain) - 1 for chain in key)


def b_cubed(key: Chains, response: Chains) -> tuple[float, float]:
    pairs = zip(key, _overlaps(key, response), strict=True)
    found = sum(n * n / len(chain) for chain, shared in pairs for n in shared.values())
    return found, sum(map(len, key))


def ceaf_e(key: Chains, response: Chains) -> tuple[float, float]:
    from scipy.optimize import linear_sum_assignment

    similarity = np.zeros((len(key), len(response)))
    for i, shared in enumerate(_overlaps(key, response)):
        for j, n in shared.items():
            similarity[i, j] = 2 * n / (len(key[i]) + len(response[j]))
    return float(similarity[linear_sum_assignment(similarity, maximize=True)].sum()), len(key)


def lea(key: Chains, response: Chains) -> tuple[float, float]:
    found = 0.0
    for chain, shared in zip(key, _overlaps(key, response), strict=True):
        if len(chain) == 1:  # A singleton's self-link is found only in a singleton.
            found += any(len(response[j]) == 1 for j in shared)
        else:
            found += sum(n * (n - 1) for n in shared.values()) / (len(chain) - 1)
    return found, sum(map(len, key))


METRICS: dict[str, Metric] = {"MUC": muc, "B-cubed": b_cubed, "CEAF-e": ceaf_e, "LEA": lea}


def cluster_scores(metric: Metric, documents: Iterable[tuple[Chains, Chains]]) -> Scores:
    """Sum over each document's (key, response) before dividing."""
    totals = np.zeros(4)
    for key, response in documents:
        totals += [*metric(key, response), *metric(response, key)]
    recall, precision = (float(n / d) if d else 0.0 for n, d in totals.reshape(2, 2))
    return Scores(recall, precision, 2 * recall * precision / (recall + precision or 1))
