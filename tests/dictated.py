"""A network whose pointers the test dictates, over a toy grammar of subject, verb and objects."""

import re

import numpy as np

from antecede.core.pronouns import SPEAKERS, THIRD_PERSON
from antecede.pipeline import Pipeline
from antecede.resolvers.decoder.resolver import ReaderResolver
from antecede.resolvers.decoder.weights import PRIORS
from antecede.runtime.reader.layout import KINDS
from antecede.runtime.reader.reading import Anchor, Opening, Reading, Tagged

VERBS = {"rang", "sang", "sat", "met", "won", "ran", "left", "said", "came", "know", "is"}
THINGS = {"rain", "kiln", "diet", "tea"}
TAGS = {
    **dict.fromkeys(("the", "a"), "DT"),
    **dict.fromkeys(("because", "as"), "IN"),
    **dict.fromkeys(("his", "my", "their"), "PRP$"),
    **dict.fromkeys(("poor", "late", "yes", "no", "oh", "how", "what"), "JJ"),
}


def tag_of(word):
    lower = word.lower()
    if lower in TAGS or not word[0].isalnum():
        return TAGS.get(lower, ",")
    if lower in THIRD_PERSON or lower in SPEAKERS:
        return "PRP"
    if lower in VERBS or lower.endswith("ed"):
        return "VBD"
    return "NNP" if word.istitle() else "NNS" if lower.endswith("s") else "NN"


def parsed(matches):
    """A clause starts after "because" or a quotation mark. A noun after a comma is a vocative."""
    tags = [tag_of(match[0]) for match in matches]
    clauses = np.cumsum([match[0] in ('"', "because") for match in matches])
    verbs = {clauses[i]: i for i in reversed(range(len(tags))) if tags[i] == "VBD"}
    root = min(verbs.values(), default=0)
    for i, (match, tag) in enumerate(zip(matches, tags, strict=True)):
        verb, first = verbs.get(clauses[i], root), i
        while tag == "NNP" and first and tags[first - 1] == "NNP":
            first -= 1
        head, relation = (root, "advcl") if i == verb else (verb, "punct")
        modifies = tag in ("DT", "PRP$", "JJ", "NNP") and "".join(tags[i + 1 : i + 2])[:2] == "NN"
        if modifies:
            head, relation = i + 1, "nmod:poss" if tag == "PRP$" else "compound"
        elif tag.startswith(("NN", "PRP")):
            is_subject = i < verb or matches[verb][0] == "said"
            called = first and matches[first - 1][0] == ","
            relation = "vocative" if called else "nsubj" if is_subject else "obj"
        yield Tagged(*match.span(), tag, *((-1, "root") if i == root else (head, relation)))


class Dictated:
    """`pointers` has where each word points, as {"she": {"John": 0.9}}, and the rest is "none".
    A quotation's speaker is under its first word.
    """

    def __init__(self, pointers):
        self._pointers = pointers

    def read(self, text):
        words, sentences = re.finditer(r"Mrs?\.|\w+|\S", text.clean), [[]]
        for word in words:
            if sentences[-1] and re.search(r'\n$|[.?]"? $', text.clean[: word.start()]):
                sentences += [[]] * (not sentences[-1][-1][0].startswith("Mr"))
            sentences[-1].append(word)
        tagged = [list(parsed(sentence)) for sentence in sentences]
        anchors, openings, latest = {}, {}, {}
        for sentence in tagged:
            for i, (start, end, tag, _, relation) in enumerate(sentence):
                word = text.clean[start:end]
                if word == '"' and text.clean[end : end + 1].isalpha():
                    first = text.clean[slice(*sentence[i + 1][:2])]
                    openings[start] = Opening(1.0, self._pointer(first, start, latest))
                elif tag.startswith(("NN", "PRP")) and relation != "compound":
                    while i and sentence[i - 1].head == i and tag.startswith("NN"):
                        i -= 1
                    kind = "substance" if word.lower() in THINGS else "person"
                    kinds = np.eye(len(KINDS), dtype=np.float32)[KINDS.index(kind)]
                    pointer = self._pointer(word, start, latest)
                    anchors[start] = Anchor(sentence[i].start, end, 1.0, kinds, pointer, pointer)
                    latest[word] = start
        yield Reading(tagged, anchors, openings)

    def _pointer(self, word, start, latest):
        own = self._pointers.get(word, {})
        pointer = {latest[other]: weight for other, weight in own.items() if other in latest}
        return pointer | {start: 1 - sum(pointer.values())}


def decoded(text, **pointers):
    settings = {"decoder": PRIORS, "choice_sharpness": 1, "min_probability": 0.8}
    resolver = ReaderResolver(Dictated(pointers), settings)
    return Pipeline("dictated", resolver, resolver.parser, "extended").resolve(text)
