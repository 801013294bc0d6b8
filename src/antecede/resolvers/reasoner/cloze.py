"""A pronoun question as a cloze test: each candidate takes the pronoun's place, masked."""

import re
from dataclasses import dataclass

from antecede.runtime.wordpieces import WordPieces

_DETERMINER = re.compile(r"(the|an?|my|your|his|her|its|our|their) (?=\S)", re.IGNORECASE)
_ENDS_IN_DETERMINER = re.compile(rf"\b{_DETERMINER.pattern[:-6]}$", re.IGNORECASE)
# In word pieces. Together with the two control tokens they fit RoBERTa's 512 positions.
_BEFORE, _CANDIDATE, _AFTER = 352, 32, 120


@dataclass(frozen=True, slots=True)
class Cloze:
    """The text on either side of a pronoun, and what might stand in its place."""

    before: str
    after: str
    candidates: tuple[str, ...]
    possessive: bool = False


@dataclass(frozen=True, slots=True)
class Masked:
    """One input of the encoder. Candidates of the same length and determiner share one."""

    ids: tuple[int, ...]
    rows: range


def mask(cloze: Cloze, pieces: WordPieces) -> dict[Masked, dict[int, list[int]]]:
    """Give each distinct input, with the hidden pieces of the candidates that use it."""
    after = pieces.ids(("'s" if cloze.possessive else "") + cloze.after)[:_AFTER]
    inputs: dict[Masked, dict[int, list[int]]] = {}
    for index, candidate in enumerate(cloze.candidates):
        lead, name = _split(cloze.before, candidate)
        # A word has other pieces with no space before it, so the first word gets one too.
        before = pieces.ids(f" {lead.lstrip()}".rstrip())[-_BEFORE:]
        hidden = pieces.ids(f" {name}")[-_CANDIDATE:]
        ids = (pieces.first, *before, *[pieces.mask] * len(hidden), *after, pieces.last)
        rows = range(1 + len(before), 1 + len(before) + len(hidden))
        inputs.setdefault(Masked(ids, rows), {})[index] = hidden
    return inputs


def _split(before: str, candidate: str) -> tuple[str, str]:
    """Move a candidate's determiner into the visible text: it says nothing about the choice."""
    match = _DETERMINER.match(candidate)
    if not match:
        return before, candidate
    name = candidate[match.end() :]
    if _ENDS_IN_DETERMINER.search(before[-8:]):  # "... since the _ was full"
        return before, name
    determiner = "the" if match[1].lower() in ("a", "an") else match[1].lower()
    opens_sentence = before.rstrip(' "')[-1:] in ("", ".", "!", "?")
    return before + (determiner.capitalize() if opens_sentence else determiner), name
