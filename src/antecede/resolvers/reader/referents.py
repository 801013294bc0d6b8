"""The mention that names a pronoun's entity, and the chance that it is the right one."""

from bisect import bisect_left
from math import log
from typing import NamedTuple

from antecede.core.mention import Role
from antecede.core.pronouns import Family
from antecede.resolvers.reader.decisions import Decision
from antecede.resolvers.reader.ledger import Ledger
from antecede.resolvers.reader.nodes import Form
from antecede.resolvers.reader.nouns import is_like
from antecede.resolvers.reader.pronouns import Pronouns
from antecede.resolvers.reader.weighing import NOBODY, Features, logged, odds

PRIOR = {
    "odds": 0.6,
    "name": 0.2,
    "link": 0.0,
    "trust": 0.5,
    "inherited": 0.3,
    "nobody": 0.0,
    "it": -0.3,
    "they": -0.5,
    "named": 0.3,
    "split": 0.0,
    "only": 0.5,
    "rivals": 0.0,
    "distance": 0.0,
    "mention": 0.0,
    "later": 0.0,
    "copyable": 0.3,
    "predicate": -0.5,
    "bias": 0.0,
}
_SURE_OF_A_NAME, _A_RIVAL = 0.75, 0.01


class Referent(NamedTuple):
    node: int
    trust: float  # that it belongs with the nouns that the pronoun pointed at


def nearest(nodes: list[int], number: int) -> int:
    """The last of these nodes before the given one, or else the first after it."""
    return nodes[max(0, bisect_left(nodes, number) - 1)]


def referent_of(
    ledger: Ledger, entity: int, number: int, weights: dict[int, float]
) -> Referent | None:
    """A name if the entity surely has it, and else the description that was pointed at."""
    profile, nodes = ledger.profile(entity), ledger.nodes
    if not profile.nouns:
        return None
    own = {n: w for n, w in weights.items() if nodes[n].label and ledger.entities[n] == entity}
    add_to = nearest(profile.nouns, number)
    own[add_to] = own.get(add_to, 0) + 0.01
    total = sum(own.values())
    trust = sum(w * (1 if nodes[n].name else ledger.sureness[n]) for n, w in own.items()) / total
    pointed = [n for n in own if nodes[n].name and own[n] > 0.1 * total]
    if profile.named and (trust >= _SURE_OF_A_NAME or pointed):
        last = nearest(profile.named, number)
        best = max(pointed, key=own.__getitem__, default=last)
        one, other = nodes[best].name, nodes[last].name
        assert one is not None and other is not None
        usual = one == other or is_like(one, other, profile.personal)
        return Referent(last if usual else best, trust)

    def merit(n: int) -> float:
        label = nodes[n].label
        return (own[n] + 0.02) * (1 if label and label.copyable else 0.05) * (1 + (n < number))

    first = bisect_left(profile.nouns, number)
    own = dict.fromkeys(profile.nouns[max(0, first - 3) : first], 0.0) | own
    best = max((n for n in own if nodes[n].form is Form.NOUN), key=merit, default=add_to)
    return Referent(best, 1.0 if own[best] > 0.2 * total else ledger.sureness[add_to])


def referents_of(ledger: Ledger, stage: Pronouns, decision: Decision) -> list[Referent]:
    number = decision.number
    entity = ledger.entities[number]
    if entity in stage.parts:
        found = [
            referent_of(ledger, ledger.entities[n], n + 1, {n: 1}) for n in stage.parts[entity]
        ]
        return [one for one in found if one] if all(found) else []
    weights = {n: decision.weight(n) for n in (*decision.links, *decision.names)}
    return [one] if (one := referent_of(ledger, entity, number, weights)) else []


def doubts(
    ledger: Ledger, stage: Pronouns, decision: Decision, referents: list[Referent]
) -> Features:
    """What the calibration reads."""
    node, best, first = ledger.nodes[decision.number], decision.contenders[0], referents[0]
    assert node.grammar is not None
    referent, family = ledger.nodes[first.node], node.grammar.family
    nobody = sum(c.probability for c in decision.contenders if c.entity == NOBODY)
    rivals = sum(c.probability > _A_RIVAL for c in decision.contenders[1:] if c.entity != NOBODY)
    return {
        "odds": odds(best.probability),
        "name": best.features["name"],
        "link": best.features["link"],
        "trust": log(0.1 + 0.9 * first.trust),
        "inherited": log(0.05 + 0.95 * stage.inherited(decision, best.entity)),
        "nobody": logged(nobody) - logged(0),
        "it": family is Family.IT,
        "they": family is Family.THEY,
        "named": referent.name is not None,
        "split": len(referents) > 1,
        "only": best.features.get("only", 0),
        "rivals": log(1 + rivals),
        "distance": log(1 + abs(node.at - referent.at) / 100),
        "mention": logged(node.anchor.mention),
        "later": referent.at > node.at,
        "copyable": bool(referent.label and referent.label.copyable),
        "predicate": referent.role is Role.PREDICATE,
        "bias": 1,
    }
