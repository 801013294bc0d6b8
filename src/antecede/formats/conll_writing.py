"""Write a document's entities as CoNLL-U or CoNLL-2012: in its own lines, or with its parse."""

import re
import unicodedata
from collections.abc import Iterator

from antecede.core.document import Document, Phrase, Sentence
from antecede.core.resolution import Resolution
from antecede.formats.annotated import Annotated, Word
from antecede.formats.conll2012 import with_coreference
from antecede.formats.conll_marks import Marks
from antecede.formats.conllu import NEW_DOCUMENT

_UNIVERSAL = (
    *(("NNP", "PROPN"), ("NN", "NOUN"), ("PRP", "PRON"), ("WP", "PRON"), ("EX", "PRON")),
    *(("VB", "VERB"), ("MD", "AUX"), ("JJ", "ADJ"), ("RB", "ADV"), ("WRB", "ADV"), ("IN", "ADP")),
    *(("RP", "ADP"), ("CC", "CCONJ"), ("DT", "DET"), ("PDT", "DET"), ("WDT", "DET"), ("CD", "NUM")),
    *(("TO", "PART"), ("POS", "PART"), ("UH", "INTJ"), ("$", "SYM"), ("SYM", "SYM")),
    ((".", ",", ":", "`", "'", "-", "HYPH", "NFP"), "PUNCT"),
)
_BRACKETS = {"(": "-LRB-", ")": "-RRB-"}
_FIELDS = "# global.Entity = eid-etype-head-other"
_DECLARATION = re.compile(r"#\s*global\.Entity\b")
_COREFERENCE = ("Entity=", "SplitAnte=", "Bridge=")


def _one_line(text: str, space: str = " ") -> str:
    """With composed accents, which CoNLL-U requires."""
    composed = unicodedata.normalize("NFC", text)
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", space, composed).strip() or "_"


def _words(document: Document) -> list[Word]:
    words: list[Word] = []
    for number, sentence in enumerate(document.sentences):
        before = len(words)
        for token in sentence.tokens:
            span = document.text.span(token.start, token.end)
            head = (before + token.head if token.head >= 0 else -1) if token.relation else None
            words.append(Word((span.start, span.end), number, head))
    return words


def own_conllu_lines(read: Annotated, number: int, result: Resolution) -> Iterator[str]:
    """The input's lines with their ends, as they were but for the coreference."""
    marks, positions = Marks(read.words, result), {w.line: i for i, w in enumerate(read.words)}
    lines, usual = _ended(read)
    top = list(enumerate(lines[: read.words[0].line]))
    declared = any(_DECLARATION.match(line) for _, line in top)
    starts = [i + 1 for i, line in top if NEW_DOCUMENT.match(line) or "global.columns" in line]
    for index, line in enumerate(lines):
        body = line.rstrip("\r\n")
        if not declared and index == max(starts, default=0):
            yield _FIELDS + usual
        if _DECLARATION.match(line):
            yield _FIELDS + line[len(body) :]
        elif line.startswith("#") or not line.strip():
            yield line
        else:
            columns, _, misc = body.rpartition("\t")
            items = [item for item in misc.rstrip().split("|") if item not in ("_", "")]
            kept = [item for item in items if not item.startswith(_COREFERENCE)]
            ours = marks.conllu(positions[index], number) if index in positions else []
            # UD's files have these in the order of the alphabet.
            at = next((i for i, item in enumerate(kept) if item > "Entity="), len(kept))
            misc = "|".join([*kept[:at], *ours, *kept[at:]]) or "_"
            yield f"{columns}\t{misc}{line[len(body) :]}" if ours or kept != items else line
    if lines[-1].strip() and not lines[-1].startswith("#"):
        yield usual  # A blank line ends every sentence.


def own_conll2012_lines(read: Annotated, result: Resolution) -> list[str]:
    marks, (lines, _) = Marks(read.words, result), _ended(read)
    for position, word in enumerate(read.words):
        lines[word.line] = with_coreference(lines[word.line], marks.conll2012(position))
    return lines


def _ended(read: Annotated) -> tuple[list[str], str]:
    """The lines, of which the last too now has an end, and the end that the file uses."""
    usual = read.lines[0][len(read.lines[0].rstrip("\r\n")) :] or "\n"
    return [line if line.endswith(("\r", "\n")) else line + usual for line in read.lines], usual


def conllu_lines(name: str, number: int, document: Document, result: Resolution) -> Iterator[str]:
    """`number` keeps the ids of entities and sentences apart from other documents' in the file."""
    marks, clean, at, done = Marks(words := _words(document), result), document.text.clean, 0, 0
    if document.sentences:
        yield f"# newdoc id = {_one_line(name)}"
        yield _FIELDS
    for index, sentence in enumerate(document.sentences, 1):
        tokens, rows, spelled = sentence.tokens, [], ""
        if index == 1 or "\n" in clean[done : tokens[0].start]:
            yield "# newpar"
        done, parsed = tokens[-1].end, any(token.relation for token in tokens)
        for token in tokens:
            form = _one_line(document.text.source[slice(*words[at].place)])
            spaced = not clean[token.end : token.end + 1].strip()
            spelled += form + " " * spaced
            misc = marks.conllu(at, number)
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


def conll2012_lines(name: str, document: Document, result: Resolution) -> Iterator[str]:
    words = _words(document)
    marks, name, at = Marks(words, result), _one_line(name, "_").replace("#", "_"), 0
    yield f"#begin document ({name}); part 000"
    for sentence in document.sentences:
        for token, bit in zip(sentence.tokens, _parse_bits(sentence), strict=True):
            word = _one_line(document.text.source[slice(*words[at].place)], "_")
            columns = (name, 0, token.position, _BRACKETS.get(word, word), token.tag or "SYM", bit)
            yield "\t".join(map(str, (*columns, "-", "-", "-", "-", "*", marks.conll2012(at))))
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
