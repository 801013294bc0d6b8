"""What a whole text says for and against two named entities being one character."""

import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby, pairwise, permutations

from antecede.resolvers.reader.ledger import Ledger, is_personal
from antecede.resolvers.reader.voices import Voices
from antecede.resolvers.reader.weighing import add, heaviest

Table = Mapping[int, Mapping[int, float]]
_CONVERSATION = 500  # characters of narration that end one
_ANSWERS = {1: 0.8, -1: 0.5}  # what it says of someone's name that they speak next, or spoke last
_MOST_IN_A_SENTENCE = 12
_SAID_OUTRIGHT = 1000  # in links
# What stands between a name and a nickname. "Ana called Tom" is no such thing.
_ALSO_KNOWN = re.compile(
    r"(?:(?:,|,? (?:who )?(?:is|was))(?: \w+ly| better| also| always)? "
    r"(?:known [^.,;]{0,60}?\bas|called|nicknamed|dubbed)"
    r"|,? (?:alias|aka|a\.k\.a\.|(?:who )?(?:goes|went) by)"
    r"|,? (?:whom? )(?:everyone|everybody|\w+ (?:friends|family)) call(?:s|ed)?) \W?"
)


def draws(ledger: Ledger, voices: Voices, pulls: Table) -> Table:
    """Their names point at each other, as `pulls` has it, or one answers to the other's name."""
    drawn: dict[int, dict[int, float]] = defaultdict(dict)
    for table in (pulls, _answers(ledger, voices), _nicknames(ledger)):
        for entity, own in table.items():
            for other, weight in own.items():
                add(drawn[entity], other, weight)
                add(drawn[other], entity, weight)
    return drawn


def _nicknames(ledger: Ledger) -> Table:
    found: dict[int, dict[int, float]] = defaultdict(dict)
    labels = ((n, node.label) for n, node in enumerate(ledger.nodes) if node.name and node.label)
    for (one, name), (other, nickname) in pairwise(labels):
        said = _ALSO_KNOWN.fullmatch(ledger.text.clean, name.end, nickname.start)
        if said and is_personal(ledger.nodes[one]):
            found[ledger.entities[one]][ledger.entities[other]] = _SAID_OUTRIGHT
    return found


def _answers(ledger: Ledger, voices: Voices) -> Table:
    graph, places = ledger.graph, voices.quotations.places
    found: dict[int, dict[int, float]] = defaultdict(dict)

    def speakers(number: int) -> dict[int, float]:
        opening = graph.openings.get(start := places[number][0])
        outside = {at: w for at, w in opening.speaker.items() if at != start} if opening else {}
        return ledger.masses(graph.weights(outside))

    for node_number, node in enumerate(ledger.nodes):
        number = voices.quotations.holding(node.at) if node.name else None
        if number is None or node.head.relation != "vocative":
            continue
        own = heaviest(speakers(number), 1)
        for step, weight in _ANSWERS.items():
            for near in (n for n in (number + step, number + 2 * step) if 0 <= n < len(places)):
                (_, end), (start, _) = sorted((places[near], places[near - step]))
                if start - end > _CONVERSATION:
                    break
                if heaviest(masses := speakers(near), 1) != own:
                    for other in masses.keys() - own:
                        add(found[ledger.entities[node_number]], other, weight * masses[other])
                    break
    return found


def meetings(ledger: Ledger, voices: Voices) -> Table:
    """How often one voice names both in one sentence, other than to say that they are the same."""
    met: dict[int, dict[int, float]] = defaultdict(dict)
    named = ((n, node) for n, node in enumerate(ledger.nodes) if node.name and node.alias is None)
    for _, group in groupby(named, lambda p: (p[1].utterance, voices.quoted.holding(p[1].at))):
        entities = {ledger.entities[number] for number, _ in group}
        for one, other in permutations(entities if len(entities) < _MOST_IN_A_SENTENCE else (), 2):
            add(met[one], other, 1)
    return met
