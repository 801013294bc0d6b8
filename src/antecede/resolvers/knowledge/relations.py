"""Connective-based relations (section 4.6): one buys because one wants."""

from math import exp, log

from antecede.english.events import Event, Part
from antecede.resolvers.knowledge.analysis import Evidence, Schema, spelled
from antecede.resolvers.knowledge.sources import Sources
from antecede.resolvers.knowledge.tables import Tables, role_contexts

_FEWEST_TRIPLES = 2  # The paper's 100 is for a corpus some hundred times the size of ours.
_PRIOR_CASES, _SCALE = 8, 2


def _log_odds(tables: Tables, context: str, prior: float) -> float:
    """Of the subject's role in a context, drawn towards `prior` where there are few cases."""
    share = _PRIOR_CASES / (1 + exp(-prior))
    subjects, objects = (tables.count("role", context, role) for role in "so")
    return log((subjects + share) / (objects + _PRIOR_CASES - share))


def _settled(tables: Tables, event: Event, relation: str, part: Part) -> tuple[float, float]:
    """What the pronoun's slot adds to the odds after this connective, and after this verb."""
    anywhere, connective, slot, both, verb, pair = role_contexts(event, relation, part)
    base = _log_odds(tables, anywhere, 0)
    own = _log_odds(tables, slot, base) - base

    def gain(general: str, specific: str) -> float:
        prior = _log_odds(tables, general, base)
        return _log_odds(tables, specific, prior + own) - prior

    return gain(connective, both), gain(verb, pair)


def connective_relations(schema: Schema, sources: Sources) -> Evidence:
    """CBR is the paper's. CBR2 and CBR3 are from sentences in which agreement settled a role."""
    evidence, shared, tables = Evidence.none(), schema.shared_event(), sources.tables
    if shared is None or not schema.pronoun.parts:
        return evidence
    event, roles = shared[0].event, schema.roles()
    for part in schema.pronoun.parts:
        count = tables.count("triple", f"{event.name} {schema.connective}", part.event.name)
        if count >= _FEWEST_TRIPLES and not (event.comparison or part.event.comparison):
            evidence.favour("CBR", roles.index("s" if part.event.adjectival else part.role))
            triple = f"{event.name}, {schema.connective}, {part.event.name}"
            evidence.reasons.append(f"({triple}) occurs {count} times")
            break
    gains = [_settled(tables, event, schema.relation, part) for part in schema.pronoun.parts]
    means = [round(sum(some) / len(gains), 9) for some in zip(*gains, strict=True)]
    for name, mean in zip(("CBR2", "CBR3"), means, strict=True):
        evidence.lean(name, roles, _SCALE * mean)
    if sum(means):
        slot, role = spelled(schema.pronoun.slots[-1]), "subject" if sum(means) > 0 else "object"
        evidence.reasons.append(f"where agreement shows it, {slot} leans to the earlier {role}")
    return evidence
