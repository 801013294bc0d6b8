"""What resolvers are asked, and what they answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from antecede.core.mention import Entity, Mention
from antecede.core.text import Text


@dataclass(frozen=True, slots=True)
class Candidate:
    """A mention that a resolver weighed. A higher score is better."""

    mention: Mention
    score: float | None
    ruled_out: str = ""


@dataclass(frozen=True, slots=True)
class Answer:
    """A resolver's decision on one pronoun of a document."""

    pronoun: Mention
    entity: Entity  # the pronoun's, even if it is alone in it; later mentions may still join
    antecedent: Mention | None = None
    nonreferential: bool = False
    probability: float | None = None
    candidates: Sequence[Candidate] = ()  # best first
    notes: Mapping[str, str] = field(default_factory=dict)  # what each component said


@dataclass(frozen=True, slots=True)
class Option:
    """A candidate given by the caller, and where it stands in the clean text, if anywhere."""

    words: str
    place: tuple[int, int] | None


@dataclass(frozen=True, slots=True)
class Question:
    """A pronoun of the clean text, to be resolved to one of the given options."""

    text: Text
    pronoun: tuple[int, int]
    options: Sequence[Option]


@dataclass(frozen=True, slots=True)
class Verdict:
    """A score for each option of a question: None where it is ruled out or unknown."""

    scores: Sequence[float | None]
    calibrated: bool = False  # whether the scores are probabilities
    notes: Mapping[str, str] = field(default_factory=dict)

    def without(self, barred: Sequence[bool]) -> "Verdict":
        """With some options ruled out. The others share their probability."""
        scores = [None if out else score for score, out in zip(self.scores, barred, strict=True)]
        total = sum(filter(None, scores))
        if self.calibrated and total:
            scores = [score and score / total for score in scores]
        return Verdict(scores, self.calibrated and total > 0, self.notes)
