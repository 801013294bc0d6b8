"""The last stage: "I" is whoever speaks, and "you" whoever is spoken to."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from antecede.core.mention import Role
from antecede.core.pronouns import words
from antecede.resolvers.reader.ledger import Ledger
from antecede.resolvers.reader.nodes import Form, Node
from antecede.resolvers.reader.speakers import FIRST_PERSON, Speaker, addressed_in
from antecede.resolvers.reader.voices import Voices
from antecede.resolvers.reader.weighing import NOBODY, Contender, Scales, heaviest, logged, odds

PRIOR = {
    "link": 0.4,
    "name": 0.3,
    "same_i": 3.0,
    "same_you": 1.5,
    "same_we": 0.5,
    "vocative": 2.0,
    "spoke_last": 2.0,
    "speaks_next": 1.0,
    "new_i": -1.0,
    "new_you": 0.0,
    "new_we": 0.0,
    "no_mention": 0.3,
    "plural": -1.0,
}
_WE = words("we us our ours ourselves 's")
_ARGUMENTS = (Role.SUBJECT, Role.OBJECT, Role.OBLIQUE, Role.POSSESSOR)
_OTHER_PARTY = {"i": "you", "you": "i"}
_CONVERSATION = 700  # characters of narration that end one


def person_of(word: str) -> str:
    return "i" if word in FIRST_PERSON else "we" if word in _WE else "you"


def _is_spoken_of(node: Node) -> bool:
    third = node.form in (Form.THIRD, Form.NAME, Form.NOUN) and node.head.relation != "vocative"
    return third and node.alias is None and node.role in _ARGUMENTS


class Participants:
    """`turns` has the entity of each labelled turn."""

    def __init__(
        self, ledger: Ledger, scales: Scales, voices: Voices, turns: Sequence[int]
    ) -> None:
        self._ledger, self._scales, self._voices, self._turns = ledger, scales, voices, turns
        self._latest: dict[tuple[str, int | None, int | None], int] = {}  # by person and voice
        self.probabilities: dict[int, float] = {}
        #: Whom else the narrator means in each paragraph, by the person that was used for them.
        self._others: dict[tuple[int, str], set[int]] = defaultdict(set)
        for number, node in enumerate(ledger.nodes):
            if _is_spoken_of(node) and voices.quoted.holding(node.at) is None:
                self._others[node.paragraph, "third"].add(ledger.entities[number])

    def settle(self, speakers: Sequence[Speaker] | None) -> None:
        """Those outside quotations, which the speakers hang on; given the speakers, the rest."""
        ledger, voices = self._ledger, self._voices
        for number, node in enumerate(ledger.nodes):
            quotation = voices.quotations.holding(node.at) if node.form is Form.PARTICIPANT else -1
            if quotation == -1 or (quotation is None) != (speakers is None):
                continue
            turn, person = voices.turn_places.holding(node.at), person_of(node.head.lower)
            own, cues = None, dict[str, set[int]]()
            if quotation is not None and speakers is not None:
                own = speakers[quotation].entity
                cues = self._around(
                    quotation, voices.quotations.places, lambda n: speakers[n].entity
                )
            elif turn is not None:
                own = self._turns[turn]
                cues = self._around(turn, voices.turn_places.places, self._turns.__getitem__)
            voice = (person, quotation, turn)
            cues = cues if person == "you" else {}
            if voice in self._latest:
                cues[f"same_{person}"] = {self._latest[voice]}
            if person == "i" and own not in (None, NOBODY):
                assert own is not None
                ledger.believe(number, {own: 1})
                self.probabilities[number] = 1.0
            else:
                barred = {own} if own is not None else self._barred(node.paragraph, person)
                self._choose(number, person, cues, barred)
            if own is None:
                self._others[node.paragraph, person] = {ledger.entities[number]}
            self._latest[voice] = ledger.entities[number]

    def _around(
        self, number: int, places: Sequence[tuple[int, int]], speaker: Callable[[int], int]
    ) -> dict[str, set[int]]:
        """Who is called by name in this speech, and who else speaks just before and after it."""
        cues = {"vocative": addressed_in(self._ledger, *places[number])}
        for cue, step in (("spoke_last", -1), ("speaks_next", 1)):
            for near in range(number + step, number + 6 * step, step):
                if not 0 <= near < len(places):
                    break
                (_, end), (start, _) = sorted((places[near], places[near - step]))
                if start - end > _CONVERSATION:
                    break
                if speaker(near) not in (speaker(number), NOBODY):
                    cues[cue] = {speaker(near)}
                    break
        return cues

    def _barred(self, paragraph: int, person: str) -> set[int]:
        """Within a paragraph, a narrator's "I", "you" and "she" are three people."""
        if person == "we":
            return set()
        return self._others[paragraph, "third"] | self._others[paragraph, _OTHER_PARTY[person]]

    def _choose(
        self, number: int, person: str, cues: Mapping[str, set[int]], barred: set[int]
    ) -> None:
        ledger, anchor = self._ledger, self._ledger.nodes[number].anchor
        links, names = (ledger.graph.weights(pointer) for pointer in (anchor.link, anchor.name))
        linked, named = ledger.masses(links, number), ledger.masses(names, number)
        no_link, no_name = links.get(number, 0.0), names.get(number, 0.0)
        nobody = {"link": logged(no_link), "name": logged(no_name), f"new_{person}": 1}
        contenders = [Contender(NOBODY, nobody | {"no_mention": max(0, -odds(anchor.mention))})]
        entities = [*heaviest(linked, 3), *heaviest(named, 3)]
        entities += [entity for own in cues.values() for entity in sorted(own)]
        entities += [number] if number in ledger.profiles else []  # A later noun pointed here.
        for entity in dict.fromkeys(entities):
            profile, link = ledger.profile(entity), linked.get(entity, 0.0)
            name = named.get(entity, 0.0)
            features = {cue: float(entity in own) for cue, own in cues.items()}
            features["link"] = logged(link + no_link * (1 if entity == number else name))
            features["name"] = logged(name + no_name * link)
            features["plural"] = person == "i" and bool(profile.plural)
            contenders.append(Contender(entity, features, "someone else" * (entity in barred)))
        contenders = self._scales.weigh("participants", number, contenders)
        fresh = ledger.new_entity()
        ledger.believe(
            number, {fresh if c.entity < 0 else c.entity: c.probability for c in contenders[:3]}
        )
        self.probabilities[number] = contenders[0].probability
