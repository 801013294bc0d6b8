"""Ask the reasoner about the pronouns on which the reader is torn between nearby nouns."""

from collections.abc import Mapping, Sequence
from math import log
from typing import Any

import numpy as np

from antecede.resolvers.decoder.chains import Chain
from antecede.resolvers.decoder.linking import Choice
from antecede.resolvers.decoder.markables import Markable, Markables, Sort, nearest
from antecede.resolvers.decoder.weights import Candidate, normalise
from antecede.resolvers.reasoner.cloze import Cloze
from antecede.resolvers.reasoner.scoring import Reals, describe_scores, reason, softmax
from antecede.runtime.encoder import Encoder

PRIOR = {"reader": 1.0, "reasoner": 0.05, "reasoner_in_sentence": 0.3}
_BACK, _AHEAD = 300, 160  # characters on either side of the pronoun
# The rival's probability that makes a doubt. Within one sentence, salience says less.
_DOUBT, _DOUBT_IN_SENTENCE = 0.15, 0.01
Rivals = Sequence[tuple[Candidate[Chain | None], Markable]]


def rivals_in(markables: Markables, choice: Choice) -> Rivals:
    """The two leading entities with a noun of each, if there is a doubt between them."""
    pronoun, found = markables[choice.number], []
    for candidate in choice.candidates[:2] if pronoun.sort is Sort.THIRD else ():
        nouns = candidate.option.nouns if candidate.option else ()
        noun = markables[nearest(nouns, choice.number)] if nouns else None
        if noun and not candidate.ruled_out and pronoun.at - noun.at < _BACK:
            found.append((candidate, noun))
    if len(found) < 2 or pronoun.head.lower.endswith(("self", "selves")):
        return []
    doubt = _DOUBT_IN_SENTENCE if in_sentence(pronoun, found) else _DOUBT
    return found if found[1][0].probability > doubt else []


def in_sentence(pronoun: Markable, rivals: Rivals) -> bool:
    return all(noun.sentence == pronoun.sentence for _, noun in rivals)


def cloze_of(clean: str, pronoun: Markable, rivals: Rivals) -> Cloze:
    """From the first of the rivals' sentences to the end of the pronoun's."""
    (start, end), earliest = pronoun.place, min(noun.place[0] for _, noun in rivals)
    stops = [clean.rfind(stop, max(0, earliest - 120), earliest) for stop in (". ", "\n", "? ")]
    first = max(stops) + 1 or (clean.find(" ", earliest - 120) + 1 if earliest > 120 else 0)
    ends = [at for stop in ".?!\n" if (at := clean.find(stop, end, end + _AHEAD)) >= 0]
    last = min(ends) + 1 if ends else max(end, clean.rfind(" ", end, end + _AHEAD))
    alike = rivals[0][1].head.lower == rivals[1][1].head.lower
    return Cloze(
        clean[first:start].replace("\n", " ").lstrip(),
        clean[end:last].rstrip("\n"),
        tuple(_short_form(clean, noun, alike) for _, noun in rivals),
        bool(pronoun.slot and pronoun.slot.possessive),
    )


def _short_form(clean: str, noun: Markable, alike: bool) -> str:
    """The head alone where that tells it from its rival: any more would be easy to copy."""
    assert noun.label is not None
    tokens = noun.label.tokens
    if alike or noun.name or any(token.tag == "CC" for token in tokens):
        return clean[slice(*noun.place)]
    determined = any(token.tag in ("DT", "POS", "PRP$") for token in tokens[:-1])
    return f"the {noun.head.text}" if determined and tokens[0] != noun.head else noun.head.text


def blend_features(pronoun: Markable, rivals: Rivals, scores: Reals) -> Reals:
    """[rivals, features]"""
    own = [candidate.score for candidate, _ in rivals]
    return np.stack([own, scores, scores * in_sentence(pronoun, rivals)], axis=1)


def share_out(choice: Choice, rivals: Rivals, scores: Reals) -> None:
    """Divide anew, by a softmax, the probability that the rivals hold between them."""
    total = np.logaddexp(rivals[0][0].score, rivals[1][0].score)
    for (candidate, _), share in zip(rivals, softmax(scores), strict=True):
        candidate.score = float(total) + log(share + 1e-12)
    normalise(choice.candidates)


class SecondOpinion:
    def __init__(self, encoder: Encoder, settings: Mapping[str, Any]) -> None:
        self.encoder = encoder
        self._weights = [float(settings["blend"][name]) for name in PRIOR]
        self.sharpness = {k: float(settings["sharpness"][k]) for k in ("pronoun", "blank")}

    def review(self, markables: Markables, choice: Choice) -> None:
        if not (rivals := rivals_in(markables, choice)):
            choice.notes["decided by"] = "the reader"
            return
        pronoun = markables[choice.number]
        cloze = cloze_of(markables.text.clean, pronoun, rivals)
        scores, before = reason(self.encoder, cloze), np.array([c.probability for c, _ in rivals])
        share_out(choice, rivals, blend_features(pronoun, rivals, scores) @ self._weights)
        choice.notes["decided by"] = "the reader and the reasoner"
        choice.notes["reader"] = describe_scores(cloze.candidates, before)
        choice.notes["reasoner"] = describe_scores(cloze.candidates, softmax(scores))
