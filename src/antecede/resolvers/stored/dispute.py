"""The leading entities of a decision, set out for a second opinion."""

from dataclasses import dataclass

import numpy as np

from antecede.core.mention import Kind, Mention
from antecede.core.pronouns import Case, form_of
from antecede.resolvers.reasoner.scoring import Reals, softmax
from antecede.resolvers.stored.decoder import RankedEntity, Ranking

REACH, AHEAD = 480, 160  # characters on either side of the pronoun
_THIRD_NEEDS = 0.03


@dataclass(frozen=True, slots=True)
class Dispute:
    """A decision's leading entities, each with a noun near the pronoun."""

    pronoun: Mention
    contenders: list[RankedEntity]
    nouns: list[Mention]

    @property
    def local(self) -> bool:
        """Whether this is a schema in one sentence, where salience says little."""
        return all(
            noun.utterance == self.pronoun.utterance and contender.antecedent is noun
            for noun, contender in zip(self.nouns[:2], self.contenders, strict=False)
        )

    def share_out(self, scores: Reals) -> None:
        """Share out anew, by a softmax, the probability that these contenders hold between them."""
        total = sum(contender.probability for contender in self.contenders)
        for contender, share in zip(self.contenders, softmax(scores).tolist(), strict=True):
            contender.probability = total * share

    def log_probabilities(self) -> Reals:
        return np.log([contender.probability + 1e-4 for contender in self.contenders])


def dispute_in(decision: Ranking, rivals: int = 3) -> Dispute | None:
    pronoun, ranked = decision.pronoun, decision.entities()
    if form_of(pronoun.head).case is Case.REFLEXIVE or decision.winner().antecedent is None:
        return None
    visible = [
        (contender, contender.noun)
        for contender in ranked
        if contender.noun is not None
        # With the pronoun masked, the reasoner cannot see its gender or its number.
        and (contender is ranked[0] or decision.agrees(contender))
        and contender.noun.kind is not Kind.DEMONSTRATIVE
        and -AHEAD < pronoun.start - contender.noun.start < REACH
    ][:rivals]
    visible = [v for i, v in enumerate(visible) if i < 2 or v[0].probability > _THIRD_NEEDS]
    if len(visible) < 2 or visible[0][0] is not ranked[0]:
        return None
    return Dispute(pronoun, [contender for contender, _ in visible], [noun for _, noun in visible])
