"""Read the columns of the CoNLL-2012 shared task, with or without its parse column."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from antecede.core.errors import InputError
from antecede.core.text import Text
from antecede.formats.annotated import (
    Annotated,
    Gold,
    GoldMention,
    SourceBuilder,
    Word,
    split_documents,
    turns_of,
)
from antecede.formats.brackets import build_document, parse_brackets

_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?(?:;\s*(?:part\s*(\d+))?)?\s*$")
_BOUNDARY = re.compile(r"#\s*(begin|end) document")
_MARK = re.compile(r"\(([^()|]+)(\))?|([^()|]+)\)")
_Rows = list[tuple[int, list[str]]]


def read_conll2012(lines: Iterable[str], name: str) -> Iterator[Annotated]:
    identifier = name
    for first, own in split_documents(lines, _BOUNDARY.match):
        sentences: list[_Rows] = [[]]
        for number, line in enumerate(own, first):
            line = line.rstrip("\r\n")
            if line.startswith("#"):
                if (begin := _BEGIN.match(line)) and not sentences[0]:
                    identifier = begin[1] + (f"/{int(begin[2])}" if int(begin[2] or 0) else "")
            elif line.strip():
                columns = line.split() + ["-"] * _lacks_marks(line)
                if len(columns) < 5:
                    raise InputError(
                        f"line {number}: {len(columns)} columns. CoNLL-2012 has the word in the "
                        "fourth and coreference in a later one."
                    )
                sentences[-1].append((number, columns))
            elif sentences[-1]:
                sentences.append([])
        yield _document(identifier, sentences, own, first)


def with_coreference(line: str, marks: str) -> str:
    body = line.rstrip("\r\n")
    end = len(body.rstrip(" "))
    start = end if _lacks_marks(body) else len(body.rstrip()) - len(body.split()[-1])
    return line[:start] + marks + line[max(start, len(body.rstrip())) :]


def _lacks_marks(line: str) -> bool:
    """LitBank's last column is empty outside mentions."""
    return line.rstrip(" ").endswith("\t") and not re.search(r"\(\d|\d\)", line.split()[-1])


def _document(identifier: str, sentences: list[_Rows], lines: list[str], first: int) -> Annotated:
    rows = [row for sentence in sentences for row in sentence]
    builder, gold = SourceBuilder(), Gold()
    opened: dict[str, list[tuple[int, int]]] = {}
    places = [builder.add_unspaced(columns[3]) for _, columns in rows]
    for (line, columns), (start, end) in zip(rows, places, strict=True):
        if _MARK.sub("", columns[-1]).strip("|-_"):
            raise InputError(f"line {line}: {columns[-1]!r:.30} is no coreference mark like (7).")
        for opening, closed, closing in _MARK.findall(columns[-1]):
            name = opening or closing
            if opening:
                opened.setdefault(name, []).append((start, line))
                gold.chains.setdefault(name, [])  # in the order in which they open
            if closed or closing:
                if not opened.get(name):
                    raise InputError(
                        f"line {line}: a mention of {name} closes but was never opened."
                    )
                gold.chains[name].append(GoldMention(opened[name].pop()[0], end))
    for name, starts in opened.items():
        if starts:
            raise InputError(f"line {starts[0][1]}: a mention of {name} opens and never closes.")
    source, document = builder.source(), None
    speakers = (c[9].replace("_", " ").strip("- ") if len(c) > 11 else "" for _, c in rows)
    turns = turns_of(source, zip((start for start, _ in places), speakers, strict=True))
    if all(len(c) > 6 and c[5].count("*") == 1 for _, c in rows) and "(" in rows[0][1][5]:
        leaves = ((n, c[5].replace("*", f"({_escaped(c[4])} w)")) for n, c in rows)
        trees = list(parse_brackets(leaves))
        words = [node for tree in trees for node in tree if node.word]
        if len(words) != len(places):
            raise InputError(f"line {rows[0][0]}: the parse column does not match the words.")
        for leaf, place in zip(words, places, strict=True):
            leaf.place = place
        document = replace(build_document(Text(source), trees), speakers=turns)
    numbers = [(i, line - first) for i, sentence in enumerate(sentences) for line, _ in sentence]
    layout = [Word(p, i, None, line) for p, (i, line) in zip(places, numbers, strict=True)]
    return Annotated(identifier, source, document, gold, "", lines, layout, turns)


def _escaped(tag: str) -> str:
    return {"(": "-LRB-", ")": "-RRB-", "-NONE-": "SYM"}.get(tag, tag)
