"""Fit a learned resolver's decoder on held-out texts, and calibrate it on development texts too."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

from antecede.core.mention import Kind
from antecede.core.question import Answer
from antecede.english.entities import Entities, referents_of
from antecede.resolvers.base import Discourse, score_of
from antecede.resolvers.stored.blocks import EXPLETIVE, NEW
from antecede.resolvers.stored.decoder import (
    CALIBRATION_PRIOR,
    PRIOR,
    RankedEntity,
    Ranking,
    calibration_features,
)
from antecede.resolvers.stored.resolver import LearnedResolver, Scorer, option_scores
from antecede.training.corpus import Corpus
from antecede.training.labels import Labelled, chain_starts, is_right
from antecede.training.logit import Case, fit_choice, fit_logistic

logger = logging.getLogger("antecede")
UNFITTED = {"decoder": PRIOR, "calibration": CALIBRATION_PRIOR, "choice_sharpness": 0.5}


class Scored:
    """A labelled text that is scored once and can be decoded many times."""

    def __init__(self, labelled: Labelled, scorer: Scorer) -> None:
        self.labelled = labelled
        self._blocks = list(scorer.score(Discourse(labelled.text, labelled.passages)))
        self._chains = {(m.start, m.end): name for m, name in labelled.chains.items()}
        self._starts = chain_starts(labelled)

    def decode(
        self, resolver: LearnedResolver, review: Callable[["Scored", Ranking], None], **more: Any
    ) -> list[Answer]:
        discourse = Discourse(self.labelled.text, self.labelled.passages, **more)
        return list(resolver.decode(discourse, self._blocks, lambda d: review(self, d)))

    def is_known(self, decision: Ranking) -> bool:
        labelled, pronoun = self.labelled, decision.pronoun
        return pronoun in labelled.chains or pronoun in labelled.expletives

    def names_rightly(self, decision: Ranking, contender: RankedEntity) -> bool:
        """Say whether the referent that this contender would give is in the pronoun's chain."""
        pronoun, antecedent = decision.pronoun, contender.antecedent
        if antecedent is None or contender.entity is None or pronoun not in self.labelled.chains:
            return False
        names = {
            self._chains.get(label[:2]) for label in referents_of(contender.entity, pronoun.start)
        }
        name = self.labelled.chains[pronoun]
        if contender.entity.parts and antecedent.kind is Kind.PRONOUN:
            return is_right(self.labelled, pronoun, antecedent)
        if contender.entity.parts:  # Where splits are not marked, the pronoun opens a chain.
            opens = not self.labelled.parts and self._starts[name] == pronoun.start
            return opens or names == self.labelled.parts.get(name)
        return names == {name}

    def right(self, decision: Ranking) -> list[bool]:
        """Which contenders are right. A right name beats a right pronoun."""
        pronoun, labelled = decision.pronoun, self.labelled
        right = [self.names_rightly(decision, contender) for contender in decision.contenders]
        if pronoun in labelled.expletives:
            right[EXPLETIVE] = True
        elif not any(right) and labelled.focus is None:
            right = [
                c.antecedent is not None
                and c.entity is not None
                and not referents_of(c.entity, pronoun.start)
                and is_right(labelled, pronoun, c.antecedent)
                for c in decision.contenders
            ]
            right[NEW] = self._starts[labelled.chains[pronoun]] == pronoun.start
        return right


def fit_decoder(scorer: Scorer, corpus: Corpus) -> dict[str, Any]:
    resolver = LearnedResolver(scorer, UNFITTED)
    logger.info("Fitting the decoder on %d held-out texts", len(corpus.held_out))
    held_out = [Scored(labelled, scorer) for labelled in corpus.held_out]
    cases: list[Case] = []

    def collect(text: Scored, decision: Ranking) -> None:
        if text.is_known(decision):
            cases.append(([c.features for c in decision.contenders], text.right(decision)))

    for _ in range(2):  # Its own decisions shape the entities that it then sees.
        cases.clear()
        for text in held_out:
            text.decode(resolver, collect)
        resolver.weights = fit_choice(cases, PRIOR, pull=1)
    development = [Scored(text, scorer) for text in corpus.development]
    return {
        "decoder": resolver.weights,
        "calibration": calibrate(resolver, development + held_out),
        "choice_sharpness": _sharpness(resolver, corpus.choices),
    }


def calibrate(
    resolver: LearnedResolver,
    texts: Sequence[Scored],
    review: Callable[[Scored, Ranking], None] | None = None,
) -> dict[str, float]:
    """A text with one labelled pronoun is left out, since that pronoun was picked to be hard."""
    cases = []

    def collect(text: Scored, decision: Ranking) -> None:
        if review is not None:
            review(text, decision)
        winner, pronoun = decision.winner(), decision.pronoun
        if text.is_known(decision) and winner.entity and referents_of(winner.entity, pronoun.start):
            cases.append(
                (calibration_features(decision, winner), text.names_rightly(decision, winner))
            )

    for text in texts:
        if text.labelled.focus is None:
            text.decode(resolver, collect)
    logger.info("%d of %d referents are right", sum(right for _, right in cases), len(cases))
    return fit_logistic(cases, CALIBRATION_PRIOR, pull=2)


def _sharpness(resolver: LearnedResolver, choices: Sequence[Labelled]) -> float:
    """How far `choose` may trust the decoder's odds, on pronouns that are hard by design."""
    cases: list[Case] = []
    for labelled in choices:
        pronoun = labelled.focus
        assert pronoun is not None
        options = {name: m for m, name in labelled.chains.items() if m is not pronoun}
        entities = Entities()
        answers = Scored(labelled, resolver.scorer).decode(
            resolver, lambda *_: None, focus=pronoun.start, entities=entities
        )
        answer = next(answer for answer in answers if answer.pronoun is pronoun)
        scores = option_scores([score_of(answer, m, entities) for m in options.values()])
        cases.append((scores[:, None], [name == labelled.chains[pronoun] for name in options]))
    return max(0.02, fit_choice(cases, {"sharpness": resolver.sharpness}, pull=1)["sharpness"])
