"""Ask the reasoner about the pronouns on which the reader is torn between nearby nouns."""

from collections.abc import Mapping, Sequence
from math import log
from typing import Any

import numpy as np

from antecede.core.question import Question, Verdict
from antecede.resolvers.base import Read
from antecede.resolvers.reader.decisions import Decision
from antecede.resolvers.reader.ledger import Ledger
from antecede.resolvers.reader.nodes import Node
from antecede.resolvers.reader.referents import nearest
from antecede.resolvers.reader.weighing import Contender, share_out
from antecede.resolvers.reasoner.cloze import Cloze
from antecede.resolvers.reasoner.scoring import Reals, describe_scores, reason, softmax, verdict_on
from antecede.runtime.encoder import Encoder

PRIOR = {"reader": 0.8, "reasoner": 0.1, "reasoner_in_sentence": 0.3}
_BACK, _AHEAD = 300, 160  # characters on either side of the pronoun
# The rival's probability that makes a doubt. Within one sentence, salience says less.
_DOUBT, _DOUBT_IN_SENTENCE = 0.15, 0.01
Rivals = Sequence[tuple[Contender, Node]]


def rivals_in(ledger: Ledger, decision: Decision) -> Rivals:
    """The two leading entities with a noun of each, if there is a doubt between them."""
    pronoun, found = ledger.nodes[decision.number], []
    for contender in decision.contenders[:2]:
        nouns = ledger.profile(contender.entity).nouns
        noun = ledger.nodes[nearest(nouns, decision.number)] if nouns else None
        if noun and not contender.ruled_out and -_AHEAD < pronoun.at - noun.at < _BACK:
            found.append((contender, noun))
    if len(found) < 2 or pronoun.head.lower.endswith(("self", "selves")):
        return []
    doubt = _DOUBT_IN_SENTENCE if _in_sentence(pronoun, found) else _DOUBT
    return found if found[1][0].probability > doubt else []


def _in_sentence(pronoun: Node, rivals: Rivals) -> bool:
    return all(noun.utterance == pronoun.utterance for _, noun in rivals)


def cloze_of(ledger: Ledger, decision: Decision, rivals: Rivals) -> Cloze:
    """From the first of the rivals' sentences to the end of the pronoun's."""
    clean, nodes, pronoun = ledger.text.clean, ledger.nodes, ledger.nodes[decision.number]
    (start, end), earliest = pronoun.place, min(pronoun.at, *(n.place[0] for _, n in rivals))
    stops = [clean.rfind(stop, max(0, earliest - 120), earliest) for stop in (". ", "\n", "? ")]
    first = max(stops) + 1 or (clean.find(" ", earliest - 120) + 1 if earliest > 120 else 0)
    ends = [at for stop in ".?!\n" if (at := clean.find(stop, end, end + _AHEAD)) >= 0]
    last = min(ends) + 1 if ends else max(end, clean.rfind(" ", end, end + _AHEAD))
    alike = rivals[0][1].head.lower == rivals[1][1].head.lower
    return Cloze(
        clean[first:start].replace("\n", " ").lstrip(),
        clean[end:last].rstrip("\n"),
        tuple(_short_form(clean, noun, alike) for _, noun in rivals),
        bool((slot := nodes[decision.number].slot) and slot.possessive),
    )


def _short_form(clean: str, noun: Node, alike: bool) -> str:
    """The head alone where that tells it from its rival: any more would be easy to copy."""
    assert noun.label is not None
    tokens = noun.label.tokens
    if alike or noun.name or any(token.tag == "CC" for token in tokens):
        return clean[slice(*noun.place)]
    determined = noun.determiner or any(token.tag in ("POS", "PRP$") for token in tokens[:-1])
    return f"the {noun.head.text}" if determined and tokens[0] != noun.head else noun.head.text


def blend_features(pronoun: Node, rivals: Rivals, scores: Reals) -> Reals:
    """[rivals, features]"""
    own = [contender.score for contender, _ in rivals]
    return np.stack([own, scores, scores * _in_sentence(pronoun, rivals)], axis=1)


class SecondOpinion:
    def __init__(self, encoder: Encoder, settings: Mapping[str, Any]) -> None:
        self.encoder = encoder
        self._weights = [float(settings["blend"][name]) for name in PRIOR]
        self._sharpness = {k: float(settings["sharpness"][k]) for k in ("pronoun", "blank")}

    def prepare(self) -> None:
        _ = self.encoder.folder

    def choose(self, question: Question, read: Read) -> Verdict:
        return verdict_on(question, read, self.encoder, self._sharpness)

    def review(self, ledger: Ledger, decision: Decision) -> None:
        if not (rivals := rivals_in(ledger, decision)):
            decision.notes["decided by"] = "the reader"
            return
        cloze = cloze_of(ledger, decision, rivals)
        scores, before = reason(self.encoder, cloze), np.array([c.probability for c, _ in rivals])
        features = blend_features(ledger.nodes[decision.number], rivals, scores)
        total = np.logaddexp(rivals[0][0].score, rivals[1][0].score)
        for (contender, _), share in zip(rivals, softmax(features @ self._weights), strict=True):
            contender.score = float(total) + log(share + 1e-12)
        share_out(decision.contenders)
        decision.notes["decided by"] = "the reader and the reasoner"
        decision.notes["reader"] = describe_scores(cloze.candidates, before)
        decision.notes["reasoner"] = describe_scores(cloze.candidates, softmax(scores))
