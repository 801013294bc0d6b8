"""Parse a text into the form in which parses are kept, so that counting again needs no parser.

A sentence is a line, and an empty line opens a paragraph. Spaces separate words, and tabs
separate a word's form, tag, governor and relation.
"""

from collections.abc import Iterator
from functools import lru_cache

from antecede.catalogue import make_parser
from antecede.core.document import Sentence, Token
from antecede.core.text import Text
from antecede.syntax.parser import Parser
from antecede.syntax.projection import project
from antecede.syntax.spacy_parser import mend_tags
from antecede.syntax.stems import lemma_of


@lru_cache(maxsize=1)
def _parser(name: str | None) -> Parser:
    return make_parser(name, entities=False, threads=1)


def write_parse(text: Text, parser: str | None) -> str:
    lines, done = list[str](), 0
    for tokens in (sentence.tokens for sentence in _parser(parser).parse(text)):
        if not lines or "\n" in text.clean[done : tokens[0].start]:
            lines.append("")
        words = (f"{t.text.replace(' ', '_')}\t{t.tag}\t{t.head}\t{t.relation}" for t in tokens)
        lines.append(" ".join(words))
        done = tokens[-1].end
    return "\n".join(lines)


def read_parse(parse: str) -> tuple[Text, Iterator[Sentence]]:
    lines, universal = parse.split("\n"), "\t-1\tROOT" not in parse  # That label is spaCy's.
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
            yield from project(tokens if universal else mend_tags(tokens), universal=universal)

    return text, sentences()
