"""Turn the strings or offsets that a caller gives to `choose` into a question."""

import re
from collections.abc import Sequence

from antecede.core.errors import InputError
from antecede.core.mention import Animacy, Gender
from antecede.core.pronouns import THIRD_PERSON
from antecede.core.question import Option, Question
from antecede.core.text import Text
from antecede.english.agreement import noun_traits
from antecede.runtime.lexicon import look_up

#: Words of the text, or their (start, end).
Place = str | Sequence[int]
MAX_CANDIDATES = 100
_ARTICLE = re.compile(r"^(the|an?) (?=\S)", re.IGNORECASE)


def pose(source: str | Text, pronoun: Place, candidates: Sequence[Place]) -> Question:
    text = source if isinstance(source, Text) else Text(source)
    if not isinstance(candidates, list | tuple) or not 2 <= len(candidates) <= MAX_CANDIDATES:
        raise InputError(f"Give a list of two to {MAX_CANDIDATES} candidates.")
    place = _find_pronoun(text, pronoun)
    return Question(text, place, [_option(text, candidate, place) for candidate in candidates])


def _occurrences(text: Text, words: str, flags: int = re.IGNORECASE) -> list[tuple[int, int]]:
    return [m.span() for m in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text.clean, flags)]


def _cleaned(words: str, what: str) -> str:
    if not (clean := " ".join(Text(words).clean.split())):
        raise InputError(f"{what} is empty. Give its words or its (start, end).")
    return clean


def _offsets(text: Text, place: object, what: str) -> tuple[int, int]:
    if (
        isinstance(place, list | tuple)
        and [type(offset) for offset in place] == [int, int]
        and 0 <= place[0] < place[1] <= len(text.source)
    ):
        start, end = map(text.clean_offset, place)
        words = text.clean[start:end]
        if words.strip():
            return end - len(words.lstrip()), start + len(words.rstrip())
    raise InputError(
        f"{what} is {place!r:.60}. Give its words, or a (start, end) that covers some "
        f"within the text's {len(text.source)} characters."
    )


def _find_pronoun(text: Text, pronoun: Place) -> tuple[int, int]:
    if not isinstance(pronoun, str):
        return _offsets(text, pronoun, "The pronoun")
    places = _occurrences(text, _cleaned(pronoun, "The pronoun"))
    if not places:
        raise InputError(f"The pronoun {pronoun!r} is not in the text. Check its spelling.")
    if len(places) > 1:
        spans = ", ".join(f"({s.start}, {s.end})" for s in (text.span(*p) for p in places[:4]))
        raise InputError(
            f"The pronoun {pronoun!r} occurs {len(places)} times. "
            f"Pass its (start, end) instead, such as {spans}."
        )
    return places[0]


def _option(text: Text, candidate: Place, pronoun: tuple[int, int]) -> Option:
    if not isinstance(candidate, str):
        start, end = _offsets(text, candidate, "A candidate")
        return Option(text.clean[start:end], (start, end))
    words = _cleaned(candidate, "A candidate")
    bare = _ARTICLE.sub("", words)
    places = _occurrences(text, bare, 0) or _occurrences(text, bare)
    before = [place for place in places if place[1] <= pronoun[0]]
    after = [place for place in places if place[0] >= pronoun[1]]
    return Option(words, next(iter(before[-1:] + after), None))


def with_stand_in(question: Question) -> Question:
    """Put a real pronoun in the place of a blank or a phrase, so that the text can be parsed."""
    clean, (start, end) = question.text.clean, question.pronoun
    if clean[start:end].lower() in THIRD_PERSON:
        return question
    guesses = {_pronoun_for(option.words) for option in question.options}
    word = guesses.pop() if len(guesses) == 1 else "he" if guesses <= {"he", "she"} else "it"
    if article := re.search(r"\b(the|an?) $", clean[max(0, start - 5) : start], re.IGNORECASE):
        start -= len(article[0])
    if clean[end : end + 2] == "'s":
        word, end = {"he": "his", "she": "her", "it": "its", "they": "their"}[word], end + 2
    # Spaces keep every other offset as it was in the source; the new clean copy drops them.
    padded = word.ljust(end - start)
    text, shift = Text(clean[:start] + padded + clean[end:]), len(padded) - (end - start)

    def moved(offset: int) -> int:
        return text.clean_offset(offset + shift if offset >= end else offset)

    options = [
        Option(o.words, o.place and (moved(o.place[0]), moved(o.place[1])))
        for o in question.options
    ]
    return Question(text, (moved(start), moved(start) + len(word)), options)


def _pronoun_for(words: str) -> str:
    head = words.split()[-1].lower()
    feminine = look_up(words.split()[0].lower()).feminine
    if words[0].isupper() and feminine is not None and not _ARTICLE.match(words):
        return "she" if feminine > 50 else "he"
    usage = look_up(head).alone
    if usage.they > 50 if usage else head.endswith("s"):
        return "they"
    traits = noun_traits(head, head, "NN")
    if traits.animacy is not Animacy.PERSON:
        return "it"
    return "she" if traits.gender is Gender.FEMININE else "he"
