"""Turn a decoding into what a resolver returns."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from antecede.core.findings import Finding, Findings, Quotation, Slot, Status, Weighed
from antecede.core.mention import Entity, Label, Traits
from antecede.core.pronouns import Family
from antecede.resolvers.reader.decisions import Decision
from antecede.resolvers.reader.decoder import Decoded
from antecede.resolvers.reader.descriptions import described
from antecede.resolvers.reader.ledger import takes_either_number
from antecede.resolvers.reader.nodes import Form, Node
from antecede.resolvers.reader.participants import person_of
from antecede.resolvers.reader.pronouns import PLAIN_MENTION
from antecede.resolvers.reader.referents import doubts, nearest, referent_of, referents_of
from antecede.resolvers.reader.weighing import NOBODY, Contender, Scales
from antecede.runtime.reader.layout import KINDS

_ONLY_CANDIDATE = 0.95


class Report:
    def __init__(self, decoded: Decoded, scales: Scales, *, explain: bool) -> None:
        self._decoded, self._scales, self._explain = decoded, scales, explain
        self._ledger = ledger = decoded.ledger
        self._members: dict[int, list[int]] = defaultdict(list)
        for number, node in enumerate(ledger.nodes):
            if node.form is not Form.OTHER:
                self._members[ledger.entities[number]].append(number)
        self._entities: dict[int, Entity] = {}

    def findings(self) -> Findings:
        pronouns = [self._pronoun(d) for d in self._decoded.pronouns.decisions.values()]
        quotations = list(self._quotations())
        entities = [self._entity(e) for e, members in self._members.items() if len(members) > 1]
        entities += [
            self._entity(e) for e in self._decoded.pronouns.parts if len(self._members[e]) == 1
        ]
        return Findings(
            pronouns, entities, quotations, list(self._descriptions()), list(self._speakers())
        )

    def _label(self, number: int) -> Label:
        node = self._ledger.nodes[number]
        assert node.label is not None
        quoted = self._is_quoted(node)
        return node.label if quoted == node.label.quoted else node.label._replace(quoted=quoted)

    def _is_quoted(self, node: Node) -> bool:
        return self._decoded.voices.quotations.holding(node.at) is not None

    def _slot(self, node: Node) -> Slot:
        assert node.slot is not None
        quoted = self._is_quoted(node)
        return node.slot if quoted == node.slot.quoted else node.slot._replace(quoted=quoted)

    def _entity(self, number: int) -> Entity:
        if number in self._entities:
            return self._entities[number]
        ledger, profile = self._ledger, self._ledger.profile(number)
        parts = self._decoded.pronouns.parts.get(number, ())
        entity = self._entities[number] = Entity(Traits(profile.plural, profile.gender))
        entity.parts = tuple(self._entity(ledger.entities[n]) for n in parts)
        kinds = profile.kinds.copy()
        for member in self._members[number]:
            node = ledger.nodes[member]
            entity.extents[node.place] = node.extent
            if node.label is not None:
                (entity.names if node.name else entity.descriptions).append(self._label(member))
                continue
            kinds += node.kinds / 3
            if node.grammar is not None:
                entity.pronouns.append(node.place)
                entity.called[node.grammar.family] += 1
            else:
                entity.others.append(node.place)
        entity.kind = KINDS[kinds.argmax()] if kinds.max() > 0.35 * kinds.sum() else None
        entity.goes_by = profile.goes_by
        return entity

    def _pronoun(self, decision: Decision) -> Finding:
        ledger, stage, number = self._ledger, self._decoded.pronouns, decision.number
        node, best, entity = ledger.nodes[number], decision.contenders[0], ledger.entities[number]
        assert node.grammar is not None
        referents = referents_of(ledger, stage, decision)
        antecedents = list(best.parts) or self._antecedent(decision, best)
        status: Status = "resolved" if antecedents else "unresolved"
        probability = best.probability if antecedents else None
        if antecedents and referents:
            probability = self._scales.chance(
                "calibration", doubts(ledger, stage, decision, referents)
            )
            if (
                best.features.get("only")
                and node.grammar.family < Family.IT
                and best.probability > 0.8
            ):
                probability = max(probability, _ONLY_CANDIDATE * referents[0].trust)
        elif not antecedents and node.head.lower == "it":
            empty = node.grammar.expletive or node.head.relation == "expl" or best.entity != NOBODY
            status = "nonreferential" if empty or node.anchor.mention < PLAIN_MENTION else status
        elif not antecedents and node.grammar.family is Family.THEY:  # "They say it will snow."
            status = "nonreferential" if node.anchor.mention < PLAIN_MENTION else status
        nobody = sum(c.probability for c in decision.contenders if c.entity == NOBODY)
        return Finding(
            *(self._slot(node), self._entity(entity)),
            [self._label_for(node, one.node) for one in referents] if antecedents else [],
            probability,
            status,
            [ledger.nodes[n].place for n in antecedents],
            list(self._candidates(decision)) if self._explain else (),
            decision.notes | {"nothing so far": f"{nobody:.3f}"} if self._explain else {},
        )

    def _antecedent(self, decision: Decision, contender: Contender) -> list[int]:
        """The entity's mention that the pointers liked best, or else its nearest."""
        ledger, number = self._ledger, decision.number
        members = self._members.get(contender.entity, [])
        pointed = [
            n
            for n in (*decision.links, *decision.names)
            if n != number
            and ledger.entities[n] == contender.entity
            and ledger.nodes[n].form is not Form.OTHER
        ]
        if pointed:
            return [max(pointed, key=lambda n: decision.weight(n) + decision.links.get(n, 0))]
        near = nearest(members, number) if members else number
        return [near] if near != number else members[1:2]

    def _candidates(self, decision: Decision) -> Iterator[Weighed]:
        ledger, weights = self._ledger, {**decision.links, **decision.names}
        for contender in decision.contenders:
            referent = referent_of(ledger, contender.entity, decision.number, weights)
            shown = contender.parts or (
                [referent.node] if referent else self._antecedent(decision, contender)
            )
            if shown:
                place = (ledger.nodes[shown[0]].place[0], ledger.nodes[shown[-1]].place[1])
                score = None if contender.ruled_out else contender.probability
                yield Weighed(place, score, contender.ruled_out)

    def _quotations(self) -> Iterator[Quotation]:
        ledger, decoded, usual = self._ledger, self._decoded, dict[int, list[int]]()
        for place, speaker in zip(decoded.voices.quotations.places, decoded.speakers, strict=True):
            if speaker.entity not in usual:
                usual[speaker.entity] = self._usual_mentions(speaker.entity)
            if mentions := usual[speaker.entity]:
                after = ledger.graph.within(place[0], place[1] + 40).stop
                mention = ledger.nodes[nearest(mentions, after)]
                yield Quotation(
                    place, self._entity(speaker.entity), mention.place, speaker.probability
                )
            else:
                yield Quotation(place)

    def _usual_mentions(self, entity: int) -> list[int]:
        """What the narrator mostly calls an entity, and not the "my dear" of a quotation."""
        nodes, profile = self._ledger.nodes, self._ledger.profile(entity)
        narrated = [n for n in profile.nouns if not self._is_quoted(nodes[n])]
        own = [n for n in narrated if nodes[n].name] or narrated or profile.named or profile.nouns
        heads = Counter(nodes[n].head.lower for n in own)
        most = max(heads.values(), default=0)
        usual = [n for n in own if 2 * heads[nodes[n].head.lower] > most]
        return usual or self._members.get(entity, [])

    def _descriptions(self) -> Iterator[Finding]:
        for number, name, features in described(self._ledger):
            chance = self._scales.chance("descriptions", features)
            yield self._named(number, self._ledger.entities[number], name, chance)

    def _speakers(self) -> Iterator[Finding]:
        """Each "I" of a labelled turn, and each "you" if there is just one other speaker."""
        ledger, voices, turns = self._ledger, self._decoded.voices, self._decoded.turns
        labels: dict[int, list[int]] = defaultdict(list)
        for place, label in voices.labels.items():
            labels[turns[place]].append(label)
        for turn, own in zip(voices.turns, turns, strict=True):
            other = [entity for entity in labels if entity != own] if len(labels) == 2 else []
            for number in ledger.graph.within(turn.start, turn.end):
                node = ledger.nodes[number]
                if node.form is not Form.PARTICIPANT or voices.quoted.holding(node.at) is not None:
                    continue
                person = person_of(node.head.lower)
                if person == "i" and own in labels:
                    yield self._named(number, own, nearest(labels[own], number), 1.0)
                elif person == "you" and other == [ledger.entities[number]]:
                    probability = min(self._decoded.participants[number], 2 * node.anchor.mention)
                    name = nearest(labels[other[0]], number)
                    yield self._named(number, other[0], name, probability)

    def _named(self, number: int, entity: int, name: int, probability: float) -> Finding:
        node = self._ledger.nodes[number]
        label = self._label_for(node, name)
        return Finding(self._slot(node), self._entity(entity), [label], probability)

    def _label_for(self, node: Node, referent: int) -> Label:
        label = self._label(referent)
        singular = node.traits.plural is False and takes_either_number(self._ledger.nodes[referent])
        return label._replace(plural=False) if singular else label
