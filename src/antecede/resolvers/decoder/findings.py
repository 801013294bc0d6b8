"""Turn a decoding into what a resolver returns."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from antecede.core.cast import NARRATOR
from antecede.core.findings import Finding, Findings, Quotation, Slot, Status, Weighed
from antecede.core.mention import Entity, Label, Traits
from antecede.core.pronouns import Family
from antecede.resolvers.decoder.chains import Chain
from antecede.resolvers.decoder.decoding import Decoding
from antecede.resolvers.decoder.linking import Choice
from antecede.resolvers.decoder.markables import Markable, Sort, nearest
from antecede.resolvers.decoder.speakers import Utterance
from antecede.resolvers.decoder.weights import Weights, logistic
from antecede.runtime.reader.layout import KINDS

_PLAIN_MENTION = 0.9  # With no antecedent, what is less surely a mention stands for nothing.


class _Finder:
    def __init__(self, decoding: Decoding, weights: Weights, *, explain: bool) -> None:
        self._decoding, self._weights, self._explain = decoding, weights, explain
        self._markables, self._chains = decoding.markables, decoding.chains
        self._entities: dict[Chain, Entity] = {}
        self._usual: dict[Chain, list[int]] = {}

    def findings(self) -> Findings:
        decoding, speakers = self._decoding, self._decoding.speakers
        chains = dict.fromkeys(self._chains[number] for number in range(len(self._markables)))
        lone = [c.nouns[0] for c in chains if len(c.members) == 1 and c.nouns and not c.names]
        entities = (self._entity(c) for c in chains if len(c.members) > 1 or c.parts or c.names)
        spoken = [*speakers.quotations, *(u for u in speakers.turns if u.speech.label is not None)]
        return Findings(
            [self._pronoun(choice) for choice in decoding.choices.values()],
            [entity for entity in entities if entity.size],
            sorted(map(self._quotation, spoken), key=lambda quotation: quotation.place),
            list(self._descriptions()),
            list(self._participants()),
            list(map(self._label, lone)),
            decoding.characters.unmatched,
        )

    def _is_quoted(self, markable: Markable) -> bool:
        speech = self._decoding.voices.speech_at(markable.at)
        return speech is not None and not speech.key

    def _label(self, number: int) -> Label:
        markable = self._markables[number]
        assert markable.label is not None
        return markable.label._replace(quoted=True) if self._is_quoted(markable) else markable.label

    def _slot(self, markable: Markable) -> Slot:
        assert markable.slot is not None
        return markable.slot._replace(quoted=True) if self._is_quoted(markable) else markable.slot

    def _entity(self, chain: Chain) -> Entity:
        if chain in self._entities:
            return self._entities[chain]
        entity = self._entities[chain] = Entity(Traits(chain.plurals > 0), goes_by=chain.goes_by)
        entity.parts = tuple(self._entity(self._chains[part]) for part in chain.parts)
        entity.title = chain.title
        entity.narrates = chain is self._decoding.characters.narrator
        if entity.narrates and not chain.names:
            entity.title = chain.title or NARRATOR
        kinds = np.zeros(len(KINDS))
        for number in chain.members:
            markable = self._markables[number]
            if markable.sort is Sort.EVENT:
                continue
            entity.extents[markable.place] = markable.anchor.start, markable.anchor.end
            entity.roles += markable.roles
            kinds = kinds + markable.anchor.kinds * (3 if markable.is_noun else 1)
            if markable.is_noun:
                (entity.names if markable.name else entity.descriptions).append(self._label(number))
            elif markable.sort is Sort.THIRD:
                entity.pronouns.append(markable.place)
                entity.called[markable.family] += 1
            else:
                entity.others.append(markable.place)
        if kinds.max() > 0.35 * kinds.sum():
            entity.kind = KINDS[kinds.argmax()]
        return entity

    def _pronoun(self, choice: Choice) -> Finding:
        number, referents = choice.number, self._decoding.referents
        pronoun, chain, best = self._markables[number], self._chains[number], choice.candidates[0]
        found = referents.of(number)
        antecedents = self._antecedents(number, chain) if best.option else list(chain.parts)
        status: Status = "resolved" if antecedents else "unresolved"
        probability = best.probability if antecedents else None
        if antecedents and found:
            features = referents.link_features(choice, found)
            probability = logistic(self._weights["link_calibration"], features)
        elif not antecedents and pronoun.family >= Family.IT and pronoun.head.tag != "PRP$":
            empty = best.option is not None or pronoun.head.relation == "expl"
            if empty or pronoun.anchor.mention < (
                _PLAIN_MENTION if pronoun.family is Family.IT else 0.5
            ):
                status = "nonreferential"
        nobody = sum(c.probability for c in choice.candidates if c.option is None)
        return Finding(
            *(self._slot(pronoun), self._entity(chain)),
            [self._label(one.number) for one in found] if antecedents else [],
            probability,
            status,
            [self._markables[n].place for n in antecedents],
            list(self._candidates(choice)) if self._explain else (),
            choice.notes | {"nothing so far": f"{nobody:.3f}"} if self._explain else {},
        )

    def _antecedents(self, number: int, chain: Chain) -> list[int]:
        """The chain's mention that the pointers liked best, or else its nearest."""
        markables, anchor = self._markables, self._markables[number].anchor
        weights = Counter(markables.weights(anchor.link)) + Counter(markables.weights(anchor.name))
        near = nearest(chain.members, number) if chain.members else number
        for other in (*(n for n, _ in weights.most_common()), near, *chain.members[:2]):
            if (
                other != number
                and self._chains[other] is chain
                and markables[other].sort is not Sort.EVENT
            ):
                return [other]
        return []

    def _candidates(self, choice: Choice) -> Iterator[Weighed]:
        names = self._markables.weights(self._markables[choice.number].anchor.name)
        for candidate in choice.candidates:
            if candidate.option is not None:
                chain = candidate.option.whole
                referent = self._decoding.referents.within(chain, choice.number, names)
                for shown in (
                    [referent.number] if referent else self._antecedents(choice.number, chain)
                ):
                    share = None if candidate.ruled_out else candidate.probability
                    yield Weighed(self._markables[shown].place, share, candidate.ruled_out)

    def _quotation(self, utterance: Utterance) -> Quotation:
        speech, speaker, addressee = (
            utterance.speech,
            *(who and who.whole for who in (utterance.speaker, utterance.addressee)),
        )
        place, clean = speech[:2], self._decoding.voices.text.clean
        hearer = self._entity(addressee) if addressee else None
        if speech.label is not None and speaker is not None:
            said = clean[speech.start : speech.end]
            place = (speech.end - len(said.lstrip()), speech.start + len(said.rstrip()))
            label = self._markables[speech.label].place
            return Quotation(place, self._entity(speaker), label, 1.0, hearer, marked=False)
        if speaker is None or not (mentions := self._usual_mentions(speaker)):
            return Quotation(place, addressee=hearer)
        mention = nearest(mentions, self._markables.within(speech.start, speech.end + 40).stop)
        features = self._decoding.speaker_features(utterance)
        probability = logistic(self._weights["speaker_calibration"], features)
        return Quotation(
            place, self._entity(speaker), self._markables[mention].place, probability, hearer
        )

    def _usual_mentions(self, chain: Chain) -> list[int]:
        """What the narrator mostly calls someone, and not the "my dear" of a quotation."""
        if chain not in self._usual:
            markables = self._markables
            narrated = [n for n in chain.nouns if not self._is_quoted(markables[n])]
            # A name that is only ever spoken may be a slip, or an exclamation.
            spoken = chain.names if len(chain.names) > 2 or not narrated else []
            own = [n for n in narrated if markables[n].name] or spoken or narrated or chain.nouns
            counts = Counter(markables[n].name or markables[n].head.lower for n in own)
            most = max(counts.values(), default=0)
            usual = [
                n for n in own if 2 * counts[markables[n].name or markables[n].head.lower] > most
            ]
            self._usual[chain] = usual or chain.members
        return self._usual[chain]

    def _descriptions(self) -> Iterator[Finding]:
        """Those that a name could replace."""
        for number, markable in enumerate(self._markables):
            if markable.sort is Sort.DESCRIPTION and markable.slot and self._chains[number].names:
                name = nearest(self._chains[number].names, number)
                if name < number:
                    yield self._named(number, name, self._chains.sureness[number])

    def _participants(self) -> Iterator[Finding]:
        """Each "I" of a labelled turn, and each "you" if there is just one other speaker."""
        turns, labels = self._decoding.speakers.turns, dict[Chain | None, list[int]]()
        for turn in turns:
            if turn.speech.label is not None:
                labels.setdefault(turn.speaker, []).append(turn.speech.label)
        for turn in turns:
            for number in self._markables.within(turn.speech.start, turn.speech.end):
                markable, chain = self._markables[number], self._chains[number]
                if (
                    chain not in labels
                    or self._decoding.voices.quoted.holding(markable.at) is not None
                ):
                    continue
                if markable.sort is Sort.SPEAKER and chain is turn.speaker:
                    yield self._named(number, nearest(labels[chain], number), 1.0)
                elif markable.sort is Sort.HEARER and len(labels) == 2 and chain is turn.addressee:
                    yield self._named(
                        number, nearest(labels[chain], number), markable.anchor.mention
                    )

    def _named(self, number: int, name: int, probability: float) -> Finding:
        entity = self._entity(self._chains[number])
        return Finding(
            self._slot(self._markables[number]), entity, [self._label(name)], probability
        )


def findings_of(decoding: Decoding, weights: Weights, *, explain: bool) -> Findings:
    return _Finder(decoding, weights, explain=explain).findings()
