"""A "they" that no one phrase stands for."""

import re

from antecede.core.mention import Tense
from antecede.core.pronouns import Family
from antecede.resolvers.decoder.chains import Chain, Chains
from antecede.resolvers.decoder.markables import Markable, Markables, Sort
from antecede.resolvers.decoder.voices import Voices

_COUNTS = {"both": 2, "two": 2, "three": 3, "four": 4, "five": 5}
_COUNTED = re.compile(rf"(?i)\b({'|'.join(_COUNTS)}) of $")
_REACH = 40  # markables


def count_of(markables: Markables, number: int) -> int | None:
    """As in "the three of them"."""
    at = markables[number].at
    counted = _COUNTED.search(markables.text.clean, max(0, at - 12), at)
    return _COUNTS[counted[1].lower()] if counted else None


def split_antecedent(
    markables: Markables, voices: Voices, chains: Chains, number: int
) -> tuple[int, ...]:
    """The people whom the same voice has just mentioned, if they are as many as it needs: "Priya
    rang Callum. They agreed." Or likewise the things that earlier questions asked about.
    """
    pronoun = markables[number]
    earlier = [(near, markables[near]) for near in range(number - 1, max(-1, number - _REACH), -1)]
    people: dict[Chain, int] = {}
    for near, one in earlier:
        if (
            one.sentence >= pronoun.sentence - 1
            and one.paragraph == pronoun.paragraph
            and _is_single(one)
            and one.personal
            and voices.speech_at(one.at) is voices.speech_at(pronoun.at)
        ):
            people.setdefault(chains[near], near)
    if len(people) == (count_of(markables, number) or 2):
        return tuple(sorted(people.values()))
    topics: dict[Chain, int] = {}
    for near, one in earlier if pronoun.slot and pronoun.slot.asks else ():
        asked = one.label.tense is Tense.QUESTION if one.label else bool(one.slot and one.slot.asks)
        outermost = (
            not one.head.relation.startswith(("nmod", "compound"))
            and one.paragraph < pronoun.paragraph
        )
        if asked and outermost and _is_single(one) and chains[near].nouns:
            topics.setdefault(chains[near], near)
    return tuple(sorted(topics.values())) if len(topics) == 2 else ()


def _is_single(markable: Markable) -> bool:
    if markable.sort is Sort.THIRD:
        return markable.family is not Family.THEY
    return markable.label is not None and markable.label.copyable and not markable.label.plural
