"""Which mentions of its own sentence a pronoun must, may or cannot corefer with.

After the syntactic filter and the anaphor rules of Lappin and Leass (1994).
"""

from antecede.core.document import Phrase
from antecede.core.mention import Fit, Kind, Mention, Role
from antecede.core.pronouns import Case, form_of, words
from antecede.english.grammar import clause_above, controller_of, is_finite, verb_above

# "She pulled the door shut behind her."
_PLACES = words("about above around before behind below beneath beside near over round under with")
_FREE = (Fit.YES, "")
NOT_LOCAL = "outside the reflexive's clause"


def binding(pronoun: Mention, candidate: Mention) -> tuple[Fit, str]:
    """Say whether the structure of the sentence allows the link, and if not, why."""
    case = form_of(pronoun.head).case
    if case is Case.REFLEXIVE:
        local = candidate.sentence is pronoun.sentence and _can_bind(candidate, pronoun)
        return _FREE if local else (Fit.DOUBTFUL, NOT_LOCAL)
    if candidate.sentence is not pronoun.sentence:
        return _FREE
    if candidate.kind is Kind.PAIR:
        inside = candidate.clause is pronoun.clause and case is not Case.DETERMINER
        return (Fit.NO, "same clause") if inside or candidate.end > pronoun.start else _FREE
    if candidate.phrase.covers(pronoun.phrase):
        # "a man who lost his hat", but not "his brother"
        outside = pronoun.head.position > candidate.tokens[-1].position
        return _FREE if outside and not candidate.members else (Fit.NO, "contains the pronoun")
    if candidate.start > pronoun.start and _commands(pronoun, candidate):
        return Fit.NO, "the pronoun commands it"  # "He thinks Tom won." "his photo of Tom"
    if case in (Case.DETERMINER, Case.STANDALONE):
        return _FREE
    if pronoun.container is not None:  # "Tom's photo of him", "Tom and him"
        together = candidate.container is pronoun.container
        return (Fit.NO, "same noun phrase") if together else _FREE
    if not _are_clause_mates(pronoun, candidate):
        return _FREE
    parent = pronoun.phrase.parent
    if pronoun.role is Role.OBLIQUE and parent is not None and parent.head.lower in _PLACES:
        return Fit.DOUBTFUL, "same clause"
    return Fit.NO, "same clause"  # "Tom blamed him."


def _domain(pronoun: Mention) -> Phrase | None:
    clause = pronoun.clause
    # In "Tom wants him to win", "him" belongs to the outer clause as well.
    if clause is not None and pronoun.role is Role.SUBJECT:
        objective = pronoun.head.lower not in ("he", "she", "they")
        if objective and not is_finite(clause):
            return clause_above(clause) or clause
    return clause


def _are_clause_mates(pronoun: Mention, candidate: Mention) -> bool:
    domain = _domain(pronoun)
    if domain is None:
        return False
    if candidate.phrase is controller_of(domain):
        return True
    if candidate.container is not None or candidate.clause not in (domain, pronoun.clause):
        return False
    # In "Ann took the note and read it", each verb has its own object.
    subjects = Role.SUBJECT in (pronoun.role, candidate.role)
    return subjects or verb_above(candidate.phrase) is verb_above(pronoun.phrase)


def _can_bind(candidate: Mention, reflexive: Mention) -> bool:
    if candidate is reflexive.container:  # "the king himself"
        return reflexive.role is not Role.OBLIQUE
    if candidate.phrase.covers(reflexive.phrase):  # "a man who hurt himself"
        return True
    return candidate.start < reflexive.start and _are_clause_mates(reflexive, candidate)


def _commands(pronoun: Mention, candidate: Mention) -> bool:
    scope = pronoun.phrase.parent
    if pronoun.role is Role.POSSESSOR and pronoun.container is not None:
        scope = pronoun.container.phrase
    return scope is not None and scope.covers(candidate.phrase)
