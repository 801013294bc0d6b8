"""The first stage: put each name and description in an entity, from the first to the last."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from math import log

from antecede.core.mention import Gender, Role
from antecede.core.pronouns import Family
from antecede.english.names import Name, initials, is_variant
from antecede.resolvers.reader.ledger import Ledger, Profile, plain_gender
from antecede.resolvers.reader.nodes import Form, Node
from antecede.resolvers.reader.weighing import (
    NOBODY,
    Contender,
    Features,
    Scales,
    add,
    heaviest,
    logged,
)

PRIOR = {
    "link": 0.8,
    "same_name": 5.0,
    "variant": 2.0,
    "far_variant": 2.0,
    "other_name": -3.0,
    "first_name": -0.5,
    "other_gender": -4.0,
    "other_number": -1.5,
    "kind": 0.5,
    "same_head": 0.5,
    "alias": 2.0,
    "other_head": -0.3,
    "described": -0.3,
    "by_pronouns": -0.5,
    "mate": -3.0,
    "indefinite": -0.5,
    "new_name": 0.0,
    "new_noun": 0.0,
}
_SURELY_NEW, _SURE_OF_A_BEARER = 0.985, 0.5
_SURE_OF_A_HEARER = 0.7  # Whoever is called by name is often not yet in the text.
_OUT_OF_REACH = 2500  # characters
_BEARERS_TRIED, _MATES_REACH = 6, 6  # the second in nodes


def is_like(name: Name, other: Name, personal: bool) -> bool:
    """Whether one bearer could go by both: "Dr. Marlow" and "Edith Marlow", or "the UN"."""
    if not name.words or not other.words:
        return False
    if (initials(name),) == other.words or name.words == (initials(other),):
        return len(name.words) != len(other.words)
    if personal:
        return is_variant(name, other)
    short, long = sorted((name.words, other.words), key=len)
    return long[: len(short)] == short  # "Halvern" for "Halvern Foods", but no "York"


class Nouns:
    """`given` has the entities that a cast list or a speaker's label settles, by node."""

    def __init__(self, ledger: Ledger, scales: Scales, given: Mapping[int, int]) -> None:
        self._ledger, self._scales, self._given = ledger, scales, given
        self._uses: dict[Name, Counter[int]] = defaultdict(Counter)
        self._bearers: dict[str, dict[int, None]] = defaultdict(dict)  # by word, the latest last
        #: How much of the names' link pointers went from one entity to another.
        self.pulls: dict[int, dict[int, float]] = defaultdict(dict)

    def settle(self) -> None:
        ledger = self._ledger
        for number, node in enumerate(ledger.nodes):
            links = ledger.graph.weights(node.anchor.link) or {number: 1.0}
            if node.form in (Form.THIRD, Form.PARTICIPANT, Form.DEMONSTRATIVE):
                self._guess(number, node, links)
            elif (
                node.form is not Form.NAME
                and node.alias is None
                and links.get(number, 0) > _SURELY_NEW
            ):
                ledger.enter(number, self._given.get(number, number))
            else:
                self._choose(number, node, links)

    def _guess(self, number: int, node: Node, links: dict[int, float]) -> None:
        """A pronoun's entity for now, so that the nouns which point at it can be placed."""
        ledger = self._ledger
        if number in self._given:
            ledger.believe(number, {self._given[number]: 1})
            return
        earlier = {n: w for n, w in ledger.graph.weights(node.anchor.name).items() if n < number}
        named, kept = ledger.masses(earlier), 1 - 0.6 * sum(earlier.values())
        masses = {e: kept * mass for e, mass in ledger.masses(links, number).items()}
        masses[number] = kept * links.get(number, 0) + 1e-6
        family = node.grammar.family if node.grammar else None
        for entity, mass in named.items():
            add(masses, entity, 0.6 * mass)
            if family is not None and entity in ledger.profiles:
                ledger.profiles[entity].called[family] += mass
        if family in (Family.HE, Family.SHE):
            for entity in masses:
                masses[entity] *= 0.01 if ledger.profile(entity).gender == 2 - family else 1
        total = sum(masses.values())
        ledger.believe(number, {entity: mass / total for entity, mass in masses.items()})

    def _choose(self, number: int, node: Node, links: dict[int, float]) -> None:
        ledger, name = self._ledger, node.name
        masses = ledger.masses(links, number)
        entities = dict.fromkeys(heaviest(masses, 4))
        keys = {*name.words[:1], *name.words[-1:], initials(name)} if name else set()
        if name is not None:
            entities |= dict.fromkeys(entity for entity, _ in self._uses[name].most_common(3))
            for key in sorted(keys):
                entities |= dict.fromkeys(list(self._bearers[key])[-_BEARERS_TRIED:])
        beside = {
            ledger.entities[near]
            for near in range(max(0, number - 4), number)
            if node.alias == ledger.nodes[near].at or ledger.nodes[near].alias == node.at
        }
        new = {"link": logged(links.get(number, 0)), "new_name" if name else "new_noun": 1}
        contenders = [Contender(NOBODY, new)]
        mates = self._mates(number, node)
        direct = ledger.masses({n: w for n, w in links.items() if n not in ledger.beliefs}, number)
        for entity in entities | dict.fromkeys(beside):
            mass = masses.get(entity, 0)
            features = self._features(node, entity, mass, links.get(number, 0))
            if entity in masses or entity in beside or "other_name" not in features:
                features["alias"] = entity in beside
                features["mate"] = 0 if entity in beside else mates.get(entity, 0)
                if ledger.profile(entity).nouns and "same_name" not in features:
                    features["by_pronouns"] = 1 - (direct.get(entity, 0) + 0.01) / (mass + 0.01)
                # It takes more than one link to give a known person another's name: see `cast`.
                known = len(ledger.profile(entity).named) > 2 and ledger.profile(entity).personal
                stranger = "other_name" in features and known and entity not in beside
                contenders.append(Contender(entity, features, "another name" * stranger))
        weighed = self._scales.weigh("nouns", number, contenders)
        best = next(contender for contender in weighed if _is_safe(contender, node))
        entity = self._given.get(number, number if best.entity == NOBODY else best.entity)
        self._note_sureness(number, links, entity, best.probability)
        ledger.enter(number, entity)
        if name is not None:
            self._uses[name][entity] += 1
            for key in keys:
                self._bearers[key].pop(entity, None)
                self._bearers[key][entity] = None
            for other in masses.keys() - {entity}:
                add(self.pulls[entity], other, masses[other])

    def _mates(self, number: int, node: Node) -> dict[int, float]:
        """The entities that a noun is plainly not: its owner, and its verb's other arguments."""
        nodes, found = self._ledger.nodes, {}
        for near in range(max(0, number - _MATES_REACH), number):
            other = nodes[near]
            owns = other.role is Role.POSSESSOR and other.place[0] >= node.place[0]
            if owns or other.clause == node.clause >= 0:
                found[near] = 1.0
        return self._ledger.masses(found)

    def _note_sureness(
        self, number: int, links: dict[int, float], entity: int, probability: float
    ) -> None:
        ledger, profile = self._ledger, self._ledger.profile(entity)
        if ledger.nodes[number].form is not Form.NAME:
            own = {n: w for n, w in links.items() if n != number and ledger.entities[n] == entity}
            total = sum(own.values())
            way = sum(w * ledger.sureness[n] for n, w in own.items()) / total if total else 1.0
            ledger.sureness[number] = probability * way**0.5 if profile.nouns else 1.0
        elif not profile.named:  # What was only described so far is as sure of it as this link.
            for earlier in profile.nouns:
                ledger.sureness[earlier] *= probability

    def _features(self, node: Node, entity: int, mass: float, no_link: float) -> Features:
        ledger, features = self._ledger, {"link": logged(mass)}
        profile = ledger.profile(entity)
        if not profile.nouns:
            return features | {"first_name": node.name is not None}
        last = ledger.nodes[profile.nouns[-1]]
        far = node.at - last.at > _OUT_OF_REACH  # The pointer is then not wrong to say "none".
        features["link"] = logged(mass + no_link * far)
        features["kind"] = log(float(node.kinds @ profile.kind_shares) + 0.1)
        features["other_gender"] = _differs_in_gender(node, profile)
        features["other_number"] = {node.traits.plural, profile.plural} == {True, False}
        if (name := node.name) is None:
            known = features["same_head"] = node.head.lower in profile.heads
            if not known and node.role not in (Role.PREDICATE, Role.APPOSITIVE):
                features["other_head"], features["described"] = (
                    bool(profile.heads),
                    bool(profile.named),
                )
                features["indefinite"] = node.determiner in ("a", "an", "another", "some")
        elif not profile.names:
            features["first_name"] = 1
        elif name in profile.names:
            features["same_name"] = profile.names[name] / self._uses[name].total()
        elif _fits(name, profile, bool(node.kinds[0] > 0.1)):
            features["far_variant" if far else "variant"] = 1
        else:
            features["other_name"] = 1
        return features


def _is_safe(contender: Contender, node: Node) -> bool:
    """A wrong name spoils every pronoun after it, while a description alone does no harm."""
    names_it = contender.features.get("first_name") or contender.features.get("described")
    needed = _SURE_OF_A_HEARER if node.head.relation == "vocative" else _SURE_OF_A_BEARER
    return not names_it or contender.probability > needed


def _differs_in_gender(node: Node, profile: Profile) -> bool:
    trust, gender = plain_gender(node)
    known, (he, she) = profile.gender, profile.called[:2]
    if not known and abs(he - she) > 1.5:
        known = Gender.MASCULINE if he > she else Gender.FEMININE
    return bool(
        trust > (node.name is not None and bool(profile.names)) and known and known != gender
    )


def _fits(name: Name, profile: Profile, personal: bool) -> bool:
    """Like one of an entity's usual names, and at odds with none that ends as it does."""
    usual = [n for n, count in profile.names.items() if 5 * count >= max(profile.names.values())]
    alike = [is_like(name, other, personal and profile.personal) for other in usual]
    rivals = (other.words[-1:] == name.words[-1:] for other in usual)
    return any(alike) and all(like or not rival for like, rival in zip(alike, rivals, strict=True))
