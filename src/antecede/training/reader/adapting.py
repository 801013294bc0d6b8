"""Go on training a reader, on a user's files or on the public data, and refit its decoder."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from antecede.core.errors import InputError
from antecede.formats.files import open_text
from antecede.formats.marked import read_marked
from antecede.formats.rows import ReadOptions, files_under, format_of, read_annotated
from antecede.resolvers.reader.resolver import ReaderResolver
from antecede.runtime.folder import ModelFolder
from antecede.runtime.reader.layout import REACH, Size
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.weights import TOKENIZER_FILE, WEIGHTS_FILE, load_weights
from antecede.runtime.reader.words import Pieces
from antecede.training.corpus import held_out_split
from antecede.training.reader.decoding import Known, fit_decoder
from antecede.training.reader.fitting import DEVICE, Learner, Schedule, Teacher, fit
from antecede.training.reader.model import Reader
from antecede.training.reader.passages import Passage, from_marked
from antecede.training.reader.public_data import FirstNames, read_sources
from antecede.training.reader.sampling import Sampler
from antecede.training.reader.treebanks import from_annotated

logger = logging.getLogger("antecede")
FORMATS = ("conllu", "conll2012", "text")
RATE, _FEWEST_STEPS = 2e-4, 30
# Few users' files label these, so the starting model goes on teaching them.
_KEPT_UP = ("boundary", "tag", "head", "relation", "mention", "start", "end", "kind", "quote")


@dataclass(frozen=True, slots=True)
class Passages:
    training: list[Passage]
    held_out: list[Passage]

    @classmethod
    def public(cls, data: Path) -> "Passages":
        sources = read_sources(data, None)
        parts = (sources.training, sources.held_out)
        return cls(*([p for own in part.values() for p in own] for part in parts))

    @classmethod
    def own(cls, files: Sequence[Path], development: Sequence[Path]) -> "Passages":
        passages = list(_labelled(files))
        if len(passages) < 2:
            raise InputError(
                f"Found {len(passages)} documents with coreference, and training needs two or "
                "more. Give CoNLL-U files with Entity=, CoNLL-2012 files, or text marked in line."
            )
        training, held_out = held_out_split(passages, 6)
        return cls(training, [*held_out, *_labelled(development)])


def _labelled(paths: Sequence[Path]) -> Iterator[Passage]:
    for path in files_under(paths, FORMATS):
        if format_of(path, ReadOptions()) != "text":
            found = [from_annotated(document) for document in read_annotated([path])]
        else:
            with open_text(path) as (stream, encoding):
                if flaw := encoding.flaw(content := stream.read(), whole_file=True):
                    raise InputError(f"{path}: {flaw}")
            found = [from_marked(marked) for marked in read_marked(content, str(path))]
        labelled = [passage for passage in found if (passage.labels["asks_link"] > 0).any()]
        if len(labelled) < len(found):
            logger.warning(
                "%s: %d documents have no coreference.", path, len(found) - len(labelled)
            )
        yield from labelled


def opened(model: ModelFolder) -> tuple[Reader, Pieces]:
    size = Size.from_dict(model.settings["reader"])
    base = size.source.fetch() if size.rank else model.path
    reader = Reader(size).load_published(base) if size.rank else Reader(size)
    return reader.load(load_weights(model.path / WEIGHTS_FILE)), Pieces(base / TOKENIZER_FILE, size)


def copy_network(model: ModelFolder, output: Path) -> None:
    for name in (name for name in (WEIGHTS_FILE, TOKENIZER_FILE) if (model.path / name).exists()):
        shutil.copyfile(model.path / name, output / name)


def adapt(
    start: ModelFolder,
    passages: Passages,
    output: Path,
    checkpoints: Path,
    epochs: int,
    threads: int,
) -> dict[str, Any]:
    """Write the network into `output`, and give the settings that go with it."""
    torch.manual_seed(0)
    torch.set_num_threads(threads)
    rows = 4 if DEVICE == "cuda" else 1
    words = epochs * sum(len(passage.words) for passage in passages.training)
    schedule = Schedule(rows, steps=max(_FEWEST_STEPS, words // (rows * REACH)))
    logger.info("Training for %d steps on the %s", schedule.steps, DEVICE)
    sampler = Sampler({"own": passages.training}, {"own": 1}, FirstNames({}, {"m": [], "f": []}))
    learner, teacher = (
        Learner("own", *opened(start), (RATE, RATE)),
        Teacher(*opened(start), _KEPT_UP),
    )
    fit([learner], teacher, sampler, schedule, checkpoints, {})
    copy_network(start, output)
    shutil.copyfile(checkpoints / "own.safetensors", output / WEIGHTS_FILE)
    resolver = ReaderResolver(Network(learner.reader.size, output, threads), start.settings)
    known = [Known(passage, resolver) for passage in passages.held_out]
    return start.settings | {"decoder": fit_decoder(known, resolver.scales.weights)}
