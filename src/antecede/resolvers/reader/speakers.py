"""The third stage: who says each quotation, by the pointer, the speech verb and the turns."""

import re
from bisect import bisect_right
from typing import NamedTuple

from antecede.core.mention import Role
from antecede.core.pronouns import words
from antecede.resolvers.reader.ledger import Ledger
from antecede.resolvers.reader.nodes import Form, Node
from antecede.resolvers.reader.voices import Voices
from antecede.resolvers.reader.weighing import NOBODY, Contender, Scales, add, heaviest, logged

PRIOR = {
    "pointer": 0.6,
    "inner_i": 0.8,
    "tag": 3.5,
    "goes_on": 3.0,
    "same_paragraph": 2.0,
    "just_spoke": -1.5,
    "turn": 1.5,
    "spoken_of": -2.5,
    "addressed": 1.0,
    "beat": 1.0,
    "inanimate": -1.5,
    "unnamed": -0.5,
    "nobody": -2.0,
}
FIRST_PERSON = words("i me my mine myself")
_SPEECH_VERBS = words(
    "add admit agree announce answer ask assent begin call complain conclude confess continue cry "
    "declare demand echo ejaculate enquire exclaim explain falter gasp growl grumble inquire "
    "insist interpose interrupt laugh murmur mutter note observe offer order persist plead protest "
    "pursue rejoin remark repeat reply respond resume retort return roar say scream shout sigh "
    "snap sob stammer state suggest tell think urge warn whisper write yell"
)
_ENDS_A_SENTENCE = re.compile(r"[!?]|(?<!Mr)(?<!Mrs)(?<!Dr)\.")
_TAG_REACH, _BEAT_REACH, _CONVERSATION = 45, 250, 700  # in characters
_LONGEST_PARAGRAPH = 4000  # A longer one is a text that lost its paragraphs.


class Speaker(NamedTuple):
    entity: int  # or NOBODY
    probability: float


def addressed_in(ledger: Ledger, start: int, end: int) -> set[int]:
    """The entities that a stretch calls by name, as in "Come in, Ana"."""
    inside = ledger.graph.within(start, end)
    return {ledger.entities[n] for n in inside if ledger.nodes[n].head.relation == "vocative"}


class Speakers:
    def __init__(self, ledger: Ledger, scales: Scales, voices: Voices) -> None:
        self._ledger, self._scales, self._voices = ledger, scales, voices
        self._places, clean = voices.quotations.places, ledger.text.clean
        self._breaks = [-1, *(m.start() for m in re.finditer("\n", clean)), len(clean)]
        self.speakers: list[Speaker] = []

    def settle(self) -> None:
        for number in range(len(self._places)):
            best = self._scales.weigh("speakers", number, self._contenders(number))[0]
            self.speakers.append(Speaker(best.entity, best.probability))

    def _contenders(self, number: int) -> list[Contender]:
        ledger, graph, (start, end) = self._ledger, self._ledger.graph, self._places[number]
        inside = graph.within(start, end)
        opening = graph.openings.get(start)
        pointer = graph.weights(opening.speaker) if opening else {}
        pointed = ledger.masses({n: w for n, w in pointer.items() if n not in inside})
        selves = [n for n in inside if ledger.nodes[n].head.lower in FIRST_PERSON]
        inner: dict[int, float] = {}
        for n in selves:
            for entity, mass in ledger.masses(
                graph.weights(ledger.nodes[n].anchor.name), n
            ).items():
                add(inner, entity, mass / len(selves))
        cues = self._from_narration(number) | self._from_turns(number)
        cues["spoken_of"] = {
            ledger.entities[n]
            for n in inside
            if ledger.nodes[n].form in (Form.THIRD, Form.NAME)
            and ledger.nodes[n].role is not Role.PREDICATE
        }
        entities = [*heaviest(pointed, 4), *heaviest(inner, 2)]
        entities += [e for cue, own in cues.items() if cue != "spoken_of" for e in sorted(own)]
        nobody = logged(dict(opening.speaker.items()).get(start, 0) if opening else 0.1)
        contenders = [Contender(NOBODY, {"pointer": nobody, "nobody": 1})]
        for entity in (entity for entity in dict.fromkeys(entities) if entity != NOBODY):
            profile = ledger.profile(entity)
            features = {cue: float(entity in own) for cue, own in cues.items()}
            features["pointer"] = logged(pointed.get(entity, 0))
            features["inner_i"] = inner.get(entity, 0)
            features["inanimate"] = bool(profile.nouns) and profile.animate < 0.3
            features["unnamed"] = not profile.nouns
            contenders.append(Contender(entity, features))
        return contenders

    def _paragraph(self, offset: int) -> tuple[int, int]:
        after = bisect_right(self._breaks, offset)
        return self._breaks[after - 1] + 1, self._breaks[after]

    def _from_narration(self, number: int) -> dict[str, set[int]]:
        """The subject of a speech verb beside the quotation, and of a sentence around it."""
        ledger, clean, (start, end) = self._ledger, self._ledger.text.clean, self._places[number]
        first = max(self._paragraph(start)[0], self._places[number - 1][1] if number else 0)
        last = min(
            [self._paragraph(end - 1)[1], *(a for a, _ in self._places[number + 1 : number + 2])]
        )

        def subjects(a: int, b: int) -> list[tuple[int, Node]]:
            found = ((n, ledger.nodes[n]) for n in ledger.graph.within(a, b))
            return [(ledger.entities[n], node) for n, node in found if node.role is Role.SUBJECT]

        before = subjects(max(first, start - _BEAT_REACH), start)
        after = subjects(end, min(last, end + _BEAT_REACH))
        runs_on = clean[end - 2 : end - 1] != "." or clean[end + 1 : end + 2].islower()
        leads_in = clean[max(0, start - 3) : start].rstrip().endswith((",", ":", "-", "—"))
        tags = [
            entity
            for entity, node in after[:1] * runs_on
            if node.verb in _SPEECH_VERBS and node.place[0] - end < _TAG_REACH
        ] or [entity for entity, node in before * leads_in if node.verb in _SPEECH_VERBS][-1:]
        main = [e for e, node in before if node.utterance == before[-1][1].utterance][:1]
        beat = main or [entity for entity, _ in after[:1]]
        return {"tag": set(tags), "beat": set() if tags else set(beat)}

    def _from_turns(self, number: int) -> dict[str, set[int]]:
        """Within a paragraph one speaker goes on, and from one to the next, two take turns."""
        clean, (start, _) = self._ledger.text.clean, self._places[number]
        if not number or start - self._places[number - 1][1] > _CONVERSATION:
            return {}
        previous, last = self._places[number - 1], self.speakers[-1].entity
        between, (first, end) = clean[previous[1] : start], self._paragraph(start)
        if "\n" not in between and between.strip():
            # '"Well," said Ana, "it is late."'
            if clean[previous[1] - 2] != "." and not _ENDS_A_SENTENCE.search(between[:-3]):
                return {"goes_on": {last}}
            if end - first < _LONGEST_PARAGRAPH:
                return {"same_paragraph": {last}}
        recent = (s.entity for s in reversed(self.speakers[-8:]) if s.entity not in (last, NOBODY))
        return {
            "just_spoke": {last} if "\n" in between or not between.strip() else set(),
            "turn": {next(recent, NOBODY)},
            "addressed": addressed_in(self._ledger, *previous),
        }
