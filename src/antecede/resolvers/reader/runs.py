"""What the later pronouns of a run say of an earlier one, which is decided before them."""

from collections import defaultdict

from antecede.resolvers.reader.nodes import Nodes
from antecede.resolvers.reader.weighing import add

_KEPT = 0.9  # of a vote, at each link
_LEAST_LINK, _LEAST_VOTE = 0.02, 0.002


def later_votes(graph: Nodes) -> dict[int, dict[int, float]]:
    """By pronoun: the nouns named by the like pronouns whose links lead back to it, with weights.

    The first "she" of a run may be in doubt where the fifth is not, and a wrong first spoils all.
    """
    nodes, votes = graph.nodes, defaultdict[int, dict[int, float]](dict)
    for number, node in reversed(list(enumerate(nodes))):
        if node.grammar is None:
            continue
        own = dict(votes.get(number, {}))
        for noun, weight in graph.weights(node.anchor.name).items():
            if nodes[noun].label:
                add(own, noun, weight)
        for earlier, link in graph.weights(node.anchor.link).items():
            grammar = nodes[earlier].grammar
            alike = grammar is not None and grammar.family is node.grammar.family
            if alike and earlier < number and link > _LEAST_LINK:
                for noun, weight in own.items():
                    if weight * link > _LEAST_VOTE:
                        add(votes[earlier], noun, weight * link * _KEPT)
    return dict(votes)
