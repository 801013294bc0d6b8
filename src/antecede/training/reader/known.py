"""A labelled passage as the decoder sees it, to tell which of the decoder's answers are right."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate

import numpy as np

from antecede.core.text import Text
from antecede.resolvers.base import Request
from antecede.resolvers.decoder.chains import Chain
from antecede.resolvers.decoder.decoding import Decoding, decode
from antecede.resolvers.decoder.linking import Choice, Review
from antecede.resolvers.decoder.markables import read_markables
from antecede.resolvers.decoder.voices import Voices
from antecede.resolvers.decoder.weights import Weights
from antecede.runtime.reader.network import Network
from antecede.training.reader.passages import Passage

_GAPS = ("", " ", "\n", "\n\n")


class Known:
    """It is read once, and can be decoded many times. An entity here is a label's number."""

    def __init__(self, passage: Passage, network: Network, genre: str = "") -> None:
        parts = [_GAPS[gap] + word for word, gap in zip(passage.words, passage.gaps, strict=True)]
        text, labels, self.genre = Text("".join(parts)), passage.labels, genre
        ends = zip(accumulate(map(len, parts)), passage.words, strict=True)
        starts = [text.clean_offset(end - len(word) + 1) - 1 for end, word in ends]
        self.markables = read_markables(Request(text), network.read(text))
        self.voices = Voices(self.markables, ())
        self.entities: dict[int, int] = {}  # by markable
        self.asked: set[int] = set()
        for word in np.flatnonzero((labels["chain"] >= 0) | (labels["asks_link"] > 0)).tolist():
            if (number := self.markables.numbers.get(starts[word])) is not None:
                if self.markables[number].at == starts[word] or number not in self.entities:
                    self.entities[number] = int(labels["chain"][word])
                if labels["asks_link"][word] > 0 or labels["asks_name"][word] > 0:
                    self.asked.add(number)
        self.speakers = {starts[w]: int(s) for w, s in enumerate(labels["speaker"]) if s >= 0}
        self._firsts = {entity: n for n, entity in sorted(self.entities.items(), reverse=True)}
        self._wordings = {(e, self._wording(n)) for n, e in self.entities.items() if e >= 0}
        self._named = {e for n, e in self.entities.items() if self.markables[n].is_noun}

    def _wording(self, number: int) -> str:
        """Its anchor, which is a name's last word."""
        markable = self.markables[number]
        return self.markables.text.clean[markable.at : markable.place[1]].partition(" ")[0].lower()

    def decode(self, weights: Weights, review: Review | None = None) -> Decoding:
        return decode(self.markables, self.voices, weights, review=review)

    def entity_of(self, chain: Chain | None) -> int | None:
        """That of most of a chain's latest nouns, or else of its last member or of one to come."""
        chain = chain and chain.whole
        members = (chain.nouns[-9:] or chain.members[-1:] or [chain.first]) if chain else ()
        votes = Counter(self.entities[n] for n in members if n in self.entities)
        return votes.most_common(1)[0][0] if votes else None

    def right(self, choice: Choice) -> list[bool]:
        """Which candidates are right. None is, where the answer is not known."""
        entity, options = self.entities.get(choice.number), [c.option for c in choice.candidates]
        if entity is None or choice.number not in self.asked:
            return [False] * len(options)
        right = [entity >= 0 and self.entity_of(option) == entity for option in options]
        with_nouns = [r and bool(o and o.nouns) for r, o in zip(right, options, strict=True)]
        if any(right):
            return with_nouns if any(with_nouns) else right
        is_new = entity < 0 or self._firsts[entity] == choice.number
        if is_new and entity in self._named and not self.markables[choice.number].is_noun:
            return right  # Its noun comes later.
        return [is_new and (option is None or not option.members) for option in options]

    def names(self, referent: int, number: int, *, in_words: bool = False) -> bool:
        """Whether one markable is another's referent, or `in_words`, whether it reads as one."""
        entity = self.entities[number]
        alike = (entity, self._wording(referent)) in self._wordings
        return self.entities.get(referent) == entity >= 0 or (
            alike and (in_words or referent not in self.entities)
        )


def known_texts(
    passages: Mapping[str, Sequence[Passage]], network: Network, threads: int
) -> list[Known]:
    listed = [(passage, genre) for genre, own in passages.items() for passage in own]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda pair: Known(pair[0], network, pair[1]), listed))
