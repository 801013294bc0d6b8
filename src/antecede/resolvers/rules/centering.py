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
from antecede.resolvers.base import Reading
from antecede.resolvers.constraints import Constraints, Filter
from antecede.resolvers.rules.lrc import LRC_F
from antecede.resolvers.rules.search import LOOK_BACK, SearchResolver, introduce, is_available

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

    def resolve(self, reading: Reading) -> Iterator[Answer]:
        history: deque[list[Mention]] = deque(maxlen=LOOK_BACK)
        center: Entity | None = None
        for utterance in chain.from_iterable(reading.passages):
            pronouns, ranked = introduce(utterance, reading), by_function(utterance.mentions)
            previous = [m.entity for m in (history[0] if history else ()) if m.entity]
            options = self._options(pronouns, utterance, history)
            chosen = self._best_reading(options, ranked, previous, center)
            for pronoun in pronouns:
                if pronoun in chosen:
                    answer = self._joint_answer(pronoun, *chosen[pronoun], options[pronoun])
                    if pronoun.start == reading.focus:  # Rank the other options too.
                        rest = self.answer(pronoun, utterance, history, reading).candidates
                        answer = replace(answer, candidates=[*answer.candidates[:1], *rest])
                else:
                    answer = self.answer(pronoun, utterance, history, reading)
                reading.entities.link(pronoun, answer.antecedent)
                yield answer
            realised = {mention.entity for mention in ranked}
            center = next((entity for entity in previous if entity in realised), None)
            history.appendleft(ranked)

    def _options(
        self, pronouns: list[Mention], utterance: Utterance, history: Sequence[list[Mention]]
    ) -> dict[Mention, list[Mention]]:
        """For each pronoun, the entities that it fits in the last sentence that has any."""
        options: dict[Mention, list[Mention]] = {}
        for pronoun in pronouns:
            if pronoun.expletive or form_of(pronoun.head).case is Case.REFLEXIVE:
                continue
            judge = Constraints(pronoun, utterance.mentions, self._filter).judge
            own = (m for m in utterance.mentions if m.end < pronoun.start and is_available(m))
            # A leftover pronoun's own sentence comes before any but the last.
            reach = 1 if any(judge(m)[0] is Fit.YES for m in own) else len(history)
            for centers, _ in zip(history, range(reach), strict=False):
                fitting: dict[Entity | None, Mention] = {}
                for mention in centers:
                    if mention.entity is not None and judge(mention)[0] is Fit.YES:
                        fitting.setdefault(mention.entity, mention)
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
    ) -> dict[Mention, tuple[Mention, Anchor]]:
        """Readings come in the order of the earlier Cf, so the first of equals wins."""
        if not options:
            return {}
        apart = [(a, b) for a, b in combinations(options, 2) if binding(b, a)[0] is Fit.NO]
        named = {mention.entity for mention in ranked if mention.kind is not Kind.PRONOUN}
        preferred = next(mention for mention in ranked if not mention.expletive)
        readings = []
        for antecedents in product(*([*some, None] for some in options.values())):
            entities = {p: a.entity for p, a in zip(options, antecedents, strict=True) if a}
            realised = named.union(entities.values())
            center = next((entity for entity in previous if entity in realised), None)
            anchor = Anchor(
                center,
                disjoint=all(entities.get(a, a) is not entities.get(b) for a, b in apart),
                pronominal=center in entities.values(),
                familiar=len(entities) == len(options),
                coherent=center is not None and center is last_center,
                first_center=last_center is None,
                aligned=center is not None and center is entities.get(preferred, preferred.entity),
            )
            if (rank := self._ranking(anchor)) is not None:
                readings.append((rank, antecedents, anchor))
        if not readings:
            return {}
        _, antecedents, anchor = min(readings, key=lambda reading: reading[0])
        return {p: (a, anchor) for p, a in zip(options, antecedents, strict=True) if a}

    def _joint_answer(
        self, pronoun: Mention, antecedent: Mention, anchor: Anchor, options: list[Mention]
    ) -> Answer:
        others = [Candidate(option, 0.0) for option in options if option is not antecedent]
        notes = {"transition": TRANSITIONS[anchor.transition]}
        return Answer(
            pronoun, antecedent, candidates=[Candidate(antecedent, 1.0), *others], notes=notes
        )
