"""Tables 2 to 5 of Rahman and Ng (2012), with our figures beside theirs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from antecede.evaluation.metrics.choices import COLUMNS, Marks, figures, marks_of, paired_t_test
from antecede.evaluation.studies.pairs import FOLDS, Pair, cross_validated_leads, leads
from antecede.evaluation.tables import Cell, Table, percent
from antecede.resolvers.knowledge.ranker import COMPONENTS
from antecede.resolvers.knowledge.tables import PERSON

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
_THEIRS = ("paper_correct", "paper_wrong", "paper_no_decision")


def _with_agreement(pairs: Sequence[Pair], found: Sequence[float]) -> Marks:
    return marks_of(lead + pair.clash for lead, pair in zip(found, pairs, strict=True))


def hard_study(
    training: Sequence[Pair], test: Sequence[Pair], runs: Mapping[str, Marks], ours: str
) -> list[Table]:
    """`runs` has the marks of whole resolvers on the test sentences. `ours` names the ranker."""
    every = list(COMPONENTS)
    systems: list[list[Cell]] = [
        [name, *figures(marks), paired_t_test(runs[ours], marks), *_SYSTEMS.get(name, _WHOLE)]
        for name, marks in runs.items()
    ]
    whole = _with_agreement(test, leads(training, test, every))
    ablations: list[list[Cell]] = [["all features", *figures(whole), None, *_WHOLE]]
    alone: list[list[Cell]] = []
    for name, (_, without, by_itself) in _PAPER.items():
        marks = _with_agreement(test, leads(training, test, [c for c in every if c != name]))
        ablations.append([f"no {name}", *figures(marks), paired_t_test(whole, marks), *without])
        alone.append([name, *figures(marks_of(leads(training, test, [name]))), *by_itself])
    return [
        _features(training),
        Table("table_3", "Table 3: resolvers", ("resolver", *COLUMNS, "p", *_THEIRS), systems),
        Table("table_4", "Table 4: ablations", ("features", *COLUMNS, "p", *_THEIRS), ablations),
        Table("table_5", "Table 5: each component alone", ("component", *COLUMNS, *_THEIRS), alone),
        *_folds(training),
    ]


def _features(training: Sequence[Pair]) -> Table:
    rows: list[list[Cell]] = []
    for name, (theirs, _, _) in _PAPER.items():
        seen = {feature for pair in training for feature in pair.features([name])}
        kinds = sorted({feature.partition("=")[0] for feature in seen})
        rows.append(
            [name, len(seen if name == "lexical features" else kinds), theirs, ", ".join(kinds)]
        )
    return Table("table_2", "Table 2: features", ("component", "features", "paper", "names"), rows)


def _folds(training: Sequence[Pair]) -> list[Table]:
    whole = _with_agreement(training, cross_validated_leads(training, list(COMPONENTS)))
    rows: list[list[Cell]] = [["all features", *figures(whole)]]
    rows += [[n, *figures(marks_of(cross_validated_leads(training, [n])))] for n in COMPONENTS]
    kinds = defaultdict(list)
    for pair, mark in zip(training, whole, strict=True):
        kinds[_kind_of(pair)].append(mark)
    errors: list[list[Cell]] = [
        [kind, len(marks), sum(mark < 1 for mark in marks), percent(sum(marks), len(marks))]
        for kind, marks in sorted(kinds.items(), key=lambda item: -len(item[1]))
    ]
    title = f"The training sentences, in {FOLDS} folds"
    return [
        Table("folds", title, ("features", *COLUMNS), rows),
        Table("kinds", f"{title}, by kind", ("kind", "sentences", "missed", "adjusted"), errors),
    ]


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
