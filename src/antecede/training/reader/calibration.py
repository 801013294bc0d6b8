"""Fit the curves that give probabilities, judge them by folds, and set the bar for edits."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from antecede.resolvers.decoder.linking import Review
from antecede.resolvers.decoder.weights import Features, Weights, log_odds, logistic, score
from antecede.training.logit import fit_logistic
from antecede.training.reader.decoder_weights import PULL, row
from antecede.training.reader.known import Known

logger = logging.getLogger("antecede")
_FOLDS, _SURE = 5, 0.9
_RIGHT_EDITS = 0.936  # the share that the worst genre must reach, by labels that have errors too
_RIGHT_IN_QUESTIONS = 0.96  # A query has one pronoun or two, and nothing else to outweigh an error.
_FEWEST_EDITS = 150  # in a genre, to judge a bar by
_LOWEST_BAR, _HIGHEST_BAR = 50, 97  # percent
_FULL_WEIGHT = 40  # answers
_CORPORA = ("gum", "litbank")  # the genres that people labelled


class Answer(NamedTuple):
    document: int
    genre: str
    features: Features
    right: bool
    right_in_words: bool
    asked: bool = False  # in a question that is no quotation


def calibrate(
    texts: Sequence[Known], settings: Mapping[str, Any], review: Review | None = None
) -> dict[str, Any]:
    """The settings with new curves and bars. With too few answers to judge by, a bar stays."""
    weights = settings["decoder"]
    links, speakers = _answers(texts, weights, review)
    curves, by_folds = {}, {}
    for name, answers in (("link_calibration", links), ("speaker_calibration", speakers)):
        curves[name] = _fit(answers, weights[name])
        by_folds[name] = _by_folds(answers, weights[name])
        for genre in dict.fromkeys(answer.genre for answer in answers):
            own = [(chance, answer) for chance, answer in by_folds[name] if answer.genre == genre]
            sure = [answer.right for chance, answer in own if chance >= _SURE]
            message = "By folds, %s in %s: %d of %d are sure, and %d of those right"
            logger.info(message, name, genre or "your files", len(sure), len(own), sum(sure))
    judged = by_folds["link_calibration"]
    questions = [(chance, answer) for chance, answer in judged if answer.asked]
    bars = {
        "min_probability": lowest_safe_bar(judged, settings.get("right_edits", _RIGHT_EDITS)),
        "question_bar": lowest_safe_bar(questions, _RIGHT_IN_QUESTIONS),
    }
    return {**settings, "decoder": {**weights, **curves}} | {k: v for k, v in bars.items() if v}


def _answers(
    texts: Sequence[Known], weights: Weights, review: Review | None
) -> tuple[list[Answer], list[Answer]]:
    links, speakers = [], []
    for document, text in enumerate(texts):
        decoding = text.decode(weights, review)
        for number, choice in decoding.choices.items():
            # No label says what a split antecedent's parts are.
            if number in text.asked and len(found := decoding.referents.of(number)) == 1:
                features = decoding.referents.link_features(choice, found)
                right = text.names(found[0].number, number)
                in_words = text.names(found[0].number, number, in_words=True)
                pronoun = text.markables[number]
                quoted = text.voices.quoted.holding(pronoun.at) is not None
                asked = bool(pronoun.slot and pronoun.slot.asks) and not quoted
                links.append(Answer(document, text.genre, features, right, in_words, asked))
        for utterance in decoding.speakers.quotations:
            if utterance.speaker and utterance.speech.start in text.speakers:
                right = text.entity_of(utterance.speaker) == text.speakers[utterance.speech.start]
                features = decoding.speaker_features(utterance)
                speakers.append(Answer(document, text.genre, features, right, right))
    return links, speakers


def _fit(answers: Sequence[Answer], prior: Mapping[str, float]) -> dict[str, float]:
    """All the answers weigh the features, and the corpora then set how high the curve runs.

    A model's labels agree with a reader more often than people's do.
    """
    cases = [(row(answer.features, prior), answer.right) for answer in answers]
    curve = fit_logistic(cases, prior, PULL, _shares(answers))
    corpora = [answer for answer in answers if answer.genre in _CORPORA]
    cases = [([score(curve, answer.features), 1], answer.right) for answer in corpora]
    level = fit_logistic(cases, {"slope": 1, "bias": 0}, PULL, _shares(corpora))
    curve = {name: weight * level["slope"] for name, weight in curve.items()}
    curve["bias"] += level["bias"]
    return {name: round(weight, 4) for name, weight in curve.items()}


def _shares(answers: Sequence[Answer]) -> list[float]:
    """A run of errors is one error, so a long document counts for no more than a middling one."""
    sizes = Counter(answer.document for answer in answers)
    return [min(1, _FULL_WEIGHT / sizes[answer.document]) for answer in answers]


def _by_folds(answers: Sequence[Answer], prior: Mapping[str, float]) -> list[tuple[float, Answer]]:
    """Each answer's probability, by a curve that was fitted on other documents."""
    curves = [_fit([a for a in answers if a.document % _FOLDS != k], prior) for k in range(_FOLDS)]
    return [(logistic(curves[a.document % _FOLDS], a.features), a) for a in answers]


def lowest_safe_bar(
    answers: Sequence[tuple[float, Answer]], wanted: float = _RIGHT_EDITS
) -> float | None:
    """The lowest at which every genre's edits are right often enough, if any can be judged."""
    genres = defaultdict(list)
    for chance, answer in answers:
        genres[answer.genre].append((chance, answer.right_in_words))
    smoothed = [_smoothed(own) for own in genres.values()]
    bar = None
    for percent in range(_HIGHEST_BAR, _LOWEST_BAR - 1, -1):
        edits = ([right for chance, right in own if chance >= percent / 100] for own in smoothed)
        shares = [sum(own) / len(own) for own in edits if len(own) >= _FEWEST_EDITS]
        if shares and min(shares) < wanted:
            return (percent + 1) / 100
        bar = percent / 100 if shares else None
    return bar


def _smoothed(verdicts: Sequence[tuple[float, bool]]) -> list[tuple[float, float]]:
    """Each verdict becomes a chance, by the genre's own curve, so no few errors move the bar."""
    cases = [([log_odds(chance), 1], right) for chance, right in verdicts]
    curve = fit_logistic(cases, {"odds": 1, "bias": 0}, pull=1)
    return [(c, logistic(curve, {"odds": log_odds(c), "bias": 1})) for c, _ in verdicts]
