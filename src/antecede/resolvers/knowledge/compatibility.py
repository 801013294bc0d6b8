"""Semantic compatibility (section 4.7): is it men or neighbours that need things?"""

from antecede.resolvers.knowledge.analysis import Evidence, Schema, greater, spelled
from antecede.resolvers.knowledge.sources import Sources
from antecede.resolvers.knowledge.statistics import likeness, mutual_information


def semantic_compatibility(schema: Schema, sources: Sources) -> Evidence:
    """SC1 to SC3 are the paper's. SC5 and SC6 back off to similar nouns and similar slots."""
    evidence, tables = Evidence.none(), sources.tables
    part = next((p for p in reversed(schema.pronoun.parts) if not p.nested), None)
    nouns = [candidate.key for candidate in schema.candidates]
    own = tables.vector("argument", schema.pronoun.slots)
    evidence.measure("SC5", likeness(own, [tables.vector("noun", [noun]) for noun in nouns]))
    slots = [tables.vector("argument", candidate.slots) for candidate in schema.candidates]
    evidence.measure("SC6", alike := likeness(own, slots))
    if (index := greater(alike)) is not None:
        pair = map(spelled, (schema.pronoun.slots[-1], schema.candidates[index].slots[-1]))
        evidence.reasons.append("{} takes more the nouns of {}".format(*pair))
    if part is None or part.event.name == "be" or nouns[0] == nouns[1]:
        return evidence
    counts = [tables.count("argument", part.slot, noun) for noun in nouns]
    slot, total = tables.count("argument", part.slot), tables.count("total", "", "argument")
    scores = [
        mutual_information(count, slot, tables.count("noun", noun), total)
        for count, noun in zip(counts, nouns, strict=True)
    ]
    if part.event.copular:  # The paper leaves these out.
        evidence.measure("SC4", scores)
    else:
        evidence.measure("SC1", scores)
        evidence.favour("SC2", greater(scores))
        evidence.favour("SC3", greater(counts))
    if any(counts):
        role = "subject" if part.role == "s" else "object"
        seen = (
            f"{n} {c} times (MI {s:.2f})" for n, c, s in zip(nouns, counts, scores, strict=True)
        )
        evidence.reasons.append(f'the {role} of "{part.event.name}" is {", and ".join(seen)}')
    return evidence
