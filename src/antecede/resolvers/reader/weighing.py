"""The one way in which every stage chooses: a logit over the features of whole entities."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import exp, log

#: Raise it when a feature changes its meaning, and go on computing the old one for old models.
FEATURES_VERSION = 1
NOBODY, PAIR = -1, -2  # in the place of an entity: a new one or none, and a split antecedent
Features = dict[str, float]
Weights = Mapping[str, Mapping[str, float]]  # by stage, and then by feature


@dataclass(slots=True)
class Contender:
    entity: int
    features: Features
    ruled_out: str = ""
    score: float = 0.0
    probability: float = 0.0
    parts: tuple[int, ...] = ()  # the nodes of a split antecedent


#: Shown each choice, for training: the stage, the node or quotation, and the contenders.
Observer = Callable[[str, int, Sequence[Contender]], None]


@dataclass(frozen=True, slots=True)
class Scales:
    weights: Weights
    observer: Observer | None = field(default=None, compare=False)

    def score(self, stage: str, features: Features) -> float:
        weights = self.weights[stage]
        return sum(weights.get(name, 0) * value for name, value in features.items())

    def weigh(self, stage: str, subject: int, contenders: list[Contender]) -> list[Contender]:
        """Give each its probability, and sort them. One at least must not be ruled out."""
        for contender in contenders:
            contender.score = self.score(stage, contender.features)
        share_out(contenders)
        if self.observer is not None:
            self.observer(stage, subject, [c for c in contenders if not c.ruled_out])
        return contenders

    def chance(self, stage: str, features: Features) -> float:
        return 1 / (1 + exp(-max(-30.0, self.score(stage, features))))


def share_out(contenders: list[Contender]) -> None:
    best = max(c.score for c in contenders if not c.ruled_out)
    shares = [0.0 if c.ruled_out else exp(c.score - best) for c in contenders]
    total = sum(shares)
    for contender, share in zip(contenders, shares, strict=True):
        contender.probability = share / total
    contenders.sort(key=lambda c: (bool(c.ruled_out), -c.score))


def logged(mass: float) -> float:
    return log(mass + 5e-4)


def odds(probability: float) -> float:
    return logged(probability) - logged(max(0.0, 1 - probability))


def add(masses: dict[int, float], entity: int, mass: float) -> None:
    masses[entity] = masses.get(entity, 0.0) + mass


def heaviest(masses: Mapping[int, float], count: int) -> list[int]:
    return sorted(masses, key=masses.__getitem__, reverse=True)[:count]
