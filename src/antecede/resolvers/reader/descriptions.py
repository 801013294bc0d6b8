"""The descriptions that a name could replace, and the chance that the name is theirs."""

from collections.abc import Iterator
from typing import NamedTuple

from antecede.core.mention import Role
from antecede.resolvers.reader.ledger import Ledger, takes_either_number
from antecede.resolvers.reader.nodes import Form
from antecede.resolvers.reader.referents import nearest
from antecede.resolvers.reader.weighing import Features, odds

PRIOR = {"odds": 0.5, "link": 0.5, "bias": 0.0}


class Described(NamedTuple):
    node: int
    name: int
    doubts: Features


def described(ledger: Ledger) -> Iterator[Described]:
    nodes = ledger.nodes
    for number, node in enumerate(nodes):
        entity = ledger.entities[number]
        if node.form is not Form.NOUN or node.slot is None or not ledger.profile(entity).named:
            continue
        name = nearest(ledger.profile(entity).named, number)
        # "The winner was Ana" must not become "Ana was Ana".
        said_to_be = any(
            nodes[n].name and nodes[n].role is Role.PREDICATE and ledger.entities[n] == entity
            for n in range(number + 1, min(number + 3, len(nodes)))
        )
        singular = not nodes[name].traits.plural or takes_either_number(nodes[name])
        if name < number and singular and not said_to_be:
            linked = ledger.masses(ledger.graph.weights(node.anchor.link), number).get(entity, 0)
            doubts = {"odds": odds(ledger.sureness[number]), "link": odds(linked), "bias": 1}
            yield Described(number, name, doubts)
