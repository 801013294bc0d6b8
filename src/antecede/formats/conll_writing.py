"""Write a parsed document and its chains as CoNLL-U or CoNLL-2012."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from antecede.core.document import Document, Phrase, Sentence
from antecede.core.resolution import Resolution
from antecede.core.text import Span

_UNIVERSAL = (
    *(("NNP", "PROPN"), ("NN", "NOUN"), ("PRP", "PRON"), ("WP", "PRON"), ("EX", "PRON")),
    *(("VB", "VERB"), ("MD", "AUX"), ("JJ", "ADJ"), ("RB", "ADV"), ("WRB", "ADV"), ("IN", "ADP")),
    *(("RP", "ADP"), ("CC", "CCONJ"), ("DT", "DET"), ("PDT", "DET"), ("WDT", "DET"), ("CD", "NUM")),
    *(("TO", "PART"), ("POS", "PART"), ("UH", "INTJ"), ("$", "SYM"), ("SYM", "SYM")),
    ((".", ",", ":", "`", "'", "-", "HYPH", "NFP"), "PUNCT"),
)
_BRACKETS = {"(": "-LRB-", ")": "-RRB-"}


class _Extent(NamedTuple):
    """A mention, as the positions of its first and last words in the whole document."""

    first: int
    last: int
    entity: int


class _Layout:
    """A document's words in the source, and the mentions that open and close at each."""

    def __init__(self, document: Document, result: Resolution) -> None:
        tokens = [token for sentence in document.sentences for token in sentence.tokens]
        self.words = [document.text.span(token.start, token.end) for token in tokens]
        self._starts = [word.start for word in self.words]
        entities = {span: number for number, chain in enumerate(result.chains, 1) for span in chain}
        self.parts: dict[int, list[int]] = {}  # by the position of the pronoun
        spare = iter(range(len(result.chains) + 1, 10**9))
        for link in result.links:
            if len(link.antecedents) > 1:
                parts = [entities.setdefault(span, next(spare)) for span in link.antecedents]
                self.parts[self._extent(link.pronoun, 0).first] = list(dict.fromkeys(parts))
        self.opening: dict[int, list[_Extent]] = defaultdict(list)
        self.closing: dict[int, list[_Extent]] = defaultdict(list)
        extents = [self._extent(span, entity) for span, entity in entities.items()]
        for extent in sorted(extents, key=lambda e: (e.first, -e.last)):
            self.opening[extent.first].append(extent)
            if extent.last > extent.first:
                self.closing[extent.last].insert(0, extent)

    def _extent(self, span: Span, entity: int) -> _Extent:
        first = bisect_left(self._starts, span.start)
        return _Extent(first, max(first, bisect_left(self._starts, span.end) - 1), entity)


def _one_line(text: str, space: str = " ") -> str:
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", space, text).strip() or "_"


def conllu_lines(name: str, number: int, document: Document, result: Resolution) -> Iterator[str]:
    """`number` keeps the ids of entities and sentences apart from other documents' in the file."""
    layout, clean, at, done = _Layout(document, result), document.text.clean, 0, 0
    if document.sentences:
        yield f"# newdoc id = {_one_line(name)}"
        yield "# global.Entity = eid-etype-head-other"
    for index, sentence in enumerate(document.sentences, 1):
        tokens, rows, spelled = sentence.tokens, [], ""
        if index == 1 or "\n" in clean[done : tokens[0].start]:
            yield "# newpar"
        done, parsed = tokens[-1].end, any(token.relation for token in tokens)
        for token in tokens:
            form = _one_line(layout.words[at].text)
            spaced = not clean[token.end : token.end + 1].strip()
            spelled += form + " " * spaced
            misc = _entity_items(layout, at, sentence, token.position, f"d{number}.e")
            universal = next((u for penn, u in _UNIVERSAL if token.tag.startswith(penn)), "X")
            columns = [
                token.position + 1,
                form,
                _one_line(token.lemma),
                universal,
                token.tag or "_",
                "_",
            ]
            columns += [token.head + 1, token.relation or "dep"] if parsed else ["_", "_"]
            columns += ["_", "|".join([*misc, *["SpaceAfter=No"] * (not spaced)]) or "_"]
            rows.append("\t".join(map(str, columns)))
            at += 1
        yield from (f"# sent_id = d{number}-{index}", f"# text = {spelled.rstrip()}", *rows, "")


def _entity_items(
    layout: _Layout, at: int, sentence: Sentence, position: int, prefix: str
) -> Iterator[str]:
    marks = [f"{prefix}{extent.entity})" for extent in layout.closing.get(at, ())]
    for extent in layout.opening.get(at, ()):
        inside = range(position, position + extent.last - extent.first + 1)
        heads = [t for t in sentence.tokens[inside.start : inside.stop] if t.head not in inside]
        head = heads[-1 if not heads[0].relation else 0].position - position + 1
        marks.append(f"({prefix}{extent.entity}--{head}" + ")" * (extent.last == at))
    if marks:
        yield "Entity=" + "".join(marks)
    if len(parts := layout.parts.get(at, ())) > 1:
        whole = layout.opening[at][-1].entity
        yield "SplitAnte=" + ",".join(f"{prefix}{part}<{prefix}{whole}" for part in parts)


def conll2012_lines(name: str, document: Document, result: Resolution) -> Iterator[str]:
    layout, name, at = _Layout(document, result), _one_line(name, "_").replace("#", "_"), 0
    yield f"#begin document ({name}); part 000"
    for sentence in document.sentences:
        for token, bit in zip(sentence.tokens, _parse_bits(sentence), strict=True):
            marks = [f"{extent.entity})" for extent in layout.closing.get(at, ())]
            marks += [f"({e.entity}" + ")" * (e.last == at) for e in layout.opening.get(at, ())]
            word = _one_line(layout.words[at].text, "_")
            columns = (name, 0, token.position, _BRACKETS.get(word, word), token.tag or "SYM", bit)
            yield "\t".join(map(str, (*columns, "-", "-", "-", "-", "*", "|".join(marks) or "-")))
            at += 1
        yield ""
    yield "#end document"


def _parse_bits(sentence: Sentence) -> list[str]:
    """Brackets cannot cross, so a phrase with a gap in it gets none."""
    nodes: list[Phrase] = [sentence.tree]
    for node in nodes:
        nodes += node.children
    sizes: dict[Phrase, int] = {}
    bits = ["*"] * len(sentence.tokens)
    for node in reversed(nodes):
        sizes[node] = sum(sizes[child] for child in node.children) or 1
        if node.children and sizes[node] == node.end - node.start:
            bits[node.start] = f"({node.label}{bits[node.start]}"
            bits[node.end - 1] += ")"
    bits[0] = f"(TOP{bits[0]}"
    bits[-1] += ")"
    return bits
