"""Train each kind of model into a folder, from the public data or from a user's own files."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from antecede.catalogue import make_parser
from antecede.core.atomic import write_whole
from antecede.core.errors import InputError, UsageError
from antecede.evaluation.choice_sets import ChoiceExample, read_dpr
from antecede.formats.rows import files_under
from antecede.resolvers.reader.resolver import ReaderResolver
from antecede.resolvers.reasoner.scoring import REASONER_FILE
from antecede.resolvers.stored.fast import RANKER_FILE, TreeScorer
from antecede.resolvers.stored.loading import open_learned
from antecede.resolvers.stored.standard import ENCODER_FILE, SCORER_FILE, EncoderScorer
from antecede.runtime.checkpoint import ROBERTA_LARGE, Floats
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import MANIFEST, SHIPPED, ModelFolder, read_tensors, write_tensors
from antecede.runtime.reader.network import Network
from antecede.syntax.parser import Parser
from antecede.training import public_data
from antecede.training.corpus import Corpus, own_corpus, public_corpus
from antecede.training.decoding import fit_decoder
from antecede.training.rankers import Knowledge, train_baseline_ranker, train_knowledge

if TYPE_CHECKING:
    from antecede.training.reader.adapting import Passages

REASONER = Architecture(ROBERTA_LARGE, layers=24, frozen=10)
_AS_READER = {"standard": "reader", "accurate": "reader-with-reasoner"}
_TREES, _MORE_TREES = 240, 60
_DOCUMENT_LESSONS, _BLANKS_FOR_CALIBRATION = 2800, 300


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

    def corpus(self, parser: Parser, hard_epochs: int = 0) -> Corpus:
        if self.data is not None:
            return public_corpus(self.data, parser, hard_epochs=hard_epochs)
        return own_corpus(self.files, self.development, parser)

    def choices(self) -> list[ChoiceExample]:
        """All of DPR's training file, as in the paper, or the user's files of that format."""
        paths = [self.data / "dpr" / "train.c.txt"] if self.data else self.files
        return [example for path in paths for example in read_dpr(path)]

    def tensors(self, file: str) -> dict[str, Floats]:
        return read_tensors(self.start.path / file) if self.start else {}

    def architecture(self, default: Architecture) -> Architecture:
        return Architecture.from_dict(self.start.settings["encoder"]) if self.start else default


def train(kind: str, run: Run) -> None:
    """Write the model's folder. Run again after an interruption, it goes on where it stopped."""
    if run.start is not None and run.start.settings.get("kind") not in (
        kind,
        _AS_READER.get(kind, kind),
    ):
        raise UsageError(f"{run.start.path} is no {kind} model. Start from one of the same kind.")
    if (run.output / MANIFEST).exists():
        raise UsageError(f"{run.output} holds a finished model. Choose another --output.")
    _claim_checkpoints(kind, run)
    try:
        settings = _RECIPES[kind](run)
    except FileNotFoundError as error:
        raise InputError(f"{error.filename}: there is no such file. Check its folder.") from None
    ModelFolder(run.output, {"kind": kind, **settings}).save()
    shutil.rmtree(run.checkpoints)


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


def _fast(run: Run) -> dict[str, Any]:
    from antecede.training.fast import fit_fast

    corpus = run.corpus(make_parser(run.parser))
    model = fit_fast(
        corpus.training,
        rounds=_MORE_TREES if run.start else _TREES,
        start=(run.start.path / RANKER_FILE).read_text(encoding="utf-8") if run.start else None,
        checkpoint=run.checkpoints / RANKER_FILE,
        threads=run.threads,
    )
    (run.output / RANKER_FILE).write_text(model, encoding="utf-8")
    return fit_decoder(TreeScorer(run.output), corpus)


def _mean(stages: Sequence[tuple[dict[str, Floats], int]]) -> dict[str, Floats]:
    """The weighted mean of one run's stages, which overfits less than its last stage does."""
    weights = [weight for _, weight in stages]
    return {
        name: np.average([stage[name] for stage, _ in stages], 0, weights).astype(np.float32)
        for name in stages[0][0]
    }


def _passages(run: Run) -> "Passages":
    from antecede.training.reader.adapting import Passages

    return Passages.public(run.data) if run.data else Passages.own(run.files, run.development)


def _standard(run: Run) -> dict[str, Any]:
    from antecede.training.reader.adapting import adapt

    start = run.start or ModelFolder.open(SHIPPED / "standard")
    if start.settings["kind"] == "standard":
        return _ranked_standard(run, Architecture.from_dict(start.settings["encoder"]))
    return adapt(start, _passages(run), run.output, run.checkpoints, run.epochs, run.threads)


def _ranked_standard(run: Run, architecture: Architecture) -> dict[str, Any]:
    """Go on with a folder of the first release."""
    from antecede.training.standard import fit_standard

    corpus = run.corpus(make_parser(run.parser, entities=False), run.epochs)
    encoder, scorer = fit_standard(
        [corpus.training + hard for hard in corpus.hard or [[]] * run.epochs],
        architecture,
        encoder_start=run.tensors(ENCODER_FILE),
        scorer_start=run.tensors(SCORER_FILE),
        checkpoints=run.checkpoints,
        threads=run.threads,
    )
    if run.data is not None and run.start is not None:
        encoder = _mean([(encoder, 3), (run.tensors(ENCODER_FILE), 2)])
        scorer = _mean([(scorer, 3), (run.tensors(SCORER_FILE), 2)])
    write_tensors(run.output / ENCODER_FILE, encoder)
    write_tensors(run.output / SCORER_FILE, scorer)
    shipped = EncoderScorer(run.output, architecture, run.threads)  # as users will run it
    return {"encoder": asdict(architecture), **fit_decoder(shipped, corpus)}


def _reasoner(
    run: Run, architecture: Architecture, corpus: Corpus, parser: Parser
) -> dict[str, Floats]:
    from antecede.training import accurate
    from antecede.training.reasoner import Lesson, fit_reasoner, mix, shuffle_twins

    def teach(
        name: str, lessons: list[Lesson], rate: float, start: dict[str, Floats]
    ) -> dict[str, Floats]:
        checkpoint = run.checkpoints / f"{name}.safetensors"
        return fit_reasoner(
            lessons, architecture, rate, start, checkpoint=checkpoint, threads=run.threads
        )

    proposer = open_learned(ModelFolder.open(SHIPPED / "fast"), threads=1)
    doubtful = accurate.document_lessons(corpus.training, proposer, _DOCUMENT_LESSONS, run.threads)
    if run.data is None:
        return teach("documents", shuffle_twins(doubtful, 7), 3e-4, run.tensors(REASONER_FILE))
    dpr, winobias, winogrande, hard = (
        accurate.sentence_lessons(examples(run.data), parser)
        for examples in (
            public_data.dpr_training,
            public_data.winobias_training,
            public_data.winogrande_training,
            public_data.winogrande_debiased,
        )
    )
    first = teach("sentences", mix(winogrande + winobias, dpr, 0), 4e-4, run.tensors(REASONER_FILE))
    second = teach("debiased", shuffle_twins(hard + dpr + winobias, 5), 6e-4, first)
    # A pass with one kind of lesson loses some of the others, so the last two have every kind.
    blanks, some = shuffle_twins(winogrande, 6), shuffle_twins(doubtful, 10)[:500]
    third = teach("documents", mix(doubtful + winobias + blanks[:5000], dpr, 7), 3e-4, second)
    last = teach("last", mix(blanks[5000:13000] + some, dpr, 11), 4e-4, third)
    return _mean([(first, 1), (third, 1), (last, 1)])


def _accurate(run: Run) -> dict[str, Any]:
    from antecede.training import accurate

    parser, architecture = make_parser(run.parser, entities=False), run.architecture(REASONER)
    base, corpus = ModelFolder.open(run.base), run.corpus(parser)
    if base.settings.get("kind") not in ("standard", *_AS_READER.values()):
        raise UsageError(f"{run.base} is no standard model. Give --base one that is.")
    write_tensors(run.output / REASONER_FILE, _reasoner(run, architecture, corpus, parser))
    encoder = Encoder(architecture, run.output / REASONER_FILE, run.threads)
    if run.data is not None:
        sets = {
            "pronoun": public_data.dpr_development(run.data),
            "blank": public_data.winogrande_development(run.data)[:_BLANKS_FOR_CALIBRATION],
        }
        sharpness = {
            name: accurate.fit_sharpness(encoder, accurate.sentence_lessons(examples, parser))
            for name, examples in sets.items()
        }
    else:
        before: dict[str, Any] = (
            run.start.settings if run.start else {"sharpness": {"pronoun": 1, "blank": 1}}
        )
        sharpness = before.get("sharpness") or before["choice_sharpness"]
    if base.settings["kind"] != "standard":
        own = {"encoder": asdict(architecture), "sharpness": sharpness}
        return _with_reasoner(run, base, encoder) | own
    shutil.copytree(run.base, run.output / "standard", dirs_exist_ok=True)
    cascade = accurate.fit_cascade(open_learned(base, threads=1), encoder, corpus, run.threads)
    return {"encoder": asdict(architecture), "choice_sharpness": sharpness, **cascade}


def _with_reasoner(run: Run, base: ModelFolder, encoder: Encoder) -> dict[str, Any]:
    from antecede.training.reader.adapting import copy_network
    from antecede.training.reader.decoding import Known, fit_blend

    copy_network(base, run.output)
    reader = ReaderResolver(Network.of(base, run.threads), base.settings)
    known = [Known(passage, reader) for passage in _passages(run).held_out]
    blend = fit_blend(known, reader.scales.weights, encoder)
    return base.settings | {"kind": _AS_READER["accurate"], "blend": blend}


def _knowledge(run: Run) -> dict[str, Any]:
    shipped = SHIPPED / ("knowledge-lm" if run.knowledge.language_model else "knowledge")
    start, parser = run.start or ModelFolder.open(shipped), make_parser(run.parser)
    return train_knowledge(run.choices(), run.knowledge, start, run.output, parser, run.threads)


def _baseline_ranker(run: Run) -> dict[str, Any]:
    train_baseline_ranker(run.choices(), run.output, make_parser(run.parser))
    return {}


_RECIPES = {
    "fast": _fast,
    "standard": _standard,
    "accurate": _accurate,
    "knowledge": _knowledge,
    "baseline-ranker": _baseline_ranker,
}
