"""Turn the scores of mention pairs into decisions about entities.

A pronoun's weight on an earlier pronoun is shared out over the entities that the earlier one
might have been. So a doubtful link stays doubtful, and later evidence can overrule it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import log, log1p

import numpy as np

from antecede.core.mention import Entity, Fit, Kind, Mention, Role
from antecede.core.pronouns import Family, form_of
from antecede.core.question import Answer, Candidate
from antecede.english.agreement import agreement
from antecede.english.entities import Entities, referents_of
from antecede.resolvers.base import Discourse
from antecede.resolvers.constraints import binders_of, excluded_entities
from antecede.resolvers.reasoner.scoring import Reals, softmax
from antecede.resolvers.stored.blocks import EXPLETIVE, NEW, NOBODIES, Block

#: The features of a contender, and their weights before any fitting.
PRIOR = {
    "mass": 0.7,
    "noun_mass": 0.3,
    "direct_mass": 0.0,
    "size": 0.0,
    "named": 0.0,
    "unnamed": 0.0,
    "other_gender": -1.0,
    "other_number": 0.0,
    "same_pronoun": 0.0,
    "excluded": -1.0,
    "clash": 0.0,
    "doubt": 0.0,
    "split": 0.0,
    "unbound": -3.0,
    "one_of_a_group": -3.0,
    "new": 0.0,
    "expletive": 0.0,
    "expletive_by_rule": 3.0,
    "weather": 3.0,
}
#: The same for the chance that the chosen referent is right.
CALIBRATION_PRIOR = {"odds": 1.0} | dict.fromkeys(
    ("it", "they", "named", "split", "inherited", "nobody", "bias"), 0.0
)
_INHERITANCE = 0.8  # A doubt about one link fades along the pronouns that follow it.
_FLOOR, _CONTENDERS = 1e-3, 6
_SURE_OF_NOUN = 0.95  # A noun joins an entity only then: a wrong name spoils all its pronouns.
# "The picnic was snowing" is worse than an "it" left as it is. The second is where a rule agrees.
_LIKELY_EXPLETIVE = (0.25, 0.1)
# Against no referent at all. So low a probability keeps the guess out of rewrites.
_WORTH_A_GUESS = 0.08


@dataclass(slots=True)
class RankedEntity:
    """An entity that a pronoun may belong to, or with no antecedent, a kind of nobody."""

    antecedent: Mention | None
    noun: Mention | None  # its best candidate that is no pronoun
    features: list[float]
    probability: float = 0.0
    inherited: float = 1.0  # how sure the links were that lead from the antecedent to a noun
    entity: Entity | None = None  # the antecedent's

    @property
    def noun_mass(self) -> float:
        """The log of its share when only nouns compete."""
        return self.features[list(PRIOR).index("noun_mass")]


@dataclass(slots=True)
class Ranking:
    """The contenders begin with `NEW` and `EXPLETIVE`. A review may change their probabilities."""

    pronoun: Mention
    contenders: list[RankedEntity]
    notes: dict[str, str]

    def entities(self) -> list[RankedEntity]:
        return sorted(self.contenders[NOBODIES:], key=lambda contender: -contender.probability)

    def winner(self) -> RankedEntity:
        if self.contenders[EXPLETIVE].probability > _LIKELY_EXPLETIVE[bool(self.pronoun.expletive)]:
            return self.contenders[EXPLETIVE]
        best = max(self.contenders, key=lambda contender: contender.probability)
        if best is self.contenders[EXPLETIVE] or self._has_referent(best):
            return best
        guess = next((c for c in self.entities() if self._has_referent(c) and self.agrees(c)), best)
        return guess if guess.probability > _WORTH_A_GUESS else best

    def agrees(self, contender: RankedEntity) -> bool:
        """Whether the pronoun plainly fits. Only a name gets the benefit of any doubt."""
        entity = contender.entity
        if entity is None:
            return False
        fit, doubt = agreement(form_of(self.pronoun.head).family, entity.traits)
        return fit is Fit.YES or (fit is Fit.DOUBTFUL and doubt != "gender" and bool(entity.names))

    def _has_referent(self, contender: RankedEntity) -> bool:
        return bool(contender.entity and referents_of(contender.entity, self.pronoun.start))


Review = Callable[[Ranking], None]


def odds(probability: float) -> float:
    return log((probability + _FLOOR) / (1 - probability + _FLOOR))


def logistic(weights: Mapping[str, float], features: Sequence[float]) -> float:
    return float(1 / (1 + np.exp(-np.dot(list(weights.values()), features))))


def calibration_features(decision: Ranking, winner: RankedEntity) -> list[float]:
    family = form_of(decision.pronoun.head).family
    named = bool(winner.entity and winner.entity.names)
    return [
        *(odds(winner.probability), family is Family.IT, family is Family.THEY, named),
        bool(winner.entity and winner.entity.parts),
        log(winner.inherited + 10 * _FLOOR),
        log(sum(nobody.probability for nobody in decision.contenders[:NOBODIES]) + _FLOOR),
        1,
    ]


class Decoder:
    """Decides one text's blocks, in order."""

    def __init__(
        self,
        discourse: Discourse,
        weights: Mapping[str, float],
        calibration: Mapping[str, float],
        review: Review | None,
    ) -> None:
        self._discourse, self._calibration, self._review = discourse, calibration, review
        self._weights = np.array([weights[name] for name in PRIOR])
        self._beliefs: dict[Mention, list[tuple[Entity, float]]] = {}
        self._sureness: dict[Mention, float] = {}

    def decode(self, block: Block, scores: Reals, *, scored_nouns: bool) -> Iterator[Answer]:
        self._beliefs = {m: self._beliefs[m] for m in block.mentions if m in self._beliefs}
        self._sureness = {m: self._sureness[m] for m in self._beliefs}
        entities = self._discourse.entities
        rows = {block.mentions[index]: row for row, index in enumerate(block.anaphors.tolist())}
        shares, slots = softmax(scores), block.candidates.tolist()
        for number, own in groupby(block.mentions[len(block.kept) :], lambda m: m.utterance):
            # A sentence's nouns come first, so that a pronoun can look ahead to them.
            for mention in sorted(own, key=lambda m: m.kind is Kind.PRONOUN):
                row = rows.get(mention)
                candidates = (
                    [] if row is None else [block.mentions[i] for i in slots[row] if i >= 0]
                )
                if mention.kind is Kind.PRONOUN:
                    neighbours = block.utterances[number].mentions
                    yield self._pronoun(mention, neighbours, candidates, shares[rows[mention]])
                elif mention.kind is not Kind.PAIR:
                    same = None if row is None else _same_entity(candidates, shares[row], entities)
                    guess = not scored_nouns or mention.kind is Kind.GROUP
                    entities.meet(mention, same, guess=guess)

    def _pronoun(
        self, pronoun: Mention, neighbours: list[Mention], candidates: list[Mention], shares: Reals
    ) -> Answer:
        focus = pronoun.start == self._discourse.focus
        contenders = self._contenders(pronoun, neighbours, candidates, shares, everyone=focus)
        scores = np.array([contender.features for contender in contenders]) @ self._weights
        scores[EXPLETIVE] -= 30 * (pronoun.head.lower != "it")
        for contender, probability in zip(contenders, softmax(scores).tolist(), strict=True):
            contender.probability = probability
        decision = Ranking(pronoun, contenders, {})
        if self._review is not None:
            self._review(decision)
        winner, ranked = decision.winner(), decision.entities()
        probability = None
        if winner.antecedent is not None:
            probability = logistic(self._calibration, calibration_features(decision, winner))
        entity = self._discourse.entities.link(pronoun, winner.antecedent)
        self._sureness[pronoun] = winner.probability * winner.inherited**_INHERITANCE
        self._beliefs[pronoun] = [(c.entity, c.probability) for c in ranked[:3] if c.entity]
        if winner.antecedent is None:
            self._beliefs[pronoun].append((entity, winner.probability))
        decision.notes["nothing so far"] = f"{contenders[NEW].probability:.3f}"
        if pronoun.head.lower == "it":
            decision.notes["expletive"] = f"{contenders[EXPLETIVE].probability:.3f}"
        return Answer(
            pronoun,
            entity,
            winner.antecedent,
            winner is contenders[EXPLETIVE],
            probability,
            [Candidate(m, c.probability) for c in ranked if (m := c.noun or c.antecedent)],
            decision.notes,
        )

    def _contenders(
        self,
        pronoun: Mention,
        neighbours: list[Mention],
        candidates: list[Mention],
        shares: Reals,
        *,
        everyone: bool,
    ) -> list[RankedEntity]:
        entities = self._discourse.entities
        own = shares[NOBODIES : NOBODIES + len(candidates)]
        nouns = own * [candidate.kind is not Kind.PRONOUN for candidate in candidates]
        nouns /= nouns.sum() + shares[:NOBODIES].sum() + 1e-12
        masses: dict[Entity, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
        antecedents: dict[Entity, Mention] = {}
        best_nouns: dict[Entity, Mention] = {}
        for slot in np.argsort(-own, kind="stable").tolist():
            candidate, share, noun_share = candidates[slot], own[slot], nouns[slot]
            if max(share, noun_share) < _FLOOR and not everyone and len(best_nouns) > 1:
                continue
            entity = entities.meet(candidate)
            if entity.parts and not pronoun.traits.plural:
                continue
            antecedents.setdefault(entity, candidate)
            if candidate.kind is not Kind.PRONOUN:
                best_nouns.setdefault(entity, candidate)
            for believed, belief in self._beliefs.get(candidate, [(entity, 1.0)]):
                masses[believed][0] += share * belief
            masses[entity][1] += noun_share
            masses[entity][2] += share
        excluded = excluded_entities(pronoun, neighbours, entities)
        binders = {entities.of(m) for m in binders_of(pronoun, neighbours)}
        ranked = sorted(antecedents, key=lambda entity: -sum(masses[entity][:2]))
        blank = [0.0] * (len(PRIOR) - 7)
        new, expletive = ([log(shares[kind] + _FLOOR)] * 3 + blank for kind in (NEW, EXPLETIVE))
        weather = pronoun.expletive == "weather"
        return [
            RankedEntity(None, None, [*new, 1, 0, 0, 0]),
            RankedEntity(None, None, [*expletive, 0, 1, bool(pronoun.expletive), weather]),
            *(
                RankedEntity(
                    antecedents[entity],
                    best_nouns.get(entity),
                    _features(
                        pronoun,
                        antecedents[entity],
                        entity,
                        masses[entity],
                        entity in excluded,
                        binders,
                    ),
                    inherited=self._sureness.get(antecedents[entity], 1),
                    entity=entity,
                )
                for entity in ranked[: None if everyone else _CONTENDERS]
            ),
        ]


def _features(
    pronoun: Mention,
    antecedent: Mention,
    entity: Entity,
    masses: list[float],
    excluded: bool,
    binders: set[Entity | None],
) -> list[float]:
    family, called = form_of(pronoun.head).family, entity.called
    opposite = called[1 - family] if family in (Family.HE, Family.SHE) else 0
    fit = agreement(family, entity.traits)[0]
    return [
        *(log(mass + _FLOOR / 10) for mass in masses),
        log(min(entity.size + 1, 30)),
        bool(entity.names),
        not referents_of(entity, pronoun.start),
        opposite / (sum(called) + 1),
        (sum(called) - called[family] - opposite) / (sum(called) + 1),
        log1p(min(called[family], 10)),
        excluded,
        fit is Fit.NO,
        fit is Fit.DOUBTFUL,
        bool(entity.parts),
        bool(binders) and entity not in binders,
        # "Nora and Felix came. They ..." The encoder sees much the same in the group and in Felix.
        family is Family.THEY
        and antecedent.role is Role.CONJUNCT
        and bool(entity.names)
        and fit is not Fit.YES,
        *(0, 0, 0, 0),
    ]


def _same_entity(candidates: list[Mention], shares: Reals, entities: Entities) -> Entity | None:
    masses: dict[Entity, float] = defaultdict(float)
    for candidate, share in zip(candidates, shares[NOBODIES:].tolist(), strict=False):
        if (known := entities.of(candidate)) is not None and not known.parts:
            masses[known] += share
    return next((entity for entity, mass in masses.items() if mass > _SURE_OF_NOUN), None)
