"""Cut a text into the encoder's windows: whole sentences, after a little of what came before."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from antecede.core.document import Token
from antecede.core.mention import Kind, Mention, Passage, Utterance
from antecede.core.text import Text
from antecede.resolvers.stored.blocks import Block, Blocks, scored_mentions
from antecede.resolvers.stored.features import Ints
from antecede.runtime.wordpieces import WordPieces

WINDOW, _OVERLAP = 382, 48  # in word pieces, without the two control tokens


@dataclass(frozen=True, slots=True)
class Window:
    block: Block
    ids: list[int]
    rows: list[int]  # the pieces whose states are wanted
    places: Ints  # [mentions, 2]: for each of the block's, two indexes of rows, or -1 if outside


def read_windows(text: Text, passages: Iterable[Passage], pieces: WordPieces) -> Iterator[Window]:
    blocks = Blocks(every_noun=True)
    ids: list[int] = []
    ends: list[int] = []  # where each piece ends in the text
    parts: list[tuple[Utterance, list[Mention]]] = []
    begins = 0

    def window() -> Iterator[Window]:
        if any(mentions for _, mentions in parts):
            yield _window(blocks.next(parts), [pieces.first, *ids, pieces.last], ends, begins)

    for utterance in chain.from_iterable(passages):
        tokens = utterance.sentence.tokens
        start = tokens[0].start
        own, own_ends = pieces.ids_and_ends(" " + text.clean[start : tokens[-1].end])
        mentions, done = scored_mentions(utterance), 0
        for first in range(0, len(own), WINDOW - _OVERLAP):  # Most sentences fit in one.
            last = min(len(own), first + WINDOW - _OVERLAP)
            if len(ids) + last - first > WINDOW:
                yield from window()
                begins = ends[-_OVERLAP - 1]
                ids, ends, parts = ids[-_OVERLAP:], ends[-_OVERLAP:], []
            ids += own[first:last]
            ends += [start - 1 + end for end in own_ends[first:last]]
            reached = done
            while reached < len(mentions) and _last_word(mentions[reached]).start < ends[-1]:
                reached += 1
            reached = len(mentions) if last == len(own) else reached
            parts.append((utterance, mentions[done:reached]))
            done = reached
    yield from window()


def _last_word(mention: Mention) -> Token:
    return mention.tokens[-1] if mention.members else mention.head


def _window(block: Block, ids: list[int], ends: list[int], begins: int) -> Window:
    def piece(offset: int) -> int:
        return 1 + min(bisect_right(ends, offset), len(ends) - 1)

    pairs = np.full((len(block.mentions), 2), -1)
    for i, mention in enumerate(block.mentions):
        if i >= len(block.kept) or mention.head.start >= begins:
            pairs[i] = [piece(offset) for offset in _anchors(mention)]
    rows = np.unique(pairs[pairs >= 0])
    return Window(block, ids, rows.tolist(), np.where(pairs >= 0, np.searchsorted(rows, pairs), -1))


def _anchors(mention: Mention) -> tuple[int, int]:
    """The two characters whose pieces stand for a mention."""
    head = mention.head
    if mention.members:
        joint = next((t for t in mention.tokens if t.tag == "CC"), mention.members[0].head)
        return joint.start, mention.members[-1].head.start
    if mention.kind is Kind.NAME:
        first = next(t for t in mention.tokens if t.tag.startswith("NNP") or t is head)
        if first is not head:
            return head.start, first.start
    return head.start, head.end - 1
