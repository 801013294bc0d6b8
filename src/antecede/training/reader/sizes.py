"""Recipes for the reader: more of the same, or `large` from the labels and others from `large`."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import torch

from antecede.runtime.folder import ModelFolder
from antecede.runtime.reader.layout import SIZES
from antecede.runtime.reader.weights import TOKENIZER_FILE, load_weights
from antecede.runtime.reader.words import Pieces
from antecede.training.reader.adapting import opened
from antecede.training.reader.fitting import DEVICE, Learner, Schedule, Teacher, fit
from antecede.training.reader.network import Reader
from antecede.training.reader.passages import Passage
from antecede.training.reader.public_data import Sources, grafts
from antecede.training.reader.sampling import Sampler

#: Gives a size's reader with its published encoder loaded, and its tokenizer.
Start = Callable[[str], tuple[Reader, Pieces]]
# Shares of the words read.
_LABELLED = {
    "gum": 26,
    "litbank": 21,
    "ewt": 10,
    "gap": 7,
    "twins": 21,
    "everyday": 7,
    "targeted": 8,
}
_FURTHER = {
    "gum": 26,
    "litbank": 26,
    "ewt": 4,
    "gap": 9,
    "twins": 20,
    "everyday": 7,
    "targeted": 8,
}
_RAW = {"fiction": 33, "wikipedia": 33, "meetings": 6, "manuals": 5, "grafts": 5}
_RATES = {"large": (4e-4, 1e-3), "medium": (5e-4, 1e-3), "small": (3e-4, 1e-3)}
_KEPT = {"medium": {"heads": 0.6, "neurons": 0.5}}
_GRAFTS = 400_000


def from_hub(name: str) -> tuple[Reader, Pieces]:
    folder = SIZES[name].source.fetch()
    return Reader(SIZES[name]).load_published(folder), Pieces(folder / TOKENIZER_FILE, SIZES[name])


def _schedule(rows: int, seconds: float) -> Schedule:
    on_gpu = DEVICE == "cuda"
    return Schedule(rows if on_gpu else 1, seconds=seconds, workers=12 if on_gpu else 0)


def _development(sources: Sources) -> dict[str, Sampler]:
    return {n: Sampler(sources.development, {n: 1}, sources.names) for n in sources.development}


def train_large(sources: Sources, start: Start, folder: Path, seconds: float) -> None:
    torch.manual_seed(0)
    learner = Learner("large", *start("large"), _RATES["large"])
    learner.reader.set_dropout(0.1)
    sampler = Sampler(sources.training, _LABELLED, sources.names)
    fit([learner], None, sampler, _schedule(10, seconds), folder, _development(sources))


def train_further(model: ModelFolder, sources: Sources, folder: Path, seconds: float) -> None:
    """Go on from a finished model, at a size of step that a CPU can take.

    It reads the held-out tenth too, since its decoder is fitted on the development splits.
    """
    torch.manual_seed(0)
    learner = Learner("further", *opened(model), (3e-4, 3e-4))
    every = {n: [*own, *sources.held_out.get(n, ())] for n, own in sources.training.items()}
    sampler = Sampler(every, _FURTHER, sources.names)
    fit([learner], None, sampler, Schedule(2, seconds=seconds), folder, {})


def distil(
    names: Sequence[str],
    sources: Sources,
    texts: Mapping[str, list[str]],
    start: Start,
    folder: Path,
    seconds: float,
) -> None:
    """Teach these sizes together, from the folder's `large`, mostly on raw text."""
    torch.manual_seed(0)
    teacher = Teacher(*start("large"))
    teacher.reader.load(load_weights(folder / "large.safetensors"))
    learners = [Learner(n, *start(n), _RATES[n], gold=0.15, kept=_KEPT.get(n, {})) for n in names]
    hard = [*sources.training["twins"], *sources.training["targeted"] * 3]
    every: dict[str, Sequence[Passage | str]] = {**sources.training, **texts}
    every["grafts"] = grafts(hard, _GRAFTS)
    shares = _RAW | {name: share / 5 for name, share in _LABELLED.items()}
    sampler = Sampler(every, shares, sources.names)
    fit(learners, teacher, sampler, _schedule(20, seconds), folder, _development(sources))
