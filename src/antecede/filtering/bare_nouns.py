"""The extended filter's rules for phrases with no article, which the published one ignores."""

from antecede.core.mention import Kind, Mention, Role
from antecede.filtering.karttunen import mark_as_indefinite


def bare_noun_mark(mention: Mention) -> str:
    if mention.kind is not Kind.DESCRIPTION:
        return ""
    phrase, first = mention.phrase, mention.tokens[0]
    if "ADV" in phrase.function or "TMP" in phrase.function:
        return "adverbial"  # "She left two days later."
    if mention.determiner or first.tag == "PRP$" or any(t.tag == "POS" for t in mention.tokens):
        return ""
    if mention.role is Role.OBLIQUE and mention.head.tag == "NN" and first is mention.head:
        preposition = phrase.parent.head.lower if phrase.parent else ""
        if preposition in ("at", "by", "for", "in", "on"):
            return "bare noun after a preposition"  # "by hand", "in fact"
    # "They are not cooks." A bare subject names a kind, which is always there to refer to.
    return "" if mention.role is Role.SUBJECT else mark_as_indefinite(mention)
