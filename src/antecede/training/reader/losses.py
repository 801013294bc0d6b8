"""A batch's losses against its labels, and against a teacher's probabilities.

Every word is scored and then weighed, so that no shape depends on a label, as a GPU needs.
Any dimensions before that of the words hold other batches.
"""

import math
from collections.abc import Collection, Mapping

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
)
from antecede.training.reader.batches import PRO_FORM, THIRD
from antecede.training.reader.model import Fields, Reader, fields_of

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
}
_NEVER = -1e4
_LIKELY = 0.05  # A teacher is asked where a task is at least this likely to apply.


class Scores:
    """What a reader makes of a batch. `outputs` are those of its heads."""

    def __init__(
        self, reader: Reader, outputs: Mapping[str, Tensor], labels: Mapping[str, Tensor]
    ) -> None:
        self._reader, self._labels = reader, labels
        self._fields = fields_of({head: output.float() for head, output in outputs.items()})
        words = torch.arange(labels["passage"].shape[-1], device=labels["passage"].device)
        self._offsets = words - words[:, None]
        self._scores = self._fields | {name: self._pointer(name) for name in POINTERS}
        self._stress = 1 + (labels["pronoun"] == THIRD)

    def against_labels(self) -> Fields:
        labels, sums = self._labels, {}
        for name in (*TAGS, "relation", "head", "start", "end"):
            scores = self._of(name, labels["boundary"], labels["head"].clamp(min=0))
            own = functional.cross_entropy(
                scores.flatten(0, -2), labels[name].flatten(), ignore_index=-1, reduction="none"
            )
            sums[name] = (own * (own < -_NEVER / 10)).sum()  # A label may be out of reach.
        return _weighed(sums | {n: self._coreference(n) for n in ("link", "name", "speaker")})

    def _coreference(self, name: str) -> Tensor:
        """Any mention of the right entity will do. Where there is none, the word itself is."""
        labels, itself = self._labels, self._offsets == 0
        others = {label: values.unsqueeze(-2) for label, values in labels.items()}
        asks = labels["speaker"] >= 0 if name == "speaker" else labels[f"asks_{name}"].clamp(min=0)
        scores = self._scores[name].masked_fill((others["hidden"] > 0) & ~itself, _NEVER)
        entities = labels["speaker" if name == "speaker" else "chain"].unsqueeze(-1)
        right = (entities == others["chain"]) & (entities >= 0) & ~itself & (scores > _NEVER)
        if name == "name":
            right = right & (others["noun"] > 0)
        elif name == "speaker":  # An "I" within the quotation would say nothing.
            right = right & ~((others["quote"] > 0) & (others["pronoun"] == PRO_FORM))
        right = right | (itself & ~right.any(-1, keepdim=True))
        own = scores.logsumexp(-1) - scores.masked_fill(~right, _NEVER).logsumexp(-1)
        return (own * asks * self._stress).sum()

    def against_teacher(self, teacher: "Scores", tasks: Collection[str] = WEIGHTS) -> Fields:
        """Divergence from the teacher's probabilities, where it thinks that a task applies."""
        taught, pronoun = teacher._fields, self._labels["pronoun"]
        boundaries, real = taught["boundary"].argmax(-1), self._labels["passage"] >= 0
        heads = teacher._heads(boundaries).argmax(-1)
        token = 1 - taught["boundary"].softmax(-1)[..., INSIDE]
        mention = torch.maximum(taught["mention"].softmax(-1)[..., 1], pronoun == THIRD)
        applies = {
            **dict.fromkeys(("boundary", "mention", "quote"), real),
            **dict.fromkeys(("tag", "head", "relation"), token),
            **dict.fromkeys(("kind", "start", "end"), mention),
            "link": mention * self._stress,
            "name": mention * self._stress * (pronoun > 0),
            "speaker": taught["quote"].softmax(-1)[..., OPENS_SPEECH],
        }
        sums = {}
        for name in tasks:
            own, wanted = (s._of(name, boundaries, heads).log_softmax(-1) for s in (self, teacher))
            gaps = (wanted.exp() * (wanted - own)).sum(-1)
            sums[f"taught {name}"] = (gaps * applies[name] * (applies[name] > _LIKELY) * real).sum()
        return _weighed(sums)

    def _of(self, name: str, boundaries: Tensor, heads: Tensor) -> Tensor:
        """[words, values] for a tag, and [words, words] for a pointer."""
        if name == "relation":
            return self._reader.relations(self._fields, heads)
        return self._heads(boundaries) if name == "head" else self._scores[name]

    def _heads(self, boundaries: Tensor) -> Tensor:
        return self._scores["head"].masked_fill(
            ~_alike((boundaries == SENTENCE).cumsum(-1)), _NEVER
        )

    def _pointer(self, name: str) -> Tensor:
        width, offsets = POINTERS[name], self._offsets
        query, key, by_distance, if_same = self._fields[name].split([width, width, BUCKETS, 1], -1)
        scores: Tensor = (query / math.sqrt(width)) @ key.mT + self._spread(by_distance)
        scores = scores + if_same * (_alike(self._labels["spelling"]) & (offsets != 0))
        allowed = _alike(self._labels["passage"])
        if name == "link":
            allowed = allowed & (offsets <= 0)
        elif name in ("start", "end"):
            outwards = offsets if name == "end" else -offsets
            allowed = allowed & (outwards >= 0) & (outwards <= SPAN_REACH)
        return scores.masked_fill(~allowed, _NEVER)

    def _spread(self, by_distance: Tensor) -> Tensor:
        """[words, buckets] to [words, words], by shifting each row (Huang et al., 2019).

        Gathering would give the same, but its gradient is slow on a GPU.
        """
        count = len(self._offsets)
        by_offset = by_distance @ self._reader.buckets[:, REACH - count : REACH + count]
        shifted: Tensor = by_offset.flatten(-2)[..., count:].unflatten(-1, (count, -1))
        return shifted[..., :count]


def _alike(values: Tensor) -> Tensor:
    return values.unsqueeze(-1) == values.unsqueeze(-2)


def _weighed(sums: Fields) -> Fields:
    weights = {name: WEIGHTS[name.removeprefix("taught ")] for name in sums}
    return {name: total * weights[name] / (10 * REACH) for name, total in sums.items()}
