"""The figures of a resolver on annotated documents."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from antecede.core.resolution import Resolution
from antecede.evaluation.metrics.clusters import METRICS, Chains, cluster_scores
from antecede.evaluation.metrics.judging import Judgement, Key
from antecede.evaluation.tables import Cell, Table, percent
from antecede.formats.annotated import Annotated

SURE, _RESAMPLES, _BINS = 0.9, 10_000, 10


@dataclass(frozen=True, slots=True)
class Judged:
    annotated: Annotated
    judgements: list[Judgement]
    clusters: tuple[Chains, Chains]

    @classmethod
    def of(cls, annotated: Annotated, result: Resolution) -> "Judged":
        key = Key(annotated)
        return cls(annotated, list(key.judge(result)), key.clusters(result))

    @property
    def named(self) -> list[Judgement]:
        return [judgement for judgement in self.judgements if judgement.named]


def accuracy(judgements: Sequence[Judgement]) -> list[Cell]:
    """How many pronouns, and the percentages with the link and the referent right."""
    links, referents = (
        sum(j.link_right for j in judgements),
        sum(j.referent_right for j in judgements),
    )
    return [len(judgements), percent(links, len(judgements)), percent(referents, len(judgements))]


def overall(runs: dict[str, list[Judged]]) -> Table:
    rows: list[list[Cell]] = []
    for name, documents in runs.items():
        every = [judgement for document in documents for judgement in document.judgements]
        named, expletives = [j for j in every if j.named], [j for j in every if j.expletive]
        sure = [j for j in every if (j.probability or 0) >= SURE]
        left = sum(j.link is not None and j.link.status == "nonreferential" for j in expletives)
        rows.append(
            [
                *(name, *accuracy(named), percent(sum(j.named for j in sure), len(named))),
                percent(sum(j.referent_right for j in sure), len(sure)),
                percent(left, len(expletives)),
            ]
        )
    columns = (
        "pronouns",
        "link",
        "referent",
        "sure_share",
        "sure_precision",
        "expletives_left_alone",
    )
    return Table("overall", "Pronouns whose chain has a noun phrase", ("resolver", *columns), rows)


def breakdown(
    documents: Sequence[Judged], column: str, group: Callable[[Judged, Judgement], str]
) -> Table:
    groups = defaultdict(list)
    for document in documents:
        for judgement in document.named:
            groups[group(document, judgement)].append(judgement)
    rows = [[name, *accuracy(groups[name])] for name in sorted(groups)]
    return Table(f"by_{column}", f"By {column}", (column, "pronouns", "link", "referent"), rows)


def calibration(documents: Sequence[Judged]) -> Table:
    bins = defaultdict(list)
    for document in documents:
        for judgement in document.judgements:
            if (probability := judgement.probability) is not None:
                bins[min(int(probability * _BINS), _BINS - 1)].append(
                    (probability, judgement.referent_right)
                )
    rows: list[list[Cell]] = [
        [
            f"{i / _BINS:.1f}-{(i + 1) / _BINS:.1f}",
            len(some),
            *(percent(s, len(some)) for s in np.sum(some, 0)),
        ]
        for i, some in sorted(bins.items())
    ]
    return Table("calibration", "Calibration", ("probability", "referents", "said", "right"), rows)


def clusters(documents: Sequence[Judged]) -> Table:
    rows: list[list[Cell]] = [
        [name, *(percent(x, 1) for x in cluster_scores(metric, (d.clusters for d in documents)))]
        for name, metric in METRICS.items()
    ]
    title = "Chains, of entities with a pronoun only: not comparable with full coreference scores"
    return Table("clusters", title, ("metric", "recall", "precision", "f1"), rows)


def paired_bootstrap(one: Sequence[Judged], other: Sequence[Judged], measure: str) -> list[Cell]:
    """The first's lead in points, its 95% interval and two-sided p, resampling whole documents."""

    def right(document: Judged) -> int:
        return sum(getattr(judgement, f"{measure}_right") for judgement in document.named)

    leads = np.array([right(a) - right(b) for a, b in zip(one, other, strict=True)])
    sizes = np.array([len(document.named) for document in one])
    draws = np.random.default_rng(0).integers(len(sizes), size=(_RESAMPLES, len(sizes)))
    samples = 100 * leads[draws].sum(1) / np.maximum(sizes[draws].sum(1), 1)
    low, high = (round(float(x), 1) for x in np.percentile(samples, [2.5, 97.5]))
    p = min(1.0, 2 * float(min((samples <= 0).mean(), (samples >= 0).mean())))
    return [percent(int(leads.sum()), int(sizes.sum())), low, high, round(p, 4)]


def comparison(runs: dict[str, list[Judged]]) -> Table:
    (first, one), (second, other) = runs.items()
    rows = [[measure, *paired_bootstrap(one, other, measure)] for measure in ("link", "referent")]
    title = f"{first} minus {second}, by a paired bootstrap over documents (95% interval)"
    return Table("comparison", title, ("measure", "difference", "low", "high", "p"), rows)


def errors(documents: Sequence[Judged]) -> Table:
    rows: list[list[Cell]] = []
    for document in documents:
        source = document.annotated.source
        for judgement in sorted(document.named, key=lambda j: j.pronoun.start):
            if not judgement.referent_right:
                start, end, link = judgement.pronoun.start, judgement.pronoun.end, judgement.link
                said = " and ".join(span.text for span in link.referents) if link else ""
                before, after = source[max(0, start - 90) : start], source[end : end + 40]
                around = f"{before}[{source[start:end]}]{after}"
                rows.append([document.annotated.id, start, said or None, around])
    return Table("errors", "Wrong referents", ("document", "offset", "referent", "context"), rows)


def calibration_plot(table: Table) -> str:
    """A reliability diagram as SVG. A dot's area shows how many referents it stands for."""
    points = [
        (float(said or 0), float(right or 0), int(n or 0)) for _, n, said, right in table.rows
    ]
    most = max((n for _, _, n in points), default=1)
    marks = [
        f'<circle cx="{50 + 3 * x:.1f}" cy="{320 - 3 * y:.1f}" '
        f'r="{2 + 10 * (n / most) ** 0.5:.1f}"/>'
        for x, y, n in points
    ]
    for tick in range(0, 101, 20):
        marks.append(f'<text x="{50 + 3 * tick}" y="338">{tick}</text>')
        marks.append(f'<text x="34" y="{324 - 3 * tick}">{tick}</text>')
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 380 370" width="380" fill="#1f4e79" '
        'font-family="sans-serif" font-size="12" text-anchor="middle">'
        '<rect width="380" height="370" fill="white"/>'
        '<path d="M50 20V320H350M50 320L350 20" fill="none" stroke="#888"/>'
        f'{"".join(marks)}<text x="200" y="360">probability given, %</text>'
        '<text transform="translate(14 170) rotate(-90)">referents right, %</text></svg>\n'
    )
