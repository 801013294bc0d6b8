"""The labelled texts that a document resolver is fitted on, held out from, and calibrated on."""

import logging
import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from antecede.core.errors import InputError
from antecede.formats.rows import read_annotated
from antecede.syntax.parser import Parser
from antecede.training import public_data
from antecede.training.labels import Labelled, label_choice, label_document, label_gap

logger = logging.getLogger("antecede")
Item = TypeVar("Item")
_WINOGRANDE_PER_EPOCH = 1500


@dataclass(slots=True)
class Corpus:
    """A scorer fits its own training texts too well, so the decoder is fitted on `held_out`."""

    training: list[Labelled]
    held_out: list[Labelled]
    development: list[Labelled]
    choices: list[Labelled] = field(default_factory=list)  # for calibrating `choose`
    hard: list[list[Labelled]] = field(default_factory=list)  # sentences, for each epoch


def held_out_split(items: Sequence[Item], every: int) -> tuple[list[Item], list[Item]]:
    held = set(range(min(every, len(items)) - 1, len(items), every))
    return [x for i, x in enumerate(items) if i not in held], [items[i] for i in sorted(held)]


def _focused(
    label: Callable[[Item, Parser], Labelled], examples: Iterable[Item], parser: Parser
) -> list[Labelled]:
    """Leaves out the few examples whose answer the parser makes no noun phrase of."""
    return [text for example in examples if (text := label(example, parser)).focus is not None]


def public_corpus(data: Path, parser: Parser, *, hard_epochs: int) -> Corpus:
    logger.info("Parsing the public data in %s", data)
    documents = [label_document(d, parser) for d in public_data.training_documents(data)]
    documents, held_documents = held_out_split(documents, 12)
    gap, held_gap = held_out_split(_focused(label_gap, public_data.gap_training(data), parser), 12)
    development = [label_document(d, parser) for d in public_data.development_documents(data)]
    choices = _focused(label_choice, public_data.dpr_development(data), parser)
    corpus = Corpus(documents + gap, held_documents + held_gap, development, choices)
    if hard_epochs:
        dpr = _focused(label_choice, public_data.dpr_training(data), parser)
        winobias = _focused(label_choice, public_data.winobias_training(data), parser)
        wanted = hard_epochs * _WINOGRANDE_PER_EPOCH
        winogrande = public_data.winogrande_training(data)
        winogrande = random.Random(0).sample(winogrande, min(wanted, len(winogrande)))
        for epoch in range(hard_epochs):
            some = _focused(label_choice, winogrande[epoch::hard_epochs], parser)
            corpus.hard.append(dpr + winobias + some)
    return corpus


def own_corpus(paths: Sequence[Path], development: Sequence[Path], parser: Parser) -> Corpus:
    documents = [label_document(d, parser) for d in read_annotated(paths)]
    documents = [document for document in documents if document.chains]
    if len(documents) < 2:
        raise InputError(
            f"Found {len(documents)} documents with coreference, and training needs two or more. "
            "Give CoNLL-U files with Entity=, or CoNLL-2012 files."
        )
    training, held_out = held_out_split(documents, 6)
    own = [label_document(d, parser) for d in read_annotated(development)]
    return Corpus(training, held_out, own)
