"""What the shipped models may learn from, out of the folder of public data."""

from collections.abc import Iterable
from pathlib import Path

from antecede.evaluation.choice_sets import (
    ChoiceExample,
    GapExample,
    read_dpr,
    read_gap,
    read_winobias,
    read_winogrande,
)
from antecede.formats.annotated import Annotated

_NON_COMMERCIAL_GENRES = {"essay", "fiction", "letter", "podcast", "whow"}
_DPR_HELD_OUT = 200
_DPR_ROWS_IN_WSC273 = {28, 29, 98, 99, 384, 385}


def commercial(documents: Iterable[Annotated]) -> list[Annotated]:
    return [document for document in documents if document.genre not in _NON_COMMERCIAL_GENRES]


def gap_training(data: Path) -> list[GapExample]:
    return read_gap(data / "gap" / "gap-development.tsv")


def dpr_training(data: Path) -> list[ChoiceExample]:
    rows = read_dpr(data / "dpr" / "train.c.txt")[:-_DPR_HELD_OUT]
    return [row for number, row in enumerate(rows) if number not in _DPR_ROWS_IN_WSC273]


def dpr_development(data: Path) -> list[ChoiceExample]:
    return read_dpr(data / "dpr" / "train.c.txt")[-_DPR_HELD_OUT:]


def winogrande_training(data: Path) -> list[ChoiceExample]:
    """The distinct sentences of all the training files, which overlap."""
    paths = sorted((data / "winogrande").glob("train_*.jsonl"))
    return list({row.text: row for path in paths for row in read_winogrande(path)}.values())


def winogrande_debiased(data: Path) -> list[ChoiceExample]:
    """Those that word association alone does not solve, as in the development set."""
    hard = {row.text for row in read_winogrande(data / "winogrande" / "train_debiased.jsonl")}
    return [row for row in winogrande_training(data) if row.text in hard]


def winogrande_development(data: Path) -> list[ChoiceExample]:
    return read_winogrande(data / "winogrande" / "dev.jsonl")


def winobias_training(data: Path) -> list[ChoiceExample]:
    """Type 1, where only the meaning decides: each sentence with "he" and with "she"."""
    paths = sorted((data / "winobias").glob("*_type1.txt.dev"))
    return [row for path in paths for row in read_winobias(path)]
