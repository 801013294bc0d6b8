"""Read CoNLL-U, with coreference in CorefUD's `Entity=`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise
from typing import NamedTuple

from antecede.core.document import Document
from antecede.core.errors import InputError
from antecede.core.text import Text
from antecede.formats.annotated import (
    Annotated,
    Gold,
    GoldMention,
    Place,
    SourceBuilder,
    Word,
    make_token,
    split_documents,
    turns_of,
)
from antecede.syntax.projection import project

NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")
_SPACES = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|", "\\": "\\"}
_BRACKET = re.compile(r"\((?P<opening>[^()]+)(?P<closed>\))?|(?P<closing>[^()]+)\)")
_PENN_FROM_UNIVERSAL = {
    "NOUN": "NN",
    "PROPN": "NNP",
    "PRON": "PRP",
    "VERB": "VB",
    "AUX": "VB",
    "ADJ": "JJ",
    "ADV": "RB",
    "ADP": "IN",
    "SCONJ": "IN",
    "CCONJ": "CC",
    "DET": "DT",
    "NUM": "CD",
    "PART": "RB",
    "PUNCT": ".",
    "INTJ": "UH",
}


class _Word(NamedTuple):
    line: int
    place: Place
    lemma: str
    universal: str
    tag: str
    head: int | None
    relation: str
    empty_nodes: int


@dataclass
class _Draft:
    id: str
    genre: str = ""
    source: SourceBuilder = field(default_factory=SourceBuilder)
    sentences: list[list[_Word]] = field(default_factory=list)
    gold: Gold = field(default_factory=Gold)
    opened: dict[str, list[tuple[int, int]]] = field(default_factory=dict)  # position and line
    kinds: dict[str, str] = field(default_factory=dict)  # by entity
    speakers: dict[int, str] = field(default_factory=dict)  # by the number of the sentence


def read_conllu(lines: Iterable[str], name: str) -> Iterator[Annotated]:
    id_field = 0
    for first, own in split_documents(lines, NEW_DOCUMENT.match):
        draft, rows = _Draft(name), list[tuple[int, list[str]]]()
        for number, line in enumerate(chain(own, [""]), first):
            line = line.rstrip("\r\n")
            if line.startswith("#"):
                key, _, value = (part.strip() for part in line[1:].partition("="))
                if key.startswith("newdoc") and not draft.sentences:
                    draft.id = value or name
                elif key in ("newpar", "newpar id"):
                    draft.source.new_paragraph()
                elif key == "global.Entity":
                    fields = enumerate(value.split("-"))
                    id_field = next((i for i, f in fields if f in ("eid", "GRP")), 0)
                elif key == "meta::genre":
                    draft.genre = value
                elif key in ("speaker", "speaker_id"):
                    draft.speakers[len(draft.sentences)] = value
            elif line.strip():
                if len(columns := line.split("\t")) != 10:
                    count = len(columns)
                    raise InputError(f"line {number}: {count} columns. CoNLL-U has 10, by tabs.")
                rows.append((number, columns))
            elif rows:
                _add_sentence(draft, rows, id_field)
                rows = []
        yield _finish(draft, own, first)


def _add_sentence(draft: _Draft, rows: list[tuple[int, list[str]]], id_field: int) -> None:
    words: list[_Word] = []
    marks: list[tuple[int, int, dict[str, str]]] = []
    forms = [columns[1] for _, columns in rows if columns[0].isdecimal()]
    places: list[Place] = []  # It runs ahead of `words` within a token of several.
    for line, (index, form, lemma, upos, tag, features, head, relation, _, misc) in rows:
        items = dict(item.partition("=")[::2] for item in misc.rstrip().split("|"))
        if joined := re.fullmatch(r"(\d{1,6})-(\d{1,6})", index):  # "don't", before "do" and "n't"
            if not len(places) + 1 == int(joined[1]) <= int(joined[2]) <= len(forms):
                raise InputError(f"line {line}: the words {index} do not follow this token.")
            places += _add_token(draft.source, form, forms[len(places) : int(joined[2])], items)
            continue
        if re.fullmatch(r"\d+\.\d+", index):  # An empty node has no words of its own.
            marks.append((line, len(words) - 1, items | {"empty": ""}))
            continue
        if index != str(len(words) + 1) or not form or not re.fullmatch(r"_|[0-9]{1,6}", head):
            raise InputError(f"line {line}: expected word {len(words) + 1}, its form and its head.")
        if len(places) == len(words):
            places += _add_token(draft.source, form, [form], items)
        place, governor = places[len(words)], None if head == "_" else int(head) - 1
        tag = _penn_tag(upos, features) if tag == "_" else tag
        empty = len(marks) - len(words)
        words.append(_Word(line, place, lemma.strip("_"), upos, tag, governor, relation, empty))
        marks.append((line, len(words) - 1, items))
        if relation.startswith("expl") and form.lower() == "it":
            draft.gold.expletives.add(place[0])
    if not words:
        raise InputError(f"line {rows[0][0]}: this sentence has no words.")
    _check_tree(words)
    for line, position, items in marks:
        _add_mentions(draft, words, line, max(position, 0), items, id_field)
    for name, starts in draft.opened.items():
        if starts:
            raise InputError(f"line {starts[0][1]}: a mention of {name} opens and never closes.")
    draft.sentences.append(words)


def _add_token(
    source: SourceBuilder, form: str, words: list[str], items: dict[str, str]
) -> list[Place]:
    """Spell a token, and share its letters among its words: "gonna" is "gon" and "na"."""
    if items.get("NewPar") == "Yes":
        source.new_paragraph()
    source.widen_gap(_spaces(items.get("SpacesBefore", "")))
    gap = _spaces(items.get("SpacesAfter", "" if items.get("SpaceAfter") == "No" else " "))
    if form == "_" or len(form) < len(words):
        form = "".join(word or "_" for word in words)
    start, end = source.add(form, gap=gap)
    cuts = [0]
    for done, word in enumerate(words[:-1], 1):
        spelled = form[cuts[-1] :].lower().startswith(word.lower())
        cut = cuts[-1] + len(word) if spelled else len(form) - sum(map(len, words[done:]))
        cuts.append(min(max(cut, cuts[-1] + 1), len(form) - len(words) + done))
    return list(pairwise([*(start + cut for cut in cuts), end]))


def _spaces(escaped: str) -> str:
    def plain(match: re.Match[str]) -> str:
        return _SPACES.get(match[1]) or chr(int(match[1][1:], 16))

    return re.sub(r"\\([strnp\\]|u[0-9A-Fa-f]{4})", plain, escaped)


def _penn_tag(upos: str, features: str) -> str:
    tag = _PENN_FROM_UNIVERSAL.get(upos, "SYM")
    if tag in ("NN", "NNP") and "Number=Plur" in features:
        return f"{tag}S"
    if tag == "VB" and "VerbForm=Fin" in features:
        return "VBD" if "Tense=Past" in features else "VBZ" if "Number=Sing" in features else "VBP"
    return "PRP$" if tag == "PRP" and "Poss=Yes" in features else tag


def _check_tree(words: list[_Word]) -> None:
    rooted = {-1, None}
    for start, word in enumerate(words):
        path: set[int | None] = set()
        at: int | None = start
        while at not in rooted and at is not None:
            if at in path or at >= len(words):
                raise InputError(f"line {word.line}: this word's heads do not lead to the root.")
            path.add(at)
            at = words[at].head
        rooted |= path


def _add_mentions(
    draft: _Draft, words: list[_Word], line: int, position: int, items: dict[str, str], at: int
) -> None:
    for pair in filter(None, items.get("SplitAnte", "").split(",")):
        part, _, whole = pair.partition("<")
        draft.gold.parts.setdefault(whole, set()).add(part)
    for bracket in _BRACKET.finditer(items.get("Entity", "")):
        fields = (bracket["opening"] or "").split("-") + [""] * (at + 1)
        name = bracket["closing"] or fields[at]
        if bracket["opening"]:
            draft.kinds[name] = fields[at + 1]  # CorefUD puts the type after the id.
            draft.opened.setdefault(name, []).append((position, line))
        if bracket["closing"] or bracket["closed"]:
            if not draft.opened.get(name):
                raise InputError(f"line {line}: a mention of {name} closes but was never opened.")
            inside = range(draft.opened[name].pop()[0], position + 1)
            if bracket["closed"] and "empty" in items:
                continue
            mention = replace(_gold_mention(words, inside), kind=draft.kinds[name])
            # Each piece of a broken mention, such as e5[1/2], stands for the whole.
            draft.gold.chains.setdefault(name.partition("[")[0], []).append(mention)


def _gold_mention(words: list[_Word], inside: range) -> GoldMention:
    start, end = words[inside[0]].place[0], words[inside[-1]].place[1]
    heads = [i for i in inside if words[i].head is not None and words[i].head not in inside]
    head = next((i for i in heads if words[i].relation != "punct"), None)
    if head is None:
        return GoldMention(start, end)
    core = [head]
    if words[head].universal == "PROPN":
        parts = (i for i in inside if words[i].head == head and words[i].universal == "PROPN")
        core += [i for i in parts if words[i].relation.startswith(("flat", "compound"))]
    nominal = words[head].universal in ("NOUN", "PROPN", "NUM", "_")
    return GoldMention(start, end, (words[min(core)].place[0], words[max(core)].place[1]), nominal)


def _finish(draft: _Draft, lines: list[str], first: int) -> Annotated:
    source, document = draft.source.source(), None
    starts = enumerate(sentence[0].place[0] for sentence in draft.sentences)
    turns = turns_of(source, ((start, draft.speakers.get(i, "")) for i, start in starts))
    words = [word for sentence in draft.sentences for word in sentence]
    if all(word.head is not None for word in words):
        text = Text(source)
        # Our own output, and spaCy's, has spaCy's labels.
        universal = not any(word.relation in ("ROOT", "pobj", "dobj") for word in words)
        sentences = [
            piece
            for sentence in draft.sentences
            for piece in project(
                [
                    make_token(text, i, w.place, w.tag, w.lemma)._replace(
                        head=w.head or 0, relation=w.relation
                    )
                    for i, w in enumerate(sentence)
                ],
                universal=universal,
            )
        ]
        document = Document(text, sentences, speakers=turns)
    layout: list[Word] = []
    for number, sentence in enumerate(draft.sentences):
        before = len(layout)
        for w in sentence:
            head = w.head if w.head is None or w.head < 0 else before + w.head
            layout.append(Word(w.place, number, head, w.line - first, w.empty_nodes))
    return Annotated(draft.id, source, document, draft.gold, draft.genre, lines, layout, turns)
