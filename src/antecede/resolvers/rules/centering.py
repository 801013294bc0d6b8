"""Centering that decides a sentence's pronouns together: BFP, and its restatement as COT.

After Brennan, Friedman and Pollard (1987) and Beaver (2004). As in Tetreault (2001), a pronoun
may look further back than one sentence, and those left over get a left-to-right search.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, product

from antecede.core.mention import Entity, Fit, Kind, Mention, Role, Utterance
from antecede.core.pronouns import Case, form_of
from antecede.core.question import Answer, Candidate
from antecede.english.binding import binding
from antecede.english.entities import Entities
from antecede.filtering.marks import Filter
from antecede.resolvers.base import Discourse
from antecede.resolvers.constraints import Constraints
from antecede.resolvers.rules.lrc import LRC_F
from antecede.resolvers.rules.search import (
    LOOK_BACK,
    Finding,
    SearchResolver,
    introduce,
    is_available,
)

#: With "none of them", that is 6 ** 4 = 1,296 readings at most. Further pronouns go singly.
MAX_JOINT_PRONOUNS, MAX_CANDIDATES = 4, 5
TRANSITIONS = ("continue", "retain", "smooth shift", "rough shift")
_ROLES = (Role.SUBJECT, Role.OBJECT, Role.PREDICATE, Role.OBLIQUE)


@dataclass(frozen=True, slots=True)
class Anchor:
    """One reading of a sentence."""

    center: Entity | None  # Cb, which COT calls the topic
    disjoint: bool  # whether what binding keeps apart is apart
    pronominal: bool  # whether a pronoun stands for the center
    familiar: bool  # whether each pronoun has one of its candidates
    coherent: bool  # whether the center is the last one
    first_center: bool  # whether there was no last one
    aligned: bool  # whether the center is the preferred center, Cp

    @property
    def transition(self) -> int:
        return 2 * (not self.coherent and not self.first_center) + (not self.aligned)


Ranking = Callable[[Anchor], tuple[bool | int, ...] | None]


def bfp(anchor: Anchor) -> tuple[bool, int] | None:
    """Filter by binding and by Rule 1, then rank the fullest readings by transition."""
    if anchor.disjoint and (anchor.pronominal or anchor.center is None):
        return not anchor.familiar, anchor.transition
    return None


def cot(anchor: Anchor) -> tuple[bool, ...]:
    """Violations of DISJOINT, PRO-TOP, FAM-DEF, COHERE and ALIGN.

    AGREE outranks them all and a new referent never breaks it, so no clash is ever offered.
    """
    met = (anchor.disjoint, anchor.pronominal, anchor.familiar, anchor.coherent, anchor.aligned)
    return tuple(not constraint for constraint in met)


def by_function(mentions: Sequence[Mention]) -> list[Mention]:
    """Cf: the subject, objects, other complements and adjuncts, with outer clauses first."""

    def rank(mention: Mention) -> tuple[int, int, int]:
        outer = mention.container or mention
        role = _ROLES.index(outer.role) if outer.role in _ROLES else len(_ROLES)
        return role, mention.depth, mention.start

    return sorted(mentions, key=rank)


class CenteringResolver(SearchResolver):
    def __init__(self, ranking: Ranking, filter: Filter) -> None:
        super().__init__(LRC_F, filter)
        self._ranking = ranking

    def resolve(self, discourse: Discourse) -> Iterator[Answer]:
        history: deque[list[Mention]] = deque(maxlen=LOOK_BACK)
        center: Entity | None = None
        entities = discourse.entities
        for utterance in chain.from_iterable(discourse.passages):
            pronouns, ranked = introduce(utterance, discourse), by_function(utterance.mentions)
            previous = list(filter(None, map(entities.of, history[0] if history else ())))
            options = self._options(pronouns, utterance, history, entities)
            chosen = self._best_reading(options, ranked, previous, center, entities)
            for pronoun in pronouns:
                if pronoun in chosen:
                    finding = _joint_finding(*chosen[pronoun], options[pronoun])
                    if pronoun.start == discourse.focus:  # Rank the other options too.
                        rest = self.find(pronoun, utterance, history, discourse).candidates
                        finding = replace(finding, candidates=[*finding.candidates[:1], *rest])
                else:
                    finding = self.find(pronoun, utterance, history, discourse)
                yield finding.accept(pronoun, entities)
            realised = set(map(entities.of, ranked))
            center = next((entity for entity in previous if entity in realised), None)
            history.appendleft(ranked)

    def _options(
        self,
        pronouns: list[Mention],
        utterance: Utterance,
        history: Sequence[list[Mention]],
        entities: Entities,
    ) -> dict[Mention, list[Mention]]:
        """For each pronoun, the entities that it fits in the last sentence that has any."""
        options: dict[Mention, list[Mention]] = {}
        for pronoun in pronouns:
            if pronoun.expletive or form_of(pronoun.head).case is Case.REFLEXIVE:
                continue
            judge = Constraints(pronoun, utterance.mentions, entities, self._filter).judge
            own = (
                m for m in utterance.mentions if m.end < pronoun.start and is_available(m, entities)
            )
            # A leftover pronoun's own sentence comes before any but the last.
            reach = 1 if any(judge(m)[0] is Fit.YES for m in own) else len(history)
            for centers, _ in zip(history, range(reach), strict=False):
                fitting: dict[Entity, Mention] = {}
                for mention in centers:
                    entity = entities.of(mention)
                    if entity is not None and judge(mention)[0] is Fit.YES:
                        fitting.setdefault(entity, mention)
                if fitting:
                    options[pronoun] = list(fitting.values())[:MAX_CANDIDATES]
                    break
            if len(options) == MAX_JOINT_PRONOUNS:
                break
        return options

    def _best_reading(
        self,
        options: dict[Mention, list[Mention]],
        ranked: list[Mention],
        previous: list[Entity],
        last_center: Entity | None,
        entities: Entities,
    ) -> dict[Mention, tuple[Mention, Anchor]]:
        """Readings come in the order of the earlier Cf, so the first of equals wins."""
        if not options:
            return {}
        apart = [(a, b) for a, b in combinations(options, 2) if binding(b, a)[0] is Fit.NO]
        known = {m: entities.of(m) for m in chain(ranked, *options.values())}
        named = {known[mention] for mention in ranked if mention.kind is not Kind.PRONOUN}
        preferred = next(mention for mention in ranked if not mention.expletive)
        readings = []
        for antecedents in product(*([*some, None] for some in options.values())):
            taken = {p: known[a] for p, a in zip(options, antecedents, strict=True) if a}
            realised = named.union(taken.values())
            center = next((entity for entity in previous if entity in realised), None)
            anchor = Anchor(
                center,
                disjoint=all(taken.get(a, a) is not taken.get(b) for a, b in apart),
                pronominal=center in taken.values(),
                familiar=len(taken) == len(options),
                coherent=center is not None and center is last_center,
                first_center=last_center is None,
                aligned=center is not None and center is taken.get(preferred, known[preferred]),
            )
            if (rank := self._ranking(anchor)) is not None:
                readings.append((rank, antecedents, anchor))
        if not readings:
            return {}
        _, antecedents, anchor = min(readings, key=lambda reading: reading[0])
        return {p: (a, anchor) for p, a in zip(options, antecedents, strict=True) if a}


def _joint_finding(antecedent: Mention, anchor: Anchor, options: list[Mention]) -> Finding:
    others = [Candidate(option, 0.0) for option in options if option is not antecedent]
    notes = {"transition": TRANSITIONS[anchor.transition]}
    return Finding(antecedent, candidates=[Candidate(antecedent, 1.0), *others], notes=notes)
