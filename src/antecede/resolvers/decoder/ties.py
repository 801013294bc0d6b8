"""Count, over a whole text, the evidence that two names are one person's, or two people's."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, groupby, pairwise, product

from antecede.core.cast import NARRATOR
from antecede.core.pronouns import Family
from antecede.english.names import Name
from antecede.resolvers.decoder.markables import Markable, Markables, Sort
from antecede.resolvers.decoder.voices import CONVERSATION, Speech, Voices

#: A name, or the narrator.
Key = Name | str
Table = defaultdict[Key, defaultdict[Key, float]]
_ANSWERS, _SPOKE_LAST = 0.8, 0.5  # in links: that whoever is called speaks next, or just spoke
_TALK = 1.5  # in meetings: that one speaks straight after the other
_ACTING = 5  # in meetings: that one does something to the other
_STATED = 10  # in links: a sure one within a sentence, as in "Edith, known as Birdie"
_BY_SPELLING = 0.4  # of a link between names that end alike, which a family's all do
_LONGEST_LIST = 12  # names in a sentence


def key_of(markable: Markable, voices: Voices) -> Key | None:
    if markable.name is not None:
        return markable.name
    if markable.sort is Sort.SPEAKER:
        return NARRATOR if voices.is_narration(markable.at) else None
    return None


def _table() -> Table:
    return defaultdict(lambda: defaultdict(float))


class Ties:
    """`same` is counted in links, and `apart` in meetings."""

    def __init__(self, markables: Markables, voices: Voices) -> None:
        self._markables, self._voices = markables, voices
        found = ((number, key_of(markable, voices)) for number, markable in enumerate(markables))
        self.keys = {number: key for number, key in found if key is not None}
        self.counts = Counter(self.keys.values())
        self.same, self.apart = _table(), _table()
        #: The name pointers' weight from "he" and from "she".
        self.called: dict[Key, list[float]] = defaultdict(lambda: [0.0, 0.0])
        self._stands_for: dict[int, dict[Key, float]] = {n: {k: 1.0} for n, k in self.keys.items()}
        self._count_links()
        self._count_meetings()
        self._count_turns()

    def _masses(self, weights: dict[int, float]) -> dict[Key, float]:
        masses: dict[Key, float] = {}
        for number, weight in weights.items():
            for key, share in self._stands_for.get(number, {}).items():
                masses[key] = masses.get(key, 0.0) + weight * share
        return masses

    def _tie(self, table: Table, one: Key, other: Key, weight: float) -> None:
        if one != other:
            table[one][other] += weight
            table[other][one] += weight

    def _count_links(self) -> None:
        markables = self._markables
        for number, markable in enumerate(markables):
            anchor = markable.anchor
            weights = markables.weights(anchor.link if markable.is_noun else anchor.name)
            weights.pop(number, None)
            masses = {k: mass for k, mass in self._masses(weights).items() if mass > 0.05}
            if (key := self.keys.get(number)) is not None:
                for other, mass in masses.items():
                    share = _BY_SPELLING if _end_alike(key, other) else 1
                    self._tie(self.same, key, other, mass * share)
                for near in (n for n, weight in weights.items() if weight > 0.9 and markable.name):
                    if markables[near].name and markables[near].sentence == markable.sentence:
                        self._tie(self.same, key, self.keys[near], _STATED)
            elif masses:
                self._stands_for[number] = masses
                if markable.sort is Sort.THIRD and markable.family < Family.IT:
                    for other, mass in masses.items():
                        self.called[other][markable.family] += mass

    def _count_meetings(self) -> None:
        """One voice names both in one sentence. The narrator meets whoever is in the narration."""
        named = [(markable, markable.name) for markable in self._markables if markable.name]
        voices = self._voices
        for (_, speech), group in groupby(
            named, lambda p: (p[0].sentence, voices.speech_at(p[0].at))
        ):
            keys = {key: markable for markable, key in group}
            for one, other in combinations(keys if len(keys) < _LONGEST_LIST else (), 2):
                acting = keys[one].is_an_argument_with(keys[other])
                self._tie(self.apart, one, other, _ACTING if acting else 1)
            for key in keys if speech is None and NARRATOR in self.counts else ():
                self._tie(self.apart, key, NARRATOR, 1)

    def _called_in(self, speech: Speech) -> Iterator[Key]:
        for number in self._markables.within(*speech[:2]):
            if self._markables[number].head.relation == "vocative" and number in self.keys:
                yield self.keys[number]

    def _count_turns(self) -> None:
        """No one calls themselves by name, and whoever answers to a name bears it."""
        for speeches in (self._voices.quotations, self._voices.turns):
            speakers = [self._masses(self._voices.speakers_of(speech)) for speech in speeches]
            for speech, own in zip(speeches, speakers, strict=True):
                for called in self._called_in(speech):
                    for key, mass in own.items():
                        self._tie(self.apart, called, key, mass**2)
            for (one, its), (other, others) in pairwise(zip(speeches, speakers, strict=True)):
                between = self._voices.text.clean[one.end : other.start]
                if len(between) > CONVERSATION or "\n" not in between:
                    continue
                for (key, mass), (its_hearer, share) in product(its.items(), others.items()):
                    self._tie(self.apart, key, its_hearer, _TALK * (mass * share) ** 2)
                for speech, own, hearers, weight in (
                    (one, its, others, _ANSWERS),
                    (other, others, its, _SPOKE_LAST),
                ):
                    for called in self._called_in(speech):
                        for key, mass in hearers.items():
                            self._tie(self.same, called, key, weight * mass * (1 - own.get(key, 0)))


def _end_alike(one: Key, other: Key) -> bool:
    return isinstance(one, Name) and isinstance(other, Name) and one.words[-1] == other.words[-1]
