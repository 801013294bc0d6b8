"""Reasons to leave a mention as it is, however sure its link."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, starmap

from antecede.core.document import Token
from antecede.core.findings import Finding, Findings, Slot
from antecede.core.mention import Entity, Label
from antecede.core.pronouns import THIRD_PERSON, Family, words
from antecede.core.text import Text
from antecede.english.agreement import ANYONE
from antecede.english.books import headings_in
from antecede.english.grammar import FINITE_TAGS
from antecede.english.names import TITLES
from antecede.english.quotations import Stretches, quoted_stretches
from antecede.rewriting.wording import SHARES, is_bare, is_name

_QUANTIFIERS = ANYONE | words(
    "every each no any either neither none something anything everything nothing "
    "what which whose whatever whichever such"
)
# These bind a pronoun in their own sentence only: "Few guests ate their soup."
_PLURAL_QUANTIFIERS = words("all most many few some several both")
_SHARE = re.compile(rf"(?i)(?:%|\b(?:{'|'.join(sorted(SHARES))}))(?: of |$)")
_CUT_BEFORE = re.compile(r"(?:& |[\w)][-/@+_.]|\w- )\Z")
_CUT_AFTER = re.compile(r" &|[-/@_.]\w|[+#(]|- [a-z]")
_JOINED_TO_A_NAME = re.compile(r"\b[A-Z][\w.]* and $")
# An address, "@her", "she-wolf", "(s)he" or "[him]self"
_IN_A_LONGER_WORD = re.compile(r"(?i)\w[-@/\\_.=]\w|[a-z][][()][a-z]|[@#$][a-z]")
_IN_A_WIKI_LINK = re.compile(r"\[\[[^\[\]|\n]*\Z")  # Its words are the name of a page.
_BROKEN_WORD = re.compile(r"\w-\s*\n")
_LEADS_TO_A_NAME = re.compile(
    r"( (\w+ )?name)?('s| is| was| are| were)?( called| named| known)?( as)? [\"']?"
)
_ENDS_A_CLAUSE = re.compile(r"[^\w\s'-]|--|\n\n|\b(and|but|or|so|then)\b")
_BINDERS = 8  # earlier pronouns to look at
_NEAR = 250  # characters within which a reader weighs a rival


class Checks:
    def __init__(self, text: Text, findings: Findings) -> None:
        self._text, self._findings = text, findings

    @cached_property
    def quoted(self) -> Stretches:
        return Stretches(quoted_stretches(self._text))

    @cached_property
    def _speakers(self) -> dict[int, Entity | None]:
        return {q.place[0]: q.entity for q in self._findings.quotations if q.marked}

    @cached_property
    def _headings(self) -> Stretches:
        return Stretches(headings_in(self._text))

    @cached_property
    def _by_last_word(self) -> dict[str, list[tuple[Label, Entity | None]]]:
        """Every noun phrase, in order."""
        found: list[tuple[Label, Entity | None]] = [(label, None) for label in self._findings.lone]
        found += ((n, e) for e in self._findings.entities for n in (*e.names, *e.descriptions))
        index = defaultdict(list)
        for label, entity in sorted(found, key=lambda pair: pair[0].start):
            index[_head(label.tokens)].append((label, entity))
        return index

    def may_edit(self, finding: Finding) -> bool:
        slot = finding.slot
        around = self._text.clean[max(0, slot.start - 2) : slot.end + 2]
        return (
            not slot.fixed
            and not _IN_A_LONGER_WORD.search(around)
            and not _IN_A_WIKI_LINK.search(self._text.clean, max(0, slot.start - _NEAR), slot.start)
            and self._is_ours(slot)
            and all(self._may_repeat(label, slot) for label in finding.referents)
            and not _is_one_thing_for_many(finding)
            and not self._is_past_a_heading(finding)
            and not self._is_being_named(finding)
        )

    def binder(self, finding: Finding) -> int | None:
        """The offset of a subject pronoun for the same entity that this mention stands under."""
        pronouns, slot = self._findings.pronouns, finding.slot
        before = bisect_left(pronouns, slot.start, key=lambda other: other.slot.start)
        for other in reversed(pronouns[max(0, before - _BINDERS) : before]):
            at = other.slot.start
            if other.entity is finding.entity and other.slot.subject == at:
                unbroken = not _ENDS_A_CLAUSE.search(self._text.clean, at, slot.start)
                return at if at == slot.subject or unbroken else None
        return None

    def _is_being_named(self, finding: Finding) -> bool:
        """As in "They called her Ana" and "His name is Rex"."""
        names, end = finding.entity.names, finding.slot.end
        first = bisect_left(names, end, key=lambda label: label.start)
        following = (*names[first : first + 1], *finding.referents)
        return any(_LEADS_TO_A_NAME.fullmatch(self._text.clean, end, n.start) for n in following)

    def _is_ours(self, slot: Slot) -> bool:
        """Within quotation marks, only a person's speech is. A title or a message is not."""
        if (number := self.quoted.holding(slot.start)) is None:
            return True
        if (start := self.quoted.places[number][0]) not in self._speakers:
            return False
        if (speaker := self._speakers[start]) is not None:
            return speaker.kind in ("person", "animal")
        return _family(slot) in (Family.HE, Family.SHE)

    def _is_past_a_heading(self, finding: Finding) -> bool:
        """A heading that names something else may start a new subject."""
        places, entity = self._headings.places, finding.entity
        number = bisect_left(places, (finding.slot.start,)) - 1
        if number < 0 or _family(finding.slot) is None or entity.parts or finding.slot.asks:
            return False
        start, end = places[number]
        for labels in (entity.names, entity.descriptions):
            first = bisect_left(labels, start, key=lambda label: label.start)
            if labels[first : first + 1] and labels[first].start < finding.slot.start:
                return False
        if _family(finding.slot) in (Family.HE, Family.SHE):  # "Early life" names no one else.
            return any(start <= offset < end for offset in self._named_people)
        return finding.referents[0].start < start

    @cached_property
    def _named_people(self) -> list[int]:
        people = (e for e in self._findings.entities if e.kind == "person")
        starts = (label.start for entity in people for label in entity.names)
        return [start for start in starts if self._headings.holding(start) is not None]

    def _may_repeat(self, label: Label, slot: Slot) -> bool:
        first = next((t for t in label.tokens if t.tag != "RB"), label.tokens[0])  # "very few"
        together = label.utterance == slot.utterance
        last = (label.restriction or label.tokens)[-1]
        singular = _family(slot) not in (Family.THEY, None)
        return not (
            not label.copyable
            or not self._is_whole(label, slot)
            # "Every pilot checks her plane" is not about every pilot's plane.
            or (first.lower in _QUANTIFIERS and not first.tag.startswith("NNP"))
            or (together and (first.lower in _PLURAL_QUANTIFIERS or self._is_a_share(label)))
            # Nor is "Employees may view their salaries" about all of them.
            or (
                is_bare(label)
                and label.plural
                and together
                and slot.possessive
                and (
                    label.start <= slot.subject < label.end
                    or self._text.clean.startswith("they", slot.subject)
                )
            )
            or label.start <= slot.start < last.end
            or self._is_said_twice(label, slot)
            or (singular and label.plural and not (is_name(label) and _family(slot) is Family.IT))
            or _may_be_a_team(label, slot)
            or (slot.possessive and is_name(label) and any(t.tag == "POS" for t in label.tokens))
        )

    def _is_a_share(self, label: Label) -> bool:
        """Or what one is taken from: "forty percent said", "12% of tenants renewed their lease"."""
        around = self._text.clean[max(0, label.start - 12) : label.end]
        return bool(_SHARE.search(around))

    def _is_said_twice(self, label: Label, slot: Slot) -> bool:
        """Speech repeats its subjects: "my brother he is", "the van, it broke down"."""
        last = (label.restriction or label.tokens)[-1]
        between = self._text.clean[last.end : slot.start]
        dislocated = label.subject or label.tokens[0].position == 0
        return slot.subject == slot.start and (
            (dislocated and between == ", ") or (between == " " and not slot.asks)
        )

    def _is_whole(self, label: Label, slot: Slot) -> bool:
        """Whether it is one noun phrase, and no piece of a longer word or name."""
        clean, tokens = self._text.clean, label.tokens
        before, said = clean[max(0, label.start - 20) : label.start], clean[label.start : label.end]
        return not (
            _CUT_BEFORE.search(before)
            or _CUT_AFTER.match(clean, label.end)
            or _BROKEN_WORD.search(self._text.span(label.start, label.end).text)
            or any(token.tag in FINITE_TAGS for token in tokens[1:-1])
            or tokens[-1].tag in ("CC", "IN", "TO", "DT")
            or any(said.count(left) != said.count(right) for left, right in ("()", "[]", "{}"))
            or said.count('"') % 2
            or any(starmap(_is_a_stammer, pairwise(tokens)))
            or (is_name(label) and _family(slot) is Family.IT and _JOINED_TO_A_NAME.search(before))
            or (tokens[-1].lower.rstrip(".") in TITLES and clean.startswith(" and M", label.end))
        )

    def reads_as_another(
        self, form: Sequence[Token], label: Label, slot: Slot, own: Entity
    ) -> bool:
        """Whether something else nearby answers to these words as well."""
        wanted = {token.lower for token in form if token.tag != "DT"}
        said = [token.lower for token in label.tokens]
        others = self._by_last_word[_head(form)]
        first, last = (
            bisect_left(others, offset, key=lambda pair: pair[0].start)
            for offset in (
                label.end if is_name(label) else min(label.start, slot.start) - _NEAR // 2,
                slot.start,
            )
        )
        for other, entity in others[max(first, last - 20) : last]:
            theirs = [token.lower for token in other.tokens]
            if entity is own or other.start == label.start or slot.start - other.start > _NEAR:
                continue
            # The same definite words may well be the same thing, whatever the chains say.
            repeated = theirs == said and theirs[0] not in ("a", "an", "another")
            if (
                not repeated
                and not is_bare(other)
                and wanted <= {t.lower for t in (*other.tokens, *other.restriction)}
            ):
                return True
        return False


def _is_a_stammer(word: Token, following: Token) -> bool:
    """As in "the the wheel" and "the whe wheel", but not "the theme"."""
    begun = word.tag.startswith("NN") and following.text.startswith(word.lower)
    return following.text.islower() and (word.lower == following.text or begun)


def _is_one_thing_for_many(finding: Finding) -> bool:
    """People and their groups may be "they". One thing is at best a part of what is meant."""
    single = len(finding.referents) == 1 and not finding.referents[0].plural
    thing = finding.entity.kind not in (None, "person", "organization", "place", "animal")
    return _family(finding.slot) is Family.THEY and single and thing


def _may_be_a_team(label: Label, slot: Slot) -> bool:
    """Writers differ on "England trail" and "England trails", so neither is put in their mouth."""
    changes = any(verb.singular != verb.otherwise for verb in slot.verbs)
    group = any(token.entity in ("GPE", "ORG") for token in label.tokens) and is_name(label)
    return slot.word == "they" and changes and group and not label.plural


def _head(tokens: Sequence[Token]) -> str:
    nouns = [token for token in tokens if token.tag.startswith("NN")] or tokens
    ends = (a for a, b in pairwise(tokens) if b.tag in ("IN", "WP", "WDT"))
    return next(ends, nouns[-1]).lower


def _family(slot: Slot) -> Family | None:
    return THIRD_PERSON[slot.word].family if slot.word in THIRD_PERSON else None
