"""The decoder's few fitted weights, and the logit by which it chooses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp, log
from typing import Generic, TypeVar

#: Raise it when the features change. A folder with earlier ones gets the shipped weights.
FEATURES_VERSION = 2
Features = dict[str, float]
Weights = Mapping[str, Mapping[str, float]]  # by what is chosen, and then by feature
Option = TypeVar("Option")

#: Every feature, with its weight before any fitting.
PRIORS: Weights = {
    "pronouns": {
        "link": 0.2,  # the log of each pointer's weight on the entity
        "name": 0.2,
        "either": 0.5,  # that of their mean
        "run": 0.5,  # the votes of the later pronouns that link to this one
        "ahead": 0.0,  # The entity is yet to be mentioned.
        "other_pronoun": -2.0,  # the share of the entity's pronouns that are of another family
        "other_kind": -1.5,  # a thing for "he" or "she", or a person for "it"
        "speaks": -1.5,  # The entity says the pronoun.
        "new": 0.0,  # starting an entity
        "new_person": -1.0,  # the same, for "he" or "she"
        "no_mention": 0.3,  # how sure the network is that it refers to nothing
    },
    "nouns": {
        "link": 1.0,
        "namesake": -1.5,  # another character who could bear this name
        "new": 0.0,
    },
    "speakers": {
        "pointer": 0.7,
        "tag": 2.0,
        "called": -2.5,  # named or spoken of within the quotation
        "answers": 1.0,  # called by name in the one before or after
        "goes_on": 2.0,  # the same speaker within a paragraph
        "again": -1.0,  # the same speaker in the next paragraph
        "returns": 1.0,  # the speaker before last
        "nobody": -2.0,
    },
    "addressees": {
        "pointer": 0.4,
        "vocative": 3.0,
        "spoke_last": 1.5,
        "speaks_next": 1.0,
        "nobody": 0.0,
    },
    # These two are logistic curves, which give the probabilities that users see.
    "link_calibration": {
        "choice": 0.5,  # the log-odds of the logit's choice
        "link": 0.2,  # those of the link pointer alone
        "name": -0.2,  # the log of the name pointer's weight on the entity,
        "worded": 0.5,  # on the words by which the referent is given,
        "no_name": -0.2,  # and on no noun at all
        "nouns": 0.2,  # the log of how often the entity is named or described
        "weakest": 0.5,  # the log of the weakest link on the way to the referent
        "mention": 0.2,
        "bias": 0.0,
    },
    "speaker_calibration": {"choice": 0.6, "weakest": 0.5, "bias": 0.0},
}


@dataclass(slots=True)
class Candidate(Generic[Option]):
    option: Option
    features: Features
    ruled_out: str = ""
    score: float = 0.0
    probability: float = 0.0


def score(weights: Mapping[str, float], features: Features) -> float:
    return sum(weights[name] * value for name, value in features.items())


def weigh(weights: Mapping[str, float], candidates: list[Candidate[Option]]) -> None:
    for candidate in candidates:
        candidate.score = score(weights, candidate.features)
    normalise(candidates)


def normalise(candidates: list[Candidate[Option]]) -> None:
    """Turn scores into probabilities, and put the best first. One must not be ruled out."""
    candidates.sort(key=lambda candidate: (bool(candidate.ruled_out), -candidate.score))
    shares = [0.0 if c.ruled_out else exp(c.score - candidates[0].score) for c in candidates]
    total = sum(shares)
    for candidate, share in zip(candidates, shares, strict=True):
        candidate.probability = share / total


def logistic(weights: Mapping[str, float], features: Features) -> float:
    return 1 / (1 + exp(-max(-30.0, score(weights, features))))


def logged(mass: float) -> float:
    return log(mass + 1e-3)


def log_odds(probability: float) -> float:
    return logged(probability) - logged(max(0.0, 1 - probability))


def heaviest(masses: Mapping[Option, float], count: int) -> Sequence[Option]:
    return sorted(masses, key=masses.__getitem__, reverse=True)[:count]
