"""`accurate`: `standard` proposes, a gate picks the doubtful cases, the reasoner weighs in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from math import log
from typing import Any

import numpy as np

from antecede.english.grammar import opener_of
from antecede.english.pronouns import Case, form_of
from antecede.mention import Fit, Kind, Mention, Role
from antecede.models.encoder import Encoder
from antecede.question import Answer, Question, Verdict
from antecede.resolvers.base import Read, Reading, Resolver
from antecede.resolvers.cloze import Cloze
from antecede.resolvers.constraints import agrees
from antecede.resolvers.learned.decoder import Contender, Decision, Reals, logistic, odds, softmax
from antecede.resolvers.learned.resolver import LearnedResolver
from antecede.resolvers.reasoner import cloze_for, describe_scores, is_blank, reason
from antecede.text import Text

REASONER_FILE = "reasoner.safetensors"
#: What the gate looks at. All of it lies within a few sentences of the pronoun.
GATE_FEATURES = (
    *("odds", "rival", "rival_among_nouns", "rival_agrees", "in_sentence", "clause_mates"),
    *("subordinate", "subject", "follows_pronoun", "bias"),
)
COMBINATION_PRIOR = {"standard": 1.0, "reasoner": 0.5, "standard_local": 0.0, "reasoner_local": 0.0}
_REACH, _AHEAD = 480, 160  # characters of context
_RIVALS, _THIRD_NEEDS = 3, 0.03


@dataclass(frozen=True, slots=True)
class Dispute:
    """A decision's leading entities, each with a noun that the reasoner can see."""

    pronoun: Mention
    contenders: list[Contender]
    nouns: list[Mention]

    @property
    def local(self) -> bool:
        """Whether this is a schema in one sentence, where salience says little."""
        return all(
            noun.utterance == self.pronoun.utterance and contender.antecedent is noun
            for noun, contender in zip(self.nouns[:2], self.contenders, strict=False)
        )

    def gate_features(self) -> list[float]:
        pronoun, (best, rival), (noun, other) = self.pronoun, self.contenders[:2], self.nouns[:2]
        return [
            odds(best.probability),
            log(rival.probability + 1e-4),
            rival.noun_mass,
            agrees(form_of(pronoun.head).family, other)[0] is Fit.YES,
            self.local,
            noun.clause is other.clause and noun.clause is not pronoun.clause,
            pronoun.clause is not None and opener_of(pronoun.clause) not in ("", "that"),
            pronoun.role is Role.SUBJECT,
            best.antecedent is not noun,
            1,
        ]

    def cloze(self, text: Text) -> Cloze:
        pronoun, clean = self.pronoun, text.clean
        first = min(m.sentence.tokens[0].start for m in (pronoun, *self.nouns))
        if first < (earliest := pronoun.start - _REACH - 40):
            first = clean.find(" ", earliest, pronoun.start) + 1 or earliest
        after = [t for t in pronoun.sentence.tokens if t.end <= pronoun.end + _AHEAD]
        return Cloze(
            clean[first : pronoun.start].replace("\n", " "),
            clean[pronoun.end : after[-1].end],
            tuple(_short_form(clean, noun) for noun in self.nouns),
            form_of(pronoun.head).possessive,
        )

    def combination_features(self, scores: Reals) -> Reals:
        both = np.stack([np.log([c.probability + 1e-4 for c in self.contenders]), scores], axis=1)
        return np.concatenate([both, both * self.local], axis=1)  # [contenders, 4]

    def settle(self, scores: Reals, weights: Mapping[str, float]) -> None:
        """Share out anew the probability that these contenders hold between them."""
        total = sum(contender.probability for contender in self.contenders)
        shares = softmax(self.combination_features(scores) @ list(weights.values()))
        for contender, share in zip(self.contenders, shares.tolist(), strict=True):
            contender.probability = total * share


def _short_form(clean: str, noun: Mention) -> str:
    if noun.kind is Kind.PAIR:
        return " and ".join(_short_form(clean, member) for member in noun.members)
    if noun.kind is Kind.GROUP:
        return clean[noun.start : noun.end]
    tokens = [token for token in noun.tokens if token.position <= noun.head.position][-3:]
    if len(tokens) > 1 and tokens[0].tag in ("POS", "HYPH"):
        tokens = tokens[1:]
    words = clean[tokens[0].start : noun.head.end]
    return f"the {words}" if noun.determiner and tokens[0] is not noun.tokens[0] else words


def dispute_in(decision: Decision) -> Dispute | None:
    pronoun, ranked = decision.pronoun, decision.entities()
    if form_of(pronoun.head).case is Case.REFLEXIVE or decision.winner().antecedent is None:
        return None
    visible = [
        (contender, contender.noun)
        for contender in ranked
        if contender.noun is not None
        # With the pronoun masked, the reasoner cannot see its gender or its number.
        and (contender is ranked[0] or decision.agrees(contender))
        and contender.noun.kind is not Kind.DEMONSTRATIVE
        and -_AHEAD < pronoun.start - contender.noun.start < _REACH
    ][:_RIVALS]
    visible = [v for i, v in enumerate(visible) if i < 2 or v[0].probability > _THIRD_NEEDS]
    if len(visible) < 2 or visible[0][0] is not ranked[0]:
        return None
    return Dispute(pronoun, [contender for contender, _ in visible], [noun for _, noun in visible])


class AccurateResolver(Resolver):
    uses_named_entities = False

    def __init__(
        self, base: LearnedResolver, encoder: Encoder, settings: Mapping[str, Any]
    ) -> None:
        self._base, self._encoder = base, encoder
        self._gate = {name: float(settings["gate"][name]) for name in GATE_FEATURES}
        self._threshold = float(settings["gate_threshold"])
        self._combination = {
            name: float(settings["combination"][name]) for name in COMBINATION_PRIOR
        }
        self._sharpness = {
            key: float(settings["choice_sharpness"][key]) for key in ("pronoun", "blank")
        }
        base.calibration = {name: float(settings["calibration"][name]) for name in base.calibration}

    def prepare(self) -> None:
        self._base.prepare()
        _ = self._encoder.folder

    def resolve(self, reading: Reading) -> Iterator[Answer]:
        scored = self._base.scorer.score(reading)
        return self._base.decode(reading, scored, partial(self._review, reading.text))

    def _review(self, text: Text, decision: Decision) -> None:
        dispute = dispute_in(decision)
        if dispute is None or logistic(self._gate, dispute.gate_features()) < self._threshold:
            decision.notes["decided by"] = "standard"
            return
        cloze = dispute.cloze(text)
        scores = reason(self._encoder, cloze)
        before = np.array([contender.probability for contender in dispute.contenders])
        dispute.settle(scores, self._combination)
        decision.notes["decided by"] = "standard and the reasoner"
        decision.notes["standard"] = describe_scores(cloze.candidates, before)
        decision.notes["reasoner"] = describe_scores(cloze.candidates, softmax(scores))

    def choose(self, question: Question, read: Read) -> Verdict:
        cloze = cloze_for(question, read)
        scores = reason(self._encoder, cloze)
        shares = softmax(scores * self._sharpness["blank" if is_blank(question) else "pronoun"])
        notes = {
            "decided by": "the reasoner",
            "reasoner": describe_scores(cloze.candidates, scores),
        }
        return Verdict(shares.tolist(), calibrated=True, notes=notes)
