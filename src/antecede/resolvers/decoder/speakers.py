"""Who says each quotation, and to whom. So also who "I" and "you" are."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import exp

from antecede.resolvers.decoder.chains import Chain, Chains
from antecede.resolvers.decoder.markables import Markables, Sort
from antecede.resolvers.decoder.voices import CONVERSATION, Speech, Voices
from antecede.resolvers.decoder.weights import (
    Candidate,
    Features,
    Weights,
    heaviest,
    logged,
    score,
    weigh,
)

Speaker = Chain | None
#: Who speaks, and who spoke before them.
State = tuple[Speaker, Speaker]
_TAG_REACH = 30  # characters from a quotation to its tag's subject
_LONGEST_PARAGRAPH = 4000  # A longer one is a text that lost its paragraphs.
_NEIGHBOURS, _BEAM = 3, 16


@dataclass(slots=True)
class Utterance:
    """A speech, with the evidence for each possible speaker."""

    speech: Speech
    #: How it follows the speech before: "goes_on" in one paragraph, "again" in the next, "" where
    #: that tells nothing, and None at the start of a conversation.
    follows: str | None
    pointed: dict[int, float] = field(default_factory=dict)
    candidates: dict[Speaker, Features] = field(default_factory=dict)
    vocatives: set[Chain] = field(default_factory=set)
    tag: int | None = None
    speaker: Speaker = None
    probability: float = 0.0
    addressees: list[Candidate[Speaker]] = field(default_factory=list)

    @property
    def addressee(self) -> Speaker:
        return self.addressees[0].option if self.addressees else None


def _steps(
    utterance: Utterance, states: Iterable[State], weights: Mapping[str, float]
) -> Iterator[tuple[State, State, float]]:
    """From each state to each that the utterance may leave, with the step's weight."""
    own = [(who, exp(score(weights, f))) for who, f in utterance.candidates.items()]
    follows = utterance.follows
    same, returns = exp(weights[follows]) if follows else 1.0, exp(weights["returns"])
    for state in states:
        last, before = (None, None) if follows is None else state
        for who, weight in own:
            if who is not None and who is last:
                weight *= same
            elif who is not None and who is before and follows != "goes_on":
                weight *= returns
            yield state, (who, before if who is last else last), weight


def marginals(
    utterances: Sequence[Utterance], weights: Mapping[str, float]
) -> list[dict[Speaker, float]]:
    """Each one's chance of each speaker, given all the others: the forward-backward algorithm.

    The steps are worked out anew on the way back, since a book's would fill the memory.
    """
    forwards: list[dict[State, float]] = [{(None, None): 1.0}]
    for utterance in utterances:
        reached = defaultdict[State, float](float)
        for state, following, weight in _steps(utterance, forwards[-1], weights):
            reached[following] += forwards[-1][state] * weight
        total = sum(reached.values())
        forwards.append({state: reached[state] / total for state in heaviest(reached, _BEAM)})
    backward, found = dict.fromkeys(forwards[-1], 1.0), list[dict[Speaker, float]]()
    for utterance in reversed(utterances):
        forward = forwards.pop()
        shares, earlier = defaultdict[Speaker, float](float), defaultdict[State, float](float)
        total = sum(mass * backward.get(state, 0.0) for state, mass in forward.items())
        for state, mass in forward.items():
            shares[state[0]] += mass * backward.get(state, 0.0) / total
        for state, following, weight in _steps(utterance, forwards[-1], weights):
            if following in forward:
                earlier[state] += weight * backward.get(following, 0.0) / total
        largest = max(earlier.values())
        backward = {state: mass / largest for state, mass in earlier.items()}
        found.append(shares)
    return found[::-1]


class Speakers:
    def __init__(
        self, markables: Markables, voices: Voices, chains: Chains, weights: Weights
    ) -> None:
        self._markables, self._voices, self._chains = markables, voices, chains
        self._weights, clean = weights, voices.text.clean
        self._breaks = [-1, *(i for i, c in enumerate(clean) if c == "\n"), len(clean)]
        self.quotations, self.turns, self.letters = (
            self._utterances(speeches)
            for speeches in (voices.quotations, voices.turns, voices.letters)
        )

    def settle(self) -> None:
        """Turns come first, since a quotation within one may be tagged "I said"."""
        by_key: dict[str, Chain] = {}
        for turn in (*self.turns, *self.letters):
            label, key = turn.speech.label, turn.speech.key
            named = Chain(character=True) if label is None else self._chains[label]
            turn.speaker, turn.probability = by_key.setdefault(key, named), 1.0
        self._settle_participants(self.turns)
        self._settle_participants(self.letters)
        self._gather_evidence(self.quotations)
        found = marginals(self.quotations, self._weights["speakers"])
        for utterance, shares in zip(self.quotations, found, strict=True):
            utterance.speaker = max(shares, key=shares.__getitem__)
            utterance.probability = shares[utterance.speaker]
        self._settle_participants(self.quotations)

    def _utterances(self, speeches: Sequence[Speech]) -> list[Utterance]:
        utterances = []
        for before, speech in zip([None, *speeches], speeches, strict=False):
            utterance = Utterance(speech, before and self._follows(before, speech))
            for number in self._markables.within(speech.start, speech.end):
                if self._markables[number].head.relation == "vocative":
                    utterance.vocatives.add(self._chains[number])
            utterances.append(utterance)
        return utterances

    def _follows(self, before: Speech, speech: Speech) -> str | None:
        between = self._voices.text.clean[before.end : speech.start]
        if len(between) > CONVERSATION:
            return None
        if not between.strip():
            return "again"
        if "\n" in between:
            return "again" if between.count("\n") == 1 else ""
        after = bisect_right(self._breaks, speech.start)
        lost = self._breaks[after] - self._breaks[after - 1] > _LONGEST_PARAGRAPH
        return "" if lost and between.rstrip()[-1] in ".?!" else "goes_on"

    def _tag(self, speech: Speech) -> int | None:
        """The subject in 'she said' or 'said Lucy', straight after a quotation."""
        clean, markables = self._voices.text.clean, self._markables
        if clean[speech.end - 2] == "." and not clean[speech.end + 1 : speech.end + 2].islower():
            return None
        for number in markables.within(speech.end, speech.end + _TAG_REACH):
            subject = markables[number]
            between = clean[speech.end : subject.place[0]]
            if subject.head.relation == "nsubj" and not {*between} & {*'\n".'}:
                return number
        return None

    def _gather_evidence(self, utterances: Sequence[Utterance]) -> None:
        markables, chains = self._markables, self._chains
        masses, nobody = [], []
        for utterance in utterances:
            speech, opening = utterance.speech, markables.openings.get(utterance.speech.start)
            inside = markables.within(speech.start, speech.end)
            pointer = markables.weights(opening.speaker) if opening else {}
            utterance.pointed = {
                n: w for n, w in pointer.items() if n not in inside or markables[n].is_noun
            }
            utterance.tag = self._tag(speech)
            masses.append(chains.masses(utterance.pointed))
            nobody.append(dict(opening.speaker.items()).get(speech.start, 0.0) if opening else 0.1)
        for number, (utterance, own) in enumerate(zip(utterances, masses, strict=True)):
            near = _around(utterances, number)
            beside = [
                utterances[n]
                for n in near
                if abs(n - number) == 1 and _is_a_turn(utterances, n, number)
            ]
            answers = {chain for one in beside for chain in one.vocatives}
            tag = {} if utterance.tag is None else chains.masses({utterance.tag: 1.0})
            inside = markables.within(*utterance.speech[:2])
            spoken_of = {chains[n] for n in inside if markables[n].sort is Sort.THIRD}
            called = utterance.vocatives | spoken_of
            likely = [*heaviest(own, 3), *tag, *(c for n in near for c in heaviest(masses[n], 1))]
            likely += sorted(answers, key=lambda chain: chain.members[:1])
            utterance.candidates = {None: {"pointer": logged(nobody[number]), "nobody": 1.0}}
            for chain in likely:
                utterance.candidates[chain] = {
                    "pointer": logged(own.get(chain, 0.0) + 0.01),
                    "tag": tag.get(chain, 0.0),
                    "called": float(chain in called),
                    "answers": float(chain in answers),
                }

    def _settle_participants(self, utterances: Sequence[Utterance]) -> None:
        markables, chains = self._markables, self._chains
        for number, utterance in enumerate(utterances):
            speech = utterance.speech
            own = [
                n
                for n in markables.within(speech.start, speech.end)
                if markables[n].sort in (Sort.SPEAKER, Sort.HEARER)
                and self._voices.speech_at(markables[n].at) is speech
                and (not speech.key or self._voices.quoted.holding(markables[n].at) is None)
            ]
            hearers = [n for n in own if markables[n].sort is Sort.HEARER]
            self._weigh_addressees(utterances, number, hearers)
            for n in own:
                who = utterance.addressee if n in hearers else utterance.speaker
                if who is not None and markables[n].anchor.mention > 0.3:
                    chains.move(n, who)

    def _weigh_addressees(
        self, utterances: Sequence[Utterance], number: int, hearers: Sequence[int]
    ) -> None:
        utterance, pointed = utterances[number], defaultdict[Speaker, float](float)
        for hearer in hearers:
            names = self._markables.weights(self._markables[hearer].anchor.name)
            names.pop(hearer, None)
            for chain, mass in self._chains.masses(names).items():
                pointed[chain] += mass / len(hearers)
        near = [
            n
            for n in _around(utterances, number, 6)
            if utterances[n].speaker not in (None, utterance.speaker)
        ]
        last = [utterances[n].speaker for n in near if n < number][-1:]
        following = [utterances[n].speaker for n in near if n > number][:1]
        called = sorted(utterance.vocatives, key=lambda chain: chain.members[:1])
        for who in dict.fromkeys([None, *heaviest(pointed, 2), *called, *last, *following]):
            if who is None and near and _is_a_conversation(utterances, number):
                continue
            features = {
                "pointer": logged(pointed[who] + 0.03),
                "vocative": float(who in called and bool(who and who.character)),
                "spoke_last": float(who in last),
                "speaks_next": float(who in following),
                "nobody": float(who is None),
            }
            if who is None or who is not utterance.speaker:
                utterance.addressees.append(Candidate(who, features))
        weigh(self._weights["addressees"], utterance.addressees)


def _around(utterances: Sequence[Utterance], number: int, reach: int = _NEIGHBOURS) -> list[int]:
    """The others of its conversation that are nearest, in order."""
    first = last = number
    while first > number - reach and utterances[first].follows is not None:
        first -= 1
    while (
        last < min(number + reach, len(utterances) - 1) and utterances[last + 1].follows is not None
    ):
        last += 1
    return [near for near in range(first, last + 1) if near != number]


def _is_a_conversation(utterances: Sequence[Utterance], number: int) -> bool:
    """Someone speaks again after another, as those whom a newspaper quotes seldom do."""
    near = sorted([number, *_around(utterances, number)])
    turns = [who for who, _ in groupby(utterances[n].speaker for n in near) if who is not None]
    return bool(utterances[number].speech.key) or len(set(turns)) < len(turns)


def _is_a_turn(utterances: Sequence[Utterance], one: int, other: int) -> bool:
    return utterances[max(one, other)].follows != "goes_on"
