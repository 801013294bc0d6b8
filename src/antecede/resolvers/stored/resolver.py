"""A trained resolver: a scorer of pairs under the decoder."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from antecede.core.question import Answer, Question, Verdict
from antecede.resolvers.base import Discourse, PronounResolver, Read
from antecede.resolvers.reasoner.scoring import Reals, softmax
from antecede.resolvers.stored.blocks import Block
from antecede.resolvers.stored.decoder import CALIBRATION_PRIOR, PRIOR, Decoder, Review
from antecede.syntax.spacy_parser import SpacyParser


class Scorer(Protocol):
    #: Whether it has an encoder. Then it also links nouns, and needs no entity recogniser.
    encodes: bool

    def score(self, discourse: Discourse) -> Iterator[tuple[Block, Reals]]: ...

    def prepare(self) -> None: ...


class LearnedResolver(PronounResolver):
    min_probability = 0.5
    review: Review | None = None

    def __init__(self, scorer: Scorer, settings: Mapping[str, Any]) -> None:
        self.scorer, self.parser = scorer, SpacyParser(entities=not scorer.encodes)
        self.weights = {name: float(settings["decoder"][name]) for name in PRIOR}
        self.calibration = {
            name: float(settings["calibration"][name]) for name in CALIBRATION_PRIOR
        }
        self.sharpness = float(settings["choice_sharpness"])

    def prepare(self) -> None:
        self.scorer.prepare()

    def resolve(self, discourse: Discourse) -> Iterator[Answer]:
        return self.decode(discourse, self.scorer.score(discourse), self.review)

    def decode(
        self,
        discourse: Discourse,
        scored: Iterable[tuple[Block, Reals]],
        review: Review | None = None,
    ) -> Iterator[Answer]:
        decoder = Decoder(discourse, self.weights, self.calibration, review)
        for block, scores in scored:
            yield from decoder.decode(block, scores, scored_nouns=self.scorer.encodes)

    def choose(self, question: Question, read: Read) -> Verdict:
        verdict = super().choose(question, read)
        shares = softmax(self.sharpness * option_scores(verdict.scores))
        return Verdict(shares.tolist(), calibrated=True, notes=verdict.notes)


def option_scores(shares: Sequence[float | None]) -> Reals:
    """An option that is no mention of the text gets what the others leave, shared out thinly."""
    left = max(0.0, 1 - sum({share or 0 for share in shares})) / 4
    return np.log([1e-9 + (left if share is None else share) for share in shares])
