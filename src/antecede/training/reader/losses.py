"""A batch's losses against its labels, and against a teacher's probabilities."""

import math
from collections.abc import Collection
from functools import cache

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from antecede.runtime.reader.layout import (
    BUCKETS,
    INSIDE,
    OPENS_SPEECH,
    POINTERS,
    REACH,
    SENTENCE,
    SPAN_REACH,
    TAGS,
    bucket,
)
from antecede.training.reader.batches import PRO_FORM, THIRD, Batch
from antecede.training.reader.model import Fields, Reader

#: What one answer counts for. A third-person pronoun's count twice that.
WEIGHTS = {
    "boundary": 2,
    "tag": 1,
    "mention": 1,
    "kind": 0.5,
    "quote": 0.5,
    "relation": 0.7,
    "head": 1,
    "start": 0.7,
    "end": 0.7,
    "link": 3,
    "name": 4,
    "speaker": 8,
    "vectors": 1,  # against a teacher's own, which say more than its probabilities do
}
_NEVER = -1e4
_LIKELY = 0.05  # A teacher is asked where a task is at least this likely to apply.


@cache
def _buckets(device: torch.device) -> Tensor:
    """[from, to]"""
    buckets = bucket(np.arange(REACH)[None] - np.arange(REACH)[:, None])
    return torch.as_tensor(buckets, device=device)


class Losses:
    """`fields` are the reader's outputs for the batch. Words are numbered through all its rows."""

    def __init__(self, reader: Reader, fields: Fields, batch: Batch) -> None:
        self._reader, self._fields, device = reader, fields, fields["tag"].device
        joined = torch.as_tensor(np.stack(list(batch.labels.values())), device=device)
        self._labels = dict(zip(batch.labels, joined.flatten(1), strict=True))
        self._length = joined.shape[2]
        self._columns = torch.arange(self._length, device=device)
        self._stress = 1 + (self._labels["pronoun"] == THIRD)

    def against_labels(self) -> Fields:
        labels, sums = self._labels, {}
        for name in (*TAGS, "relation", "head", "start", "end"):
            words = (labels[name] >= 0).nonzero()[:, 0]
            if name == "relation":
                scores = self._relations(self._reader, self._fields, words, labels["head"][words])
            else:
                scores = self._scores(self._fields, name, words, labels["boundary"])
            own = functional.cross_entropy(scores, labels[name][words], reduction="none")
            sums[name] = (own * (own < -_NEVER / 10)).sum()  # A label may be out of reach.
        for name in ("link", "name", "speaker"):
            sums[name] = self._coreference(name)
        return _weighed(sums)

    def _coreference(self, name: str) -> Tensor:
        """Any mention of the right entity will do. Where there is none, the word itself is."""
        labels, chain = self._labels, self._labels["chain"]
        asks = labels["speaker"] >= 0 if name == "speaker" else labels[f"asks_{name}"].clamp(min=0)
        words = asks.nonzero()[:, 0]
        itself = self._offsets(words) == 0
        scores = self._scores(self._fields, name, words, labels["boundary"])
        scores = scores.masked_fill(self._beside(words, labels["hidden"] > 0) & ~itself, _NEVER)
        entities = labels["speaker" if name == "speaker" else "chain"][words, None]
        fitting = chain >= 0
        if name == "name":
            fitting &= labels["noun"] > 0
        elif name == "speaker":  # An "I" within the quotation would say nothing.
            fitting &= ~((labels["quote"] > 0) & (labels["pronoun"] == PRO_FORM))
        right = (entities == self._beside(words, chain)) & self._beside(words, fitting)
        right &= ~itself & (scores > _NEVER)
        right |= itself & ~right.any(1, keepdim=True)
        own = scores.logsumexp(1) - scores.masked_fill(~right, _NEVER).logsumexp(1)
        stress: Tensor = (asks * self._stress)[words]
        return (own * stress).sum()

    def against_teacher(self, teacher: Reader, taught: Fields, tasks: Collection[str]) -> Fields:
        """Cross-entropy with the teacher's probabilities, where it thinks that a task applies."""
        pronoun, boundaries = self._labels["pronoun"], taught["boundary"].argmax(1)
        real, token = self._labels["passage"] >= 0, 1 - taught["boundary"].softmax(1)[:, INSIDE]
        mention = torch.maximum(taught["mention"].softmax(1)[:, 1], pronoun == THIRD)
        applies = {
            **dict.fromkeys(("boundary", "mention", "quote"), real.float()),
            **dict.fromkeys(("tag", "head", "relation"), token),
            **dict.fromkeys(("kind", "start", "end"), mention),
            "link": mention * self._stress,
            "name": mention * self._stress * (pronoun > 0),
            "speaker": taught["quote"].softmax(1)[:, OPENS_SPEECH],
        }
        sums = {}
        if "vectors" in tasks:
            own, wanted = (torch.cat(list(one.values()), 1) for one in (self._fields, taught))
            sums["vectors"] = (own - wanted).square().mean(1).sum()
        for name in (name for name in tasks if name in applies):
            words = (real & (applies[name] > _LIKELY)).nonzero()[:, 0]
            if name == "relation":
                heads = self._scores(taught, "head", words, boundaries).argmax(1)
                pairs = ((self._reader, self._fields), (teacher, taught))
                own, wanted = (self._relations(*pair, words, heads) for pair in pairs)
            else:
                own, wanted = (
                    self._scores(fields, name, words, boundaries)
                    for fields in (self._fields, taught)
                )
            gaps = functional.kl_div(own.log_softmax(1), wanted.softmax(1), reduction="none")
            sums[name] = gaps.sum(1) @ applies[name][words]
        return _weighed(sums)

    def _scores(self, fields: Fields, name: str, words: Tensor, boundaries: Tensor) -> Tensor:
        """[words, values] for a tag, and [words, the words of its row] for a pointer."""
        own = fields[name].index_select(0, words)
        if name in TAGS:
            return own
        width, labels, offsets = POINTERS[name], self._labels, self._offsets(words)
        query, key = fields[name][:, : 2 * width].unflatten(0, (-1, self._length)).chunk(2, 2)
        by_distance, if_same = own[:, 2 * width :].split([BUCKETS, 1], 1)

        def alike(values: Tensor) -> Tensor:
            return values[words, None] == self._beside(words, values)

        products = query / math.sqrt(width) @ key.mT
        scores: Tensor = products.flatten(0, 1).index_select(0, words)
        buckets = _buckets(words.device)[words % self._length, : self._length]
        scores = scores + by_distance.gather(1, buckets)
        scores = scores + if_same * (alike(labels["spelling"]) & (offsets != 0))
        allowed = alike(labels["passage"])
        if name == "head":
            allowed &= alike((boundaries == SENTENCE).cumsum(0))
        elif name == "link":
            allowed &= offsets <= 0
        elif name in ("start", "end"):
            outwards = offsets if name == "end" else -offsets
            allowed &= (outwards >= 0) & (outwards <= SPAN_REACH)
        return scores.masked_fill(~allowed, _NEVER)

    def _relations(self, reader: Reader, fields: Fields, words: Tensor, heads: Tensor) -> Tensor:
        """`heads` are places in the words' rows."""
        return reader.relations(fields, words, words - words % self._length + heads)

    def _beside(self, words: Tensor, values: Tensor) -> Tensor:
        """For each word, the values of all the words in its row."""
        return values.view(-1, self._length)[words // self._length]

    def _offsets(self, words: Tensor) -> Tensor:
        return self._columns - words[:, None] % self._length


def _weighed(sums: Fields) -> Fields:
    return {name: total * WEIGHTS[name] / (10 * REACH) for name, total in sums.items()}
