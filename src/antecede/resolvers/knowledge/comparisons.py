"""A comparison in the first clause: who has more goes on to have more, or to do well."""

from collections.abc import Sequence

from antecede.core.document import Token
from antecede.core.pronouns import words
from antecede.english.grammar import NEGATIONS
from antecede.resolvers.knowledge.analysis import Evidence, Schema

_LESS = words("less fewer lower smaller worse least fewest little few")
_DENIALS = NEGATIONS | {"no"}
_SCALE = 2


def _compares(token: Token) -> bool:
    outdoes = token.lower.startswith("out") and token.tag.startswith("VB")
    return outdoes or token.tag in ("JJR", "RBR") or token.lower in ("than", "over")


def _direction(tokens: Sequence[Token]) -> int:
    said = {token.lower for token in tokens}
    return (-1 if said & _DENIALS else 1) * (-1 if said & _LESS else 1)


def weigh_comparison(schema: Schema, tone: float, evidence: Evidence) -> None:
    """HPOL7 is for clauses that point the same way, and HPOL8 for the `tone` of the second.

    They need no parse: the first candidate is taken to be the one that is compared.
    """
    if not any(map(_compares, schema.before)):
        return
    first = _direction(schema.before)
    lead = _SCALE * first * (-1 if schema.relation == "contrast" else 1)
    evidence.measure("HPOL7", [lead * _direction(schema.after), 0])
    evidence.measure("HPOL8", [lead * tone, 0])
    evidence.reasons.append(f"{schema.candidates[first < 0].words} leads in the comparison")
