"""Narrative chains (section 4.1): the one who escapes is the one who is punished."""

from antecede.resolvers.knowledge.analysis import Evidence, Schema, greater, spelled
from antecede.resolvers.knowledge.sources import Sources
from antecede.resolvers.knowledge.statistics import discounted, likeness
from antecede.resolvers.knowledge.tables import Tables


def _score(tables: Tables, one: str, other: str) -> float:
    marginals = tables.count("chain", one), tables.count("chain", other)
    return discounted(
        tables.count("chain", one, other), *marginals, tables.count("total", "", "chain")
    )


def narrative_chains(schema: Schema, sources: Sources) -> Evidence:
    """NC is the paper's. Few slots share a chain, so NC2 backs off to pairs, and NC3 to vectors."""
    evidence, own, tables = Evidence.none(), schema.pronoun.slots, sources.tables
    slots = [set(candidate.slots) for candidate in schema.candidates]
    pairs = [
        [(slot, mine) for slot in sorted(some - other) for mine in own]
        for some, other in (slots, slots[::-1])
    ]
    chained = [[(a, b) for a, b in some if a in sources.chain_mates(b)] for some in pairs]
    if bool(chained[0]) != bool(chained[1]):
        evidence.favour("NC", 0 if chained[0] else 1)
    scores = [{pair: _score(tables, *pair) for pair in some} for some in pairs]
    evidence.measure("NC2", [max([0, *some.values()]) for some in scores])
    for sure, some in zip(chained, scores, strict=True):
        best = sure or [pair for pair in sorted(some, key=some.__getitem__) if some[pair] > 0]
        evidence.reasons.extend(f"{spelled(a)} goes with {spelled(b)}" for a, b in best[-1:])
    vectors = [tables.vector("chain", candidate.slots) for candidate in schema.candidates]
    evidence.measure("NC3", alike := likeness(tables.vector("chain", own), vectors))
    if not evidence.reasons and (index := greater(alike)) is not None:
        nearer = schema.candidates[index].slots[-1]
        evidence.reasons.append(f"{spelled(own[-1])} keeps more the company of {spelled(nearer)}")
    return evidence
