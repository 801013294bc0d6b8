"""Parse a text into the form in which parses are kept, so that counting again needs no parser.

A sentence is a line, and an empty line opens a paragraph. Spaces separate words, and tabs
separate a word's form, tag, governor and relation.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from antecede.core.document import Sentence, Token
from antecede.core.text import Text
from antecede.syntax.projection import project
from antecede.syntax.spacy_parser import SpacyParser, batches, mend_tags, tokenise
from antecede.syntax.stems import lemma_of

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_LARGEST_VOCABULARY = 300_000
_NOT_NEEDED = ("attribute_ruler", "lemmatizer")


@lru_cache(maxsize=1)
def _pipeline(parser: str | None) -> "Language":
    from thinc.api import NumpyOps

    nlp = SpacyParser(parser, entities=False).nlp
    ops = NumpyOps(use_blis=False)  # NumPy's is faster.
    for _, component in nlp.pipeline:
        for layer in model.walk() if (model := getattr(component, "model", None)) else ():
            layer.ops = ops
    return nlp


def write_parse(text: Text, parser: str | None) -> str:
    """Tags and dependencies alone, outside a memory zone: faster than `Parser.parse`."""
    lines = []
    for batch in batches(text.clean):
        if len(_pipeline(parser).vocab) > _LARGEST_VOCABULARY:
            _pipeline.cache_clear()
        nlp = _pipeline(parser)
        docs = nlp.pipe((tokenise(nlp, text.clean[a:b]) for a, b in batch), disable=_NOT_NEEDED)
        lines += [line for doc in docs for line in ("", *_lines(doc))]
    return "\n".join(lines)


def _lines(doc: "Doc") -> Iterator[str]:
    for sentence in doc.sents:
        first = sentence.start
        yield " ".join(
            f"{t.text.replace(' ', '_')}\t{t.tag_}\t"
            f"{t.head.i - first if t.head.i != t.i else -1}\t{t.dep_}"
            for t in sentence
        )


def read_parse(parse: str) -> tuple[Text, Iterator[Sentence]]:
    lines = parse.split("\n")
    words = ([word.partition("\t")[0] for word in line.split(" ")] for line in lines)
    text = Text("".join(f"{' '.join(some)} " if some[0] else "\n\n" for some in words))

    def sentences() -> Iterator[Sentence]:
        offset = 0
        for line in lines:
            tokens: list[Token] = []
            for fields in line.split(" ") if line else ():
                word, tag, head, relation = fields.split("\t")
                start, lower = text.clean_offset(offset), word.lower()
                place, lemma = (len(tokens), start, start + len(word)), lemma_of(lower, tag)
                tokens.append(Token(*place, word, lower, lemma, tag, "", int(head), relation))
                offset += len(word) + 1
            offset += 0 if line else 2
            yield from project(mend_tags(tokens))

    return text, sentences()
