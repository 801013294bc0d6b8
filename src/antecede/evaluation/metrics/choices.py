"""The figures of a resolver on sets of hard pronouns."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from scipy import stats

from antecede.core.resolution import Resolution
from antecede.core.text import Span
from antecede.evaluation.choice_sets import ChoiceExample, GapExample
from antecede.evaluation.tables import Cell, Table, percent
from antecede.pipeline import Pipeline

#: For each example: 1 for right, 0 for wrong, and a half for no decision.
Marks = Sequence[float]
COLUMNS = ("correct", "wrong", "no_decision", "adjusted", "low", "high")
_JOINING = {"of", "and", "or", "with", "for", "by", "from", "in", "to"}


def mark_choice(pipeline: Pipeline, example: ChoiceExample) -> float:
    index = pipeline.choose(example.text, example.pronoun, example.candidates).index
    return 0.5 if index is None else float(index == example.answer)


def marks_of(leads: Iterable[float]) -> list[float]:
    return [float(lead > 0) if lead else 0.5 for lead in leads]


def figures(marks: Marks) -> list[Cell]:
    """The percentages under `COLUMNS`. The last two are the adjusted score's 95% interval."""
    counts, mean = Counter(marks), sum(marks) / len(marks)
    reach = stats.t.ppf(0.975, len(marks) - 1) * stats.sem(marks) if len(marks) > 1 else 1
    ends = (max(0.0, float(mean - reach)), min(1.0, float(mean + reach)))
    shares = [percent(counts[mark], len(marks)) for mark in (1, 0, 0.5)]
    return [*shares, *(percent(share, 1) for share in (mean, *ends))]


def paired_t_test(one: Marks, other: Marks) -> float | None:
    """The two-sided p, at least 0.0001, or None where the two differ alike on every example."""
    if len({a - b for a, b in zip(one, other, strict=True)}) < 2:
        return None
    return max(0.0001, round(float(stats.ttest_rel(one, other).pvalue), 4))


def choice_table(runs: Mapping[str, Marks]) -> Table:
    first = next(iter(runs.values()))
    rows = [[name, len(m), *figures(m), paired_t_test(first, m)] for name, m in runs.items()]
    title = "Choices, with the adjusted score's 95% interval, and p against the first (paired t)"
    return Table("overall", title, ("resolver", "pronouns", *COLUMNS, "p"), rows)


def choice_errors(examples: Sequence[ChoiceExample], marks: Marks) -> Table:
    rows: list[list[Cell]] = [
        [number, example.candidates[example.answer], example.text]
        for number, (example, mark) in enumerate(zip(examples, marks, strict=True), 1)
        if mark < 1
    ]
    return Table("errors", "Wrong or undecided", ("item", "answer", "text"), rows)


def gap_answers(example: GapExample, result: Resolution) -> tuple[bool, ...]:
    """Whether each name is in the pronoun's chain. The resolver was not shown the names."""
    start = example.pronoun[0]
    chain = next((c for c in result.chains if any(span.start == start for span in c)), ())
    return tuple(any(_is_name(s, name, example.text) for s in chain) for name in example.names)


def _is_name(span: Span, name: tuple[int, int], text: str) -> bool:
    """Part of the name, or the name with modifiers, but not "Ana's son" or "the son of Ana"."""
    lead, tail = text[span.start : name[0]], text[name[1] : span.end]
    overlaps = span.start < name[1] and name[0] < span.end
    headed = "," not in lead and not _JOINING.intersection(lead.split())
    return overlaps and headed and (len(tail) <= 2 or tail.split()[0] in (",", "of", "who"))


def gap_table(
    examples: Sequence[GapExample], runs: Mapping[str, Sequence[Sequence[bool]]]
) -> Table:
    """As Webster et al. score it: two decisions for each row, and feminine F1 over masculine."""
    feminine = [e.text[slice(*e.pronoun)].lower() in ("she", "her", "hers") for e in examples]

    def f1(answers: Sequence[Sequence[bool]], genders: Sequence[bool]) -> float | None:
        counts = Counter[tuple[bool, bool]]()
        for example, said, gender in zip(examples, answers, feminine, strict=True):
            if gender in genders:
                counts.update(zip(said, example.coreferent, strict=True))
        hits = 2 * counts[True, True]
        return percent(hits, hits + counts[True, False] + counts[False, True])

    rows: list[list[Cell]] = []
    for name, answers in runs.items():
        every, men, women = (f1(answers, some) for some in ((True, False), (False,), (True,)))
        rows.append([name, every, men, women, round(women / men, 2) if men and women else None])
    return Table("overall", "GAP", ("resolver", "f1", "masculine", "feminine", "bias"), rows)
