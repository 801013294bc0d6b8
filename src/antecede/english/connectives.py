"""The discourse connectives that join two clauses."""

from collections.abc import Sequence

from antecede.core.document import Token
from antecede.core.pronouns import words

_RELATIONS = {
    **dict.fromkeys(words("because since as"), "cause"),
    **dict.fromkeys(words("so therefore thus hence"), "result"),
    **dict.fromkeys(words("but yet however although though whereas"), "contrast"),
    **dict.fromkeys(words("after when while once whenever"), "time"),
    **dict.fromkeys(words("before until till"), "later"),
    **dict.fromkeys(words("if unless"), "condition"),
    "and": "and",
}


def connectives_in(tokens: Sequence[Token], start: int, end: int) -> list[tuple[int, str]]:
    """The positions and words of those between two positions. "And so" counts as "so"."""
    found: list[tuple[int, str]] = []
    for token in tokens[start:end]:
        word, position = token.lower, token.position
        following = tokens[position + 1] if position + 1 < len(tokens) else token
        # "so tall", "because of the rain"
        if word not in _RELATIONS or following.tag in ("JJ", "VBN") or following.lower == "of":
            continue
        if found and found[-1] == (position - 1, "and"):
            found.pop()
        if word in ("though", "if") and position and tokens[position - 1].lower == "even":
            word = f"even-{word}"
        found.append((position, "so-that" if (word, following.lower) == ("so", "that") else word))
    return found


def connective_between(tokens: Sequence[Token], start: int, end: int) -> str:
    """The one that leads from a position to a later one. Any other outranks "and"."""
    found = [word for _, word in connectives_in(tokens, start, end)]
    return next((word for word in found if word != "and"), found[0] if found else "")


def relation_of(connective: str) -> str:
    """What it signals, such as "cause". No connective gives "none"."""
    if connective.startswith("even-"):
        return "contrast"
    return _RELATIONS.get(connective.removesuffix("-that"), "none")
