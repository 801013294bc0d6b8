"""Edit a stretch of a text just enough for it to stand alone."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from antecede.core.edit_options import EditOptions
from antecede.core.findings import Finding
from antecede.core.mention import Entity, Label
from antecede.core.resolution import Edit, Excerpt, apply
from antecede.core.text import Span
from antecede.rewriting.rewriter import Rewriter, in_order
from antecede.rewriting.wording import fullest_name, is_code, is_name

_LIKELY = 0.5  # A link that is less sure than this does not put its entity in a chunk.
_IDENTIFIER = re.compile(r"`*(\w[\w./:-]*)(?:\(\))?`*")


class _Mention(NamedTuple):
    start: int
    entity: Entity
    form: str  # "name", "description" or "pronoun"


class Excerpter(Rewriter):
    @cached_property
    def _mentions(self) -> list[_Mention]:
        doubtful = {
            finding.slot.start
            for finding in self.findings.pronouns
            if finding.probability is not None and finding.probability < _LIKELY
        }
        found: list[_Mention] = []
        for entity in self.findings.entities:
            found += (_Mention(label.start, entity, "name") for label in entity.names)
            found += (_Mention(label.start, entity, "description") for label in entity.descriptions)
            starts = {start for start, _ in (*entity.pronouns, *entity.others)} - doubtful
            found += (
                _Mention(at, one, "pronoun") for at in starts for one in entity.parts or [entity]
            )
        return sorted(found, key=lambda mention: mention.start)

    def excerpt(self, start: int, end: int, options: EditOptions) -> Excerpt:
        text, proposals = self.text, self.proposals(options)
        first, last = text.clean_offset(start), text.clean_offset(end)
        mentions = self._mentions[
            slice(*(bisect_left(self._mentions, at, key=lambda m: m.start) for at in (first, last)))
        ]
        # Where each entity is first named, and where it first has any noun.
        named = {m.entity: m.start for m in reversed(mentions) if m.form == "name"}
        known = {m.entity: m.start for m in reversed(mentions) if m.form != "pronoun"}
        edits: list[Edit] = []
        edited = set()
        bounds = (
            bisect_left(proposals, at, key=lambda p: p.finding.slot.start) for at in (first, last)
        )
        for finding, own in proposals[slice(*bounds)]:
            at, owners = finding.slot.start, finding.entity.parts or [finding.entity]
            pairs = zip(owners, finding.referents, strict=False)
            lacking = any(
                (named if label in entity.names[:1] or is_name(label) else known).get(entity, last)
                >= at
                for entity, label in pairs
            )
            if lacking and start <= own[0].start and own[-1].end <= end:
                edits += own
                edited.add(at)
                for entity in owners:
                    named[entity] = known[entity] = min(at, known.get(entity, at))
        edits = in_order(edits)
        shifted = [Edit(edit.start - start, edit.end - start, edit.text) for edit in edits]
        source = Span(start, end, text.source[start:end])
        counts = Counter(m.entity for m in mentions if m.entity.names and m.entity.kind != "time")
        return Excerpt(
            source,
            apply(source.text, shifted),
            tuple(edits),
            tuple(dict.fromkeys(filter(None, (self._name(e) for e, _ in counts.most_common())))),
            tuple(
                text.span(finding.slot.start, finding.slot.end)
                for finding in self._left(first, last, known)
                if finding.slot.start not in edited
            ),
        )

    def _left(self, first: int, last: int, known: dict[Entity, int]) -> Iterator[Finding]:
        pronouns = self.findings.pronouns
        bounds = (bisect_left(pronouns, at, key=lambda f: f.slot.start) for at in (first, last))
        for finding in pronouns[slice(*bounds)]:
            owners = finding.entity.parts or [finding.entity]
            inside = finding.referents and all(entity in known for entity in owners)
            if finding.status != "nonreferential" and not inside and finding.slot.end <= last:
                yield finding

    def _name(self, entity: Entity) -> str:
        if entity not in self._names:
            shown = Counter(self._shown(label) for label in entity.names)
            usual = next(
                one for one in entity.names if self._shown(one) == max(shown, key=shown.__getitem__)
            )
            self._names[entity] = entity.title or self._shown(fullest_name(entity, usual))
        return self._names[entity]

    @cached_property
    def _names(self) -> dict[Entity, str]:
        return {}

    def _shown(self, label: Label) -> str:
        """Of code, only an identifier is a name. A formula or a template's field gives none."""
        shown = self.text.shown(label.start, label.end)
        if not is_code(self.text, label.tokens[0]) or len(label.tokens) > 1:
            return shown
        return found[1] if (found := _IDENTIFIER.fullmatch(shown)) else ""
