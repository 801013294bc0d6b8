"""Induce narrative chains from the counts of slot pairs, after Chambers and Jurafsky (2008)."""

from collections import Counter
from collections.abc import Iterator, Mapping
from heapq import nlargest

from antecede.resolvers.knowledge.statistics import discounted

_LENGTH, _NEIGHBOURS, _FEWEST_PAIRS = 12, 60, 3


def induce_chains(table: Mapping[str, Mapping[str, int]], total: int) -> Iterator[list[str]]:
    """From each slot, grow a chain by the slot with the highest summed score to its members.

    `table` is symmetric, with each slot's marginal under "".
    """
    scores: dict[str, dict[str, float]] = {}
    for slot, row in table.items():
        scored = (
            (discounted(count, row[""], table[other][""], total), other)
            for other, count in row.items()
            if other and count >= _FEWEST_PAIRS
        )
        scores[slot] = {other: score for score, other in nlargest(_NEIGHBOURS, scored) if score > 0}
    for seed in (slot for slot in scores if scores[slot]):
        chain, fit = [seed], Counter[str]()
        while len(chain) < _LENGTH:
            fit.update(scores[chain[-1]])
            verbs = {slot[:-2] for slot in chain}  # A protagonist has one role in an event.
            free = [slot for slot in fit if slot[:-2] not in verbs]
            if not free:
                break
            chain.append(max(free, key=fit.__getitem__))
        yield chain
