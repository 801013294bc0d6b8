"""How the shipped readers are trained. Shares are of the words read."""

from dataclasses import replace

from antecede.runtime.checkpoint import MINILM_6, ROBERTA_BASE, ROBERTA_LARGE
from antecede.runtime.reader.layout import Size
from antecede.training.optimiser import Schedule
from antecede.training.reader.fitting import Plan
from antecede.training.reader.stages import Stage

_BASE = Size(ROBERTA_BASE, 11, 768, 12, 50265, 1e-5, rank=128, window=384, left=56, right=16)
_LARGE = Size(ROBERTA_LARGE, 24, 1024, 16, 50265, 1e-5, rank=64, window=512, left=96, right=32)
_SMALL = Size(MINILM_6, 6, 384, 12, 30522, 1e-12, rank=0, window=384, left=56, right=16)

_CORPORA = {"gum": 26, "litbank": 21, "ewt": 10, "gap": 7, "twins": 21}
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
    "gum": 13,
    "litbank": 8,
    "ewt": 5,
    "twins": 10,
    "genres passages": 8,
    "twins passages": 3,
    "fiction answers": 17,
    "wikipedia answers": 12,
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
_FEWER_MADE = _MADE | {"fiction in one gender": 11, "hidden nouns in wikipedia": 6}
_RAW = {
    "raw fiction": 190,
    "raw wikipedia": 160,
    "raw meetings": 18,
    "raw manuals": 18,
    "raw web": 7,
}


def _schedule(words: int, warming: int, *, cooling: float, memory: int) -> Schedule:
    """`cooling` is the share of the words over which the rate falls."""
    return Schedule(words, warming, round(words * (1 - cooling)), memory)


CORPORA = Stage(
    "corpora",
    replace(_BASE, layers=9, rank=32),
    Plan(_schedule(2_500_000, 150_000, cooling=0.7, memory=300_000), (5e-4, 5e-4), dropout=0.1),
    _CORPORA | {"everyday passages": 7, "targeted passages": 8},
)
EXAMPLES = Stage(
    "examples",
    replace(_BASE, rank=64),
    Plan(_schedule(5_000_000, 150_000, cooling=0.3, memory=300_000), (4e-4, 4e-4), 3, dropout=0.1),
    _LABELLED | _MADE,
    start=CORPORA,
    labeller=CORPORA,
)

_TEACHING = _schedule(30_000_000, 1_200_000, cooling=0.7, memory=3_000_000)
TEACHER = Stage(
    "teacher",
    _LARGE,
    Plan(_TEACHING, (3e-4, 6e-4), dropout=0.1, shard=20_000_000, width=12),
    _MORE_LABELLED | _FEWER_MADE,
    start=EXAMPLES,
    labeller=EXAMPLES,
)

_DISTILLING = _schedule(150_000_000, 2_000_000, cooling=0.7, memory=4_000_000)
STANDARD = Stage(
    "standard",
    _BASE,
    Plan(_DISTILLING, (4e-4, 4e-4), dropout=0.05, shard=40_000_000, width=16, labels=0.5),
    _RAW | _MORE_LABELLED | _FEWER_MADE,
    start=EXAMPLES,
    labeller=EXAMPLES,
    teacher=TEACHER,
)
FAST = replace(
    STANDARD,
    name="fast",
    size=_SMALL,
    plan=replace(STANDARD.plan, rates=(4e-4, 8e-4), dropout=0.0),
    start=TEACHER,
)
