"""Turn a run's counts into the pruned tables, with their marginals, chains and vectors."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from antecede.mining.chains import induce_chains
from antecede.mining.counts import Counts
from antecede.mining.vectors import centred, factorise, rounded
from antecede.resolvers.knowledge.tables import PERSON, save_tables

Rows = Iterator[tuple[str, str, Mapping[str, object]]]
Table = dict[str, dict[str, int]]
_FEWEST = 2  # Most of what is seen only once is a fault of the parse, and it is most of the bulk.


def write_tables(counts: Counts, path: Path) -> None:
    save_tables(path, _rows(counts))


def _pruned(row: Mapping[str, int]) -> dict[str, int]:
    return {tail: count for tail, count in row.items() if count >= _FEWEST}


def _rows(counts: Counts) -> Rows:
    for kind in ("phrase", "triple"):
        for head, row in counts.rows(kind):
            if any(kept := _pruned(row)):  # "" alone is only the head's own count.
                yield kind, head, kept
    yield from (("role", h, row) for h, row in counts.rows("role") if sum(row.values()) >= _FEWEST)
    (arguments, nouns), (pairs, total) = _arguments(counts), _slot_pairs(counts)
    yield "total", "", {"argument": nouns.total(), "chain": total}
    yield from (("argument", slot, row) for slot, row in arguments.items())
    yield from (("noun", noun, {"": count}) for noun, count in _pruned(nouns).items())
    yield from (("chain", slot, row) for slot, row in pairs.items())
    mates: dict[str, Counter[str]] = defaultdict(Counter)
    for chain in induce_chains(pairs, total):
        for slot in chain:
            mates[slot].update(other for other in chain if other != slot)
    yield from (("mates", slot, row) for slot, row in mates.items())
    pronouns = {
        slot: sum(row.get(word, 0) for word in (PERSON, "it", "they"))
        for slot, row in arguments.items()
        if slot.endswith("-s")
    }
    slots, fillers = factorise(arguments)
    for kind, vectors in {
        "chain vector": centred(factorise(pairs)[0], pronouns),
        "argument vector": centred(slots, pronouns),
        "noun vector": fillers,
    }.items():
        yield from ((kind, head, rounded(vector)) for head, vector in vectors.items())


def _arguments(counts: Counts) -> tuple[Table, Counter[str]]:
    table, nouns = {}, Counter[str]()
    for slot, row in counts.rows("argument"):
        nouns.update(row)
        if kept := _pruned(row):
            table[slot] = {"": sum(row.values()), **kept}
    return table, nouns


def _slot_pairs(counts: Counts) -> tuple[Table, int]:
    """They were counted one way round. Only those that survive pruning are held in memory."""
    table: Table = defaultdict(dict)
    marginals = Counter[str]()
    for head, row in counts.rows("chain"):
        marginals.update(row)
        marginals[head] += sum(row.values())
        for tail, count in _pruned(row).items():
            table[head][tail] = table[tail][head] = count
    return {head: {"": marginals[head], **row} for head, row in table.items()}, marginals.total()
