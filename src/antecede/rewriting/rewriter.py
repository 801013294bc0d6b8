"""Choose the edits: only where both the link and the wording are sure."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from antecede.core.document import Token
from antecede.core.edit_options import EditOptions
from antecede.core.errors import UsageError
from antecede.core.findings import Finding, Findings, Place
from antecede.core.mention import Label
from antecede.core.resolution import Edit
from antecede.core.text import Text
from antecede.english.quotations import Stretches, quoted_stretches
from antecede.rewriting.wording import fullest_name, is_code, phrase_of

_DEEPEST_NESTING = 2


class Rewriter:
    """`min_probability` is the resolver's own, for a caller who gives none."""

    def __init__(self, text: Text, findings: Findings, min_probability: float | None) -> None:
        self._text, self._findings, self.min_probability = text, findings, min_probability
        self._apostrophe = "’" if text.source.count("’") > text.source.count("'") else "'"

    @cached_property
    def _quoted(self) -> Stretches:
        return Stretches(quoted_stretches(self._text))

    def edits(self, options: EditOptions) -> list[Edit]:
        chosen, done, changes = self._chosen(options), set(), dict[Place, str]()
        for _, finding in sorted(chosen.items()):
            slot = finding.slot
            where = slot.paragraph if options.first_in == "paragraph" else slot.utterance
            if slot.fixed or (options.first_in and (finding.entity, where) in done):
                continue
            if options.keep_quotes and self._quoted.holding(slot.start) is not None:
                continue
            wording = self._wording(finding, chosen, options, 0)
            own = dict(self._changes(finding, wording, options)) if wording else {}
            if own and all(self._text.is_plain(*place) for place in own):
                done.add((finding.entity, where))
                changes |= own
        edits: list[Edit] = []
        for place, new in sorted(changes.items()):
            span = self._text.span(*place)
            if new != span.text and (not edits or edits[-1].end <= span.start):
                edits.append(Edit(span.start, span.end, new))
        return edits

    def _chosen(self, options: EditOptions) -> dict[int, Finding]:
        """The links that are sure enough, by their offsets."""
        least = options.threshold(self.min_probability) or 0
        chosen: dict[int, Finding] = {}
        for target in options.targets:
            if (found := getattr(self._findings, target)) is None:
                raise UsageError(
                    f"This resolver follows only pronouns. To replace {target}, "
                    "use standard or accurate."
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
            left, right = map(self._text.escape, "[]")  # In Markdown, [Ana](again) is a link.
            yield place, f"{self._text.span(*place).text} {left}{wording}{right}"
            return
        if is_code(self._text, referents[0].tokens[0]):
            pass
        elif slot.shouted and not re.search("[&`]", wording):  # &EACUTE; is no entity.
            wording = wording.upper()
        elif slot.opens_sentence and not wording[1:2].isupper():  # "iPhones" stays as it is.
            wording = wording[0].upper() + wording[1:]
        yield place, wording
        singular = len(referents) == 1 and not referents[0].plural
        for verb in slot.verbs:
            if new := verb.singular if singular else verb.otherwise:
                yield (verb.start, verb.end), new

    def _wording(
        self, finding: Finding, chosen: Mapping[int, Finding], options: EditOptions, depth: int
    ) -> str:
        """The words for a mention, or "" if it has to stay."""

        def inner(token: Token) -> str:
            nested = chosen.get(token.start) if depth < _DEEPEST_NESTING else None
            usable = nested is not None and not nested.slot.verbs and not nested.slot.fixed
            return self._wording(nested, chosen, options, depth + 1) if nested and usable else ""

        slot, labels = finding.slot, list[Label](finding.referents)
        if options.names == "full":
            owners = finding.entity.parts or [finding.entity]
            labels = [fullest_name(*pair) for pair in zip(owners, labels, strict=False)]
        *others, last = (phrase_of(self._text, label, slot, inner) for label in labels)
        if not last or not all(others):
            return ""
        wording = f"{', '.join(others)} and {last}" if others else last
        if not slot.possessive or wording.endswith(("'s", "’s")):
            return wording
        final = (labels[-1].restriction or labels[-1].tokens)[-1]
        plural = final.tag in ("NNS", "NNPS") and wording.endswith("s")
        return wording + self._apostrophe + ("" if plural else "s")
