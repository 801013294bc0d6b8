"""`standard` and `accurate`: the reader under the decoder, and for the second, the reasoner."""

from collections.abc import Mapping
from math import log
from typing import Any

import numpy as np

from antecede.core.errors import ModelError
from antecede.core.findings import Findings
from antecede.core.question import Option, Question, Verdict
from antecede.resolvers.base import Read, Request, Resolver
from antecede.resolvers.questions import with_stand_in
from antecede.resolvers.reader.decoder import PRIORS, Decoded, decode
from antecede.resolvers.reader.findings import Report
from antecede.resolvers.reader.ledger import Ledger
from antecede.resolvers.reader.nodes import Nodes, read_nodes
from antecede.resolvers.reader.second_opinion import SecondOpinion
from antecede.resolvers.reader.voices import Voices, find_voices
from antecede.resolvers.reader.weighing import FEATURES_VERSION, NOBODY, Scales, logged
from antecede.resolvers.reasoner.scoring import REASONER_FILE, Reals, softmax
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import ModelFolder
from antecede.runtime.reader.network import Network
from antecede.syntax.reader_parser import ReaderParser

_RULED_OUT = -12.0


class ReaderResolver(Resolver):
    takes_a_cast = True

    def __init__(
        self, network: Network, settings: Mapping[str, Any], reasoner: SecondOpinion | None = None
    ) -> None:
        self.network, self._reasoner, self.parser = network, reasoner, ReaderParser(network)
        self.scales = Scales(
            {s: {n: float(w) for n, w in settings["decoder"][s].items()} for s in PRIORS}
        )
        self.sharpness = float(settings["choice_sharpness"])
        self.min_probability = float(settings["min_probability"])

    def prepare(self) -> None:
        _ = self.network.folder
        if self._reasoner is not None:
            self._reasoner.prepare()

    def read(self, request: Request) -> tuple[Nodes, Voices]:
        return find_voices(read_nodes(request, self.network.read(request.text)), request.speakers)

    def findings(self, request: Request) -> Findings:
        nodes, voices = self.read(request)
        review = self._reasoner.review if self._reasoner else None
        decoded = decode(Ledger(nodes), voices, self.scales, cast=request.cast, review=review)
        return Report(decoded, self.scales, explain=request.explain).findings()

    def choose(self, question: Question, read: Read) -> Verdict:
        if self._reasoner is not None:
            return self._reasoner.choose(question, read)
        return Verdict(softmax(self.sharpness * self.option_scores(question)).tolist(), True)

    def option_scores(self, question: Question) -> Reals:
        question = with_stand_in(question)
        nodes, voices = self.read(Request(question.text))
        found = [_node_for(option, nodes) for option in question.options]
        pronoun = nodes.numbers.get(question.pronoun[0], -1)
        options = {pronoun: [number for number in found if number is not None]}
        decoded = decode(Ledger(nodes), voices, self.scales, options=options)
        if pronoun not in decoded.pronouns.decisions:
            return np.zeros(len(found))
        return np.array([_score(decoded, pronoun, number, found) for number in found])


def open_reader(folder: ModelFolder, threads: int) -> ReaderResolver:
    settings, reasoner = folder.settings, None
    if settings["features"] > FEATURES_VERSION:
        raise ModelError(f"{folder.path} was trained by a later antecede. Upgrade antecede.")
    if settings["kind"] == "reader-with-reasoner":
        architecture = Architecture.from_dict(settings["encoder"])
        encoder = Encoder(architecture, folder.path / REASONER_FILE, threads)
        reasoner = SecondOpinion(encoder, settings)
    return ReaderResolver(Network.of(folder, threads), settings, reasoner)


def _node_for(option: Option, nodes: Nodes) -> int | None:
    if option.place is None:
        return None
    start, end = option.place

    def likeness(number: int) -> float:
        first, last = nodes.nodes[number].place
        return (min(end, last) - max(start, first)) / (max(end, last) - min(start, first))

    return max(nodes.within(start, end), key=likeness, default=nodes.owner(start))


def _score(decoded: Decoded, pronoun: int, node: int | None, rivals: list[int | None]) -> float:
    """An option that is no mention of the text gets a little of what "nobody" got."""
    ledger, decision = decoded.ledger, decoded.pronouns.decisions[pronoun]
    entity = NOBODY if node is None else ledger.entities[node]
    own = next(contender for contender in decision.contenders if contender.entity == entity)
    if node is None:
        return own.score - log(4)
    grammar = ledger.nodes[pronoun].grammar
    assert grammar is not None
    score = own.score + _RULED_OUT * bool(own.ruled_out or ledger.nodes[node].at in grammar.banned)
    same = {n for n in rivals if n is not None and ledger.entities[n] == entity}
    return score + logged(decision.weight(node)) - logged(sum(map(decision.weight, same)))
