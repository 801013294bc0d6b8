"""Texts with what is known of their coreference, laid over the mentions that we find in them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from antecede.core.mention import Kind, Mention, Passage, mentions_in
from antecede.core.pronouns import Family, form_of
from antecede.core.question import Option
from antecede.core.text import Text
from antecede.english.entities import Entities
from antecede.english.mentions import passages_from
from antecede.evaluation.choice_sets import ChoiceExample, GapExample
from antecede.formats.annotated import Annotated
from antecede.resolvers.base import mention_for
from antecede.resolvers.questions import pose, with_stand_in
from antecede.resolvers.stored.blocks import EXPLETIVE, NEW, NOBODIES, Block
from antecede.syntax.parser import Parser

Mask = NDArray[np.bool_]


@dataclass(slots=True)
class Labelled:
    """`chains` has the annotated mentions.

    In a text with a `focus`, that pronoun alone is labelled, and only against noun phrases. If
    it has no chain, all that is known is that it belongs to none of the others.
    """

    text: Text
    passages: list[Passage]
    chains: dict[Mention, Hashable] = field(default_factory=dict)
    expletives: set[Mention] = field(default_factory=set)
    parts: dict[Hashable, set[Hashable]] = field(default_factory=dict)
    focus: Mention | None = None

    @property
    def mentions(self) -> list[Mention]:
        return list(mentions_in(self.passages))


def _read(text: Text, parser: Parser) -> Labelled:
    return Labelled(text, list(passages_from(parser)(text)))


def label_document(annotated: Annotated, parser: Parser) -> Labelled:
    """The text is parsed anew, even if it has trees: a model should learn the parser's faults."""
    labelled = _read(Text(annotated.source), parser)
    text, gold = labelled.text, annotated.gold
    mentions = [m for m in labelled.mentions if m.kind is not Kind.PAIR]
    mentions.sort(key=lambda mention: mention.head.start)
    heads = np.array([mention.head.start for mention in mentions])
    matches = []
    for name, spans in gold.chains.items():
        for span in spans:
            start, end = text.clean_offset(span.start), text.clean_offset(span.end)
            first, last = map(text.clean_offset, span.core or (span.start, span.end))
            for i in range(*np.searchsorted(heads, [start, end])):
                likeness = _likeness(mentions[i], start, end)
                # "the garden" is much like "a walk in the garden", but lacks its head.
                if likeness > 0.8 or (mentions[i].start < last and first < mentions[i].end):
                    matches.append((-likeness, i, start, end, str(name)))
    taken = set()
    for unlikeness, i, start, end, name in sorted(matches):
        mention = mentions[i]
        fits = unlikeness < (-0.99 if mention.kind is Kind.PRONOUN else -0.15)
        if fits and mention not in labelled.chains and (start, end) not in taken:
            labelled.chains[mention] = name
            taken.add((start, end))
    expletives = {text.clean_offset(start) for start in gold.expletives}
    labelled.expletives = {m for m in mentions if m.kind is Kind.PRONOUN and m.start in expletives}
    for mention in labelled.expletives:
        labelled.chains.pop(mention, None)
    labelled.parts = gold.parts
    return labelled


def _likeness(mention: Mention, start: int, end: int) -> float:
    tokens, phrase = mention.sentence.tokens, mention.phrase
    extents = [
        (mention.start, mention.end),
        (tokens[phrase.start].start, tokens[phrase.end - 1].end),
    ]
    return max((min(end, b) - max(start, a)) / (max(end, b) - min(start, a)) for a, b in extents)


def label_choice(example: ChoiceExample, parser: Parser) -> Labelled:
    question = with_stand_in(pose(example.text, example.pronoun, example.candidates))
    right = [index == example.answer for index in range(len(example.candidates))]
    return _label_focus(question.text, question.pronoun[0], question.options, right, parser)


def label_gap(example: GapExample, parser: Parser) -> Labelled:
    question = pose(example.text, example.pronoun, example.names)
    start, right = question.pronoun[0], example.coreferent
    return _label_focus(question.text, start, question.options, right, parser)


def _label_focus(
    text: Text, start: int, options: Sequence[Option], right: Sequence[bool], parser: Parser
) -> Labelled:
    labelled = _read(text, parser)
    mentions = labelled.mentions
    nouns = [m for m in mentions if m.kind in (Kind.NAME, Kind.DESCRIPTION, Kind.GROUP)]
    entities = Entities()
    for mention in nouns:
        entities.meet(mention)
    pronoun = next((m for m in mentions if m.kind is Kind.PRONOUN and m.start == start), None)
    found = [mention_for(option, nouns) for option in options]
    merged = len({entities.of(m) for m in found if m}) < len(found)
    for name, option in enumerate(found):
        if option is not None:
            entity = entities.of(option)
            same = [option] if merged else [m for m in nouns if entities.of(m) is entity]
            labelled.chains |= dict.fromkeys(same, name)
    answer = right.index(True) if True in right else None
    if pronoun is not None and (answer is None or answer in labelled.chains.values()):
        labelled.focus = pronoun
        if answer is not None:
            labelled.chains[pronoun] = answer
    return labelled


def is_right(labelled: Labelled, anaphor: Mention, candidate: Mention) -> bool:
    name = labelled.chains.get(anaphor)
    if candidate.kind is Kind.PAIR:
        members = {labelled.chains.get(member) for member in candidate.members}
        return members == labelled.parts.get(name)
    return labelled.chains.get(candidate) == name


def targets(labelled: Labelled, block: Block, first: dict[Hashable, int]) -> tuple[Mask, Mask]:
    """Which of a block's scores are right, and which compete: [anaphors, 2 + candidates].

    `first` has the offset at which each chain begins. A row with nothing right teaches nothing.
    """
    right = np.zeros((len(block.anaphors), NOBODIES + block.candidates.shape[1]), dtype=bool)
    competing = np.pad(block.candidates >= 0, ((0, 0), (NOBODIES, 0)), constant_values=True)
    for row, index in enumerate(block.anaphors):
        anaphor = block.mentions[index]
        name, is_pronoun = labelled.chains.get(anaphor), anaphor.kind is Kind.PRONOUN
        if labelled.focus not in (None, anaphor) or (name is None and not is_pronoun):
            continue
        if anaphor in labelled.expletives:
            right[row, EXPLETIVE] = True
            continue
        candidates = [block.mentions[i] for i in block.candidates[row] if i >= 0]
        own = slice(NOBODIES, NOBODIES + len(candidates))
        right[row, own] = [is_right(labelled, anaphor, candidate) for candidate in candidates]
        if labelled.focus is not None:
            competing[row, own] = [candidate.kind is not Kind.PRONOUN for candidate in candidates]
        if name is None:  # Unlabelled: LitBank leaves out things, and OntoNotes expletives.
            right[row, NEW] = True
            right[row, EXPLETIVE] = anaphor.head.lower == "it"
        elif not right[row].any() and first[name] == anaphor.start:
            pairs = [
                c.kind is Kind.PAIR and anaphor.utterance - c.utterance < 2 for c in candidates
            ]
            if any(pairs) and form_of(anaphor.head).family is Family.THEY:
                right[row, own] = pairs  # LitBank does not mark split antecedents.
            else:
                right[row, NEW] = True
    return right & competing, competing


def chain_starts(labelled: Labelled) -> dict[Hashable, int]:
    """Where each chain is first mentioned in the third person."""
    mentions = sorted(labelled.chains, key=lambda mention: -mention.head.start)
    return {labelled.chains[m]: m.start for m in mentions if m.kind is not Kind.SPEAKER}
