"""What rules a candidate out for the rule-based resolvers: the filter, agreement and binding."""

from collections.abc import Sequence

from antecede.core.mention import Animacy, Entity, Fit, Kind, Mention, Role
from antecede.core.pronouns import Case, Family, form_of
from antecede.english.agreement import agreement
from antecede.english.binding import NOT_LOCAL, binding
from antecede.english.entities import Entities, traits_so_far
from antecede.english.expletives import TIME_UNITS
from antecede.english.grammar import is_quantifier_noun
from antecede.filtering.karttunen import SHORT_TERM, is_in_scope
from antecede.filtering.marks import Filter, mark_under


def excluded_entities(
    pronoun: Mention, neighbours: Sequence[Mention], entities: Entities
) -> set[Entity]:
    """A ban on one mention holds for its whole entity: "She blamed her" needs two women."""
    return {
        entity
        for other in neighbours
        if other is not pronoun
        and other.clause is pronoun.clause
        and other.role not in (Role.PREDICATE, Role.APPOSITIVE)
        and other.kind is not Kind.PAIR
        and (entity := entities.of(other)) is not None
        and binding(pronoun, other)[0] is Fit.NO
    }


def binders_of(pronoun: Mention, neighbours: Sequence[Mention]) -> list[Mention]:
    """For a reflexive, the mentions that can bind it: the nearest first, but the subject before."""
    if form_of(pronoun.head).case is not Case.REFLEXIVE:
        return []
    before = (m for m in reversed(neighbours) if m.head.start < pronoun.start)
    local = [mention for mention in before if binding(pronoun, mention)[0] is Fit.YES]
    return sorted(local, key=lambda m: (m is not pronoun.container, m.role is not Role.SUBJECT))


def agrees(family: Family, candidate: Mention, entity: Entity | None) -> tuple[Fit, str]:
    """`entity` is the candidate's, if it has one yet."""
    if candidate.kind is not Kind.PRONOUN:
        return agreement(family, traits_so_far(candidate, entity))
    other = form_of(candidate.head).family
    if other is family:
        return Fit.YES, ""
    # "The committee published its report. They had met twice."
    collective = entity is not None and entity.traits.animacy is Animacy.COLLECTIVE
    if collective and {other, family} == {Family.IT, Family.THEY}:
        return Fit.DOUBTFUL, "number"
    return Fit.NO, "another pronoun"


class Constraints:
    """Judges the candidates of one pronoun."""

    def __init__(
        self, pronoun: Mention, neighbours: Sequence[Mention], entities: Entities, filter: Filter
    ) -> None:
        self._pronoun, self._entities, self._filter = pronoun, entities, filter
        self._family = form_of(pronoun.head).family
        self._excluded = excluded_entities(pronoun, neighbours, entities)

    def judge(self, candidate: Mention) -> tuple[Fit, str]:
        if candidate.expletive:
            return Fit.NO, "expletive"
        mark = mark_under(self._filter, candidate)
        if mark and not (mark.startswith(SHORT_TERM) and is_in_scope(candidate, self._pronoun)):
            return Fit.NO, f"non-referring: {mark}"
        entity = self._entities.of(candidate)
        agreed = agrees(self._family, candidate, entity)
        if agreed[0] is Fit.NO:
            return agreed
        bound = binding(self._pronoun, candidate)
        if bound[0] is not Fit.NO and entity in self._excluded:
            return Fit.NO, "same entity as another in its clause"
        if candidate.kind is Kind.PAIR:
            return max(bound, (Fit.DOUBTFUL, "split antecedent"))
        if bound[0] is Fit.YES and agreed[0] is Fit.YES:
            doubt = _doubt_about(self._pronoun, candidate)
            return Fit.DOUBTFUL if doubt else Fit.YES, doubt
        return bound if bound[0] > agreed[0] or bound[1] == NOT_LOCAL else agreed


def _doubt_about(pronoun: Mention, candidate: Mention) -> str:
    """Why a candidate that agrees and is not bound may still be a poor one."""
    # '"Goodbye, Ramona." She hung up.'
    if candidate.quoted != pronoun.quoted:
        return "across a quotation's edge"
    if candidate.kind is Kind.PRONOUN or candidate.clause is pronoun.clause:
        return ""
    if candidate.head.lemma in TIME_UNITS:  # "He waited a moment, and then took it."
        return "a stretch of time"
    # "Some have none, and they ..." But "busloads of" is the filter's to judge.
    vague = candidate.traits.plural is None and not is_quantifier_noun(candidate)
    return "number" if vague else ""
