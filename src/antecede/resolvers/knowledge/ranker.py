"""The linear ranker over the eight components' features."""

from collections.abc import Callable, Mapping, Sequence

from antecede.core.pronouns import words
from antecede.resolvers.knowledge.analysis import Evidence, Features, Schema
from antecede.resolvers.knowledge.chains import narrative_chains
from antecede.resolvers.knowledge.compatibility import semantic_compatibility
from antecede.resolvers.knowledge.frames import frame_roles
from antecede.resolvers.knowledge.heuristic_polarity import heuristic_polarity
from antecede.resolvers.knowledge.learned_polarity import learned_polarity
from antecede.resolvers.knowledge.lexical import VECTOR, lexical_features
from antecede.resolvers.knowledge.phrases import phrase_counts
from antecede.resolvers.knowledge.relations import connective_relations
from antecede.resolvers.knowledge.sources import Sources

COMPONENTS: dict[str, Callable[[Schema, Sources], Evidence]] = {
    "narrative chains": narrative_chains,
    "phrase counts": phrase_counts,
    "FrameNet": frame_roles,
    "heuristic polarity": heuristic_polarity,
    "learned polarity": learned_polarity,
    "connective relations": connective_relations,
    "semantic compatibility": semantic_compatibility,
    "lexical features": lexical_features,
}
#: The kinds of feature that the paper has. The rest are ours.
_PUBLISHED = {
    *words("NC G1 G2 G3 G4 FN1 FN2 FN3 FN4 HPOL1 HPOL2 HPOL3 LPOL1 LPOL2 LPOL3 CBR SC1 SC2 SC3"),
    *(
        "word",
        "pair",
        "triple",
        "own verb",
        "own adjective",
        "pronoun's verb",
        "pronoun's adjective",
    ),
}
_WORDS_SHOWN = 3


def is_published(feature: str) -> bool:
    return feature.partition("=")[0] in _PUBLISHED


def difference(features: Sequence[Features]) -> Features:
    """The first candidate's features less the second's."""
    one, other = features
    gaps = ((name, one.get(name, 0) - other.get(name, 0)) for name in one | other)
    return {name: gap for name, gap in gaps if gap}


def score(weights: Mapping[str, float], features: Features) -> float:
    return round(sum(weights.get(name, 0) * value for name, value in features.items()), 9)


class Ranker:
    """`sharpness` turns a lead into log-odds."""

    def __init__(self, sources: Sources, weights: Mapping[str, float], sharpness: float) -> None:
        self.sources, self._weights, self.sharpness = sources, weights, sharpness

    def weigh(self, schema: Schema) -> tuple[float, dict[str, str]]:
        """The first candidate's lead, and each component's vote with its evidence."""
        lead, notes = 0.0, {}
        for name, component in COMPONENTS.items():
            evidence = component(schema, self.sources)
            gaps = difference(evidence.features)
            lead += (vote := score(self._weights, gaps))
            reasons = evidence.reasons or self._heaviest(gaps, vote)
            said = f"{schema.candidates[vote < 0].words} by {abs(vote):.2f}" if vote else "no vote"
            notes[name] = f"{said}: {'; '.join(reasons)}" if reasons else said
        return round(lead, 9), notes

    def _heaviest(self, gaps: Features, vote: float) -> list[str]:
        pulls = {name: self._weights.get(name, 0) * gap * vote for name, gap in gaps.items()}
        names = sorted((name for name in pulls if pulls[name] > 0), key=lambda n: -pulls[n])
        worded = [name for name in names if "=" in name and not name.startswith(VECTOR)]
        return ['{} "{}"'.format(*name.split("=", 1)) for name in worded[:_WORDS_SHOWN]]
