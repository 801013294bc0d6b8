"""The second stage: choose an entity for each "he", "she", "it" and "they"."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log, log1p

from antecede.core.mention import Animacy, Role
from antecede.core.pronouns import Family
from antecede.resolvers.reader.decisions import Decision, Decisions, Review, pointers
from antecede.resolvers.reader.ledger import Ledger, Profile, is_personal
from antecede.resolvers.reader.nodes import Form, Grammar, Node
from antecede.resolvers.reader.runs import later_votes
from antecede.resolvers.reader.weighing import (
    NOBODY,
    PAIR,
    Contender,
    Features,
    Scales,
    heaviest,
    logged,
    odds,
)

PRIOR = {
    "link": 0.2,
    "name": 0.3,
    "either": 0.5,
    "run": 0.8,
    "size": 0.1,
    "named": 0.0,
    "unnamed": -0.5,
    "other_gender": -2.0,
    "other_number": -0.5,
    "same_pronoun": 0.1,
    "many_for_one": -3.0,
    "one_for_many": -2.0,
    "one_person_for_many": -2.0,
    "not_animate": -1.5,
    "unbound": -3.0,
    "one_of_a_group": -2.0,
    "only": 1.5,
    "participant": -1.5,
    "later": 0.0,
    "event": 0.0,
    "new_person": -1.0,
    "new_it": 0.0,
    "new_they": 0.0,
    "expletive_by_rule": 2.0,
    "no_mention": 0.2,
    "split": 1.5,
    "split_members": 0.3,
    "split_distance": -1.0,
}
_CONTENDERS, _LOOK_BACK = 5, 30  # the second in nodes
PLAIN_MENTION = 0.9  # With no antecedent, what is less surely a mention stands for nothing.
_FAIR_GUESS, _FAIR_VOTE, _SURE = 0.1, 0.3, 0.85
_REACH = 2500  # characters: about that of a pointer
# Binding rules out a clause-mate's whole entity. Its other bans hang on more of the parse.
_BANS_AN_ENTITY = ("same clause", "same noun phrase")


class Pronouns:
    """`speakers` has the entity whose labelled turn each node is in, and `present` all of those."""

    def __init__(
        self, ledger: Ledger, scales: Scales, speakers: Mapping[int, int], review: Review | None
    ) -> None:
        self._ledger, self._scales, self._speakers, self._review = ledger, scales, speakers, review
        self._present = set(speakers.values())
        self._called: dict[int, list[int]] = defaultdict(lambda: [0] * len(Family))
        self._latest: dict[Family, int] = {}  # the entity of the last such pronoun
        self._possible = {
            family: [n for n, node in enumerate(ledger.nodes) if _could_be(family, node)]
            for family in Family
        }
        self._votes = later_votes(ledger.graph)
        self.decisions = Decisions(ledger.graph)
        self.parts: dict[int, tuple[int, ...]] = {}  # the nodes of each split antecedent

    def settle(self, options: Mapping[int, Sequence[int]]) -> None:
        """`options` has nodes that must be weighed for some pronouns, however unlikely."""
        ledger = self._ledger
        for number, node in enumerate(ledger.nodes):
            if node.grammar is None:
                continue
            decision = self._decide(number, node, node.grammar, options.get(number, ()))
            if self._review is not None:
                self._review(ledger, decision)
            _prefer_a_guess(node, decision.contenders)
            best, fresh = decision.contenders[0], ledger.new_entity()
            beliefs = {
                fresh if c.entity < 0 else c.entity: c.probability
                for c in reversed(decision.contenders[:3])
            }
            ledger.believe(number, beliefs)
            entity = ledger.entities[number] = fresh if best.entity < 0 else best.entity
            if best.parts:
                self.parts[entity] = best.parts
            ledger.sureness[number] = best.probability * self.inherited(decision, entity) ** 0.8
            self._called[entity][node.grammar.family] += 1
            self._latest[node.grammar.family] = entity
            self.decisions.keep(decision)

    def inherited(self, decision: Decision, entity: int) -> float:
        """How sure the links were that lead from this pronoun's antecedents to a noun."""
        ledger = self._ledger
        own = [n for n in decision.links if n != decision.number and ledger.entities[n] == entity]
        total = sum(decision.links[n] for n in own)
        sure = (
            decision.links[n] * (ledger.sureness[n] if ledger.nodes[n].grammar else 1) for n in own
        )
        return sum(sure) / total if total else 1.0

    def _decide(
        self, number: int, node: Node, grammar: Grammar, options: Sequence[int]
    ) -> Decision:
        ledger, graph, family = self._ledger, self._ledger.graph, grammar.family
        banned = self._banned(number, node, grammar)
        links, names = pointers(graph, number, banned)
        linked = ledger.masses(links, number)
        named = ledger.masses({n: w for n, w in names.items() if ledger.nodes[n].label}, number)
        voted = ledger.masses(self._votes.pop(number, {}), number)
        excluded = {
            ledger.entities[n]: why
            for n, why in banned.items()
            if why in _BANS_AN_ENTITY
            and (n < number or ledger.nodes[n].label)
            and ledger.nodes[n].form is not Form.PARTICIPANT  # Its entity is still a guess.
        }
        fitting = self._fitting(number, family, banned, excluded)
        binders = {
            ledger.entities[graph.numbers[at]] for at in graph.numbers.keys() & grammar.binders
        }
        entities = [*heaviest(named, _CONTENDERS), *heaviest(linked, _CONTENDERS), *fitting]
        entities += [*binders, *(ledger.entities[n] for n in options)]
        entities += [self._latest[family]] if family in self._latest and family < Family.IT else []
        entities += [number] if number in ledger.profiles else []  # A later noun pointed here.
        no_link, no_name = links.get(number, 0.0), names.get(number, 0.0)
        contenders = [Contender(NOBODY, _nobody(node, grammar, no_link, no_name))]
        for entity in dict.fromkeys(entities):
            profile = ledger.profile(entity)
            link, name = linked.get(entity, 0.0), named.get(entity, 0.0)
            # Neither pointer is wrong to say "none" of what it cannot see.
            later = bool(profile.nouns) and profile.nouns[0] > number and entity not in self._called
            link += no_link * (1 if entity == number else name) * later
            name += no_name * link * (not self._has_a_noun_near(profile, number))
            only = fitting == [entity]
            if only and family < Family.IT and (profile.personal or not profile.nouns):
                link, name = link + no_link, name + no_name
            features = _masses(link, name) | self._features(family, entity, profile)
            features["later"], features["only"] = later, only
            features["run"] = log1p(voted.get(entity, 0.0) / _FAIR_VOTE)
            features["unbound"] = bool(binders) and entity not in binders
            reason = excluded.get(entity) or _clash(family, profile)
            if self._speakers.get(number) == entity and family < Family.IT:
                reason = "the speaker"
            contenders.append(Contender(entity, features, reason))
        if family is Family.THEY and (split := self._split(number, grammar, no_name, named)):
            contenders.append(split)
        contenders = self._scales.weigh("pronouns", number, contenders)
        return Decision(number, contenders, banned, links, names)

    def _banned(self, number: int, node: Node, grammar: Grammar) -> dict[int, str]:
        """A ban that is only inferred gives way to a sure pointer, as the parse may be wrong."""
        ledger, numbers = self._ledger, self._ledger.graph.numbers
        named = ledger.masses(ledger.graph.weights(node.anchor.name), number)
        return {
            numbers[at]: why
            for at, why in grammar.banned.items()
            if at in numbers
            and not (at in grammar.inferred and named.get(ledger.entities[numbers[at]], 0) > _SURE)
        }

    def _has_a_noun_near(self, profile: Profile, number: int) -> bool:
        nodes, first = self._ledger.nodes, bisect_left(profile.nouns, number)
        near = (
            nodes[n].at - nodes[number].at for n in profile.nouns[max(0, first - 1) : first + 1]
        )
        return any(-_REACH < offset < _REACH / 5 for offset in near)

    def _fitting(
        self, number: int, family: Family, banned: Mapping[int, str], excluded: Mapping[int, str]
    ) -> list[int]:
        """The nearest entities that the pronoun could stand for, up to three."""
        ledger, found, possible = self._ledger, list[int](), self._possible[family]
        last = bisect_left(possible, number)
        for earlier in reversed(possible[max(0, last - _LOOK_BACK) : last]):
            entity = ledger.entities[earlier]
            if earlier in banned or entity in found or entity in excluded:
                continue
            if not _clash(family, ledger.profile(entity)):
                found.append(entity)
                if len(found) == 3:
                    break
        return found

    def _features(self, family: Family, entity: int, profile: Profile) -> Features:
        nodes, called = self._ledger.nodes, self._called.get(entity, [0] * len(Family))
        opposite = called[1 - family] if family < Family.IT else 0
        features: Features = {
            "size": log(min(len(profile.nouns) + sum(called) + 1, 30)),
            "named": bool(profile.named),
            "unnamed": not profile.nouns and entity not in self.parts,
            "other_gender": opposite / (sum(called) + 1),
            "other_number": (sum(called) - called[family] - opposite) / (sum(called) + 1),
            "same_pronoun": log1p(min(called[family], 10)),
            "participant": entity in self._present and family < Family.IT,
            "event": entity < len(nodes) and nodes[entity].form is Form.OTHER,
        }
        if not profile.nouns or profile.goes_by is family:
            return features
        if family is Family.THEY and profile.plural is False:
            last = nodes[profile.nouns[-1]]
            collective = last.traits.animacy is Animacy.COLLECTIVE or profile.kind_shares[1] > 0.5
            features["one_person_for_many"] = bool(profile.gender)
            features["one_for_many"] = not collective and profile.animate < 0.5
            features["one_of_a_group"] = last.role is Role.CONJUNCT
        elif family is Family.IT:
            features["many_for_one"] = bool(profile.plural) and not profile.named
            features["not_animate"] = profile.personal
        elif family is not Family.THEY:
            features["not_animate"] = profile.animate < 0.3 and not profile.named
        return features

    def _split(
        self, number: int, grammar: Grammar, no_name: float, named: Mapping[int, float]
    ) -> Contender | None:
        """ "Priya phoned Callum. They agreed." Or as many people as "the three of them" asks."""
        ledger, node = self._ledger, self._ledger.nodes[number]
        numbers, parts = ledger.graph.numbers, list[int]()
        if grammar.count:
            people = {
                ledger.entities[n]: n
                for n in range(max(0, number - _LOOK_BACK), number)
                if ledger.nodes[n].utterance >= node.utterance - 1
                and ledger.nodes[n].name
                and is_personal(ledger.nodes[n])
            }
            parts = sorted(people.values()) if len(people) == grammar.count else []
            if parts and grammar.count > 2:  # No one phrase of the text has them all.
                no_name = 1.0 + 20 * (ledger.nodes[parts[0]].role is not Role.CONJUNCT)
        for utterance in (node.utterance, node.utterance - 1):
            for pair in reversed(ledger.graph.pairs.get(utterance, ())):
                if not parts and pair[1] < node.at and numbers.keys() >= set(pair):
                    parts = [numbers[at] for at in pair]
        if any(_is_a_thing(ledger.nodes[n]) for n in parts):
            return None
        entities = {ledger.entities[n] for n in parts}
        if len(entities) < max(2, len(parts)):
            return None
        members = sum(named.get(entity, 0) for entity in entities)
        features = _masses(no_name + members, no_name + members) | {"split": 1}
        features["split_members"] = logged(members + 0.05)
        features["split_distance"] = node.utterance - ledger.nodes[parts[-1]].utterance > 1
        return Contender(PAIR, features, parts=tuple(parts))


def _is_a_thing(node: Node) -> bool:
    """The lexicon knows "hand" and "stud" as words for people, but the reader sees them in use."""
    return node.form is Form.NOUN and bool(node.kinds[0] < 0.1)


def _prefer_a_guess(node: Node, contenders: list[Contender]) -> None:
    """A fair candidate with its low probability tells a user more than "nobody" does."""
    best, *others = contenders
    refers = node.anchor.mention > PLAIN_MENTION and not (node.grammar and node.grammar.expletive)
    if best.entity == NOBODY and refers and others and others[0].probability > _FAIR_GUESS:
        contenders[:2] = others[0], best


def _masses(link: float, name: float) -> Features:
    return {"link": logged(link), "name": logged(name), "either": logged((link + name) / 2)}


def _nobody(node: Node, grammar: Grammar, no_link: float, no_name: float) -> Features:
    new = {Family.IT: "new_it", Family.THEY: "new_they"}.get(grammar.family, "new_person")
    features = _masses(no_link, no_name) | {new: 1, "expletive_by_rule": grammar.expletive}
    return features | {"no_mention": max(0.0, -odds(node.anchor.mention))}


def _could_be(family: Family, noun: Node) -> bool:
    if noun.grammar is not None:
        return noun.grammar.family is family
    if noun.label is None or noun.role is Role.PREDICATE:
        return False
    if family is Family.THEY:
        return noun.traits.plural is not False or noun.traits.animacy is Animacy.COLLECTIVE
    if family is Family.IT:
        return not noun.traits.plural and not is_personal(noun)
    person = noun.kinds[0] > 0.15 or noun.traits.animacy is Animacy.PERSON
    return not noun.traits.plural and bool(person or noun.kinds[4] > 0.5)


def _clash(family: Family, profile: Profile) -> str:
    """What plainly rules an entity out. "They" can be anyone's, unless the user says otherwise."""
    if profile.goes_by is not None:
        either = {family, profile.goes_by} == {Family.IT, Family.THEY} and not profile.personal
        return "" if family is profile.goes_by or either else "the cast list"
    if family in (Family.HE, Family.SHE):
        if profile.gender == 2 - family:
            return "gender"
        return "number" if profile.plural and not profile.named else ""
    return ""
