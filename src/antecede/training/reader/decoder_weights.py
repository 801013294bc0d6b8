"""Fit the decoder's weights on passages that the network has not seen."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np
from scipy.optimize import minimize

from antecede.evaluation.choice_sets import ChoiceExample
from antecede.resolvers.decoder import second_opinion
from antecede.resolvers.decoder.linking import Choice
from antecede.resolvers.decoder.markables import Markables, Sort
from antecede.resolvers.decoder.resolver import ReaderResolver
from antecede.resolvers.decoder.speakers import Utterance, marginals
from antecede.resolvers.decoder.weights import PRIORS, Features, Weights
from antecede.resolvers.questions import pose
from antecede.resolvers.reasoner.scoring import Reals, reason
from antecede.runtime.encoder import Encoder
from antecede.training.logit import Case, fit_choice
from antecede.training.reader.known import Known

PULL = 4  # How hard the weights are drawn towards their priors.


def row(features: Features, names: Iterable[str]) -> list[float]:
    return [float(features.get(name, 0)) for name in names]


def fit_weights(texts: Sequence[Known], prior: Weights) -> dict[str, Mapping[str, float]]:
    weights = dict(prior)
    for _ in range(2):  # Its own choices shape the chains that it then sees.
        cases: dict[str, list[Case]] = defaultdict(list)
        decodings = [text.decode(weights, partial(_note_choice, cases, text)) for text in texts]
        for text, decoding in zip(texts, decodings, strict=True):
            for utterance in (*decoding.speakers.quotations, *decoding.speakers.turns):
                cases["addressees"] += _addressee_cases(text, utterance)
        weights |= {part: fit_choice(own, prior[part], PULL) for part, own in cases.items()}
    spoken = [(text, d.speakers.quotations) for text, d in zip(texts, decodings, strict=True)]
    return weights | {"speakers": _fit_speakers(spoken, prior["speakers"])}


def _note_choice(
    cases: dict[str, list[Case]], text: Known, markables: Markables, choice: Choice
) -> None:
    sort = markables[choice.number].sort
    part = "pronouns" if sort is Sort.THIRD else "nouns"
    pairs = [
        p for p in zip(choice.candidates, text.right(choice), strict=True) if not p[0].ruled_out
    ]
    if len(pairs) > 1 and sort <= Sort.THIRD:
        cases[part].append(
            ([row(c.features, PRIORS[part]) for c, _ in pairs], [r for _, r in pairs])
        )


def _addressee_cases(text: Known, utterance: Utterance) -> list[Case]:
    inside = text.markables.within(utterance.speech.start, utterance.speech.end)
    asked = [n for n in inside if n in text.asked and text.markables[n].sort is Sort.HEARER]
    if not asked:
        return []
    right = [text.entity_of(c.option) == text.entities[asked[0]] for c in utterance.addressees]
    right = right if any(right) else [c.option is None for c in utterance.addressees]
    return [([row(c.features, PRIORS["addressees"]) for c in utterance.addressees], right)]


def _fit_speakers(
    spoken: Sequence[tuple[Known, Sequence[Utterance]]], prior: Mapping[str, float]
) -> dict[str, float]:
    """For the likelihood of each labelled speaker, given the whole conversation."""
    labelled = []
    for text, utterances in (pair for pair in spoken if pair[0].speakers):
        wanted = (text.speakers.get(one.speech.start, -1) for one in utterances)
        right = [
            [who for who in one.candidates if text.entity_of(who) == entity]
            for one, entity in zip(utterances, wanted, strict=True)
        ]
        labelled.append((utterances, right))
    start = np.array(list(prior.values()))

    def loss(values: Reals) -> float:
        weights, total = dict(zip(prior, values.tolist(), strict=True)), 0.0
        for utterances, right in labelled:
            for shares, own in zip(marginals(utterances, weights), right, strict=True):
                total -= np.log(sum(shares.get(who, 0) for who in own) + 0.02) if own else 0
        return float(total + PULL * np.sum((values - start) ** 2) / 2)

    fitted = minimize(loss, start, method="L-BFGS-B", options={"maxiter": 12, "eps": 1e-3}).x
    return {name: round(float(weight), 4) for name, weight in zip(prior, fitted, strict=True)}


def fit_sharpness(resolver: ReaderResolver, examples: Sequence[ChoiceExample]) -> float:
    """How far `choose` may trust the pointers, on pronouns that are hard by design."""
    cases: list[Case] = []
    for example in examples:
        scores = resolver.option_scores(pose(example.text, example.pronoun, example.candidates))
        cases.append((scores[:, None], [i == example.answer for i in range(len(scores))]))
    return fit_choice(cases, {"sharpness": resolver.sharpness}, pull=1)["sharpness"]


def fit_blend(texts: Sequence[Known], weights: Weights, encoder: Encoder) -> dict[str, float]:
    """How much the reasoner's opinion counts beside the reader's."""
    cases: list[Case] = []

    def note(text: Known, markables: Markables, choice: Choice) -> None:
        rivals, pronoun = second_opinion.rivals_in(markables, choice), markables[choice.number]
        if rivals and sum(right := text.right(choice)[:2]) == 1:
            scores = reason(encoder, second_opinion.cloze_of(markables.text.clean, pronoun, rivals))
            cases.append((second_opinion.blend_features(pronoun, rivals, scores), right))

    for text in texts:
        text.decode(weights, partial(note, text))
    return fit_choice(cases, second_opinion.PRIOR, PULL)
