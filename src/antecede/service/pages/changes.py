"""All that the page needs to move the threshold, and to reword an edit, with no further request."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, cast

from antecede.core.edit_options import EditOptions
from antecede.core.findings import Finding, Slot
from antecede.core.mention import Kind, Label, Passage, mentions_in
from antecede.core.pronouns import SPEAKERS
from antecede.core.resolution import Resolution, span_dict
from antecede.core.text import Text
from antecede.english.labels import label_of
from antecede.formats.markup.reading import read_text
from antecede.pipeline import Pipeline, follows_entities
from antecede.resolvers.base import Request
from antecede.rewriting.rewriter import Proposal, Rewriter
from antecede.rewriting.wording import phrase_of


class Reading(NamedTuple):
    result: Resolution
    others: Sequence[Label]  # the noun phrases that may be in none of the result's entities


def read(pipeline: Pipeline, source: str, progress: Callable[[float], None]) -> Reading:
    """Where a pronoun has gone to the wrong entity, the right one may have no pronoun at all."""
    nouns: list[Label] = []

    def watch(passage: Passage) -> None:
        kinds = (Kind.NAME, Kind.DESCRIPTION, Kind.GROUP)
        nouns.extend(label_of(m) for m in mentions_in([passage]) if m.kind in kinds)

    request = Request(read_text(source), watch=None if follows_entities(pipeline) else watch)
    return Reading(pipeline._resolve(request, None, progress), nouns)


def changes(reading: Reading, options: EditOptions) -> dict[str, Any]:
    """Each mention that some threshold would replace, and the entities to choose from."""
    rewriter = cast(Rewriter, reading.result._editor)
    text, has_probabilities = rewriter.text, rewriter.min_probability is not None
    proposals = rewriter.proposals(
        replace(options, min_probability=0 if has_probabilities else None)
    )
    wordings = defaultdict(list)
    for proposal in proposals:
        wordings[proposal.finding.slot.start].append({"from": 0, **_wording(text, proposal)})
    for least, finding, later in _at_higher_thresholds(rewriter, options, proposals):
        own, wording = wordings[finding.slot.start], _wording(text, later)
        if not wording.items() <= own[-1].items():
            own.append({"from": least, **wording})
    return {
        "mentions": [
            _mention(text, finding, options) | {"wordings": wordings[finding.slot.start]}
            for finding, _ in proposals
        ],
        "entities": proposals and _entities(rewriter, reading.others, proposals[0].finding.slot),
    }


def _at_higher_thresholds(
    rewriter: Rewriter, options: EditOptions, proposals: list[Proposal]
) -> Iterator[tuple[float, Finding, Proposal | None]]:
    """An edit may wait on another. As a referent, "his aunt" is "Rob's aunt" only while "his" is
    sure enough. In "He phoned his aunt", "his" is replaced only while "He" is.
    """
    if rewriter.min_probability is None:
        return
    findings = rewriter.findings
    pronouns = {f.slot.start for f in (*findings.pronouns, *(findings.speakers or ()))}
    outer, inner = dict[int, Finding](), set[int]()
    for finding, _ in proposals:
        tokens = (t for label in finding.referents for t in (*label.tokens, *label.restriction))
        needed = [rewriter.checks.binder(finding), *(token.start for token in tokens)]
        if held := {start for start in needed if start in pronouns}:
            outer[finding.slot.start] = finding
            inner |= held
    # With all other mentions left out, each step of the slider costs little.
    wanted = inner | outer.keys()
    only = {
        target: [finding for finding in getattr(findings, target) if finding.slot.start in wanted]
        for target in options.targets
    }
    few = Rewriter(rewriter.text, replace(findings, **only), rewriter.min_probability)
    for least in sorted({rewriter.min_probability, *(percent / 100 for percent in range(1, 101))}):
        found = few.proposals(replace(options, min_probability=least))
        by_start = {proposal.finding.slot.start: proposal for proposal in found}
        yield from ((least, finding, by_start.get(start)) for start, finding in outer.items())


def _wording(text: Text, proposal: Proposal | None) -> dict[str, Any]:
    """What replaces the mention itself, if anything does, and the edits of its verbs."""
    if proposal is None:
        return {"words": None, "verbs": []}
    own = text.span(proposal.finding.slot.start, proposal.finding.slot.end)
    return {
        "words": next((edit.text for edit in proposal.edits if edit.start == own.start), own.text),
        "verbs": [span_dict(edit) for edit in proposal.edits if edit.start != own.start],
    }


def _mention(text: Text, finding: Finding, options: EditOptions) -> dict[str, Any]:
    slot, referents = finding.slot, finding.referents
    verbs = slot.verbs if options.style == "replace" else ()
    singular, plural = (
        [
            span_dict(text.span(verb.start, verb.end)) | {"text": new}
            for verb in verbs
            if (new := getattr(verb, form))
        ]
        for form in ("singular", "otherwise")
    )
    where = slot.paragraph if options.first_in == "paragraph" else slot.utterance
    return {
        **span_dict(text.span(slot.start, slot.end)),
        "probability": finding.probability,
        # Only the first mention of a group is replaced.
        "group": options.first_in and f"{id(finding.entity)} {where}",
        "annotated": options.style == "annotate",
        "possessive": slot.possessive,
        "opensSentence": slot.opens_sentence,
        "plural": len(referents) > 1 or referents[0].plural,
        # "He" and "it" have singular verbs, whatever replaces them.
        "verbs": {
            "singular": singular,
            "plural": plural if slot.word in ("they", "you", "i") else singular,
        },
    }


def _entities(rewriter: Rewriter, others: Sequence[Label], any_slot: Slot) -> list[dict[str, Any]]:
    """Each as a second mention in mid-sentence would have it, the most mentioned first."""
    text, findings = rewriter.text, rewriter.findings
    ranked = sorted(findings.entities, key=lambda entity: -entity.size)
    labels = [_usual(text, own) for e in ranked if (own := e.names or e.descriptions[:1])]
    slot, plurals = any_slot._replace(word="it", asks=False, utterance=-1), dict[str, bool]()
    for label in (*labels, *findings.lone, *others):
        words = phrase_of(
            text, label, label.tokens, slot, lambda t: t.lower * (t.lower in SPEAKERS)
        )
        plurals.setdefault(words or text.wording(label.start, label.end), label.plural)
    return [{"words": words, "plural": plural} for words, plural in plurals.items()]


def _usual(text: Text, labels: Sequence[Label]) -> Label:
    wordings = [text.clean[label.start : label.end] for label in labels]
    return labels[wordings.index(Counter(wordings).most_common(1)[0][0])]
