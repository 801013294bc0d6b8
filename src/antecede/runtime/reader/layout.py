"""The sizes of the reader, and what it says of each word. All of it is the model's format."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from antecede.core.pronouns import SPEAKERS, THIRD_PERSON, words
from antecede.runtime.checkpoint import Source

Ints = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Size:
    """With a `rank`, a model holds adapters for a published encoder, and without, all of one."""

    source: Source
    layers: int
    width: int
    heads: int
    vocabulary: int
    epsilon: float
    rank: int
    window: int
    left: int  # pieces of context on each side of the states that a window keeps
    right: int

    @classmethod
    def from_dict(cls, fields: Mapping[str, Any]) -> "Size":
        return cls(**{**fields, "source": Source(**fields["source"])})

    @property
    def tap(self) -> int:
        """The heads read the sum of the states after this many layers and after the last."""
        return 2 * self.layers // 3


INSIDE, TOKEN, SENTENCE = range(3)  # "U", ".", "S", "." is one token of four words.
KINDS = (
    *("person", "organization", "place", "object", "animal"),
    *("plant", "substance", "time", "event", "abstract"),
)
PENN_TAGS = sorted(
    words(
        "$ '' , -LRB- -RRB- . : ADD AFX CC CD DT EX FW GW HYPH IN JJ JJR JJS LS MD NFP NN NNP NNPS "
        "NNS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB XX ``"
    )
)
RELATIONS = sorted(
    words(
        "acl acl:relcl advcl advcl:relcl advmod amod appos aux aux:pass case cc cc:preconj ccomp "
        "compound compound:prt conj cop csubj dep det det:predet discourse dislocated expl fixed "
        "flat goeswith iobj list mark nmod nmod:desc nmod:poss nmod:unmarked nsubj nsubj:outer "
        "nsubj:pass nummod obj obl obl:agent obl:unmarked orphan parataxis punct reparandum root "
        "vocative xcomp"
    )
)
OUTSIDE_SPEECH, OPENS_SPEECH, IN_SPEECH = range(3)
#: How many values each tag has. `mention` is 1 on an anchor: a mention's head, a name's last
#: word, or a coordination's "and".
TAGS = {"boundary": 3, "tag": len(PENN_TAGS), "mention": 2, "quote": 3, "kind": len(KINDS)}

#: A pointer picks one word for each word, or the word itself for "none". This is its key's width.
POINTERS = {
    "head": 128,  # the Universal Dependencies head, within the sentence
    "start": 64,  # the first and last words of the mention that is anchored here
    "end": 64,
    "link": 192,  # an earlier anchor of the same entity
    "name": 192,  # for a pronoun: a noun of the same entity, on either side, and no predicate
    "speaker": 64,  # for the mark that opens a quotation: a mention of who says it
}
REACH, SPAN_REACH = 768, 96  # in words: of any pointer, and from an anchor to its mention's ends
_STEPS = np.array([1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512])
BUCKETS = 2 * len(_STEPS) + 1


def bucket(offsets: Ints) -> Ints:
    steps = np.searchsorted(_STEPS, np.abs(offsets), side="right")
    return np.asarray(len(_STEPS) + np.sign(offsets) * steps)


def _pointers(*names: str) -> dict[str, int]:
    """Each has a query, a key, a bias for each distance, and a bias for the same spelling."""
    return {name: 2 * POINTERS[name] + BUCKETS + 1 for name in names}


#: The network's two heads, with their hidden widths, and the fields of each one's output in order.
HEADS = {"syntax": 640, "reference": 768}
FIELDS = {
    "syntax": {
        **{name: TAGS[name] for name in ("boundary", "tag", "mention", "quote")},
        "dependent": 128,
        "governor": 128,
        **_pointers("head", "start", "end"),
    },
    "reference": {"kind": TAGS["kind"], **_pointers("link", "name", "speaker")},
}
#: The words that the name pointer answers for.
PRO_FORMS = frozenset(THIRD_PERSON) | SPEAKERS - {"'s"} | words("this that these those")
