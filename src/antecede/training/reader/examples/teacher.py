"""Label raw text with what a reader is sure of. Those labels then outlive the cues behind them."""

from collections import Counter, defaultdict

import numpy as np

from antecede.core.pronouns import THIRD_PERSON, Family
from antecede.english.quotations import speeches
from antecede.runtime.reader.layout import (
    INSIDE,
    OPENS_SPEECH,
    OUTSIDE_SPEECH,
    PENN_TAGS,
    PRO_FORMS,
    RELATIONS,
    SENTENCE,
    TOKEN,
)
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.reading import Anchor, Pointer, Reading
from antecede.runtime.reader.words import PARAGRAPH, split
from antecede.training.reader.examples.hiding import tagged_speeches
from antecede.training.reader.passages import Draft, Passage

_CERTAIN, _SURE, _LIKELY, _AGAINST = 0.95, 0.85, 0.4, 0.15


def labelled_by(network: Network, source: str) -> Passage:
    labeller = _Labeller(source)
    readings = list(network.read(labeller.draft.text))
    for reading in readings:
        labeller.label_syntax(reading)
        for offset, anchor in reading.anchors.items():
            labeller.label_mention(labeller.numbers[offset], anchor)
    labeller.label_speakers(readings)
    return labeller.draft.passage


def _are_kin(name: str, other: str) -> bool:
    one, two = name.split(), other.split()
    return one[-1] == two[-1] and one[0] != two[0] and {one[0], two[0]} <= {"Mr", "Mrs", "Miss"}


class _Labeller:
    """A mention whose entity is in doubt is hidden: it is then neither right nor wrong."""

    def __init__(self, source: str) -> None:
        self.draft = Draft(source)
        found = list(split(self.draft.text))
        self.numbers = {word.start: i for i, word in enumerate(found)}
        self._by_end = {word.end: i for i, word in enumerate(found)}
        self._chains = self.draft.labels["chain"]
        self._genders: dict[int, Family] = {}
        self._named: dict[str, int] = {}
        self.draft.set(slice(None), boundary=INSIDE, mention=0, quote=OUTSIDE_SPEECH)

    def label_syntax(self, reading: Reading) -> None:
        for sentence in reading.sentences:
            for position, token in enumerate(sentence):
                head = token if token.head < 0 else sentence[token.head]
                self.draft.set(
                    self.numbers[token.start],
                    boundary=TOKEN if position else SENTENCE,
                    tag=PENN_TAGS.index(token.tag),
                    head=self.numbers[head.start],
                    relation=RELATIONS.index(token.relation),
                )

    def _masses(self, pointer: Pointer, word: int) -> Counter[int]:
        """By chain. The word's own number stands for "none"."""
        masses = Counter[int]()
        for offset, weight in pointer.items():
            other = self.numbers[offset]
            if other == word or self._chains[other] >= 0:
                masses[word if other == word else int(self._chains[other])] += weight  # type: ignore[assignment]
        return masses

    def label_mention(self, word: int, anchor: Anchor) -> None:
        draft, lower = self.draft, self.draft.words[word].lower()
        if anchor.mention < 0.5:
            draft.set(word, mention=-1, hidden=anchor.mention > 0.1)
            return
        start, end = self.numbers[anchor.start], self._by_end[anchor.end]
        draft.set(word, mention=1, start=start, end=end, kind=int(anchor.kinds.argmax()))
        links = self._masses(anchor.link, word)
        if lower in PRO_FORMS:
            chain = self._pronoun(word, links, self._masses(anchor.name, word))
        else:
            chain = self._noun(word, start, links)
        if chain is None:
            draft.set(word, hidden=1)
            return
        draft.set(word, chain=chain, noun=lower not in PRO_FORMS)
        family = THIRD_PERSON[lower].family if lower in THIRD_PERSON else None
        if family in (Family.HE, Family.SHE):
            self._genders[chain] = family
            named = ((self._chains == chain) & (draft.labels["noun"] > 0)).any()
            draft.set(word, asks_link=chain != word, asks_name=int(named))

    def _noun(self, word: int, start: int, links: Counter[int]) -> int:
        """The same name is the same entity. Other words need a link that leaves no doubt."""
        spelled = self.draft.words[start : word + 1]
        name = " ".join(spelled) if spelled[-1].istitle() and spelled[0].istitle() else ""
        best, mass = (links.most_common(1) or [(word, 0)])[0]
        alike = any(
            self.draft.words[i] == spelled[-1] for i in np.flatnonzero(self._chains == best)
        )
        # It is too quick to take "Mrs. Ashby" for "Mr. Ashby".
        if name and len(spelled) > 1 and any(_are_kin(name, other) for other in self._named):
            mass = 0
        chain = self._named.get(name, best if mass > (_LIKELY if alike else _CERTAIN) else word)
        if name:
            self.draft.set(word, asks_link=name in self._named)
            self._named[name] = chain
        return chain

    def _pronoun(self, word: int, links: Counter[int], names: Counter[int]) -> int | None:
        """One pointer must be sure, and the other must not disagree."""
        form = THIRD_PERSON.get(self.draft.words[word].lower())
        if form and form.family < Family.IT:
            for masses in (links, names):
                for chain in [
                    c for c in masses if self._genders.get(c, form.family) != form.family
                ]:
                    del masses[chain]
        for one, other in ((names, links), (links, names)):
            for chain, mass in one.most_common(1):
                against = other.total() - other[chain] - other[word]
                if mass > _SURE and against < _AGAINST and (chain != word or one is links):
                    return chain
        return None

    def label_speakers(self, readings: list[Reading]) -> None:
        """Only a tag is trusted. It holds for its paragraph's speeches, and for their "I"."""
        draft, labels = self.draft, self.draft.labels
        speech = {at: one.speech for reading in readings for at, one in reading.openings.items()}
        for place in speeches(draft.text, speech.get):
            span = draft.text.span(*place)
            draft.add_quote(span.start, span.end, -1)
        paragraphs, speakers = np.cumsum(draft.passage.gaps == PARAGRAPH), defaultdict(set)
        for _, after, tag in tagged_speeches(draft.passage):
            last = after + tag.string.count(" ", 0, tag.end("who"))
            speakers[paragraphs[after]].add(self._chains[last])
        for paragraph, (speaker, *others) in speakers.items():
            for word in np.flatnonzero((paragraphs == paragraph) & (labels["quote"] > 0)).tolist():
                if others or speaker < 0:
                    break
                if labels["quote"][word] == OPENS_SPEECH:
                    draft.set(word, speaker=speaker)
                elif draft.words[word] in ("I", "me", "my") and self._chains[word] == speaker:
                    draft.set(word, asks_link=1, asks_name=1)
