"""How the shipped readers are trained. Shares are of the words read."""

from dataclasses import replace
from functools import cache

from antecede.runtime.checkpoint import MINILM_6, ROBERTA_BASE, ROBERTA_LARGE
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.network import Network
from antecede.training.optimiser import Schedule
from antecede.training.reader.fitting import Plan
from antecede.training.reader.sampling import Draw
from antecede.training.reader.sources import all_sources, stocked
from antecede.training.reader.stages import Folders, Stage, Trained, run_stages, run_together

_NINE_LAYERS = Size(ROBERTA_BASE, 9, 768, 12, 50265, 1e-5, rank=32, window=384, left=56, right=16)
_STANDARD = replace(_NINE_LAYERS, layers=11, rank=64)
_SMALL = Size(MINILM_6, 6, 384, 12, 30522, 1e-12, rank=0, window=384, left=56, right=16)
_BRISK = replace(_SMALL, window=256, left=32, right=8)  # Attention is a third of its time.

_CORPORA = {"gum": 26, "litbank": 21, "ewt": 10, "gap": 7, "twins": 21}
_FIRST = _CORPORA | {"everyday passages": 7, "targeted passages": 8}
_LABELLED = {
    "gum": 11,
    "litbank": 6.5,
    "ewt": 2,
    "gap": 4,
    "twins": 6,
    "everyday passages": 1.7,
    "targeted passages": 1.7,
    "genres passages": 4,
    "twins passages": 2,
    "fiction answers": 9.5,
    "wikipedia answers": 3.5,
    "web answers": 2.7,
    "meetings answers": 2,
    "manuals answers": 1.6,
}
_MORE_LABELLED = _LABELLED | {
    "genres passages": 8,
    "twins passages": 3.5,
    "fiction answers": 19,
    "wikipedia answers": 14,
    "meetings answers": 3,
    "manuals answers": 2,
}
_MADE = {
    "fiction in one gender": 13,
    "wikipedia in one gender": 4,
    "hidden tags": 8,
    "hidden nouns in fiction": 4,
    "hidden nouns in wikipedia": 11,
    "hidden nouns in manuals": 2,
}
_LAST = _MORE_LABELLED | {"unusual passages": 0.7}
_RAW = {"raw fiction": 44, "raw wikipedia": 42, "raw meetings": 6, "raw manuals": 6, "raw web": 2}


def _plan(words: int, rate: float, *, cooling: float, frozen: int = 3) -> Plan:
    """`cooling` is the share of the words over which the rate falls."""
    schedule = Schedule(words, 150_000, round(words * (1 - cooling)), memory=300_000)
    return Plan(schedule, (rate, rate), frozen, dropout=0.1)


_STANDARD_STAGES = (
    Stage("corpora", _NINE_LAYERS, _plan(2_500_000, 5e-4, cooling=0.7, frozen=0), _FIRST, kept=0),
    Stage("examples", _STANDARD, _plan(5_000_000, 4e-4, cooling=0.3), _LABELLED | _MADE, kept=0.3),
    Stage(
        "answers", _STANDARD, _plan(7_500_000, 4e-4, cooling=0), _MORE_LABELLED | _MADE, kept=0.2
    ),
    Stage("labels", _STANDARD, _plan(2_600_000, 3e-4, cooling=0.95), _LAST, kept=0.5),
)
_DISTILLING = Plan(Schedule(25_100_000, 200_000, 15_000_000, memory=500_000), (3e-4, 1e-3))
_FINISHING = Plan(
    Schedule(7_000_000, 200_000, 2_000_000, memory=500_000), (1e-4, 4e-4), dropout=0.05
)
_FAST_STAGES = (
    Stage("small-text", _SMALL, _DISTILLING, _RAW, kept=0),
    Stage("small-labels", _BRISK, _FINISHING, _LAST | _MADE),
)

_LARGE = Size(ROBERTA_LARGE, 24, 1024, 16, 50265, 1e-5, rank=64, window=512, left=96, right=32)
_FOR_THE_TEACHER = _LAST | _MADE | {"ewt": 4, "twins": 9, "hidden nouns in wikipedia": 6}
_WITH_RAW = _FOR_THE_TEACHER | {
    "raw fiction": 200,
    "raw wikipedia": 190,
    "raw meetings": 38,
    "raw manuals": 24,
    "raw web": 8,
}
_TEACHING = Plan(
    Schedule(32_000_000, 1_400_000, 10_000_000, memory=3_000_000),
    (2.5e-4, 6e-4),
    dropout=0.1,
    shard=3_600_000,
    width=16,
)
_LEARNING = Plan(
    Schedule(79_800_000, 2_000_000, 24_000_000, memory=4_000_000),
    (4e-4, 4e-4),
    dropout=0.05,
    shard=4_000_000,
    width=24,
    labels=0.5,
)
_TEACHER = Stage("teacher", _LARGE, _TEACHING, _FOR_THE_TEACHER)
_STUDENTS = (
    Stage("standard", replace(_STANDARD, rank=128), _LEARNING, _WITH_RAW),
    Stage("fast", _BRISK, replace(_LEARNING, rates=(4e-4, 8e-4), dropout=0), _WITH_RAW),
)
_STOCKS = {name: 200 * share for name, share in _MADE.items()}  # in passages


def train_readers(folders: Folders, threads: int) -> dict[str, Trained]:
    """`standard` and `fast`, first on a CPU, and then from a larger teacher on a GPU."""
    standard = run_stages(_STANDARD_STAGES, folders, threads)
    fast = run_stages(_FAST_STAGES, folders, threads, teacher=standard)

    @cache
    def sources() -> dict[str, Draw]:
        labeller = Network(standard.size, standard.folder, threads=1)
        made = all_sources(folders.data, folders.project, labeller)
        return stocked(made, _STOCKS, folders.data, threads)

    (teacher,) = run_together([(_TEACHER, None)], sources, folders, threads)
    students = list(zip(_STUDENTS, (standard, fast), strict=True))
    trained = run_together(students, sources, folders, threads, teacher)
    return {stage.name: own for stage, own in zip(_STUDENTS, trained, strict=True)}
