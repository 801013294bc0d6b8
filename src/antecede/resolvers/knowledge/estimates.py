"""A masked language model as the search engine: the rules need only the ratio of two counts."""

from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from antecede.resolvers.knowledge.counts import Query
from antecede.resolvers.reasoner.cloze import Cloze, mask
from antecede.resolvers.reasoner.scoring import Reals, reason
from antecede.runtime.encoder import Encoder


class Estimates:
    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._expected = lru_cache(maxsize=1024)(self._log_probabilities)
        self.in_sentence = partial(reason, encoder)

    def gains(self, query: Query, nouns: Sequence[str], *, plural: bool) -> Reals:
        """The log of how much likelier each noun is in the phrase than in "The _ was ...".

        That divides out how common the noun is, and how many pieces it has.
        """
        frame = " were" if plural else " was"
        alone = self._expected(Cloze("", f"{frame}.", tuple(nouns)), True)
        if query.before:  # "The sharp knife was ..."
            bare = tuple(noun.removeprefix("the ") for noun in nouns)
            cloze = Cloze(f"The {' '.join(query.before)}", f"{frame}.", bare)
            return self._expected(cloze, True) - alone
        cloze = Cloze("", f"{query.written}.", tuple(nouns))
        return self._expected(cloze, query.unfinished) - alone

    def _log_probabilities(self, cloze: Cloze, unfinished: bool) -> Reals:
        """An unfinished phrase gets a mask before its full stop, for whatever may come."""
        pieces, scores = self._encoder.pieces, np.zeros(len(cloze.candidates))
        for masked, users in mask(cloze, pieces).items():
            ids = (*masked.ids[:-2], *[pieces.mask] * unfinished, *masked.ids[-2:])
            hidden = np.array(list(users.values()), dtype=np.int64)
            scores[list(users)] = self._encoder.run(ids, masked.rows, hidden=hidden)[0].sum(axis=1)
        return scores
