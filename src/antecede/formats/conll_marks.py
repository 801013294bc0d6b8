"""The brackets that put a result's entities on a document's words."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from antecede.core.resolution import Resolution
from antecede.core.text import Span
from antecede.formats.annotated import Word


class _Extent(NamedTuple):
    """A mention, as the positions of its first and last words in the whole document."""

    first: int
    last: int


class Marks:
    """Neither format lets a mention leave its sentence, or belong to two entities."""

    def __init__(self, words: Sequence[Word], result: Resolution) -> None:
        self._words = words
        self._starts, self._ends = ([word.place[side] for word in words] for side in (0, 1))
        self._entities: dict[_Extent, int] = {}
        self._kinds: list[str] = []  # of the entities from 1
        for cluster in result.clusters:
            self._add(cluster.kind or "", cluster.mentions)
        self._parts: dict[int, tuple[int, list[int]]] = {}  # by the position of the pronoun
        wholes = set()
        for link in (link for link in result.links if len(link.antecedents) > 1):
            whole, *parts = map(self._entity_of, (link.pronoun, *link.antecedents))
            parts = [part for part in dict.fromkeys(parts) if part != whole]
            if len(parts) > 1 and whole not in wholes:
                wholes.add(whole)
                self._parts[self._extent(link.pronoun).first] = (whole, parts)
        self._opening: dict[int, list[_Extent]] = defaultdict(list)
        self._closing: dict[int, list[_Extent]] = defaultdict(list)
        for extent in sorted(self._entities, key=lambda e: (e.first, -e.last)):
            self._opening[extent.first].append(extent)
            if extent.last > extent.first:
                self._closing[extent.last].insert(0, extent)

    def _add(self, kind: str, mentions: Sequence[Span]) -> None:
        self._kinds.append(kind)
        for mention in mentions:
            self._entities.setdefault(self._extent(mention), len(self._kinds))

    def _entity_of(self, mention: Span) -> int:
        if self._extent(mention) not in self._entities:
            self._add("", [mention])
        return self._entities[self._extent(mention)]

    def _extent(self, span: Span) -> _Extent:
        first = min(bisect_right(self._ends, span.start), len(self._words) - 1)
        last = max(first, bisect_left(self._starts, span.end) - 1)
        while self._words[last].sentence != self._words[first].sentence:
            last -= 1
        return _Extent(first, last)

    def _in_order(self, at: int) -> list[tuple[_Extent, bool]]:
        """Each bracket's mention, and whether it opens. A lone word goes within the others."""
        opening = [(extent, True) for extent in self._opening.get(at, ())]
        closing = [(extent, False) for extent in self._closing.get(at, ())]
        return closing + opening if opening and opening[0][0].last > at else opening + closing

    def _head(self, extent: _Extent) -> int:
        """Its number within the mention, from 1. Without syntax, it is taken to be the last."""
        words, inside = self._words, range(extent.first, extent.last + 1)
        roots = (i for i in inside if words[i].head is not None and words[i].head not in inside)
        governors = {words[i].head for i in inside}
        head = max(roots, key=lambda i: i in governors, default=extent.last)
        return head - extent.first + 1 + words[head].empty_nodes - words[extent.first].empty_nodes

    def conllu(self, at: int, document: int) -> list[str]:
        """A word's items for MISC. The document's number keeps its entities apart from others'."""
        prefix, brackets = f"d{document}.e", ""
        for extent, opens in self._in_order(at):
            entity = self._entities[extent]
            fields = f"-{self._kinds[entity - 1]}-{self._head(extent)}" if opens else ""
            brackets += f"{'(' * opens}{prefix}{entity}{fields}{')' * (extent.last == at)}"
        items = [f"Entity={brackets}"] if brackets else []
        if at in self._parts:
            whole, parts = self._parts[at]
            items.append("SplitAnte=" + ",".join(f"{prefix}{p}<{prefix}{whole}" for p in parts))
        return items

    def conll2012(self, at: int) -> str:
        brackets = (
            f"{'(' * opens}{self._entities[extent]}{')' * (extent.last == at)}"
            for extent, opens in self._in_order(at)
        )
        return "|".join(brackets) or "-"
