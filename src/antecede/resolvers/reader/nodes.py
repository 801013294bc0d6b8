"""A text's mentions with the reader's pointers and what the grammar says of them, but no trees."""

from bisect import bisect_left
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np

from antecede.core.document import Sentence, Token
from antecede.core.findings import Place, Slot
from antecede.core.mention import Fit, Kind, Label, Mention, Role, Traits, Utterance
from antecede.core.pronouns import Family, form_of
from antecede.core.text import Text
from antecede.english.agreement import name_traits, noun_traits
from antecede.english.binding import are_plain_mates, binding
from antecede.english.labels import bare_name, label_of
from antecede.english.mentions import read_passages
from antecede.english.names import TITLES, Name, read_name
from antecede.english.slots import slot_of
from antecede.resolvers.base import Request
from antecede.resolvers.constraints import binders_of
from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.layout import KINDS
from antecede.runtime.reader.reading import Anchor, Opening, Pointer, Reading
from antecede.syntax.reader_parser import sentences_of

_ANY_KIND = np.full(len(KINDS), 1 / len(KINDS), np.float32)
_UNKNOWN = Traits(sure=False)


class Form(IntEnum):
    THIRD = 0  # "she", "its"
    PARTICIPANT = 1  # "I", "you", "we"
    NAME = 2
    NOUN = 3
    DEMONSTRATIVE = 4
    OTHER = 5  # no noun phrase, such as the verb that an "it" stands for


_ARGUMENTS = (Role.SUBJECT, Role.OBJECT, Role.OBLIQUE)
_FORMS = {
    Kind.PRONOUN: Form.THIRD,
    Kind.SPEAKER: Form.PARTICIPANT,
    Kind.NAME: Form.NAME,
    Kind.DEMONSTRATIVE: Form.DEMONSTRATIVE,
}


@dataclass(frozen=True, slots=True)
class Grammar:
    """Where a third-person pronoun stands in its sentence. Mentions are given by their anchors."""

    family: Family
    banned: Mapping[int, str]  # with the reason
    inferred: Collection[int]  # those banned as clause-mates, but not plainly
    binders: Collection[int]  # of a reflexive
    expletive: bool  # by a rule or by the parse
    count: int  # as in "the three of them"


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    at: int  # the offset of its anchor
    head: Token
    form: Form
    place: Place  # without modifiers
    anchor: Anchor
    utterance: int
    paragraph: int
    label: Label | None = None
    name: Name | None = None
    traits: Traits = _UNKNOWN
    role: Role = Role.OTHER
    determiner: str = ""
    verb: str = ""  # the lemma of the one whose subject it is
    alias: int | None = None  # the anchor of the name that it is said of, or stands beside
    slot: Slot | None = None
    grammar: Grammar | None = None
    clause: int = -1  # the offset of the verb whose subject or object it is

    @property
    def kinds(self) -> Floats:
        return self.anchor.kinds

    @property
    def extent(self) -> Place:
        return self.anchor.start, self.anchor.end


@dataclass(frozen=True, slots=True)
class Nodes:
    """`pairs` are two people of one clause who may become "they", by the sentence's number."""

    text: Text
    nodes: Sequence[Node]
    pairs: Mapping[int, Sequence[tuple[int, int]]]
    openings: Mapping[int, Opening]
    anchors: Sequence[int]
    numbers: Mapping[int, int]  # by anchor

    def owner(self, offset: int) -> int | None:
        """The node that a pointer means by the word at this offset, such as a first name."""
        if (number := self.numbers.get(offset)) is not None:
            return number
        first = bisect_left(self.anchors, offset)
        for near in (first, first - 1, first + 1):
            if 0 <= near < len(self.nodes):
                start, end = self.nodes[near].place
                if start <= offset < end:
                    return near
        return None

    def weights(self, pointer: Pointer) -> dict[int, float]:
        """A pointer by the numbers of the nodes."""
        weights: dict[int, float] = {}
        for offset, weight in pointer.items():
            if (number := self.owner(offset)) is not None:
                weights[number] = weights.get(number, 0) + weight
        return weights

    def within(self, start: int, end: int) -> range:
        return range(bisect_left(self.anchors, start), bisect_left(self.anchors, end))


def read_nodes(request: Request, readings: Iterator[Reading]) -> Nodes:
    text, anchors, openings = request.text, deque[tuple[int, Anchor]](), dict[int, Opening]()

    def note(reading: Reading) -> int:
        anchors.extend(reading.anchors.items())
        openings.update(reading.openings)
        return reading.sentences[-1][-1].end

    def own() -> Iterator[Sentence]:
        for reading in readings:
            note(reading)
            yield from sentences_of(text, reading)

    def given(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        read = 0
        for sentence in sentences:
            while read < sentence.tokens[-1].end and (reading := next(readings, None)):
                read = note(reading)
            yield sentence

    sentences = own() if request.sentences is None else given(request.sentences)
    nodes: list[Node] = []
    pairs: dict[int, list[tuple[int, int]]] = {}
    number = 0
    for passage in read_passages(text, sentences, request.mention_heads):
        for utterance in passage:
            end, its_own = utterance.sentence.tokens[-1].end, []
            while anchors and anchors[0][0] < end:
                its_own.append(anchors.popleft())
            loose = request.mention_heads is None
            found, own_pairs = _nodes_of(utterance, its_own, number, loose=loose)
            nodes += found
            if own_pairs:
                pairs[number] = own_pairs
            number += 1
        request.watch(passage)
    starts = [node.at for node in nodes]
    return Nodes(text, nodes, pairs, openings, starts, {at: i for i, at in enumerate(starts)})


def _anchor_tokens(mention: Mention) -> list[Token]:
    """The tokens at which the reader may anchor a mention, the likeliest last."""
    if mention.kind is Kind.GROUP:
        members = {t.position for member in mention.members for t in member.tokens}
        joints = [t for t in mention.tokens if t.position not in members and t.text != ","]
        return joints or [mention.tokens[-1]]
    found = [mention.head]
    for token in mention.tokens:
        follows = token.position == found[-1].position + 1
        if mention.kind is Kind.NAME and follows and token.tag in ("NNP", "NNPS", "CD", "HYPH"):
            found.append(token)
    return found


def _nodes_of(
    utterance: Utterance, anchors: list[tuple[int, Anchor]], number: int, *, loose: bool
) -> tuple[list[Node], list[tuple[int, int]]]:
    """With `loose`, an anchor that heads no noun phrase of the tree is a node too."""
    tokens = utterance.sentence.tokens
    mentions = [m for m in utterance.mentions if m.kind is not Kind.PAIR]
    places = {m: _anchor_tokens(m) for m in mentions}
    owners = {t.position: m for m in mentions if m.kind is Kind.GROUP for t in places[m]}
    owners |= {t.position: m for m in mentions if m.kind is not Kind.GROUP for t in places[m]}
    ends, said, nodes = [t.end for t in tokens], dict[Mention, tuple[int, Anchor]](), []
    paragraph = mentions[0].paragraph if mentions else -1
    for at, anchor in anchors:
        token = tokens[bisect_left(ends, at + 1)]
        if (mention := owners.get(token.position)) is not None:
            if mention not in said or anchor.mention >= said[mention][1].mention:
                said[mention] = (at, anchor)
        elif loose and anchor.mention > 0.5 and at == token.start and not _is_a_stub(tokens, token):
            nodes.append(_loose_node(tokens, token, anchor, number, paragraph))
    for mention in mentions:
        unheard = Anchor(mention.start, mention.end, 0.0, _ANY_KIND, {}, {})
        said.setdefault(mention, (places[mention][-1].start, unheard))
    ats = {mention: at for mention, (at, _) in said.items()}
    nodes += (_node(m, *said[m], utterance, ats) for m in mentions)
    pairs = [
        (ats[m.members[0]], ats[m.members[1]])
        for m in utterance.mentions
        if m.kind is Kind.PAIR and all(member in ats for member in m.members)
    ]
    return sorted({node.at: node for node in nodes}.values(), key=lambda node: node.at), pairs


def _is_a_stub(tokens: Sequence[Token], token: Token) -> bool:
    """Alone, the first word of "Pixel 7" or "Dr. Hall" would join "Pixel 8" or "Dr. Ito" too."""
    if token.tag != "NNP" or token is tokens[-1]:
        return False
    after = tokens[token.position + 1]
    if after.text.isdigit():
        return len(after.text) < 4  # no year
    return token.lower.rstrip(".") in TITLES and after.tag == "NNP"


def _loose_node(
    tokens: Sequence[Token], head: Token, anchor: Anchor, utterance: int, paragraph: int
) -> Node:
    """A name or a noun inside a compound, as in "the Ashby trial", or else a verb."""
    words = tuple(t for t in tokens[: head.position + 1] if t.end > anchor.start)
    place = (words[0].start, head.end)
    if not head.tag.startswith(("NN", "CD")):
        return Node(
            head.start, head, Form.OTHER, (head.start, head.end), anchor, utterance, paragraph
        )
    proper = head.tag.startswith("NNP")
    traits = name_traits(words, head) if proper else noun_traits(head.lower, head.lemma, head.tag)
    label = Label(*place, words, bool(traits.plural), utterance, False, copyable=proper)
    form, name = (Form.NAME, read_name(words)) if proper else (Form.NOUN, None)
    return Node(head.start, head, form, place, anchor, utterance, paragraph, label, name, traits)


def _node(
    mention: Mention, at: int, anchor: Anchor, utterance: Utterance, ats: Mapping[Mention, int]
) -> Node:
    form, place = _FORMS.get(mention.kind, Form.NOUN), (mention.start, mention.end)
    if form not in (Form.NAME, Form.NOUN):
        anchor = anchor._replace(start=mention.start, end=mention.end)
    elif owner := [t for t in mention.sentence.tokens if t.end == anchor.end and t.tag == "POS"]:
        anchor = anchor._replace(end=max(owner[0].start, mention.end))
    clause = mention.clause if mention.role is Role.SUBJECT else None
    is_argument = mention.container is None and mention.role in _ARGUMENTS
    replaceable = form <= Form.PARTICIPANT or _is_bare_description(mention, utterance)
    label = label_of(mention) if form in (Form.NAME, Form.NOUN) else None
    if label and form is Form.NAME and anchor.kinds[0] > 0.5 and mention.head in label.tokens:
        label = bare_name(label, mention.head)
    if label and form is Form.NAME:  # The pointers may stop short of "Aster 4".
        anchor = anchor._replace(
            start=min(anchor.start, label.start), end=max(anchor.end, label.end)
        )
    return Node(
        *(at, mention.head, form, place, anchor, mention.utterance, mention.paragraph, label),
        read_name(label.tokens) if label and form is Form.NAME else None,
        *(_shared(mention.traits), mention.role, mention.determiner),
        clause.head.lemma if clause else "",
        ats.get(mention.alias) if mention.alias else None,
        slot_of(mention) if replaceable else None,
        _grammar(mention, utterance, ats) if form is Form.THIRD else None,
        mention.clause.head.start if mention.clause and is_argument else -1,
    )


@cache
def _shared(traits: Traits) -> Traits:
    """There are few kinds, and a book has tens of thousands of mentions."""
    return traits


def _is_bare_description(mention: Mention, utterance: Utterance) -> bool:
    """ "The company", but not "the new company", "the company that won" or "Ana, the captain"."""
    if len(mention.tokens) != 2 or mention.tokens[0].lower not in ("the", "this"):
        return False
    rest = mention.sentence.tokens[mention.head.position + 1 : mention.phrase.end]
    return (
        mention.head.tag == "NN"
        and mention.role not in (Role.PREDICATE, Role.APPOSITIVE)
        and mention.alias is None
        and not any(token.tag != "POS" and token.text[0].isalnum() for token in rest)
    )


def _grammar(pronoun: Mention, utterance: Utterance, ats: Mapping[Mention, int]) -> Grammar:
    banned, inferred = {}, set()
    for other, at in ats.items():
        if other is not pronoun and other.role not in (Role.PREDICATE, Role.APPOSITIVE):
            fit, reason = binding(pronoun, other)
            if fit is Fit.NO and pronoun.role not in (Role.PREDICATE, Role.APPOSITIVE):
                banned[at] = reason
                if reason == "same clause" and not are_plain_mates(pronoun, other):
                    inferred.add(at)
    before = pronoun.sentence.tokens[: pronoun.head.position][-2:]
    counted = [t.lower for t in before[1:]] == ["of"] and before[0].lower
    return Grammar(
        form_of(pronoun.head).family,
        banned,
        tuple(inferred),
        tuple(ats[m] for m in binders_of(pronoun, utterance.mentions) if m in ats),
        bool(pronoun.expletive),
        {"both": 2, "two": 2, "three": 3, "four": 4, "five": 5}.get(counted or "", 0),
    )
