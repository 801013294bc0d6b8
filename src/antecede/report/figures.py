"""Give each entity of the summary a number and, if it matters most, a colour."""

from dataclasses import dataclass

from antecede.analysis.summary import Entry, clustered, is_person
from antecede.core.resolution import Cluster, Resolution

_COLOURS = 10  # as in base.css


@dataclass(frozen=True, slots=True)
class Figure:
    """`number` counts from 1: people first, and the most mentioned first."""

    number: int
    cluster: Cluster
    entry: Entry

    @property
    def name(self) -> str:
        return self.entry.entity

    @property
    def person(self) -> bool:
        return is_person(self.entry)

    @property
    def coloured(self) -> bool:
        return self.number <= _COLOURS

    @property
    def attributes(self) -> str:
        colour = f' data-colour="{self.number}"' if self.coloured else ""
        return f'data-n="{self.number}"{colour}'


def figures_of(result: Resolution) -> dict[int, Figure]:
    """By their index in `result.clusters`, in the order of their numbers."""
    ranked = sorted(clustered(result).items(), key=lambda pair: not is_person(pair[1]))
    return {
        index: Figure(number, result.clusters[index], entry)
        for number, (index, entry) in enumerate(ranked, 1)
    }
