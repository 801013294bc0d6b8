"""Labelled choices as pairs of a right and a wrong candidate, to fit and cross-validate rankers."""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from antecede.english.mentions import passages_from
from antecede.evaluation.choice_sets import ChoiceExample
from antecede.resolvers.knowledge.analysis import Features, Schema
from antecede.resolvers.knowledge.choosing import clash_lead, schemas_of
from antecede.resolvers.knowledge.ranker import COMPONENTS, difference, is_published, score
from antecede.resolvers.knowledge.sources import Sources
from antecede.resolvers.questions import pose
from antecede.syntax.parser import Parser
from antecede.training.svm import fit_svm

_BASELINE_COST, _COST, FOLDS = 0.025, 0.006, 10


@dataclass(frozen=True, slots=True)
class Pair:
    """Each component's features for the right candidate, less those for a wrong one.

    It has no schema, and no features, where the pronoun is no third-person one.
    """

    example: ChoiceExample
    schema: Schema | None
    gaps: Mapping[str, Features]
    clash: float = 0

    def features(self, components: Iterable[str]) -> Features:
        return {k: v for name in components for k, v in self.gaps.get(name, {}).items()}

    def as_published(self) -> "Pair":
        """With the paper's features and none of ours, so with no test of agreement either."""
        gaps = {
            name: {feature: gap for feature, gap in own.items() if is_published(feature)}
            for name, own in self.gaps.items()
        }
        return replace(self, gaps=gaps, clash=0)


def knowledge_pairs(
    examples: Iterable[ChoiceExample], sources: Sources, parser: Parser
) -> Iterator[Pair]:
    for example in examples:
        question = pose(example.text, example.pronoun, example.candidates)
        schemas = [
            s for s in schemas_of(question, passages_from(parser)) if example.answer in s[:2]
        ]
        for first, _, schema in schemas:
            sign = 1 if first == example.answer else -1
            gaps = {
                name: difference(component(schema, sources).features[::sign])
                for name, component in COMPONENTS.items()
            }
            yield Pair(example, schema, gaps, sign * clash_lead(schema))
        if not schemas:
            yield Pair(example, None, {})


def fit_gaps(gaps: Sequence[Features], cost: float = _BASELINE_COST) -> dict[str, float]:
    return fit_svm(gaps, cost, squared=True)


def fit_pairs(pairs: Iterable[Pair], components: Sequence[str]) -> dict[str, float]:
    return fit_gaps([pair.features(components) for pair in pairs], _COST)


def leads(training: Sequence[Pair], test: Sequence[Pair], components: Sequence[str]) -> list[float]:
    """How far each right candidate of `test` is ahead, by a ranker with these components."""
    weights = fit_pairs(training, components)
    return [score(weights, pair.features(components)) for pair in test]


def cross_validated_leads(pairs: Sequence[Pair], components: Sequence[str]) -> list[float]:
    """Twins stay in one fold: each would give the other away."""
    folds = [zlib.crc32(pair.example.twin.encode()) % FOLDS for pair in pairs]
    found: dict[int, float] = {}
    for fold in set(folds):
        held = [i for i, own in enumerate(folds) if own == fold]
        rest = [pair for pair, own in zip(pairs, folds, strict=True) if own != fold]
        found |= zip(held, leads(rest, [pairs[i] for i in held], components), strict=True)
    return [found[i] for i in range(len(pairs))]
