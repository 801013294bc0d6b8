"""The commonsense reasoner: which candidate does a masked language model expect in the gap?"""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from antecede.core.pronouns import THIRD_PERSON, form_of
from antecede.core.question import Option, Question, Verdict
from antecede.core.text import Text
from antecede.resolvers.base import Read
from antecede.resolvers.reasoner.cloze import Cloze, mask
from antecede.runtime.encoder import Encoder

REASONER_FILE = "reasoner.safetensors"
Reals = NDArray[np.float64]
# In characters: about what fits the encoder's window, with room for far-off candidates.
_BEFORE, _AFTER, _GLIMPSE = 1000, 400, 100
_ARTICLE = re.compile(r"\b(?:the|an?) $", re.IGNORECASE)
_DETERMINED = re.compile(r"(the|an?) ", re.IGNORECASE)


def reason(encoder: Encoder, cloze: Cloze) -> NDArray[np.float64]:
    """Each candidate's mean log-probability. None depends on the others, or on their order."""
    scores = np.zeros(len(cloze.candidates))
    for masked, users in mask(cloze, encoder.pieces).items():
        hidden = np.array(list(users.values()), dtype=np.int64)
        scores[list(users)] = encoder.run(masked.ids, masked.rows, hidden=hidden)[0].mean(axis=1)
    return scores


def softmax(scores: Reals) -> Reals:
    shifted = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(shifted / shifted.sum(axis=-1, keepdims=True))


def verdict_on(
    question: Question, read: Read, encoder: Encoder, sharpness: Mapping[str, float]
) -> Verdict:
    """`sharpness` makes probabilities of the scores, for a "pronoun" and for a "blank"."""
    cloze = cloze_for(question, read)
    scores = reason(encoder, cloze)
    shares = softmax(scores * sharpness["blank" if is_blank(question) else "pronoun"])
    notes = {"decided by": "the reasoner", "reasoner": describe_scores(cloze.candidates, scores)}
    return Verdict(shares.tolist(), calibrated=True, notes=notes)


def is_blank(question: Question) -> bool:
    return set(question.text.clean[slice(*question.pronoun)]) == {"_"}


def cloze_for(question: Question, read: Read) -> Cloze:
    clean, (start, end) = question.text.clean, question.pronoun
    first, last = max(0, start - _BEFORE), end + _AFTER
    places = {option.place for option in question.options if option.place}
    # In a long passage, each candidate outside the window is shown with the words around it.
    far = sorted(place for place in places if place[0] < first or place[1] > last)
    glimpses = [_words_between(clean, a - _GLIMPSE, b + _GLIMPSE) for a, b in far]
    first = max(first, start - max(300, _BEFORE - sum(map(len, glimpses))))
    glimpses += [
        _words_between(clean, a - 40, b + 40) for a, b in sorted(places - set(far)) if a < first
    ]
    before = " ... ".join([*glimpses, _words_between(clean, first, start, whole_end=True)])
    candidates = tuple(
        option.words if is_blank(question) else as_written(clean, option)
        for option in question.options
    )
    after = clean[end:last].replace("\n", " ")
    return Cloze(before, after, candidates, _is_possessive(question, read))


def _words_between(clean: str, start: int, end: int, *, whole_end: bool = False) -> str:
    words = clean[max(0, start) : end].replace("\n", " ")
    words = words.partition(" ")[2] if start > 0 else words
    return words if whole_end or end >= len(clean) else words.rpartition(" ")[0]


def as_written(clean: str, option: Option) -> str:
    """The candidate with the text's own capitals and article, however the caller spelled it."""
    if option.place is None:
        return option.words
    start, end = option.place
    article = _ARTICLE.search(clean, max(0, start - 4), start) or _DETERMINED.match(option.words)
    words = clean[start:end]
    return f"the {words}" if article and not _DETERMINED.match(words) else words


def _is_possessive(question: Question, read: Read) -> bool:
    clean, (start, end) = question.text.clean, question.pronoun
    word = clean[start:end].lower()
    if word != "her":  # Only "her" needs the parser.
        return word in THIRD_PERSON and THIRD_PERSON[word].possessive
    before = _words_between(clean, start - 200, start, whole_end=True)
    text = Text(before + clean[end - 3 : end + 200])
    return any(
        form_of(token).possessive
        for passage in read(text)
        for utterance in passage
        for token in utterance.sentence.tokens
        if token.lower == "her" and token.start == text.clean_offset(len(before))
    )


def describe_scores(candidates: Sequence[str], scores: NDArray[np.float64]) -> str:
    return ", ".join(
        f"{words} {score:.2f}" for words, score in zip(candidates, scores, strict=True)
    )
