"""The published rule, after Karttunen (1976). That study had appositives marked by hand;
ours come from the parse. Its extensions are in karttunen.py.
"""

from dataclasses import dataclass

from antecede.core.mention import Kind, Mention, Role
from antecede.core.pronouns import words
from antecede.english.grammar import is_negated

INDEFINITES = words("a an any some another either neither every each all")
MODALS = words("'d ca can might should ought could may would")


@dataclass(frozen=True, slots=True)
class Attributes:
    """The seven attributes that the filter reads."""

    determiner: str
    predicate: bool  # "Pat is a teacher."
    negated: bool  # "Pat does not have a car."
    appositive: bool  # "Pat, a banker, ..."
    modal: bool  # "Pat could build a kite."
    modifier: bool  # "Pat joined as a director."
    numeric: bool  # "$4 billion"


def attributes_of(mention: Mention) -> Attributes:
    negated = modal = modifier = False
    in_own_clause = True
    for node in mention.phrase.ancestors():
        if node.label == "VP":
            negated = negated or is_negated(node)
            modal = modal or any(c.label == "MD" and c.head.lower in MODALS for c in node.children)
        elif node is mention.clause:
            in_own_clause = False
        elif in_own_clause:
            as_phrase = node is mention.phrase.parent and node.head.lower == "as"
            modifier = modifier or as_phrase or node.label == "ADJP" or "CLR" in node.function
    return Attributes(
        determiner=mention.determiner,
        predicate=mention.role is Role.PREDICATE,
        negated=negated,
        appositive=_is_appositive(mention),
        modal=modal,
        modifier=modifier or "CLR" in mention.phrase.function,
        numeric=_is_numeric(mention),
    )


def _is_appositive(mention: Mention) -> bool:
    """Beside a name the description is the predication, whichever comes first."""
    if mention.role is Role.APPOSITIVE:
        container = mention.container
        return container is None or container.alias is not mention
    return mention.alias is not None and mention.alias.container is mention


def _is_numeric(mention: Mention) -> bool:
    head = mention.head
    if mention.kind is not Kind.DESCRIPTION:
        return False
    if head.tag == "CD":  # but not "one of the sailors" or "the two"
        return head.lower != "one" and not mention.determiner and mention.tokens[-1] is head
    return head.tag == "$" or head.lower in ("%", "percent")


def paper_mark(mention: Mention) -> str:
    """Figure 1 of the study. Gives the reason for the mark, or "" for a referring phrase."""
    if _is_appositive(mention):
        return "appositive"
    if mention.determiner == "no":
        return "determiner 'no'"
    if _is_numeric(mention):
        return "numeric value"
    if mention.determiner in INDEFINITES:
        attributes = attributes_of(mention)
        for name in ("predicate", "negated", "modal", "modifier"):
            if getattr(attributes, name):
                return f"indefinite, {name}"
    return ""
