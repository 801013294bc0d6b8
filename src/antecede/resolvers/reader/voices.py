"""Whose voice each part of a text is in: a quotation's, a labelled turn's or the narrator's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from antecede.core.findings import Place
from antecede.core.mention import Animacy, Label, Traits
from antecede.english.names import Name
from antecede.english.quotations import Stretches, quoted_stretches, speeches
from antecede.english.turns import Turn, turns_in
from antecede.resolvers.reader.nodes import Form, Node, Nodes
from antecede.runtime.reader.layout import KINDS


@dataclass(frozen=True, slots=True)
class Voices:
    quotations: Stretches  # of speech
    quoted: Stretches  # everything within quotation marks
    turns: Sequence[Turn]
    turn_places: Stretches
    labels: Mapping[int, int]  # the node of each turn's label, by the number of the turn


def find_voices(graph: Nodes, speakers: Sequence[tuple[int, str]]) -> tuple[Nodes, Voices]:
    """Also gives the nodes with each speaker's label as one name, whatever the parse made of it."""
    text = graph.text

    def is_person(place: Place) -> bool:
        found = [graph.nodes[n] for n in graph.within(*place)]
        return any(node.kinds[0] > 0.5 and node.form >= Form.NAME for node in found)

    def speech(offset: int) -> float | None:
        return graph.openings[offset].speech if offset in graph.openings else None

    turns = turns_in(text, is_person)
    if not turns:
        ends = [*(start for start, _ in speakers[1:]), len(text.clean)]
        turns = [Turn(a, b, who, None) for (a, who), b in zip(speakers, ends, strict=False) if who]
    nodes, labels = list(graph.nodes), {}
    for number, turn in enumerate(turns):
        if turn.label and (inside := graph.within(*turn.label)):
            labels[number] = last = inside[-1]
            nodes[last] = _as_label(nodes[last], turn.label, text.clean[slice(*turn.label)])
    voices = Voices(
        Stretches(speeches(text, speech)),
        Stretches(quoted_stretches(text)),
        *(turns, Stretches([(turn.start, turn.end) for turn in turns]), labels),
    )
    return replace(graph, nodes=nodes), voices


def _as_label(node: Node, place: Place, words: str) -> Node:
    token = node.head._replace(start=place[0], end=place[1], text=words, tag="NNP")
    kinds = node.kinds * 0
    kinds[KINDS.index("person")] = 1
    name = node.name if node.place == place else None
    return replace(
        node,
        form=Form.NAME,
        place=place,
        anchor=node.anchor._replace(start=place[0], end=place[1], kinds=kinds, mention=1.0),
        label=Label(*place, (token._replace(lower=words.lower()),), False, node.utterance, False),
        name=name or Name("", tuple(words.lower().split())),
        traits=node.traits._replace(plural=False)
        if name
        else Traits(False, animacy=Animacy.PERSON),
        slot=None,
        grammar=None,
    )
