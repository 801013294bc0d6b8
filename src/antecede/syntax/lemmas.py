"""Lemmas for the reader's tokens: spelling rules, and a table of the words that break them.

`stems.py` knows more words, but its library takes a second to start.
"""

import json
import re
from functools import cache, lru_cache

from antecede.runtime.folder import shipped_file

EXCEPTIONS_FILE = "lemmas.json"
_PLURAL = [(r"(?<=..)ies$", "y"), (r"(?<=ss|sh|ch|zz)es$|(?<=x)es$|(?<=[^s])s$", "")]
_ENDING = "(?:ed|ing|er|est)$"
_SUFFIXED = [
    (r"(?<=..)i(?:ed|er|est)$", "y"),
    (rf"(?<=[aeiou])([bdgmnprt])\1{_ENDING}", r"\1"),
    # "hoped", "judged", "settled", but not "opened" or "seemed"
    (rf"([cguvz]|[^s]s|[^aeiourlw]l|[^aeiou][aiu][bdkmnprt]|[^aeiou]o[bdkmpt]){_ENDING}", r"\1e"),
    (rf"(?<=..){_ENDING}", ""),
]
RULES = {
    **dict.fromkeys(("NNS", "VBZ"), _PLURAL),
    **dict.fromkeys(("VBD", "VBN", "VBG", "JJR", "JJS"), _SUFFIXED),
    **{tag: [] for tag in ("VB", "VBP", "MD", "RB")},
}


def by_rule(word: str, tag: str) -> str:
    """
    >>> by_rule("ferries", "NNS"), by_rule("hoping", "VBG"), by_rule("stopped", "VBD")
    ('ferry', 'hope', 'stop')
    """
    for pattern, ending in RULES[tag]:
        lemma, changed = re.subn(pattern, ending, word)
        if changed:
            return lemma
    return word


@cache
def _exceptions() -> dict[str, dict[str, str]]:
    return dict(json.loads(shipped_file(EXCEPTIONS_FILE).read_bytes()))


@lru_cache(maxsize=100_000)
def lemma(word: str, tag: str) -> str:
    """The lemma of a lower-case word with a Penn tag.

    >>> lemma("sang", "VBD"), lemma("shook", "VBD")
    ('sing', 'shake')
    """
    return (_exceptions()[tag].get(word) or by_rule(word, tag)) if tag in RULES else word
