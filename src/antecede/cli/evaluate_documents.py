"""What `evaluate` does with annotated documents."""

from collections.abc import Sequence
from pathlib import Path

from antecede.cli.streams import progress_bar
from antecede.core.document import Document
from antecede.core.errors import InputError
from antecede.evaluation.metrics import documents as figures
from antecede.evaluation.metrics.judging import content_for
from antecede.evaluation.tables import Table
from antecede.formats.annotated import Annotated
from antecede.formats.rows import ReadOptions, read_annotated
from antecede.pipeline import Pipeline
from antecede.studies.filtering import run_study


def _judge(pipeline: Pipeline, corpus: list[Annotated], gold: bool) -> list[figures.Judged]:
    judged = []
    with progress_bar(pipeline.name) as advance:
        for annotated in corpus:
            result = pipeline.resolve(content_for(annotated, gold=gold))
            judged.append(figures.Judged.of(annotated, result))
            advance(len(judged) / len(corpus))
    return judged


def repeat_study(corpus: list[Annotated], gold: bool, pipeline: Pipeline) -> list[Table]:
    parse = pipeline.parse
    contents = [content_for(annotated, gold=gold) for annotated in corpus]
    parsed = [content if isinstance(content, Document) else parse(content) for content in contents]
    return run_study(list(zip(corpus, parsed, strict=True)))


def read_corpus(files: Sequence[Path], options: ReadOptions) -> list[Annotated]:
    corpus = list(read_annotated(files, options))
    if not any(annotated.gold.chains for annotated in corpus):
        raise InputError("No coreference was found. Give CoNLL-U with Entity=, or CoNLL-2012.")
    return corpus


def evaluate_corpus(
    corpus: list[Annotated], pipelines: Sequence[Pipeline], gold: bool, errors: bool
) -> list[Table]:
    runs = {pipeline.name: _judge(pipeline, corpus, gold) for pipeline in pipelines}
    judged = runs[pipelines[0].name]
    calibration = figures.calibration(judged)
    return [
        figures.overall(runs),
        *([figures.comparison(runs)] if len(runs) > 1 else []),
        figures.breakdown(judged, "pronoun", lambda _, j: j.pronoun.text.lower()),
        figures.breakdown(judged, "genre", lambda d, _: d.annotated.genre or "unknown"),
        *([calibration] if calibration.rows else []),
        figures.clusters(judged),
        *([figures.errors(judged)] if errors else []),
    ]
