"""Gather a resolver's findings into the result that callers get."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from antecede.core.cast import Cast
from antecede.core.findings import Finding, Findings, Place, Quotation
from antecede.core.mention import Entity, Label
from antecede.core.resolution import (
    Cluster,
    EntitySummary,
    Link,
    Quote,
    Resolution,
    span_dict,
)
from antecede.core.text import Span, Text
from antecede.english.books import sections_in
from antecede.english.entities import referents_of
from antecede.report.page import notebook_view
from antecede.rewriting.excerpts import Excerpter
from antecede.runtime.language import foreign_places

_CANDIDATES_SHOWN = 12


def assemble(
    text: Text,
    resolver: str,
    findings: Findings,
    marks: Sequence[tuple[Span, str]],
    *,
    min_probability: float | None,
    explain: bool,
    turns: Sequence[tuple[int, str]] = (),
    cast: Cast = (),
) -> Resolution:
    foreign = foreign_places(text)
    findings = _english_only(findings, foreign)
    places = {e: [p for p in _places(e) if not foreign(p[0])] for e in findings.entities}
    entities = sorted(filter(places.get, places), key=lambda entity: places[entity][0])
    chained = [e for e in entities if not all(foreign(start) for start, _ in e.pronouns)]
    clustered = [entity for entity in entities if len(places[entity]) > 1]
    numbers = {entity: number for number, entity in enumerate(clustered)}
    return Resolution(
        text.source,
        resolver,
        tuple(_link(text, finding, numbers, explain) for finding in findings.pronouns),
        tuple(tuple(text.span(*place) for place in places[entity]) for entity in chained),
        tuple(_summary(text, entity) for entity in chained),
        tuple(_cluster(text, entity, places[entity]) for entity in clustered),
        tuple(_quote(text, quotation, numbers) for quotation in findings.quotations),
        marks,
        [0, *(text.span(*match.span()).end for match in re.finditer("\n", text.clean))],
        [text.span(*place) for place in sections_in(text)],
        cast,
        Excerpter(text, findings, min_probability, turns),
        notebook_view,
    )


def _english_only(findings: Findings, foreign: Callable[[int], bool]) -> Findings:
    def left_alone(found: Sequence[Finding]) -> list[Finding]:
        return [
            Finding(f.slot, Entity(f.entity.traits), (), None, "unresolved")
            if foreign(f.slot.start)
            else f
            for f in found
        ]

    return replace(
        findings,
        pronouns=left_alone(findings.pronouns),
        descriptions=findings.descriptions and left_alone(findings.descriptions),
        speakers=findings.speakers and left_alone(findings.speakers),
    )


def _rounded(probability: float | None) -> float | None:
    return None if probability is None else round(probability + 0.0, 4)


def _link(text: Text, finding: Finding, numbers: Mapping[Entity, int], explain: bool) -> Link:
    return Link(
        text.span(finding.slot.start, finding.slot.end),
        finding.status,
        tuple(text.span(*place) for place in finding.antecedents),
        tuple(text.span(label.start, label.end) for label in finding.referents),
        _rounded(finding.probability),
        _evidence(text, finding) if explain else None,
        numbers.get(finding.entity),
    )


def _evidence(text: Text, finding: Finding) -> dict[str, Any]:
    candidates = [
        {**span_dict(text.span(*place)), "score": _rounded(score), "ruled_out": reason or None}
        for place, score, reason in finding.candidates[:_CANDIDATES_SHOWN]
    ]
    return {"candidates": candidates, "notes": dict(finding.notes)}


def _places(entity: Entity) -> list[Place]:
    labels = [(label.start, label.end) for label in (*entity.names, *entity.descriptions)]
    return sorted({*labels, *entity.others, *entity.pronouns})


def _wordings(text: Text, entity: Entity) -> dict[str, Label]:
    """Its names or else its descriptions, the commonest first, each with its first mention."""
    labels = entity.names or entity.descriptions
    shown = [text.shown(label.start, label.end) for label in labels]
    firsts = dict(zip(reversed(shown), reversed(labels), strict=True))
    return {wording: firsts[wording] for wording, _ in Counter(shown).most_common()}


def _summary(text: Text, entity: Entity) -> EntitySummary:
    names = list(_wordings(text, entity))
    if entity.parts and not entity.names:
        labels = referents_of(entity, entity.pronouns[0][0])
        names = [" and ".join(text.shown(label.start, label.end) for label in labels)]
    if entity.title:
        names = [entity.title, *(name for name in names if name != entity.title)]
    return EntitySummary(tuple(filter(None, names)), entity.size, len(entity.pronouns))


def _cluster(text: Text, entity: Entity, places: Sequence[Place]) -> Cluster:
    mentions = tuple(text.span(*entity.extents.get(place, place)) for place in places)
    wordings = _wordings(text, entity)
    best = wordings.get(entity.title) or next(iter(wordings.values()), None)
    forms = {(label.start, label.end): "description" for label in entity.descriptions}
    forms |= {(label.start, label.end): "name" for label in entity.names}
    most = max(range(len(entity.called)), key=entity.called.__getitem__)
    family = entity.goes_by if entity.goes_by is not None else most if entity.pronouns else None
    return Cluster(
        best and text.span(best.start, best.end),
        entity.kind,
        mentions,
        _summary(text, entity),
        None if family is None else ("he", "she", "it", "they")[family],
        tuple(forms.get(place, "pronoun") for place in places),
        entity.roles,
        entity.narrates,
    )


def _quote(text: Text, quotation: Quotation, numbers: Mapping[Entity, int]) -> Quote:
    return Quote(
        text.span(*quotation.place),
        quotation.speaker and text.span(*quotation.speaker),
        numbers.get(quotation.entity) if quotation.entity else None,
        _rounded(quotation.probability),
        numbers.get(quotation.addressee) if quotation.addressee else None,
    )
