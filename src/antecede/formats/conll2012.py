"""Read the columns of the CoNLL-2012 shared task, with or without its parse column."""

import re
from collections.abc import Iterable, Iterator

from antecede.core.errors import InputError
from antecede.core.text import Text
from antecede.formats.annotated import Annotated, Gold, GoldMention, SourceBuilder
from antecede.formats.brackets import build_document, parse_brackets

_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?(?:;\s*(?:part\s*(\d+))?)?\s*$")
_MARK = re.compile(r"\(([^()|]+)(\))?|([^()|]+)\)")
_Rows = list[tuple[int, list[str]]]


def read_conll2012(lines: Iterable[str], name: str) -> Iterator[Annotated]:
    sentences: list[_Rows] = [[]]
    identifier = name
    for number, line in enumerate(lines, 1):
        line = line.rstrip("\r\n")
        if line.startswith("#"):
            if (begin := _BEGIN.match(line)) or "end document" in line:
                yield from _document(identifier, sentences)
                sentences = [[]]
            if begin:
                identifier = begin[1] + (f"/{int(begin[2])}" if int(begin[2] or 0) else "")
        elif line.strip():
            # LitBank's last column is empty outside mentions.
            columns = line.split() + ["-"] * line.endswith("\t")
            if len(columns) < 5:
                raise InputError(
                    f"line {number}: {len(columns)} columns. CoNLL-2012 has the word in the "
                    "fourth and coreference in a later one."
                )
            sentences[-1].append((number, columns))
        elif sentences[-1]:
            sentences.append([])
    yield from _document(identifier, sentences)


def _document(identifier: str, sentences: list[_Rows]) -> Iterator[Annotated]:
    rows = [row for sentence in sentences for row in sentence]
    if not rows:
        return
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
    if all(len(c) > 6 and c[5].count("*") == 1 for _, c in rows) and "(" in rows[0][1][5]:
        leaves = ((n, c[5].replace("*", f"({_escaped(c[4])} w)")) for n, c in rows)
        trees = list(parse_brackets(leaves))
        words = [node for tree in trees for node in tree if node.word]
        if len(words) != len(places):
            raise InputError(f"line {rows[0][0]}: the parse column does not match the words.")
        for leaf, place in zip(words, places, strict=True):
            leaf.place = place
        document = build_document(Text(source), trees)
    yield Annotated(identifier, source, document, gold)


def _escaped(tag: str) -> str:
    return {"(": "-LRB-", ")": "-RRB-", "-NONE-": "SYM"}.get(tag, tag)
