"""Fit what joins the reasoner to `standard`: its lessons from documents, the gate, the blend."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any

import numpy as np

from antecede.english.mentions import passages_from
from antecede.evaluation.choice_sets import ChoiceExample
from antecede.resolvers.questions import pose
from antecede.resolvers.reasoner.cloze import Cloze
from antecede.resolvers.reasoner.scoring import Reals, cloze_for, reason
from antecede.resolvers.stored.accurate import (
    COMBINATION_PRIOR,
    GATE_FEATURES,
    cloze_of,
    combination_features,
    gate_features,
    settle,
)
from antecede.resolvers.stored.decoder import Ranking, logistic
from antecede.resolvers.stored.dispute import Dispute, dispute_in
from antecede.resolvers.stored.resolver import LearnedResolver
from antecede.runtime.encoder import Encoder
from antecede.syntax.parser import Parser
from antecede.training.corpus import Corpus
from antecede.training.decoding import Scored, calibrate
from antecede.training.labels import Labelled
from antecede.training.logit import Case, fit_choice, fit_logistic
from antecede.training.reasoner import Lesson

logger = logging.getLogger("antecede")
#: The share of a document's pronouns that the gate lets through. It sets `accurate`'s speed.
_GATED_SHARE = 0.14


def sentence_lessons(examples: Sequence[ChoiceExample], parser: Parser) -> list[Lesson]:
    lessons = []
    for example in examples:
        question = pose(example.text, example.pronoun, example.candidates)
        cloze = cloze_for(question, passages_from(parser))
        lessons.append(Lesson(cloze, example.answer, example.twin))
    return lessons


def _disputes(
    texts: Sequence[Scored],
    base: LearnedResolver,
    visit: Callable[[Scored, Dispute, list[bool]], None],
) -> int:
    """Show each labelled dispute with its right contenders, and count the labelled pronouns."""
    count = 0

    def review(text: Scored, decision: Ranking) -> None:
        nonlocal count
        if text.is_known(decision):
            count += 1
            if dispute := dispute_in(decision):
                visit(text, dispute, [text.names_rightly(decision, c) for c in dispute.contenders])

    for text in texts:
        text.decode(base, review)
    return count


def _scored(texts: Sequence[Labelled], base: LearnedResolver, threads: int) -> list[Scored]:
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(partial(Scored, scorer=base.scorer), texts))


def document_lessons(
    texts: Sequence[Labelled], proposer: LearnedResolver, count: int, threads: int
) -> list[Lesson]:
    """The pronouns on which the proposer most nearly errs, or errs.

    `standard` would be a poor proposer: it errs on its own training texts where a label is wrong.
    """
    found: list[tuple[float, Lesson]] = []

    def visit(text: Scored, dispute: Dispute, _: list[bool]) -> None:
        chains, cloze = text.labelled.chains, cloze_of(dispute, text.labelled.text)
        right = [n in chains and chains[n] == chains.get(dispute.pronoun) for n in dispute.nouns]
        if sum(right) == 1 and len(set(cloze.candidates)) == len(right):
            lesson = Lesson(cloze, right.index(True), f"document-{len(found)}")
            shares = [contender.probability for contender in dispute.contenders]
            found.append((shares.pop(lesson.answer) - max(shares), lesson))

    _disputes(_scored(texts, proposer, threads), proposer, visit)
    return [lesson for _, lesson in sorted(found, key=lambda pair: pair[0])[:count]]


def fit_cascade(
    base: LearnedResolver, encoder: Encoder, corpus: Corpus, threads: int
) -> dict[str, Any]:
    """The gate learns where `standard` errs with the answer close behind, hard sentences too."""
    logger.info("Fitting the gate")
    held_out = _scored([*corpus.held_out, *corpus.choices], base, threads)
    development = _scored(corpus.development, base, threads)
    errors: list[tuple[list[float], bool]] = []
    _disputes(
        held_out,
        base,
        lambda _, d, right: errors.append((gate_features(d), any(right) and not right[0])),
    )
    gate = fit_logistic(errors, dict.fromkeys(GATE_FEATURES, 0.0), pull=1)
    doubts: list[float] = []
    pronouns = _disputes(
        development or held_out,
        base,
        lambda _, d, __: doubts.append(logistic(gate, gate_features(d))),
    )
    passed = sorted(doubts, reverse=True)[: round(_GATED_SHARE * pronouns)]
    threshold = round(min(passed, default=0.1), 4)

    @cache
    def scores(cloze: Cloze) -> Reals:
        return reason(encoder, cloze)

    def reasoned(text: Scored, dispute: Dispute) -> Reals | None:
        gated = logistic(gate, gate_features(dispute)) >= threshold
        return scores(cloze_of(dispute, text.labelled.text)) if gated else None

    cases: list[Case] = []

    def collect(text: Scored, dispute: Dispute, right: list[bool]) -> None:
        if any(right) and (said := reasoned(text, dispute)) is not None:
            cases.append((combination_features(dispute, said), right))

    logger.info("Fitting the blend, for pronouns with a doubt of %s or more", threshold)
    _disputes(held_out, base, collect)
    combination = fit_choice(cases, COMBINATION_PRIOR, pull=2)

    def review(text: Scored, decision: Ranking) -> None:
        dispute = dispute_in(decision) if text.is_known(decision) else None
        if dispute and (said := reasoned(text, dispute)) is not None:
            settle(dispute, said, combination)

    return {
        "gate": gate,
        "gate_threshold": threshold,
        "combination": combination,
        "calibration": calibrate(base, development + held_out, review),
    }


def fit_sharpness(encoder: Encoder, lessons: Sequence[Lesson]) -> float:
    """The one factor on the reasoner's scores that makes their softmax a probability."""
    cases: list[Case] = [
        (
            reason(encoder, one.cloze)[:, None],
            list(np.arange(len(one.cloze.candidates)) == one.answer),
        )
        for one in lessons
    ]
    right = sum(bool(answer[int(np.argmax(scores))]) for scores, answer in cases)
    logger.info("The reasoner has %d of %d right", right, len(cases))
    return fit_choice(cases, {"sharpness": 1.0}, pull=1)["sharpness"]
