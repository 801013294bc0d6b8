"""The forms in which words are counted: lemmas, without articles or words of degree."""

import sys
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from antecede.core.pronouns import words

PASSED_OVER = words("a an the very really too quite just also still more most already")
_FUNCTION_WORDS = words(
    "about after all and any as at be because before both but by can could do each either for "
    "from had has have he her here him his how i if in into is it its may me might must my no nor "
    "not now of on or our out over she should so some such than that their them then there these "
    "they this those to up upon us was we what when where which while who whom whose why will "
    "with would you your"
)
_CONTRACTIONS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}
_CLASSES = {"NNS": "NOUN", "JJR": "ADJ", "JJS": "ADJ"}


@cache
def _lemminflect() -> Any:
    """Import it with no trace: it claims spaCy's token extensions `lemma` and `inflect`."""
    if "lemminflect" in sys.modules or find_spec("spacy") is None:
        return import_module("lemminflect")
    from spacy.tokens.underscore import Underscore

    hosts, Underscore.token_extensions = Underscore.token_extensions, {}
    try:
        import_module("lemminflect")
    finally:
        Underscore.token_extensions = hosts
    return sys.modules.pop("lemminflect")  # A host that imports it later gets those extensions.


@lru_cache(maxsize=200_000)
def lemma_of(word: str, tag: str) -> str:
    """The lemma of a lower-case word with a Penn tag, whichever parser tagged it."""
    lemmas = _lemminflect().getLemma
    if tag.startswith("VB"):
        return _CONTRACTIONS.get(word) or next(iter(lemmas(word, "VERB")), "") or word
    return (tag in _CLASSES and next(iter(lemmas(word, _CLASSES[tag])), "")) or word


class Stems(NamedTuple):
    """A word's lemma as a noun and as a verb, or "" where it cannot be one."""

    noun: str
    verb: str
    adjective: bool


@lru_cache(maxsize=200_000)
def stems_of(word: str) -> Stems:
    lemmas = _lemminflect().getAllLemmas(word)
    verb = (lemmas.get("AUX") or lemmas.get("VERB") or [""])[0]
    if word in _FUNCTION_WORDS or not word[0].isalpha():
        return Stems("", verb, False)
    return Stems(lemmas.get("NOUN", [""])[0] if lemmas else word, verb, "ADJ" in lemmas)


def stem_phrase(phrase: Sequence[str]) -> list[str]:
    """Both "the lions are predators" and "a lion was a predator" give lion, be, predator."""
    kept = [(word, stems_of(word)) for word in phrase if word not in PASSED_OVER]
    return [(i == 1 and stems.verb) or stems.noun or word for i, (word, stems) in enumerate(kept)]
