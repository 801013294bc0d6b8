"""Questions about a clause, answered from its tree."""

from collections.abc import Iterator

from antecede.core.document import CLAUSES, Phrase, Token
from antecede.core.mention import Mention
from antecede.core.pronouns import words

NEGATIONS = words("not n't never")
COPULAS = words("be become remain seem")
FINITE_TAGS = words("VBD VBP VBZ MD")
_QUANTIFIER_NOUNS = words(
    "lot lots plenty number dozen dozens hundreds thousands millions billions scores couple "
    "handful bunch loads tons heaps majority multitude host"
)


def predicate_parts(clause: Phrase) -> Iterator[Phrase]:
    """The verbs of a clause and what follows them, however its verb phrases are nested."""
    stack = [child for child in reversed(clause.children) if _is_verbal(child)]
    while stack:
        node = stack.pop()
        if node.label == "VP":
            stack += reversed(node.children)
        else:
            yield node


def _is_verbal(phrase: Phrase) -> bool:
    return phrase.label.startswith(("VP", "VB", "MD"))


def subject_of(clause: Phrase) -> Phrase | None:
    for child in clause.children:
        if "SBJ" in child.function:
            return child
    return next((part for part in predicate_parts(clause) if "SBJ" in part.function), None)


def is_finite(clause: Phrase) -> bool:
    return any(part.label in FINITE_TAGS for part in predicate_parts(clause))


def clause_above(phrase: Phrase) -> Phrase | None:
    return next((node for node in phrase.ancestors() if node.label in CLAUSES), None)


def verb_above(phrase: Phrase) -> Token | None:
    """The verb that a phrase is an argument or an adjunct of."""
    return next((n.head for n in phrase.ancestors() if n.label in CLAUSES or n.label == "VP"), None)


def controller_of(clause: Phrase) -> Phrase | None:
    """The subject of a clause, which may be understood: Ann, in "Ann tried to hide it"."""
    node: Phrase | None = clause
    while node is not None:
        if subject := subject_of(node):
            return subject
        parent = node.parent
        if parent is None or parent.label == "NP" or (parent.label == "SBAR" and is_finite(node)):
            return None
        if parent.label == "VP" and "ADV" not in node.function:  # "Ann told Bo to hide it"
            objects = [c for c in parent.children if c.label == "NP" and not c.function]
            if objects and objects[0].end <= node.start:
                return objects[0]
        node = clause_above(node)
    return None


def opener_of(clause: Phrase) -> str:
    """The word that introduces a subordinate clause, such as "because"."""
    parent = clause.parent
    if parent is None or parent.label != "SBAR" or parent.children[0] is clause:
        return ""
    return parent.children[0].head.lower


def is_negated(verb_phrase: Phrase) -> bool:
    """Say whether "not" or "never" stands in this verb phrase, or just before it."""
    siblings = verb_phrase.parent.children if verb_phrase.parent else ()
    before = [s for s in siblings if s.end == verb_phrase.start]
    return any(
        node.head.lower in NEGATIONS and node.label in ("RB", "ADVP")
        for node in (*verb_phrase.children, *before)
    )


def is_fronted(phrase: Phrase) -> bool:
    """Say whether a phrase lies before the subject of the main clause that it belongs to."""
    clause = main_clause(phrase)
    subject = subject_of(clause)
    return subject is not None and phrase.end <= subject.start <= clause.head.position


def main_clause(phrase: Phrase) -> Phrase:
    """The sentence, or in "Ann sang and Bo left" the conjunct that holds the phrase."""
    path = [phrase, *phrase.ancestors()]
    clause = path.pop()
    while path and path[-1].label in CLAUSES and not any(map(_is_verbal, clause.children)):
        clause = path.pop()
    return clause


def is_quantifier_noun(mention: Mention) -> bool:
    """As in "busloads of tourists", where the tourists are what there is to refer to."""
    word, after = mention.head.lower, mention.head.position + 1
    counts = word in _QUANTIFIER_NOUNS or word.endswith(("load", "loads", "fuls"))
    following = mention.sentence.tokens[after : after + 1]
    return counts and mention.determiner != "the" and [t.lower for t in following] == ["of"]
