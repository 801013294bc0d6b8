"""Train each kind of model into a folder, from the public data or from a user's own files."""

import hashlib
import json
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from antecede.catalogue import make_parser
from antecede.core.atomic import write_whole
from antecede.core.errors import InputError, UsageError
from antecede.evaluation.choice_sets import ChoiceExample, read_dpr
from antecede.formats.rows import files_under
from antecede.resolvers.decoder.resolver import current_settings
from antecede.resolvers.reasoner.scoring import REASONER_FILE
from antecede.runtime.checkpoint import ROBERTA_LARGE, Floats
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import MANIFEST, SHIPPED, ModelFolder, read_tensors, write_tensors
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.weights import copy_network
from antecede.training.rankers import Knowledge, train_baseline_ranker, train_knowledge

if TYPE_CHECKING:
    from antecede.training.reader.adapting import Passages

REASONER = Architecture(ROBERTA_LARGE, layers=24, frozen=10)
_READERS = {"standard": "reader", "fast": "reader", "accurate": "reader-with-reasoner"}


@dataclass(frozen=True, slots=True)
class Run:
    """What to train on: the folder of public data, or annotated files. `start` is adapted."""

    output: Path
    data: Path | None = None
    files: Sequence[Path] = ()
    development: Sequence[Path] = ()
    start: ModelFolder | None = None
    base: Path = SHIPPED / "accurate"
    parser: str | None = None
    epochs: int = 3
    knowledge: Knowledge = field(default_factory=Knowledge)
    threads: int = field(default=1, compare=False)

    @property
    def checkpoints(self) -> Path:
        return self.output / "checkpoints"

    def passages(self) -> "Passages":
        from antecede.training.reader.adapting import Passages

        return (
            Passages.public(self.data) if self.data else Passages.own(self.files, self.development)
        )

    def choices(self) -> list[ChoiceExample]:
        """All of DPR's training file, as in the paper, or the user's files of that format."""
        paths = [self.data / "dpr" / "train.c.txt"] if self.data else self.files
        return [example for path in paths for example in read_dpr(path)]


def train(kind: str, run: Run) -> None:
    """Write the model's folder. Run again after an interruption, it goes on where it stopped."""
    if run.start is not None:
        _check_kind(run.start, _READERS.get(kind, kind))
    if (run.output / MANIFEST).exists():
        raise UsageError(f"{run.output} holds a finished model. Choose another --output.")
    _claim_checkpoints(kind, run)
    try:
        settings = _RECIPES[kind](run)
    except FileNotFoundError as error:
        raise InputError(f"{error.filename}: there is no such file. Check its folder.") from None
    ModelFolder(run.output, {"kind": kind, **settings}).save()
    shutil.rmtree(run.checkpoints)


def _check_kind(model: ModelFolder, *wanted: str) -> None:
    if (kind := model.settings.get("kind")) in _READERS:
        raise UsageError(
            f"{model.path} is of format 1. It still answers, but can learn no more. "
            f"Give your files to the shipped {kind} instead."
        )
    if kind not in wanted:
        raise UsageError(f"{model.path} is another kind of model. Start from one of the same kind.")


def _claim_checkpoints(kind: str, run: Run) -> None:
    """Refuse to resume from checkpoints that were made from other inputs."""
    files = files_under([*run.files, *run.development], ("conllu", "conll2012", "text"))
    contents = [hashlib.sha256(path.read_bytes()).hexdigest() for path in files]
    folders = [path and str(path.resolve()) for path in (run.data, run.start and run.start.path)]
    inputs, record = (
        json.dumps([kind, folders, run.parser, run.epochs, contents]),
        run.checkpoints / "inputs.json",
    )
    if (
        record.exists()
        and any(p != record for p in run.checkpoints.iterdir())
        and record.read_text() != inputs
    ):
        raise UsageError(
            f"{run.output} holds an unfinished run on other inputs. "
            "Repeat that command, or choose another --output."
        )
    run.checkpoints.mkdir(parents=True, exist_ok=True)
    write_whole(record, inputs)


def _reader(name: str, run: Run) -> dict[str, Any]:
    from antecede.training.reader.adapting import adapt

    start = run.start or ModelFolder.open(SHIPPED / name)
    return adapt(start, run.passages(), run.output, run.checkpoints, run.epochs, run.threads)


def _accurate(run: Run) -> dict[str, Any]:
    from antecede.training import accurate
    from antecede.training.reader.finishing import settings_with_reasoner
    from antecede.training.reader.known import known_texts
    from antecede.training.reasoner import Example, fit_reasoner, shuffle_twins

    _check_kind(base := ModelFolder.open(run.base), *_READERS.values())
    before = run.start.settings if run.start else {}
    architecture = Architecture.from_dict(before["encoder"]) if run.start else REASONER
    settings, network, passages = current_settings(base), Network.of(base, 1), run.passages()

    def teach(
        name: str, examples: list[Example], rate: float, start: Mapping[str, Floats]
    ) -> dict[str, Floats]:
        checkpoint = run.checkpoints / f"{name}.safetensors"
        return fit_reasoner(
            examples, architecture, rate, start, checkpoint=checkpoint, threads=run.threads
        )

    # A reader has learned its own training texts, so `fast` is asked which pronouns are hard.
    proposer = ModelFolder.open(SHIPPED / "fast")
    texts = known_texts({"": passages.training}, Network.of(proposer, 1), run.threads)
    doubtful = accurate.document_examples(texts, proposer.settings["decoder"])
    tensors = read_tensors(run.start.path / REASONER_FILE) if run.start else {}
    parser = make_parser(run.parser, entities=False)
    if run.data is not None:
        tensors = accurate.on_public_data(teach, doubtful, tensors, run.data, parser)
    elif doubtful or not tensors:
        if not doubtful:
            raise InputError("No pronoun of your files is in doubt, so there is nothing to learn.")
        tensors = teach("documents", shuffle_twins(doubtful, 7), 4e-4, tensors)
    write_tensors(run.output / REASONER_FILE, tensors)
    copy_network(base.network, run.output)
    encoder = Encoder(architecture, run.output / REASONER_FILE, run.threads)
    sharpness = before.get("sharpness", {"pronoun": 1, "blank": 1})
    settings |= {
        "kind": _READERS["accurate"],
        "encoder": asdict(architecture),
        "sharpness": accurate.fit_sharpness(encoder, run.data, parser) if run.data else sharpness,
    }
    settings.pop("network", None)
    known = known_texts({"": passages.held_out}, network, run.threads)
    return settings_with_reasoner(settings, known, (), encoder)


def _knowledge(run: Run) -> dict[str, Any]:
    shipped = SHIPPED / ("knowledge-lm" if run.knowledge.language_model else "knowledge")
    start, parser = run.start or ModelFolder.open(shipped), make_parser(run.parser)
    return train_knowledge(run.choices(), run.knowledge, start, run.output, parser, run.threads)


def _baseline_ranker(run: Run) -> dict[str, Any]:
    train_baseline_ranker(run.choices(), run.output, make_parser(run.parser))
    return {}


_RECIPES: dict[str, Callable[[Run], dict[str, Any]]] = {
    "fast": partial(_reader, "fast"),
    "standard": partial(_reader, "standard"),
    "accurate": _accurate,
    "knowledge": _knowledge,
    "baseline-ranker": _baseline_ranker,
}
