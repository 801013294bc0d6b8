"""Stretches of raw text with a reader's answers, which examples are then made of."""

import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from random import Random
from typing import NamedTuple

from antecede.runtime.reader.network import Network
from antecede.training.reader.examples.teacher import labelled_by
from antecede.training.reader.passages import Passage
from antecede.training.reader.raw_text import Shelf, count_pronouns

_HE_OR_SHE = re.compile(r"\b(?:(he|him|his)|she|her)\b", re.IGNORECASE)
_NAMED_TAG = re.compile(
    r"[,?!][\"”'’] (?:\w+ed|said) [A-Z]|[,?!][\"”'’] [A-Z][\w. ]+ (?:said|\w+ed)\b"
)


def _gender_switches(text: str) -> int:
    genders = [bool(match[1]) for match in _HE_OR_SHE.finditer(text)]
    return sum(one != other for one, other in pairwise(genders))


def _named_tags(text: str) -> int:
    return len(_NAMED_TAG.findall(text))


class _Sort(NamedTuple):
    genre: str
    merit: Callable[[str], int]
    tries: int  # A stretch is the best of so many.
    stretches: int


SORTS = {
    "fiction with both genders": _Sort("fiction", _gender_switches, 6, 2400),
    "wikipedia with both genders": _Sort("wikipedia", _gender_switches, 120, 800),
    "fiction with tags": _Sort("fiction", _named_tags, 6, 1600),
    "wikipedia with pronouns": _Sort("wikipedia", count_pronouns, 2, 1400),
    "manuals with pronouns": _Sort("manuals", count_pronouns, 2, 300),
}


def label_stretches(
    reader: Network, shelves: Mapping[str, Shelf], threads: int
) -> dict[str, list[Passage]]:
    def labelled(name: str, number: int) -> Passage:
        sort, rng = SORTS[name], Random(f"{name} {number}")
        words = rng.choice((200, 240, 240, 500))
        stretch = shelves[sort.genre].draw_best(words, sort.merit, sort.tries, rng)
        return labelled_by(reader, stretch.text or ".")

    with ThreadPoolExecutor(threads) as pool:
        return {
            name: list(pool.map(partial(labelled, name), range(sort.stretches)))
            for name, sort in SORTS.items()
        }
