"""Tables 2 to 5 of Rahman and Ng (2012), with our figures beside theirs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from antecede.evaluation.metrics.choices import COLUMNS, Marks, figures, marks_of, paired_t_test
from antecede.evaluation.tables import Cell, Table, percent
from antecede.resolvers.knowledge.ranker import COMPONENTS, is_published
from antecede.resolvers.knowledge.tables import PERSON
from antecede.training.pairs import FOLDS, Pair, cross_validated_leads, fit_pairs, leads

BASELINES = ("random", "sieve", "baseline-ranker", "combined")
# The paper's figures: correct, wrong, no decision.
_SYSTEMS = {
    "random": (50.0, 50.0, 0.0),
    "sieve": (40.07, 29.79, 30.14),
    "baseline-ranker": (47.70, 47.16, 5.14),
    "combined": (53.49, 43.12, 3.39),
}
_WHOLE = (73.05, 26.95, 0.0)
# For each component: how many features, the figures without it, and the figures of it alone.
_PAPER = {
    "narrative chains": (1, (68.97, 31.03, 0.0), (30.67, 24.47, 44.86)),
    "phrase counts": (4, (65.96, 34.04, 0.0), (33.16, 7.09, 59.75)),
    "FrameNet": (4, (72.16, 27.84, 0.0), (7.27, 4.08, 88.65)),
    "heuristic polarity": (3, (71.45, 28.55, 0.0), (7.27, 1.77, 90.96)),
    "learned polarity": (3, (72.70, 27.30, 0.0), (4.79, 2.66, 92.55)),
    "connective relations": (1, (71.28, 28.72, 0.0), (14.01, 8.69, 77.30)),
    "semantic compatibility": (3, (71.81, 28.19, 0.0), (23.58, 13.12, 63.30)),
    "lexical features": (68_331, (60.11, 25.35, 14.54), (56.91, 43.09, 0.0)),
}
_AS_PUBLISHED = ", as published"  # the paper's features, and none of ours
_THEIRS = ("paper_correct", "paper_wrong", "paper_no_decision")


def _with_agreement(pairs: Sequence[Pair], found: Sequence[float]) -> Marks:
    return marks_of(lead + pair.clash for lead, pair in zip(found, pairs, strict=True))


def _published(pairs: Sequence[Pair]) -> list[Pair]:
    return [pair.as_published() for pair in pairs]


def hard_study(
    training: Sequence[Pair], test: Sequence[Pair], runs: Mapping[str, Marks], ours: str
) -> list[Table]:
    """`runs` has the marks of whole resolvers on the test sentences. `ours` names the ranker."""
    every = list(COMPONENTS)
    ablations: list[list[Cell]] = []
    alone: list[list[Cell]] = []
    sets = {"": (training, test), _AS_PUBLISHED: (_published(training), _published(test))}
    for label, (learn, held) in sets.items():
        whole = _with_agreement(held, leads(learn, held, every))
        ablations.append([f"all features{label}", *figures(whole), None, *_WHOLE])
        for name, (_, without, by_itself) in _PAPER.items():
            marks = _with_agreement(held, leads(learn, held, [c for c in every if c != name]))
            p = paired_t_test(whole, marks)
            ablations.append([f"no {name}{label}", *figures(marks), p, *without])
            alone.append([name + label, *figures(marks_of(leads(learn, held, [name]))), *by_itself])
    systems: list[list[Cell]] = [
        [name, *figures(marks), paired_t_test(runs[ours], marks), *_SYSTEMS.get(name, _WHOLE)]
        for name, marks in {**runs, ours + _AS_PUBLISHED: whole}.items()
    ]
    return [
        _features(training),
        Table("table_3", "Table 3: resolvers", ("resolver", *COLUMNS, "p", *_THEIRS), systems),
        Table("table_4", "Table 4: ablations", ("features", *COLUMNS, "p", *_THEIRS), ablations),
        Table("table_5", "Table 5: each component alone", ("component", *COLUMNS, *_THEIRS), alone),
        *_folds(training),
        _signs(training),
    ]


def _features(training: Sequence[Pair]) -> Table:
    def size(name: str, seen: set[str]) -> int:
        return len(seen if name == "lexical features" else _kinds(seen))

    rows: list[list[Cell]] = []
    for name, (theirs, _, _) in _PAPER.items():
        seen = {feature for pair in training for feature in pair.features([name])}
        published = size(name, set(filter(is_published, seen)))
        rows.append([name, size(name, seen), published, theirs, ", ".join(_kinds(seen))])
    columns = ("component", "features", "as_published", "paper", "names")
    return Table("table_2", "Table 2: features", columns, rows)


def _kinds(features: set[str]) -> list[str]:
    return sorted({feature.partition("=")[0] for feature in features})


def _folds(training: Sequence[Pair]) -> list[Table]:
    rows: list[list[Cell]] = []
    wholes = []
    for label, pairs in {"": training, _AS_PUBLISHED: _published(training)}.items():
        wholes.append(_with_agreement(pairs, cross_validated_leads(pairs, list(COMPONENTS))))
        rows.append([f"all features{label}", *figures(wholes[-1])])
        for name in COMPONENTS:
            rows.append([name + label, *figures(marks_of(cross_validated_leads(pairs, [name])))])
    kinds = defaultdict(list)
    for pair, *marks in zip(training, *wholes, strict=True):
        kinds[_kind_of(pair)].append(marks)
    errors: list[list[Cell]] = []
    for kind, both in sorted(kinds.items(), key=lambda item: -len(item[1])):
        shares = (percent(sum(some), len(both)) for some in zip(*both, strict=True))
        errors.append([kind, len(both), sum(mark < 1 for mark, _ in both), *shares])
    title = f"The training sentences, in {FOLDS} folds"
    columns = ("kind", "sentences", "missed", "adjusted", "as_published")
    return [
        Table("folds", title, ("features", *COLUMNS), rows),
        Table("kinds", f"{title}, by kind", columns, errors),
    ]


def _signs(training: Sequence[Pair]) -> Table:
    """Each of these encodes a rule's decision, so its weight ought to be positive."""
    every = list(COMPONENTS)
    weights = [fit_pairs(pairs, every) for pairs in (training, _published(training))]
    gaps = defaultdict(list)
    for pair in training:
        for name, gap in pair.features(every).items():
            if is_published(name) and "=" not in name:
                gaps[name].append(gap)
    rows: list[list[Cell]] = [
        [
            *(name, sum(gap > 0 for gap in own), sum(gap < 0 for gap in own)),
            *(round(some.get(name, 0), 3) for some in weights),
        ]
        for name, own in sorted(gaps.items())
    ]
    columns = ("feature", "right", "wrong", "weight", "as_published")
    return Table("signs", "The paper's rules on the training sentences", columns, rows)


def _kind_of(pair: Pair) -> str:
    schema = pair.schema
    if schema is None or not schema.pronoun.parts:
        return "the pronoun's event was not found"
    if (shared := schema.shared_event()) is None:
        return "the candidates share no event"
    if shared[0].event.comparison or any(part.event.comparison for part in schema.pronoun.parts):
        return "a comparison"
    if schema.relation == "contrast":
        return "a contrast"
    named = all(candidate.key == PERSON for candidate in schema.candidates)
    return "two people's names" if named else "a common noun or a firm"
