"""Fit the decoder's weights and its calibration on passages that the network has not seen."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from antecede.core.text import Text
from antecede.evaluation.choice_sets import ChoiceExample
from antecede.resolvers.base import Request
from antecede.resolvers.questions import pose
from antecede.resolvers.reader import second_opinion
from antecede.resolvers.reader.decisions import Decision, Review
from antecede.resolvers.reader.decoder import PRIORS, Decoded, decode
from antecede.resolvers.reader.descriptions import described
from antecede.resolvers.reader.ledger import Ledger
from antecede.resolvers.reader.referents import doubts, referents_of
from antecede.resolvers.reader.resolver import ReaderResolver
from antecede.resolvers.reader.weighing import NOBODY, PAIR, Contender, Features, Scales, Weights
from antecede.resolvers.reasoner.scoring import reason
from antecede.runtime.encoder import Encoder
from antecede.training.logit import Case, fit_choice, fit_logistic
from antecede.training.reader.passages import Passage

logger = logging.getLogger("antecede")
_GAPS = ("", " ", "\n", "\n\n")
# How hard the weights are drawn towards their priors. Few choices are close, so it is strong.
_PULL = 4
# The choices of one conversation or one narrator stand or fall together, and so tell less.
_PULLS = {"speakers": 5 * _PULL, "participants": 5 * _PULL}


class Known:
    """A labelled passage that is read once, and can be decoded many times."""

    def __init__(self, passage: Passage, resolver: ReaderResolver) -> None:
        parts = [_GAPS[gap] + word for word, gap in zip(passage.words, passage.gaps, strict=True)]
        text, labels = Text("".join(parts)), passage.labels
        ends = zip(accumulate(map(len, parts)), passage.words, strict=True)
        starts = [text.clean_offset(end - len(word) + 1) - 1 for end, word in ends]
        self.graph, self.voices = resolver.read(Request(text))
        self.chains: dict[int, int] = {}  # by node
        self.asked: set[int] = set()
        for word in np.flatnonzero((labels["chain"] >= 0) | (labels["asks_link"] > 0)).tolist():
            if (node := self.graph.owner(starts[word])) is not None:
                exact = self.graph.nodes[node].at == starts[word]
                if exact or node not in self.chains:
                    self.chains[node] = int(labels["chain"][word])
                if labels["asks_link"][word] > 0 or labels["asks_name"][word] > 0:
                    self.asked.add(node)
        self.speakers = {starts[w]: int(s) for w, s in enumerate(labels["speaker"]) if s >= 0}
        #: Whether just one pronoun is labelled, which was then picked to be hard.
        self.focused = bool((labels["asks_name"] > 1).any())
        self._firsts = {chain: node for node, chain in sorted(self.chains.items(), reverse=True)}
        self._named = {c for n, c in self.chains.items() if self.graph.nodes[n].label}

    def decode(self, scales: Scales, review: Review | None = None) -> Decoded:
        return decode(Ledger(self.graph), self.voices, scales, review=review)

    def opens_a_nameless_chain(self, node: int) -> bool:
        chain = self.chains[node]
        return chain >= 0 and chain not in self._named and self._firsts[chain] == node

    def chain_of(self, ledger: Ledger, entity: int, before: int) -> int | None:
        """That of most of an entity's nouns, or else of its last pronoun."""
        nouns = [self.chains[n] for n in ledger.profile(entity).nouns if n in self.chains]
        if ledger.profile(entity).nouns:
            return Counter(nouns).most_common(1)[0][0] if nouns else None
        members = (n for n in range(before - 1, -1, -1) if ledger.entities[n] == entity)
        return self.chains.get(next(members, -1))

    def right(
        self, ledger: Ledger, stage: str, subject: int, contenders: Sequence[Contender]
    ) -> list[bool]:
        """Which contenders are right. None is, where the answer is not known."""
        if stage == "speakers":
            start = self.voices.quotations.places[subject][0]
            chain, subject = self.speakers.get(start), self.graph.within(0, start + 200).stop
        else:
            chain = self.chains[subject] if subject in self.asked else None
        if chain is None:
            return [False] * len(contenders)
        right = [
            chain >= 0 and c.entity >= 0 and self.chain_of(ledger, c.entity, subject) == chain
            for c in contenders
        ]
        with_nouns = [
            r and bool(ledger.profile(c.entity).nouns)
            for r, c in zip(right, contenders, strict=True)
        ]
        if any(right) or stage == "speakers":
            return with_nouns if any(with_nouns) and stage != "nouns" else right
        if any(c.entity == PAIR for c in contenders) and self.opens_a_nameless_chain(subject):
            return [c.entity == PAIR for c in contenders]
        new = chain < 0 or self._firsts[chain] == subject or stage == "nouns"
        return [c.entity == NOBODY and new and not self.focused for c in contenders]


def _row(features: Features, names: Iterable[str]) -> list[float]:
    return [float(features.get(name, 0)) for name in names]


def _choices(texts: Sequence[Known], weights: Weights) -> dict[str, list[Case]]:
    cases: dict[str, list[Case]] = defaultdict(list)
    for text in texts:
        ledger = Ledger(text.graph)

        def observe(
            stage: str,
            subject: int,
            contenders: Sequence[Contender],
            text: Known = text,
            ledger: Ledger = ledger,
        ) -> None:
            if len(contenders) > 1 and any(right := text.right(ledger, stage, subject, contenders)):
                cases[stage].append(([_row(c.features, PRIORS[stage]) for c in contenders], right))

        decode(ledger, text.voices, Scales(weights, observe))
    return cases


def fit_decoder(texts: Sequence[Known], prior: Weights) -> dict[str, Mapping[str, float]]:
    weights = dict(prior)
    for _ in range(2):  # Its own decisions shape the entities that it then sees.
        for stage, cases in _choices(texts, weights).items():
            drawn_to = {name: prior[stage].get(name, 0) for name in PRIORS[stage]}
            weights[stage] = fit_choice(cases, drawn_to, _PULLS.get(stage, _PULL))
    return weights | {
        "calibration": calibrate(texts, weights),
        "descriptions": _calibrate_descriptions(texts, weights),
    }


def _calibrate_descriptions(texts: Sequence[Known], weights: Weights) -> dict[str, float]:
    cases, prior = [], weights["descriptions"]
    for text in (text for text in texts if not text.focused):
        for node, name, features in described(text.decode(Scales(weights)).ledger):
            if node in text.asked:
                right = text.chains.get(name) == text.chains[node] >= 0
                cases.append((_row(features, prior), right))
    logger.info("%d of %d descriptions are right", sum(right for _, right in cases), len(cases))
    return fit_logistic(cases, prior, _PULL)


def calibrate(
    texts: Sequence[Known], weights: Weights, review: Review | None = None
) -> dict[str, float]:
    cases, prior = [], {name: weights["calibration"][name] for name in PRIORS["calibration"]}
    for text in (text for text in texts if not text.focused):
        decoded = text.decode(Scales(weights), review)
        ledger, stage = decoded.ledger, decoded.pronouns
        for number, decision in stage.decisions.items():
            if number in text.asked and (referents := referents_of(ledger, stage, decision)):
                chain, (first, *others) = text.chains[number], referents
                same = chain >= 0 and text.chains.get(first.node) == chain
                right = same or (bool(others) and text.opens_a_nameless_chain(number))
                cases.append((_row(doubts(ledger, stage, decision, referents), prior), right))
    logger.info("%d of %d referents are right", sum(right for _, right in cases), len(cases))
    return fit_logistic(cases, prior, _PULL)


def fit_sharpness(resolver: ReaderResolver, examples: Sequence[ChoiceExample]) -> float:
    """How far `choose` may trust the decoder's odds, on pronouns that are hard by design."""
    cases: list[Case] = []
    for example in examples:
        scores = resolver.option_scores(pose(example.text, example.pronoun, example.candidates))
        cases.append((scores[:, None], [i == example.answer for i in range(len(scores))]))
    return fit_choice(cases, {"sharpness": resolver.sharpness}, pull=1)["sharpness"]


def fit_blend(texts: Sequence[Known], weights: Weights, encoder: Encoder) -> dict[str, Any]:
    """How much the reasoner's opinion counts beside the reader's."""
    cases: list[Case] = []
    for text in texts:

        def collect(ledger: Ledger, decision: Decision, text: Known = text) -> None:
            rivals = second_opinion.rivals_in(ledger, decision)
            right = text.right(ledger, "pronouns", decision.number, [c for c, _ in rivals])
            if sum(right) == 1:
                scores = reason(encoder, second_opinion.cloze_of(ledger, decision, rivals))
                pronoun = ledger.nodes[decision.number]
                cases.append((second_opinion.blend_features(pronoun, rivals, scores), right))

        text.decode(Scales(weights), collect)
    logger.info("Fitting the blend on %d doubtful pronouns", len(cases))
    return fit_choice(cases, second_opinion.PRIOR, pull=_PULL)
