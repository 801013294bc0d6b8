"""A labelled text as the reader sees it: words, and an array for each label."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from antecede.core.errors import InputError
from antecede.core.pronouns import THIRD_PERSON, words
from antecede.core.text import Text
from antecede.formats.marked import Marked
from antecede.runtime.reader.layout import (
    IN_SPEECH,
    OPENS_SPEECH,
    OUTSIDE_SPEECH,
    PENN_TAGS,
    PRO_FORMS,
    TAGS,
    Ints,
)
from antecede.runtime.reader.words import GLUED, split

PLACES = ("head", "start", "end")  # the labels that are indexes of words
#: `noun` marks what the name pointer may pick, `asks_link` and `asks_name` weigh a word's loss,
#: and `hidden` words are no candidates. -1 is unknown.
LABELS = (
    *TAGS,
    *PLACES,
    *("relation", "chain", "speaker", "noun", "asks_link", "asks_name", "hidden"),
)
_EMPTY_WORDS = words("the a an of") | PRO_FORMS


class Change(NamedTuple):
    """Put `text` for the words from `start` up to `end`. Its last word takes `heir`'s labels."""

    start: int
    end: int
    text: str = ""
    heir: int = -1


@dataclass(slots=True)
class Passage:
    words: list[str]
    gaps: Ints
    labels: dict[str, Ints]
    #: Whether it was changed so that its pronouns are no longer where an author would put them.
    altered: bool = False

    @property
    def size(self) -> int:
        """Its words as people count them: those with a space before them."""
        return int(np.count_nonzero(self.gaps[1:] != GLUED)) + 1

    def cut(self, start: int, end: int) -> "Passage":
        labels = {name: values[start:end].copy() for name, values in self.labels.items()}
        for name in PLACES:
            inside = (labels[name] >= start) & (labels[name] < end)
            labels[name] = np.where(inside, labels[name] - start, -1)
        labels["relation"][labels["head"] < 0] = -1
        return Passage(self.words[start:end], self.gaps[start:end].copy(), labels, self.altered)

    def edited(self, changes: Iterable[Change]) -> "Passage":
        """Changes must not overlap. A new word has no labels, unless it is an heir."""
        by_start = {change.start: change for change in changes}
        spelled, gaps, sources = list[str](), list[int](), list[int]()
        firsts, lasts = np.full((2, len(self.words) + 1), -1)  # of each old word, and of -1
        old, gap = 0, GLUED
        while old < len(self.words):
            change = by_start.get(old) or Change(old, old + 1, self.words[old], old)
            found = list(split(Text(change.text))) if old in by_start else None
            new = [change.text] if found is None else [word.text for word in found]
            gap = max(gap, int(self.gaps[old]))
            if new:
                firsts[change.start : change.end] = len(spelled)
                spelled += new
                gaps += [gap, *(word.gap for word in (found or [])[1:])]
                sources += [-1] * (len(new) - 1) + [change.heir]
                lasts[change.start : change.end] = len(spelled) - 1
            gap = GLUED if new else max(gap, self.gaps[old : change.end].max())  # Spaces stay.
            old = change.end
        labels = {name: np.append(values, -1)[sources] for name, values in self.labels.items()}
        for name, places in (("head", lasts), ("start", firsts), ("end", lasts)):
            labels[name] = places[labels[name]]
        for change in (c for c in by_start.values() if firsts[c.start] < lasts[c.start]):
            first, last = firsts[change.start], lasts[change.start]
            labels["boundary"][[first, last]] = self.labels["boundary"][change.start], -1
            labels["mention"][first:last] = 0
            labels["quote"][first:last] = labels["quote"][last]
            labels["head"][(labels["head"] == last) | (np.arange(len(spelled)) == last)] = -1
        labels["relation"][labels["head"] < 0] = -1
        return Passage(spelled, np.array(gaps, np.int64), labels, self.altered)


class Draft:
    """A passage while it is being labelled, by offsets into its source."""

    def __init__(self, source: str) -> None:
        self.text = Text(source)
        found = list(split(self.text))
        self.words, self._starts = [word.text for word in found], [word.start for word in found]
        self.labels = {name: np.full(len(found), -1) for name in LABELS}
        self.passage = Passage(self.words, np.array([word.gap for word in found]), self.labels)

    def at(self, offset: int) -> int:
        """The word that holds the character at this offset."""
        return max(0, bisect_right(self._starts, self.text.clean_offset(offset)) - 1)

    def set(self, word: int | slice, **labels: int) -> None:
        for name, value in labels.items():
            self.labels[name][word] = value

    def add_mention(self, anchor: int, chain: int, *, noun: bool, **labels: int) -> None:
        asks_name = self.words[anchor].lower() in PRO_FORMS
        self.set(anchor, chain=chain, noun=noun, asks_link=1, asks_name=asks_name, **labels)

    def add_quote(self, start: int, end: int, speaker: int) -> None:
        self.set(slice(self.at(start), self.at(end - 1) + 1), quote=IN_SPEECH)
        self.set(self.at(start), quote=OPENS_SPEECH, speaker=speaker)


def from_marked(marked: Marked) -> Passage:
    draft = Draft(marked.source)
    for end, entity in marked.anchors:
        anchor = draft.at(end - 1)
        noun = draft.words[anchor].lower() not in PRO_FORMS
        draft.add_mention(anchor, entity or -1, noun=noun, mention=bool(entity))
    for end, tag in marked.tags:
        if tag not in PENN_TAGS:
            raise InputError(f"{marked.place}: {tag} is no Penn tag. Use one such as VBZ.")
        draft.set(draft.at(end - 1), tag=PENN_TAGS.index(tag))
    if marked.quotes:
        draft.set(slice(None), quote=OUTSIDE_SPEECH)
    for start, end, speaker in marked.quotes:
        draft.add_quote(start, end, speaker or -1)
    return draft.passage


def from_chains(row: Mapping[str, Any]) -> Passage:
    """An excerpt of LitBank with its quotations. Only people, places and the like are labelled."""
    draft = Draft(row["text"])
    chains, spelled = draft.labels["chain"], draft.words
    mentions = [(m, chain) for chain, members in enumerate(row["chains"]) for m in members]
    for mention, chain in sorted(mentions, key=lambda pair: np.ptp(pair[0]["span"])):
        start, end = draft.at(mention["span"][0]), draft.at(mention["span"][1] - 1)
        anchor = draft.at(mention["core"][1] - 1)
        while anchor > start and not spelled[anchor][0].isalnum():
            anchor -= 1
        noun = mention["kind"] == "noun" and spelled[anchor].lower() not in PRO_FORMS
        if chains[anchor] >= 0:  # A coordination has the head of its first member.
            joints = (i for i in range(anchor, end) if spelled[i] in ("and", "or"))
            anchor, noun = next(joints, anchor), True
        if chains[anchor] < 0:
            draft.add_mention(anchor, chain, noun=noun, start=start, end=end)
    draft.set(slice(None), quote=OUTSIDE_SPEECH)
    for quote in row.get("quotes", []):
        draft.add_quote(quote["span"][0], quote["span"][1], quote["chain"])
    return draft.passage


def from_choice(
    text: str, offset: int, right: str, wrong: str, *, names_only: bool = False
) -> Passage | None:
    """One pronoun, and the phrases that it does and does not refer to. All else is unknown."""

    def content(phrase: str) -> set[str]:
        return set(re.findall(r"[^\W_]+", phrase.lower())) - _EMPTY_WORDS - {"s"}

    draft, own = Draft(text), content(right)
    wanted, pronoun, chains = own - content(wrong), draft.at(offset), draft.labels["chain"]
    for i, word in enumerate(draft.words):
        lower = word.lower()
        if lower in wanted:
            draft.set(i, chain=0, noun=1)
        elif lower in PRO_FORMS or lower in own or (names_only and not word[0].isupper()):
            draft.set(i, hidden=1)
    if chains.max() < 0 or draft.words[pronoun].lower() not in THIRD_PERSON:
        return None
    draft.set(pronoun, asks_link=2 * bool((chains[:pronoun] == 0).any()), chain=0, asks_name=2)
    return draft.passage
