"""Which child of a Penn phrase holds its head. A clause's is its main verb, not an auxiliary."""

from collections.abc import Sequence

from antecede.core.document import Phrase

_VERBS = ("VB", "MD")
#: For each label, what to look for from the left, in order of preference.
_SOUGHT: dict[str, tuple[tuple[str, ...], ...]] = {
    "VP": (("VP",), _VERBS, ("ADJP", "JJ")),
    "S": (("VP",), ("S",), ("ADJP",)),
    "SINV": (("VP",), _VERBS, ("S",)),
    "SQ": (("VP",), _VERBS, ("SQ",)),
    "SBAR": (("S",),),
    "SBARQ": (("SQ", "S"),),
    "PP": (("IN", "TO"), ("VB", "PP")),
    "ADJP": (("JJ", "ADJP"), ("VBN", "VBG")),
    "ADVP": (("RB", "ADVP"),),
}


def head_child(label: str, children: Sequence[Phrase]) -> Phrase:
    if label in ("NP", "NX", "NML", "WHNP", "QP"):
        return _head_of_noun_phrase(children)
    for prefixes in _SOUGHT.get(label, ()):
        for child in children:
            if child.label.startswith(prefixes) and (label != "S" or child.label != "SBAR"):
                return child
    return next((child for child in children if child.label[:1].isalpha()), children[0])


def _head_of_noun_phrase(children: Sequence[Phrase]) -> Phrase:
    nouns = [c for c in children if c.label.startswith(("NN", "NX", "NML")) or c.label == "PRP"]
    if nouns:
        return nouns[-1]
    for child in children:
        if child.label == "NP" and child.children[-1].label != "POS":
            return child
    words = [c for c in children if c.label.startswith(("$", "CD", "QP", "JJ", "DT", "VBG", "NP"))]
    return (words or children)[-1]
