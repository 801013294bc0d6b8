"""Choose the edits: only where both the link and the wording are sure."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from antecede.core.document import Token
from antecede.core.edit_options import EditOptions
from antecede.core.errors import UsageError
from antecede.core.findings import Finding, Findings, Place, Slot
from antecede.core.mention import Entity, Label
from antecede.core.pronouns import SPEAKERS
from antecede.core.resolution import Edit
from antecede.core.text import Text
from antecede.rewriting.checks import Checks
from antecede.rewriting.wording import forms_of, fullest_name, is_code, mid_sentence, phrase_of

_DEEPEST_NESTING = 2
# Past one of these, someone else may be speaking.
_CHANGES_VOICE = re.compile(r"[\"\n]|: |(?<!\w)'|'(?!\w)")
_SAME_VOICE_REACH = 1000
_OTHER_PARTY = {"my": "your", "your": "my", "our": "your"}
# "iPhones", the variable "z", "os.path" and "max_size"
_KEEPS_ITS_CASE = re.compile(r".[A-Z]|[b-z]\b|\w+[._]\w")


class Proposal(NamedTuple):
    """The edits that replace one mention."""

    finding: Finding
    edits: list[Edit]


class Rewriter:
    """`min_probability` is the resolver's own, for a caller who gives none. `turns` has the start
    and the speaker of each turn, if the text is a conversation of two.
    """

    def __init__(
        self,
        text: Text,
        findings: Findings,
        min_probability: float | None,
        turns: Sequence[tuple[int, str]] = (),
    ) -> None:
        self.text, self.findings, self.min_probability = text, findings, min_probability
        self._turns, self.checks = turns, Checks(text, findings)
        self._apostrophe = "’" if text.source.count("’") > text.source.count("'") else "'"
        self._latest: tuple[EditOptions, list[Proposal]] | None = None

    def edits(self, options: EditOptions) -> list[Edit]:
        done, edits = set(), list[Edit]()
        for finding, own in self.proposals(options):
            slot = finding.slot
            where = slot.paragraph if options.first_in == "paragraph" else slot.utterance
            if not (options.first_in and (finding.entity, where) in done):
                done.add((finding.entity, where))
                edits += own
        return in_order(edits)

    def proposals(self, options: EditOptions) -> list[Proposal]:
        """In text order. The latest are kept, since each chunk of a book asks for them."""
        if (latest := self._latest) is None or latest[0] != options:
            latest = self._latest = options, list(self._propose(options))
        return latest[1]

    def _propose(self, options: EditOptions) -> Iterator[Proposal]:
        chosen, edited = self._chosen(options), set[int]()
        for start, finding in sorted(chosen.items()):
            if options.keep_quotes and self.checks.quoted.holding(start) is not None:
                continue
            # In "He took Tom's coat", he is not Tom.
            binder = self.checks.binder(finding) if options.style == "replace" else None
            if binder is not None and binder not in edited:
                continue
            wording = self._wording(finding, chosen, options, 0)
            changes = dict(self._changes(finding, wording, options)) if wording else {}
            if all(self.text.is_plain(*place) for place in changes):
                spans = ((self.text.span(*place), new) for place, new in sorted(changes.items()))
                if edits := [Edit(s.start, s.end, new) for s, new in spans if new != s.text]:
                    edited.add(start)
                    yield Proposal(finding, edits)

    def _chosen(self, options: EditOptions) -> dict[int, Finding]:
        """The links that are sure enough, by their offsets."""
        least = options.threshold(self.min_probability) or 0
        chosen: dict[int, Finding] = {}
        for target in options.targets:
            if (found := getattr(self.findings, target)) is None:
                raise UsageError(
                    f"This resolver follows only pronouns. To replace {target}, "
                    "use standard or fast."
                )
            sure = (f for f in found if f.probability is None or f.probability >= least)
            chosen |= {finding.slot.start: finding for finding in sure if finding.referents}
        return chosen

    def _changes(
        self, finding: Finding, wording: str, options: EditOptions
    ) -> Iterator[tuple[Place, str]]:
        slot, referents = finding.slot, finding.referents
        place = (slot.start, slot.end)
        if options.style == "annotate":
            left, right = map(self.text.escape, "[]")  # In Markdown, [Ana](again) is a link.
            yield place, f"{self.text.span(*place).text} {left}{wording}{right}"
            return
        if is_code(self.text, referents[0].tokens[0]):
            pass
        elif slot.shouted and not re.search("[&`]", wording):  # &EACUTE; is no entity.
            wording = wording.upper()
        elif slot.opens_sentence and not _KEEPS_ITS_CASE.match(wording):
            wording = wording[0].upper() + wording[1:]
        yield place, wording
        singular = slot.word not in ("they", "you", "i") or (
            len(referents) == 1 and not referents[0].plural
        )
        for verb in slot.verbs:
            if new := verb.singular if singular else verb.otherwise:
                yield (verb.start, verb.end), new

    def _wording(
        self, finding: Finding, chosen: Mapping[int, Finding], options: EditOptions, depth: int
    ) -> str:
        """The words for a mention, or "" if it has to stay."""
        slot = finding.slot

        def inner(token: Token) -> str:
            nested = chosen.get(token.start) if depth < _DEEPEST_NESTING else None
            if nested is not None and not nested.slot.verbs:
                return self._wording(nested, chosen, options, depth + 1)
            return self._in_this_voice(token, slot) if token.lower in SPEAKERS else ""

        if not self.checks.may_edit(finding):
            return ""
        owners = finding.entity.parts if len(finding.referents) > 1 else [finding.entity]
        pairs = list(zip(owners, finding.referents, strict=False))
        if options.names == "full":
            pairs = [(entity, fullest_name(entity, label)) for entity, label in pairs]
        *others, last = (self._phrase(entity, label, slot, inner) for entity, label in pairs)
        if not last or not all(others):
            return ""
        wording = f"{', '.join(others)} and {last}" if others else last
        if not slot.possessive or wording.endswith(("'s", "’s")):
            return wording
        plural = pairs[-1][1].plural and wording.endswith("s")
        return wording + self._apostrophe + ("" if plural else "s")

    def _phrase(
        self, entity: Entity, label: Label, slot: Slot, inner: Callable[[Token], str]
    ) -> str:
        for form in forms_of(label, slot):
            if not self.checks.reads_as_another(form, label, slot, entity):
                phrase = phrase_of(self.text, label, form, slot, inner)
                # "Rsync" opens a sentence, but elsewhere the text has "rsync".
                lower = (
                    len(form) == 1
                    and not form[0].position
                    and phrase.lower() in self._lower_case(entity)
                )
                return phrase.lower() if lower else phrase
        return ""

    def _lower_case(self, entity: Entity) -> set[str]:
        labels = (*entity.names[:20], *entity.descriptions[:20])
        return {
            label.tokens[0].text
            for label in labels
            if len(label.tokens) == 1 and entity.kind != "person"
        }

    def _in_this_voice(self, token: Token, slot: Slot) -> str:
        """ "My brother" means someone else in another mouth."""
        start, end = sorted((token.start, slot.start))
        word = mid_sentence(self.text, token, self.text.wording(token.start, token.end))
        turns = [bisect_right(self._turns, at, key=lambda turn: turn[0]) - 1 for at in (start, end)]
        if self._turns and turns[0] != turns[1] and self.checks.quoted.holding(start) is None:
            one, other = (self._turns[turn][1] for turn in turns)
            if not (one and other):  # With no roles, "my" is taken for the user's.
                return word if token.lower in ("my", "our") else "the" * (token.lower == "your")
            return word if one == other else _OTHER_PARTY.get(token.lower, "")
        same = end - start < _SAME_VOICE_REACH and not _CHANGES_VOICE.search(
            self.text.clean, start, end
        )
        return word if same else ""


def in_order(edits: Sequence[Edit]) -> list[Edit]:
    """Sorted, and without any that overlaps an earlier one."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit.start):
        if not kept or kept[-1].end <= edit.start:
            kept.append(edit)
    return kept
