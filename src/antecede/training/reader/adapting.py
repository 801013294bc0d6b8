"""Go on training a reader, on a user's files or on the public data, and refit its decoder."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from antecede.core.errors import InputError
from antecede.formats.marked import read_marked
from antecede.formats.rows import ReadOptions, files_under, format_of, read_annotated, read_rows
from antecede.resolvers.decoder.resolver import current_settings
from antecede.runtime.folder import ModelFolder
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.weights import WEIGHTS_FILE, copy_network, save_weights
from antecede.training.optimiser import Schedule
from antecede.training.reader.calibration import calibrate
from antecede.training.reader.decoder_weights import fit_weights
from antecede.training.reader.examples.names import FirstNames
from antecede.training.reader.fitting import Plan, Teacher, Training
from antecede.training.reader.known import known_texts
from antecede.training.reader.model import Reader
from antecede.training.reader.passages import Passage, from_marked
from antecede.training.reader.public_data import read_corpora
from antecede.training.reader.sampling import Mixture, excerpts
from antecede.training.reader.treebanks import from_annotated

logger = logging.getLogger("antecede")
FORMATS = ("conllu", "conll2012", "text")
RATE, _FULL_RATE = 2e-4, 3e-5  # for adapters and heads, and for a whole encoder
_FEWEST_WORDS, _SHARD, _HELD_OUT = 30_000, 30_000, 6
# Few users' files label these, so the starting model goes on teaching them.
_KEPT_UP = ("boundary", "tag", "head", "relation", "mention", "start", "end", "kind", "quote")


@dataclass(frozen=True, slots=True)
class Passages:
    """A network fits its own training texts too well, so the decoder is fitted on `held_out`."""

    training: list[Passage]
    held_out: list[Passage]

    @classmethod
    def of(cls, passages: Sequence[Passage], development: Sequence[Passage] = ()) -> "Passages":
        held = range(min(_HELD_OUT, len(passages)) - 1, len(passages), _HELD_OUT)
        training = [passage for number, passage in enumerate(passages) if number not in held]
        return cls(training, [*(passages[number] for number in held), *development])

    @classmethod
    def public(cls, data: Path) -> "Passages":
        corpora = read_corpora(data, FirstNames.read(data / "lexicons" / "name_counts.tsv"))
        return cls.of([passage for name in ("gum", "litbank", "gap") for passage in corpora[name]])

    @classmethod
    def own(cls, files: Sequence[Path], development: Sequence[Path]) -> "Passages":
        passages = list(_labelled(files))
        if len(passages) < 2:
            raise InputError(
                f"Found {len(passages)} documents with coreference, and training needs two or "
                "more. Give CoNLL-U files with Entity=, CoNLL-2012 files, or text marked in line."
            )
        return cls.of(passages, list(_labelled(development)))


def _labelled(paths: Sequence[Path]) -> Iterator[Passage]:
    for path in files_under(paths, FORMATS):
        if format_of(path, ReadOptions()) != "text":
            found = [from_annotated(document) for document in read_annotated([path])]
        else:
            (row,) = read_rows(path, ReadOptions())
            if row.error:
                raise InputError(f"{row.place}: {row.error}")
            found = [from_marked(marked) for marked in read_marked(row.text, str(path))]
        labelled = [passage for passage in found if (passage.labels["asks_link"] > 0).any()]
        if len(labelled) < len(found):
            logger.warning(
                "%s: %d documents have no coreference.", path, len(found) - len(labelled)
            )
        yield from labelled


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
    settings, size = current_settings(start), Size.from_dict(start.settings["reader"])
    words = max(_FEWEST_WORDS, epochs * sum(passage.size for passage in passages.training))
    schedule = Schedule(words, warming=words // 10, cooling=words // 3, memory=words // 10)
    rates = (RATE if size.rank else _FULL_RATE, RATE)
    plan = Plan(schedule, rates, frozen=size.layers // 3, shard=min(_SHARD, words // 3), width=2)
    logger.info("Training on %d words", words)
    teacher = Teacher.open(size, start.network, _KEPT_UP)
    source = Mixture({"own": excerpts(passages.training)}, {"own": 1})
    reader = Reader.open(size, start.network)
    checkpoint = checkpoints / "reader.safetensors"
    training = Training(reader, teacher.network.folder, source, plan, checkpoint, teacher)
    training.run(threads)
    copy_network(start.network, output)
    save_weights(output / WEIGHTS_FILE, training.weights())
    known = known_texts({"": passages.held_out}, Network(size, output, threads=1), threads)
    settings = calibrate(known, settings | {"decoder": fit_weights(known, settings["decoder"])})
    read = settings.get("words_read", 0) + training.optimiser.words
    return settings | {"words_read": read}
