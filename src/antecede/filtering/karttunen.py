"""The extended filter: an indefinite lasts only if the text holds its clause to be true.

The verb classes are those of Karttunen (1976) and of Nairn, Condoravdi and Karttunen (2006).
"""

from itertools import pairwise

from antecede.core.document import CLAUSES, Phrase, Sentence
from antecede.core.mention import Mention, Role
from antecede.core.pronouns import words
from antecede.english.grammar import (
    FINITE_TAGS,
    is_finite,
    is_negated,
    is_quantifier_noun,
    opener_of,
    predicate_parts,
    subject_of,
)
from antecede.filtering.published import INDEFINITES, MODALS, paper_mark

TRUE, OPEN, FALSE = 1, 0, -1
#: What follows for a verb's complement when the verb is affirmed, and when it is negated.
_Signature = tuple[int, int]
_FACTIVE = (TRUE, TRUE)


def _table(*rows: tuple[str, _Signature]) -> dict[str, _Signature]:
    return {word: signature for listed, signature in rows for word in words(listed)}


_WITH_INFINITIVE = _table(
    ("manage remember venture dare bother happen get care condescend", (TRUE, FALSE)),
    ("forget fail neglect decline avoid refrain", (FALSE, TRUE)),
    ("force cause make persuade", (TRUE, OPEN)),
    ("refuse prevent dissuade unable", (FALSE, OPEN)),
    ("able possible attempt", (OPEN, FALSE)),
    ("hesitate", (OPEN, TRUE)),
    ("glad sorry regret", _FACTIVE),
    ("want expect try plan intend hope agree decide eager ready likely need wish", (OPEN, OPEN)),
)
# Saying and believing are absent: what a report introduces lives on in the rest of the report.
_WITH_THAT = _table(
    ("know realize realise regret forget remember discover notice learn resent", _FACTIVE),
    ("aware glad sorry odd", _FACTIVE),
    ("pretend", (FALSE, FALSE)),
    ("doubt hope wish", (OPEN, OPEN)),
)
_WANTING = words("want need promise desire expect propose request suggest seek")
_WANTING_FOR = words("look ask hope wait yearn")
SHORT_TERM = "short-term"


def extended_mark(mention: Mention) -> str:
    """The reason for the extended filter's mark, or ""."""
    if is_quantifier_noun(mention):
        return "quantifier noun"
    mark = paper_mark(mention)
    if mention.determiner not in INDEFINITES or mark in ("appositive", "numeric value"):
        return mark
    return mark_as_indefinite(mention)


def mark_as_indefinite(mention: Mention) -> str:
    if mention.role is Role.PREDICATE:  # "There is a fly in it" does introduce the fly.
        subject = mention.clause and subject_of(mention.clause)
        if not subject or subject.head.lower != "there":
            return "indefinite, predicate"
    parent = mention.phrase.parent
    if parent is not None and parent.head.lower == "as":
        return "indefinite, modifier"
    if len(mention.tokens) > 1 and mention.tokens[1].lower == "certain":
        return ""
    polarity, cause = _polarity(mention)
    return "" if polarity == TRUE else f"{SHORT_TERM}, {cause}"


def is_in_scope(candidate: Mention, pronoun: Mention) -> bool:
    """Say whether a short-term referent is still there for this pronoun.

    It is within its sentence ("I want to catch a fish and eat it"), and in the next one if that
    keeps up the supposition ("It would have to be a trout").
    """
    if candidate.sentence is pronoun.sentence:
        return True
    if pronoun.utterance - candidate.utterance > 1 or pronoun.clause is None:
        return False
    return _is_command(pronoun.clause) or any(
        part.label == "MD" for part in predicate_parts(pronoun.clause)
    )


def _polarity(mention: Mention) -> tuple[int, str]:
    """Go down from the main clause, through each negation and each embedding verb."""
    path = [*reversed(list(mention.phrase.ancestors())), mention.phrase]
    polarity, cause, negated = TRUE, "", False
    if _is_yes_no_question(mention.sentence):
        polarity, cause = OPEN, "question"
    elif _is_command(path[0]):
        polarity, cause = OPEN, "command"
    for node, below in pairwise(path):
        if node.label in CLAUSES:
            negated = False
            if opener_of(node) in ("if", "unless", "whether"):
                polarity, cause = OPEN, "condition"
        elif node.label == "VP":
            if not negated and is_negated(node):
                polarity, cause, negated = -polarity, "negated", True
            if any(c.label == "MD" and c.head.lower in MODALS | {"must"} for c in node.children):
                polarity, cause = OPEN, "modal"
        if node.label not in ("VP", "ADJP"):
            continue
        word = node.head.lemma
        if signature := _signature(word, below):
            if signature == _FACTIVE or polarity != OPEN:
                polarity = signature[polarity == FALSE]
                cause = f"under '{word}'"
        elif (below is mention.phrase and word in _WANTING) or (
            below is mention.phrase.parent and below.head.lower == "for" and word in _WANTING_FOR
        ):
            polarity, cause = OPEN, f"object of '{word}'"
    return polarity, cause


def _signature(word: str, complement: Phrase) -> _Signature | None:
    if complement.label == "PP" and complement.head.lower == "from":
        return _WITH_INFINITIVE.get(word)
    if complement.label not in ("S", "SBAR") or "ADV" in complement.function:
        return None
    finite = is_finite(complement.child("S") or complement)
    return (_WITH_THAT if finite else _WITH_INFINITIVE).get(word)


def _is_yes_no_question(sentence: Sentence) -> bool:
    first = next((token for token in sentence.tokens if token.text[0].isalpha()), None)
    asks = any(token.text == "?" for token in sentence.tokens[-2:])
    return asks and first is not None and first.tag in FINITE_TAGS


def _is_command(clause: Phrase) -> bool:
    verbs = [part for part in predicate_parts(clause) if part.label.startswith(("VB", "MD", "TO"))]
    bare = bool(verbs) and (verbs[0].label == "VB" or verbs[0].head.lower == "do")
    return bare and subject_of(clause) is None
