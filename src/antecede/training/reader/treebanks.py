"""Label a passage from a CoNLL-U or CoNLL-2012 document."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate

from antecede.core.document import Token
from antecede.core.pronouns import words
from antecede.core.text import Text
from antecede.formats.annotated import Annotated, GoldMention
from antecede.runtime.reader.layout import (
    INSIDE,
    KINDS,
    PENN_TAGS,
    PRO_FORMS,
    RELATIONS,
    SENTENCE,
    TOKEN,
)
from antecede.runtime.reader.words import LINE
from antecede.training.reader.passages import Draft, Passage

_ENDS_A_HEAD = words("of in on at from with for to by who whom whose which that , ( '") | {"'s"}
_NAME_JOINT = re.compile("(?<=[a-z])(?=[A-Z])| ")


class _Labeller:
    """Works on the document's clean text, with any speakers' labels written into it."""

    def __init__(self, annotated: Annotated, label_style: str) -> None:
        document = annotated.document
        self._text = document.text if document else Text(annotated.source)
        self._gold, clean = annotated.gold, self._text.clean
        self._turns = [t for t in document.speakers if t[1]] if document and label_style else []
        self._starts = [start for start, _ in self._turns]
        labels = [
            f"\n{label_style.format(10 + n // 60, n % 60, _NAME_JOINT.sub(' ', who))} "
            for n, (_, who) in enumerate(self._turns)
        ]
        self._shifts = [0, *accumulate(map(len, labels))]
        parts = [
            clean[a:b].replace("\n", "\n\n")
            for a, b in zip([0, *self._starts], [*self._starts, len(clean)], strict=True)
        ]
        self._breaks = [m.start() for m in re.finditer("\n", clean)]
        source = "".join(part + label for part, label in zip(parts, [*labels, ""], strict=True))
        self.draft = Draft(source)
        self._mentions = [mention for chain in self._gold.chains.values() for mention in chain]
        self._tokens: list[Token] = []
        for sentence in document.sentences if document else ():
            base = len(self._tokens)
            self._tokens += [
                t._replace(head=t.head + base) if t.head >= 0 else t for t in sentence.tokens
            ]
        self._token_starts = [token.start for token in self._tokens]
        # Other schemes, such as spaCy's, put the heads elsewhere.
        self._universal = any(t.relation == "root" for t in self._tokens)

    def _word(self, offset: int) -> int:
        shift = self._shifts[bisect_right(self._starts, offset)] + bisect_left(self._breaks, offset)
        return self.draft.at(offset + shift)

    def label_syntax(self) -> None:
        draft = self.draft
        for token in reversed(self._tokens):  # Of two tokens in one word, the first stays.
            word = self._word(token.start)
            draft.set(slice(word + 1, self._word(token.end - 1) + 1), boundary=INSIDE)
            draft.set(word, boundary=TOKEN if token.position else SENTENCE, head=-1, relation=-1)
            draft.set(word, tag=PENN_TAGS.index(token.tag) if token.tag in PENN_TAGS else -1)
            head = self._word(self._tokens[token.head].start) if token.head >= 0 else word
            known = [
                r for r in (token.relation, token.relation.partition(":")[0]) if r in RELATIONS
            ]
            if self._universal and known and (head == word) == (token.relation == "root"):
                draft.set(word, head=head, relation=RELATIONS.index(known[0]))

    def label_chains(self) -> None:
        draft, clean_offset = self.draft, self._text.clean_offset
        chains = list(self._gold.chains.values())
        mentions = [(m, number) for number, chain in enumerate(chains) for m in chain]
        # Where entities that are mentioned once are marked, what is unmarked is no mention.
        complete = any(len(chain) == 1 for chain in chains) and any(m.kind for m, _ in mentions)
        if complete:
            draft.set(slice(None), mention=0)
        own_chains: dict[str, Counter[int]] = defaultdict(Counter)
        for mention, chain in sorted(mentions, key=lambda pair: pair[0].end - pair[0].start):
            start, end = clean_offset(mention.start), clean_offset(mention.end)
            first, last = self._word(start), self._word(end - 1)
            anchor, noun = self._anchor(mention) if self._universal else self._guess(first, last)
            if draft.labels["chain"][anchor] < 0:
                kind = KINDS.index(mention.kind) if mention.kind in KINDS else -1
                draft.add_mention(anchor, chain, noun=noun, start=first, end=last, kind=kind)
                draft.set(anchor, mention=1)
            if (turn := bisect_right(self._starts, start)) and draft.words[anchor] in ("I", "my"):
                own_chains[self._turns[turn - 1][1]][chain] += 1
        self._label_speakers(own_chains, len(chains))
        expletives = {self._word(clean_offset(start)) for start in self._gold.expletives}
        for i, word in enumerate(draft.words):
            unmarked = word.lower() == "it" and draft.labels["mention"][i] == 0
            if chains and (unmarked or i in expletives):
                draft.add_mention(i, -1, noun=False, mention=0)

    def _label_speakers(self, own_chains: dict[str, Counter[int]], unused: int) -> None:
        draft = self.draft
        for (start, who), shift in zip(self._turns, self._shifts, strict=False):
            own_chains[who][unused + list(own_chains).index(who)] += 0
            opening = draft.at(start + shift + bisect_left(self._breaks, start) + 1)
            anchor = self._word(start) - 2  # before the colon
            first = max(opening, anchor - len(_NAME_JOINT.findall(who)))
            chain = own_chains[who].most_common(1)[0][0]
            draft.add_mention(anchor, chain, noun=True, start=first, end=anchor, mention=1, kind=0)
            draft.set(opening, boundary=SENTENCE)
            draft.passage.gaps[opening] = LINE

    def _anchor(self, mention: GoldMention) -> tuple[int, bool]:
        """A mention's anchor, and whether it can name its entity: a noun that is no predicate."""
        tokens = self._tokens
        first, last = (
            bisect_left(self._token_starts, self._text.clean_offset(offset))
            for offset in (mention.start, mention.end)
        )
        inside = range(min(first, len(tokens) - 1), max(last, min(first + 1, len(tokens))))

        def under(parents: Sequence[int], relation: str, among: range = inside) -> list[int]:
            return [
                i for i in among if tokens[i].head in parents and tokens[i].relation == relation
            ]

        heads = [i for i in inside if tokens[i].head not in inside]
        head = next((i for i in heads if tokens[i].relation != "punct"), heads[0])
        tag = tokens[head].tag
        nearby = range(max(0, head - 30), min(len(tokens), head + 30))
        predicate = bool(under([head], "cop", nearby))
        conjuncts = under([head], "conj")
        if (joints := under(conjuncts, "cc")) and tag.startswith(("NN", "PRP")):
            joint = self._text.span(tokens[joints[-1]].start, tokens[joints[-1]].end).start
            is_group = any(joint < other.start < mention.end for other in self._mentions)
            if tag.startswith("NNP") and not is_group:  # "Marks and Spencer" is one name.
                return self._word(tokens[conjuncts[-1]].start), True
            return self._word(tokens[joints[-1]].start), not predicate
        name = [i for i in under([head], "flat") if tokens[i].tag.startswith("NNP")]
        noun = tag.startswith("NNP") or (tag in ("NN", "NNS", "CD") and not predicate)
        return self._word(tokens[max([head, *name])].start), noun

    def _guess(self, first: int, last: int) -> tuple[int, bool]:
        """With no dependencies, the anchor is the last word before any modifier, or an "and"."""
        lower = [word.lower() for word in self.draft.words[first : last + 1]]
        end = next((i for i in range(1, len(lower)) if lower[i] in _ENDS_A_HEAD), len(lower))
        while "'s" in lower[end : end + 1] and end + 1 < len(lower):  # "Ana's dog"
            rest = range(end + 2, len(lower))
            end = next((i for i in rest if lower[i] in _ENDS_A_HEAD), len(lower))
        anchor = max((i for i in range(end) if lower[i][0].isalnum()), default=0)
        anchor = lower.index("and") if "and" in lower[1:end] else anchor
        return first + anchor, lower[anchor] not in PRO_FORMS


def from_annotated(annotated: Annotated, label_style: str = "") -> Passage:
    """`label_style` writes each speaker's name in. It is a format for hour, minute and name."""
    labeller = _Labeller(annotated, label_style)
    labeller.label_syntax()
    labeller.label_chains()
    return labeller.draft.passage
