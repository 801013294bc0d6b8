"""`accurate`: `standard` proposes, a gate picks the doubtful cases, the reasoner weighs in."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import log
from typing import Any

import numpy as np

from antecede.core.mention import Fit, Mention, Role
from antecede.core.pronouns import form_of
from antecede.core.question import Answer, Question, Verdict
from antecede.core.text import Text
from antecede.english.grammar import opener_of
from antecede.resolvers.base import Discourse, PronounResolver, Read
from antecede.resolvers.constraints import agrees
from antecede.resolvers.reasoner.cloze import Cloze
from antecede.resolvers.reasoner.scoring import Reals, describe_scores, reason, softmax, verdict_on
from antecede.resolvers.stored.decoder import Ranking, logistic, odds
from antecede.resolvers.stored.dispute import AHEAD, REACH, Dispute, dispute_in
from antecede.resolvers.stored.resolver import LearnedResolver
from antecede.runtime.encoder import Encoder

#: What the gate looks at. All of it lies within a few sentences of the pronoun.
GATE_FEATURES = (
    *("odds", "rival", "rival_among_nouns", "rival_agrees", "in_sentence", "clause_mates"),
    *("subordinate", "subject", "follows_pronoun", "bias"),
)
COMBINATION_PRIOR = {"standard": 1.0, "reasoner": 0.5} | dict.fromkeys(
    ("standard_schema", "reasoner_schema", "inside_rival", "group"), 0.0
)


def gate_features(dispute: Dispute) -> list[float]:
    pronoun, (best, rival) = dispute.pronoun, dispute.contenders[:2]
    noun, other = dispute.nouns[:2]
    return [
        odds(best.probability),
        log(rival.probability + 1e-4),
        rival.noun_mass,
        agrees(form_of(pronoun.head).family, other, rival.entity)[0] is Fit.YES,
        dispute.local,
        _are_apart(dispute),
        _is_subordinate(pronoun),
        pronoun.role is Role.SUBJECT,
        best.antecedent is not noun,
        1,
    ]


def _are_apart(dispute: Dispute) -> bool:
    """Whether the two leaders share a clause, and the pronoun has another."""
    noun, other = dispute.nouns[:2]
    return noun.clause is other.clause and noun.clause is not dispute.pronoun.clause


def _is_subordinate(pronoun: Mention) -> bool:
    return pronoun.clause is not None and opener_of(pronoun.clause) not in ("", "that")


def cloze_of(dispute: Dispute, text: Text) -> Cloze:
    pronoun, clean = dispute.pronoun, text.clean
    first = min(m.sentence.tokens[0].start for m in (pronoun, *dispute.nouns))
    if first < (earliest := pronoun.start - REACH - 40):
        first = clean.find(" ", earliest, pronoun.start) + 1 or earliest
    after = [t for t in pronoun.sentence.tokens if t.end <= pronoun.end + AHEAD]
    return Cloze(
        clean[first : pronoun.start].replace("\n", " "),
        clean[pronoun.end : after[-1].end],
        tuple(_short_form(clean, noun, dispute.nouns) for noun in dispute.nouns),
        form_of(pronoun.head).possessive,
    )


def combination_features(dispute: Dispute, scores: Reals) -> Reals:
    """The reasoner sees only heads, and so is too fond of "jokes" in "lots of jokes"."""
    both, nouns = np.stack([dispute.log_probabilities(), scores], axis=1), dispute.nouns
    schema = dispute.local and _are_apart(dispute) and _is_subordinate(dispute.pronoun)
    shapes = [(any(_holds(other, noun) for other in nouns), bool(noun.members)) for noun in nouns]
    return np.concatenate([both, both * schema, shapes], axis=1)  # [contenders, 6]


def _holds(outer: Mention, inner: Mention) -> bool:
    apart = outer is inner or outer.sentence is not inner.sentence
    return not apart and outer.phrase.covers(inner.phrase)


def settle(dispute: Dispute, scores: Reals, weights: Mapping[str, float]) -> None:
    dispute.share_out(combination_features(dispute, scores) @ list(weights.values()))


def _short_form(clean: str, noun: Mention, rivals: Sequence[Mention]) -> str:
    """The head alone where that tells it from its rivals: any more would be easy to copy."""
    if noun.members:
        return " and ".join(_short_form(clean, member, rivals) for member in noun.members)
    alike = any(other is not noun and other.head.lower == noun.head.lower for other in rivals)
    if alike:
        return clean[noun.start : noun.head.end]
    possessed = any(token.tag in ("POS", "PRP$") for token in noun.tokens[:-1])
    determined = (noun.determiner or possessed) and noun.tokens[0] is not noun.head
    return f"the {noun.head.text}" if determined else noun.head.text


class AccurateResolver(PronounResolver):
    min_probability = 0.5

    def __init__(
        self, base: LearnedResolver, encoder: Encoder, settings: Mapping[str, Any]
    ) -> None:
        self._base, self._encoder, self.parser = base, encoder, base.parser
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

    def resolve(self, discourse: Discourse) -> Iterator[Answer]:
        scored = self._base.scorer.score(discourse)
        return self._base.decode(discourse, scored, partial(self._review, discourse.text))

    def _review(self, text: Text, decision: Ranking) -> None:
        dispute = dispute_in(decision)
        if dispute is None or logistic(self._gate, gate_features(dispute)) < self._threshold:
            decision.notes["decided by"] = "standard"
            return
        cloze = cloze_of(dispute, text)
        scores = reason(self._encoder, cloze)
        before = np.array([contender.probability for contender in dispute.contenders])
        settle(dispute, scores, self._combination)
        decision.notes["decided by"] = "standard and the reasoner"
        decision.notes["standard"] = describe_scores(cloze.candidates, before)
        decision.notes["reasoner"] = describe_scores(cloze.candidates, softmax(scores))

    def choose(self, question: Question, read: Read) -> Verdict:
        return verdict_on(question, read, self._encoder, self._sharpness)
