"""Rahman and Ng's baselines, besides the sieve: `random`, `baseline-ranker` and `combined`."""

import random
from collections.abc import Callable, Sequence

from antecede.core.mention import Fit, Mention, Utterance
from antecede.core.pronouns import form_of
from antecede.core.question import Candidate, Question, Verdict
from antecede.filtering.marks import Filter
from antecede.resolvers.base import Discourse, Read, locate
from antecede.resolvers.constraints import agrees
from antecede.resolvers.rules.search import MOST_RECENT, Finding, SearchResolver
from antecede.resolvers.rules.sieve import SieveResolver

#: Scores a candidate for a pronoun.
Score = Callable[[Mention, Mention], float]


class RankingResolver(SearchResolver):
    """In open text it ranks the candidates that fit in the nearest sentence that has any."""

    exhaustive = True

    def __init__(self, score: Score, filter: Filter) -> None:
        super().__init__(MOST_RECENT, filter)
        self._score = score

    def rank(self, pronoun: Mention, fitting: list[tuple[int, Mention]]) -> list[Candidate]:
        nearest = min((distance for distance, _ in fitting), default=0)
        scored = [Candidate(m, self._score(m, pronoun)) for d, m in fitting if d == nearest]
        return sorted(scored, key=lambda candidate: -(candidate.score or 0))

    def choose(self, question: Question, read: Read) -> Verdict:
        pronoun, mentions = locate(question, read)
        if pronoun is None:
            return Verdict([None] * len(mentions))
        family = form_of(pronoun.head).family
        fitting = [m if m and agrees(family, m, None)[0] is not Fit.NO else None for m in mentions]
        return Verdict([self._score(m, pronoun) if m else None for m in fitting])


def _draw(*words: object) -> float:
    """A number below 1 that depends only on the words, so that every run draws the same."""
    return random.Random(" ".join(map(str, words))).random()


class RandomResolver(RankingResolver):
    def __init__(self, filter: Filter) -> None:
        super().__init__(lambda m, pronoun: _draw(m.head.lower, m.start, pronoun.start), filter)

    def choose(self, question: Question, read: Read) -> Verdict:
        return Verdict([_draw(option.words, question.text.clean) for option in question.options])


class CombinedResolver(SieveResolver):
    """The ranker takes the pronouns that the sieve leaves unresolved."""

    def __init__(self, ranker: RankingResolver, filter: Filter) -> None:
        super().__init__(filter)
        self._ranker = ranker

    def find(
        self,
        pronoun: Mention,
        utterance: Utterance,
        history: Sequence[list[Mention]],
        discourse: Discourse,
    ) -> Finding:
        finding = super().find(pronoun, utterance, history, discourse)
        if finding.antecedent is None and not finding.nonreferential:
            return self._ranker.find(pronoun, utterance, history, discourse)
        return finding

    def choose(self, question: Question, read: Read) -> Verdict:
        verdict = super().choose(question, read)
        decided = any(score is not None for score in verdict.scores)
        return verdict if decided else self._ranker.choose(question, read)
