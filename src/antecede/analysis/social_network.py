"""Who appears with whom, and that network as GraphML."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import combinations, pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from antecede.analysis.summary import Entry, clustered, is_person
from antecede.core.cast import UNNAMED
from antecede.core.resolution import Resolution
from antecede.formats.display import printable

_LONGEST_PASSAGE = 1500  # characters
_LONGEST_PAUSE = 700  # characters between a quotation and its answer
_NODE = {"label": "string", "document": "string", "kind": "string", "goes_by": "string"}
_NODE |= {"mentions": "int", "quotes": "int"}
_EDGE = {"weight": "double"}

GRAPH_END = "</graph>\n</graphml>\n"


def members(result: Resolution, kind: str | None) -> dict[int, Entry]:
    """The entities of that kind, or else the people, that have something to be called."""
    return {
        index: entry
        for index, entry in clustered(result, kind).items()
        if (kind or is_person(entry)) and entry.entity != UNNAMED
    }


def ties(result: Resolution, clusters: Collection[int]) -> Counter[tuple[int, int]]:
    """For each two of these clusters, the lower first: in how many passages they are together.

    A passage is a paragraph, or a piece of a long one. One is there who is mentioned in it, speaks
    in it, or is answered in it.
    """
    present: dict[tuple[int, int], set[int]] = defaultdict(set)
    starts = result._paragraphs

    def note(offset: int, cluster: int | None) -> None:
        if cluster is not None and cluster in clusters:
            start = starts[bisect_right(starts, offset) - 1]
            present[start, (offset - start) // _LONGEST_PASSAGE].add(cluster)

    for index in clusters:
        for mention in result.clusters[index].mentions:
            note(mention.start, index)
    for quote in result.quotes:
        note(quote.quote.start, quote.cluster)
    for earlier, answer in pairwise(result.quotes):
        if answer.quote.start - earlier.quote.end <= _LONGEST_PAUSE:
            note(answer.quote.start, earlier.cluster)
    return Counter(pair for there in present.values() for pair in combinations(sorted(there), 2))


def graph_start() -> str:
    keys = (
        f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{kind}"/>\n'
        for owner, attributes in (("node", _NODE), ("edge", _EDGE))
        for name, kind in attributes.items()
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'{"".join(keys)}<graph edgedefault="undirected">\n'
    )


def graph_lines(result: Resolution, kind: str | None, document: str, number: int) -> Iterator[str]:
    """One document's part of the graph. `number` keeps its nodes apart from another's."""
    nodes = members(result, kind)
    for index, entry in nodes.items():
        about = {**entry._asdict(), "label": entry.entity, "document": document}
        yield _element("node", {"id": f"d{number}c{index}"}, {key: about[key] for key in _NODE})
    for (one, other), weight in sorted(ties(result, nodes).items()):
        ends = {"source": f"d{number}c{one}", "target": f"d{number}c{other}"}
        yield _element("edge", ends, {"weight": weight})


def _element(tag: str, attributes: dict[str, str], data: dict[str, object]) -> str:
    element = Element(tag, attributes)
    for key, value in data.items():
        if words := printable(str(value)):  # XML has no way to write the two characters below.
            SubElement(element, "data", key=key).text = re.sub("[\ufffe\uffff]", "\ufffd", words)
    return tostring(element, encoding="unicode") + "\n"
