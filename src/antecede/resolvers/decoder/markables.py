"""A text's mentions: the network's anchors, each with its words and its place in the parse."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

from antecede.core.document import Sentence, Token
from antecede.core.findings import Place, Slot
from antecede.core.mention import Label
from antecede.core.pronouns import SPEAKERS, THIRD_PERSON, Family, is_third_person, words
from antecede.core.text import Text
from antecede.english.books import paratext_in
from antecede.english.dependencies import Parse
from antecede.english.labels import label_within
from antecede.english.mentions import mention_at, read_passages
from antecede.english.names import TITLES, Name, read_name
from antecede.english.quotations import Stretches, quoted_stretches
from antecede.english.slots import slot_of
from antecede.resolvers.base import Request
from antecede.runtime.reader.layout import KINDS, PRO_FORMS
from antecede.runtime.reader.reading import Anchor, Opening, Pointer, Reading
from antecede.syntax.projection import project
from antecede.syntax.reader_parser import tokens_of

_PERSON, _ANIMAL = KINDS.index("person"), KINDS.index("animal")
_FIRST_PERSON = words("i me my mine myself")
_WE = words("we us our ours ourselves 's")
_NEAR = 8  # markables
_LIKELY = 0.4  # that an anchor is a mention


class Sort(IntEnum):
    NAME = 0
    DESCRIPTION = 1
    THIRD = 2  # "she", "its"
    SPEAKER = 3  # "I"
    HEARER = 4  # "you"
    OTHER = 5  # "we", "this"
    EVENT = 6  # no noun phrase, but the verb that an "it" stands for


@dataclass(slots=True, eq=False)
class Markable:
    """Offsets are into the clean text."""

    at: int  # its anchor's
    sort: Sort
    head: Token
    place: Place  # without modifiers
    anchor: Anchor
    sentence: int
    paragraph: int
    label: Label | None = None
    name: Name | None = None
    slot: Slot | None = None
    clause: int = -1  # the offset of the verb whose subject or object it is
    commands: bool = False  # whether it is a pronoun that is the main clause's subject
    roles: tuple[tuple[str, str], ...] = ()  # what it does, has and is, such as ("agent", "row")

    @property
    def is_noun(self) -> bool:
        return self.sort <= Sort.DESCRIPTION

    @property
    def family(self) -> Family:
        return THIRD_PERSON[self.head.lower].family

    @property
    def personal(self) -> bool:
        return bool(self.anchor.kinds[_PERSON] > 0.5)

    @property
    def animate(self) -> bool:
        return bool(self.anchor.kinds[_PERSON] + self.anchor.kinds[_ANIMAL] > 0.5)

    def excludes(self, other: "Markable") -> bool:
        """As in "Tom blamed him", "his brother" and "He met a friend"."""
        if self.head.lower.endswith(("self", "selves")) or other.head.lower.endswith("self"):
            return False
        if other.place[0] <= self.at < other.place[1] or self.place[0] <= other.at < self.at:
            return True
        if other.at > self.at and not other.name:  # Its chain is not yet known.
            return self.commands and other.label is not None and other.label.copyable
        if self.head.lower in ("his", "hers", "theirs"):  # "Ana kept hers."
            return False
        return self.is_an_argument_with(other) and other.sort <= Sort.THIRD

    def is_an_argument_with(self, other: "Markable") -> bool:
        """As a verb's subject and its object are."""
        return other.clause == self.clause >= 0 and other.head.relation != self.head.relation


class Markables(list[Markable]):
    """In text order. Each is known by its number."""

    def __init__(
        self, text: Text, found: Iterable[Markable], openings: dict[int, Opening], quoted: Stretches
    ) -> None:
        super().__init__(found)
        self.text = text
        self.quoted = quoted  # everything within quotation marks, speech or not
        self.openings, self._anchors = openings, [markable.at for markable in self]
        # A pointer may mean a name by any of its words.
        names = ((n, m.label) for n, m in enumerate(self) if m.name and m.label)
        self.numbers = {token.start: n for n, label in names for token in label.tokens}
        self.numbers |= {at: number for number, at in enumerate(self._anchors)}

    def weights(self, pointer: Pointer) -> dict[int, float]:
        """A pointer by the markables' numbers."""
        weights: dict[int, float] = {}
        for offset, weight in pointer.items():
            if (number := self.numbers.get(offset)) is not None:
                weights[number] = weights.get(number, 0.0) + weight
        return weights

    def mates(self, number: int) -> Iterator[int]:
        """The markables of its sentence that grammar keeps from coreferring with one."""
        own = self[number]
        for near in range(max(0, number - _NEAR), min(number + _NEAR, len(self))):
            if near != number and self[near].sentence == own.sentence and own.excludes(self[near]):
                yield near

    def within(self, start: int, end: int) -> range:
        return range(bisect_left(self._anchors, start), bisect_left(self._anchors, end))


def nearest(numbers: Sequence[int], number: int) -> int:
    """The last of these markables before the given one, or else the first after it."""
    return numbers[max(0, bisect_left(numbers, number) - 1)]


def read_markables(request: Request, readings: Iterable[Reading]) -> Markables:
    text, found, openings = request.text, list[Markable](), dict[int, Opening]()
    paratext, quoted = Stretches(paratext_in(text)), Stretches(quoted_stretches(text))
    heads = request.mention_heads

    def sentences() -> Iterator[Sequence[Token]]:
        number = paragraph = done = 0
        for reading in readings:
            openings.update(reading.openings)
            offsets = list(reading.anchors)
            for tokens in tokens_of(text, reading):
                paragraph += "\n" in text.clean[done : tokens[0].start]
                done = tokens[-1].end
                own = offsets[bisect_left(offsets, tokens[0].start) : bisect_left(offsets, done)]
                anchors = {at: reading.anchors[at] for at in own}
                sentence = _Sentence(tokens, number, paragraph, paratext, quoted)
                for markable in sentence.markables(anchors):
                    if heads is None or markable.sort is Sort.THIRD or markable.head.start in heads:
                        found.append(markable)
                number += 1
                yield tokens
            request.progress(done)

    if request.watch is None:
        for _ in sentences():
            pass
    else:
        trees = (tree for tokens in sentences() for tree in project(tokens, universal=True))
        for passage in read_passages(text, trees):
            request.watch(passage)
    return Markables(text, found, openings, quoted)


def _is_epithet(own: Markable, bearer: Markable) -> bool:
    """As "the Great" is in "Alexander the Great", which is one name."""
    if not (own.name and own.label and bearer.name and bearer.animate):
        return False
    attached = own.head.relation in ("appos", "flat") and own.head.head == bearer.head.position
    return attached and own.place[0] == bearer.place[1] + 1 and own.label.tokens[0].text == "the"


class _Sentence:
    def __init__(
        self,
        tokens: Sequence[Token],
        number: int,
        paragraph: int,
        paratext: Stretches,
        quoted: Stretches,
    ) -> None:
        self._tokens, self._number, self._paragraph = tokens, number, paragraph
        self._parse, self._paratext, self._quoted = Parse(tokens), paratext, quoted
        self._tree: Sentence | None = None
        self._is_cased = any(not token.text.islower() and token.text.isalpha() for token in tokens)
        self._ends = [token.end for token in tokens]

    def _token(self, offset: int) -> Token:
        return self._tokens[min(bisect_left(self._ends, offset + 1), len(self._tokens) - 1)]

    def markables(self, anchors: dict[int, Anchor]) -> list[Markable]:
        found: list[Markable] = []
        for at, anchor in anchors.items():
            token = self._token(at)
            if is_third_person(token):
                if self._paratext.holding(at) is not None:
                    anchor = anchor._replace(link={at: 1.0}, name={at: 1.0})
                one = self._pronoun(Sort.THIRD, token, anchor)
            elif self._paratext.holding(at) is not None:
                continue
            elif token.lower in SPEAKERS and token.tag.startswith("PRP"):
                word = token.lower
                sort = Sort.SPEAKER if word in _FIRST_PERSON else Sort.HEARER
                one = self._pronoun(Sort.OTHER if word in _WE else sort, token, anchor)
            elif anchor.mention < _LIKELY or (token.tag == "SYM" and not token.text.isascii()):
                continue
            else:
                one = self._noun(token, anchor)
            if found and _is_epithet(one, found[-1]):
                one = self._noun(token, found.pop().anchor._replace(end=one.anchor.end))
            elif found and self._is_part_of(found[-1], one):
                found.pop()
            found.append(one)
        return found

    def _is_part_of(self, one: Markable, other: Markable) -> bool:
        """Two words of one name may both be anchors, as may a name and its number."""
        word, before = self._token(other.at), self._token(one.at)
        if one.name and word.text.isdigit() and word.position == before.position + 1:
            return other.anchor.start <= one.at
        same_start = one.name and other.name and one.place[0] == other.place[0]
        alike = one.anchor.kinds.argmax() == other.anchor.kinds.argmax()
        return one.at == other.at or bool(same_start and alike and one.head is other.head)

    def _markable(self, sort: Sort, token: Token, head: Token, anchor: Anchor) -> Markable:
        place, parse = (token.start, token.end), self._parse
        own = Markable(token.start, sort, head, place, anchor, self._number, self._paragraph)
        own.clause, own.roles = parse.clause_of(head), parse.roles_of(head)
        return own

    def _slot(self, words: Sequence[Token], head: Token) -> Slot:
        if self._tree is None:
            (self._tree,) = project(self._tokens, universal=True)
        mention = mention_at(self._tree, words, head)
        mention.utterance, mention.paragraph = self._number, self._paragraph
        return slot_of(mention)

    def _pronoun(self, sort: Sort, token: Token, anchor: Anchor) -> Markable:
        own = self._markable(sort, token, token, anchor._replace(start=token.start, end=token.end))
        own.commands = token.relation == "nsubj" and self._tokens[token.head].head < 0
        # A slot takes a tree, and a quotation's "I" and "you" are never replaced.
        unquoted = sort is not Sort.OTHER and self._quoted.holding(token.start) is None
        own.slot = self._slot([token], token) if sort is Sort.THIRD or unquoted else None
        return own

    def _noun(self, token: Token, anchor: Anchor) -> Markable:
        if token.tag == "POS" and token.position:
            token = self._tokens[token.position - 1]
        if (heading := self._paratext.holding(anchor.start)) is not None:
            anchor = anchor._replace(start=self._paratext.places[heading][1] + 1)
        first, last = self._token(anchor.start).position, self._token(anchor.end - 1).position
        if token.relation == "flat" and self._tokens[first].text == "the":  # "Winnie the Pooh"
            first -= token.head == first - 1
        last -= self._tokens[last].tag == "POS" and last > token.position
        extent = self._tokens[min(first, token.position) : max(last, token.position) + 1]
        head = self._parse.head_within(extent, token)
        anchor = anchor._replace(start=extent[0].start, end=extent[-1].end)
        if token.lower in PRO_FORMS and not token.tag.startswith("NN"):
            return self._markable(Sort.OTHER, token, head, anchor)
        if head.tag.startswith("VB") and not self._parse.is_nominal(head):
            return self._markable(Sort.EVENT, token, head, anchor)
        proper = token.tag.startswith("NNP") or (head.tag.startswith("NNP") and token.tag != "CC")
        numbered = token.text.isdigit() and token.position > extent[0].position
        proper = proper or (numbered and self._tokens[token.position - 1].tag == "NNP")
        named = proper and extent[0].lower not in ("a", "an", "every", "no")
        named = named and not (
            token.text.islower() and self._is_cased and anchor.kinds[_PERSON] > 0.5
        )
        label = label_within(
            self._parse,
            extent,
            token,
            head,
            self._number,
            named=named,
            personal=bool(anchor.kinds[_PERSON] > 0.5),
        )
        name = read_name(label.tokens) if named else None
        if (
            name and len(label.tokens) == 1 and token.lower.rstrip(".") in TITLES
        ):  # "Mother" is anyone's.
            name = None
        sort = Sort.NAME if name and name.words else Sort.DESCRIPTION
        own = self._markable(sort, token, head, anchor)
        own.place, own.label = (label.start, label.end), label
        own.name = name if sort is Sort.NAME else None
        if sort is Sort.DESCRIPTION and self._is_bare_description(extent, head):
            own.slot = self._slot(extent, head)
        return own

    def _is_bare_description(self, extent: Sequence[Token], head: Token) -> bool:
        """ "The company", but not "the new company", "the company that won" or "Ana, the pilot"."""
        bare = len(extent) == 2 and extent[0].lower in ("the", "this") and head.tag == "NN"
        return (
            bare
            and not self._parse.is_said_of_another(head)
            and not self._parse.child(head, "appos", "nmod", "acl", "acl:relcl")
        )
