"""The reader under the decoder, and for `accurate`, the reasoner."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from antecede.core.errors import ModelError
from antecede.core.findings import Findings
from antecede.core.question import Question, Verdict
from antecede.resolvers.base import Read, Request, Resolver
from antecede.resolvers.decoder.decoding import decode
from antecede.resolvers.decoder.findings import findings_of
from antecede.resolvers.decoder.linking import Review
from antecede.resolvers.decoder.markables import Markables, read_markables
from antecede.resolvers.decoder.second_opinion import SecondOpinion
from antecede.resolvers.decoder.voices import Voices
from antecede.resolvers.decoder.weights import FEATURES_VERSION, PRIORS, logged
from antecede.resolvers.questions import with_stand_in
from antecede.resolvers.reasoner.scoring import REASONER_FILE, Reals, softmax, verdict_on
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import SHIPPED, ModelFolder
from antecede.runtime.reader.network import Network
from antecede.syntax.reader_parser import ReaderParser

_RULED_OUT = -12.0


class ReaderResolver(Resolver):
    parser: ReaderParser
    review: Review | None
    takes_a_cast = True

    def __init__(
        self, network: Network, settings: Mapping[str, Any], reasoner: SecondOpinion | None = None
    ) -> None:
        self.network, self._reasoner, self.parser = network, reasoner, ReaderParser(network)
        self.review = reasoner.review if reasoner else None
        stored = settings["decoder"]
        self.weights = {part: {n: float(stored[part][n]) for n in PRIORS[part]} for part in PRIORS}
        self.sharpness = float(settings["choice_sharpness"])
        self.min_probability = float(settings["min_probability"])
        self.question_bar = float(settings.get("question_bar", self.min_probability))

    def prepare(self) -> None:
        _ = self.network.folder
        if self._reasoner is not None:
            _ = self._reasoner.encoder.folder

    def read(self, request: Request) -> tuple[Markables, Voices]:
        markables = read_markables(request, self.network.read(request.text))
        return markables, Voices(markables, request.speakers)

    def findings(self, request: Request) -> Findings:
        decoding = decode(*self.read(request), self.weights, request.cast, self.review)
        return findings_of(decoding, self.weights, explain=request.explain)

    def choose(self, question: Question, read: Read) -> Verdict:
        if self._reasoner is not None:
            return verdict_on(question, read, self._reasoner.encoder, self._reasoner.sharpness)
        return Verdict(softmax(self.sharpness * self.option_scores(question)).tolist(), True)

    def option_scores(self, question: Question) -> Reals:
        """Each pointer's weight on an option's words, and on the rest of its chain."""
        question = with_stand_in(question)
        markables, voices = self.read(Request(question.text))
        decoding = decode(markables, voices, self.weights)
        choice = decoding.choices.get(markables.numbers.get(question.pronoun[0], -1))
        if choice is None:
            return np.zeros(len(question.options))
        pronoun, chains = markables[choice.number], decoding.chains
        # An option that the text lacks gets the weight of "none".
        places = [option.place or pronoun.place for option in question.options]
        ruled_out = {c.option.whole for c in choice.candidates if c.option and c.ruled_out}
        scores = np.zeros(len(places))
        for i, (start, end) in enumerate(places):
            inside = (n for n in markables.within(start, end) if markables[n].is_noun)
            widest = min(inside, key=lambda n: (markables[n].place[0], -n), default=None)
            chain = None if widest is None else chains[widest]
            others = {markables[n].at for n in chain.members} if chain else set()
            others = {
                at for at in others if not any(a <= at < b for a, b in [*places, pronoun.place])
            }
            for pointer in (pronoun.anchor.link, pronoun.anchor.name):
                mass = sum(w for at, w in pointer.items() if start <= at < end or at in others)
                scores[i] += logged(mass) / 2
            if chain is not None and (chain in ruled_out or chain.clash(pronoun.family)):
                scores[i] += _RULED_OUT
        return scores


def current_settings(folder: ModelFolder) -> dict[str, Any]:
    """A folder of an earlier decoder keeps its network, and gets the shipped weights."""
    settings = dict(folder.settings)
    if settings["features"] > FEATURES_VERSION:
        raise ModelError(f"{folder.path} was trained by a later antecede. Upgrade antecede.")
    if settings["features"] < FEATURES_VERSION:
        shipped = ModelFolder.open(SHIPPED / "standard").settings
        fitted = ("features", "decoder", "min_probability", "question_bar")
        settings |= {key: shipped[key] for key in fitted}
    return settings


def open_reader(folder: ModelFolder, threads: int) -> ReaderResolver:
    settings, reasoner = current_settings(folder), None
    if settings["kind"] == "reader-with-reasoner":
        architecture = Architecture.from_dict(settings["encoder"])
        encoder = Encoder(architecture, folder.path / REASONER_FILE, threads)
        reasoner = SecondOpinion(encoder, settings)
    return ReaderResolver(Network.of(folder, threads), settings, reasoner)
