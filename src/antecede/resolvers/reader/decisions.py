"""What was weighed for each pronoun, kept small enough for a shelf of books."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace

from antecede.resolvers.reader.ledger import Ledger
from antecede.resolvers.reader.nodes import Nodes
from antecede.resolvers.reader.weighing import Contender, Features

_FORGOTTEN: Features = {}
_READ_LATER = ("name", "link", "only")  # by the calibration


@dataclass(slots=True)
class Decision:
    """The contenders are sorted, best first. A review may change their scores."""

    number: int
    contenders: list[Contender]
    banned: Collection[int]  # the nodes that binding keeps out of the pointers
    links: dict[int, float]  # the two pointers, by node
    names: dict[int, float]
    notes: dict[str, str] = field(default_factory=dict)

    def weight(self, node: int) -> float:
        return self.links.get(node, 0) + self.names.get(node, 0)


Review = Callable[[Ledger, Decision], None]


def pointers(
    graph: Nodes, number: int, banned: Collection[int]
) -> tuple[dict[int, float], dict[int, float]]:
    anchor = graph.nodes[number].anchor
    links, names = (
        {n: weight for n, weight in graph.weights(pointer).items() if n not in banned}
        for pointer in (anchor.link, anchor.name)
    )
    return links, names


class Decisions(Mapping[int, Decision]):
    """By node. Most features are forgotten, and the pointers are worked out on each lookup."""

    def __init__(self, graph: Nodes) -> None:
        self._graph = graph
        self._kept: dict[int, tuple[list[Contender], tuple[int, ...], dict[str, str]]] = {}

    def keep(self, decision: Decision) -> None:
        best, *others = decision.contenders
        features = {name: best.features[name] for name in _READ_LATER if name in best.features}
        contenders = [replace(best, features=features)]
        contenders += (replace(other, features=_FORGOTTEN) for other in others)
        self._kept[decision.number] = contenders, tuple(decision.banned), decision.notes

    def __getitem__(self, number: int) -> Decision:
        contenders, banned, notes = self._kept[number]
        return Decision(number, contenders, banned, *pointers(self._graph, number, banned), notes)

    def __iter__(self) -> Iterator[int]:
        return iter(self._kept)

    def __len__(self) -> int:
        return len(self._kept)
