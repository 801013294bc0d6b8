"""Cut a text into blocks of anaphors, each with its candidates and their features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from antecede.core.mention import Animacy, Fit, Kind, Mention, Utterance
from antecede.core.pronouns import Family
from antecede.resolvers.stored.features import (
    COLUMN,
    Ints,
    MentionTable,
    agreement_of,
    pair_features,
)

#: A scorer's first two columns are not candidates: "nothing so far" and "expletive".
NEW, EXPLETIVE, NOBODIES = 0, 1, 2
_NEAR, _AHEAD, _REMEMBERED = 64, 6, 16


@dataclass(frozen=True, slots=True)
class Block:
    """Some sentences' mentions, after those kept from earlier blocks."""

    mentions: list[Mention]
    utterances: dict[int, Utterance]
    kept: Ints  # where the earlier mentions stood in the last block
    table: Ints  # [mentions, columns]
    anaphors: Ints  # indexes of mentions
    candidates: Ints  # [anaphors, candidates]: the same, or -1
    pairs: NDArray[np.uint8]  # [anaphors, candidates, columns]


def scored_mentions(utterance: Utterance) -> list[Mention]:
    return [mention for mention in utterance.mentions if mention.kind is not Kind.SPEAKER]


class Blocks:
    """Makes one text's blocks. `every_noun` also asks about names and definite descriptions.

    A candidate is one of the last 64 mentions, one of the next few in the sentence, or the
    latest mention of a person who was named, described or called "he" or "she" before those.
    """

    def __init__(self, *, every_noun: bool, limit: int = _NEAR + _AHEAD + _REMEMBERED) -> None:
        self._every_noun, self._limit = every_noun, limit
        self._table = MentionTable()
        self._mentions: list[Mention] = []
        self._rows = np.zeros((0, len(COLUMN)), dtype=np.int64)

    def next(self, parts: Sequence[tuple[Utterance, list[Mention]]]) -> Block:
        """The block for these sentences and their mentions, of which there must be some."""
        near = np.arange(max(0, len(self._rows) - _NEAR), len(self._rows))
        kept = np.concatenate([_people(self._rows[:-_NEAR]), near])
        mentions = [self._mentions[i] for i in kept] + [m for _, some in parts for m in some]
        table = np.concatenate([self._rows[kept], *(self._table.rows(some) for _, some in parts)])
        self._mentions, self._rows = mentions, table
        asked = [i for i in range(len(kept), len(mentions)) if self._is_anaphor(mentions[i])]
        anaphors = np.array(asked, dtype=np.int64)
        candidates = self._candidates(table, anaphors)
        utterances = {some[0].utterance: utterance for utterance, some in parts if some}
        pairs = pair_features(table, mentions, utterances, anaphors, candidates)
        return Block(mentions, utterances, kept, table, anaphors, candidates, pairs)

    def _is_anaphor(self, mention: Mention) -> bool:
        if mention.kind is Kind.PRONOUN or not self._every_noun:
            return mention.kind is Kind.PRONOUN
        definite = mention.determiner in ("the", "this", "that", "these", "those")
        return mention.kind is Kind.NAME or (
            mention.kind is Kind.DESCRIPTION and (definite or mention.tokens[0].tag == "PRP$")
        )

    def _candidates(self, table: Ints, anaphors: Ints) -> Ints:
        own, order = table[anaphors][:, None], np.arange(len(table))
        distance = anaphors[:, None] - order  # [anaphors, mentions]
        kind, pronoun = table[:, COLUMN["kind"]], own[..., COLUMN["kind"]] == Kind.PRONOUN
        ahead = (distance >= -_AHEAD) & (distance < 0) & pronoun
        ahead &= table[:, COLUMN["utterance"]] == own[..., COLUMN["utterance"]]
        allowed = (ahead & (kind != Kind.PRONOUN) & (kind != Kind.PAIR)) | (
            (distance > 0) & ((distance <= _NEAR) | _is_person(table))
        )
        allowed &= (kind != Kind.PAIR) | (own[..., COLUMN["family"]] == 1 + Family.THEY)
        if not self._every_noun:  # Without an encoder to overrule it, a clash is all but final.
            allowed &= (agreement_of(own, table) != Fit.NO) | (abs(distance) <= 4)
        ranked = np.sort(np.where(allowed, order, -1), axis=1)[:, ::-1]
        width = min(self._limit, int(allowed.sum(1).max(initial=1)))
        return np.ascontiguousarray(ranked[:, : max(1, width)])


def _is_person(table: Ints) -> NDArray[np.bool_]:
    animacy, kind = table[:, COLUMN["animacy"]], table[:, COLUMN["kind"]]
    maybe = (kind == Kind.NAME) & (table[:, COLUMN["sure"]] == 0)
    return np.asarray(((animacy == Animacy.PERSON) | maybe) & (table[:, COLUMN["number"]] == 0))


def _people(table: Ints) -> Ints:
    """The latest mention of each of the last people, names before descriptions."""
    latest = {table[i, COLUMN["word"]]: i for i in np.flatnonzero(_is_person(table))}
    recent = sorted(latest.values(), reverse=True)
    names = [i for i in recent if table[i, COLUMN["kind"]] != Kind.DESCRIPTION]
    chosen = list(dict.fromkeys([*names[: _REMEMBERED - 4], *recent]))[:_REMEMBERED]
    return np.array(sorted(chosen), dtype=np.int64)
