"""The command `evaluate`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from antecede.cli import options
from antecede.cli.streams import output_stream, progress_bar
from antecede.document import Document
from antecede.errors import InputError, UsageError
from antecede.evaluation import documents as figures
from antecede.evaluation.judging import content_for
from antecede.evaluation.study import run_study
from antecede.evaluation.tables import Table, render
from antecede.formats.annotated import Annotated as AnnotatedDocument
from antecede.formats.rows import ReadOptions, read_annotated
from antecede.pipeline import DEFAULT_RESOLVER, Pipeline, load


def _judge(pipeline: Pipeline, corpus: list[AnnotatedDocument], gold: bool) -> list[figures.Judged]:
    judged = []
    with progress_bar(pipeline.name) as advance:
        for annotated in corpus:
            result = pipeline.resolve(content_for(annotated, gold=gold))
            judged.append(figures.Judged.of(annotated, result))
            advance(len(judged) / len(corpus))
    return judged


def _study(corpus: list[AnnotatedDocument], gold: bool, parser: str | None) -> list[Table]:
    parse = load("lrc", parser=parser).parse
    contents = [content_for(annotated, gold=gold) for annotated in corpus]
    parsed = [content if isinstance(content, Document) else parse(content) for content in contents]
    return run_study(list(zip(corpus, parsed, strict=True)))


def evaluate(
    files: Annotated[list[Path], Argument(help="CoNLL-U or CoNLL-2012 files, or folders of them.")],
    resolver: options.Resolver = DEFAULT_RESOLVER,
    against: Annotated[str | None, Option(help="Compare with this resolver.")] = None,
    gold: Annotated[
        bool, Option("--gold", help="Use the files' syntax and mentions instead of raw text.")
    ] = False,
    study: Annotated[
        bool, Option("--study", help="Repeat the filter study with the five search resolvers.")
    ] = False,
    errors: Annotated[bool, Option("--errors", help="List each wrong referent.")] = False,
    plot: Annotated[Path | None, Option(help="Draw the calibration in this SVG file.")] = None,
    format: Literal["text", "markdown", "json"] = "text",
    output: options.Output = None,
    filter: options.Filter = None,
    input_format: Annotated[
        Literal["conllu", "conll2012"] | None, Option(help="By default a file's ending gives it.")
    ] = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    parser: options.Parser = None,
) -> None:
    """Measure a resolver on annotated documents."""
    if study and (against or errors or plot or filter or resolver != DEFAULT_RESOLVER):
        raise UsageError("--study chooses its own resolvers, filters and tables. Give it alone.")
    if against == resolver:
        raise UsageError(f"--against names {resolver} itself. Name another resolver.")
    names = [] if study else [name for name in (resolver, against) if name]
    pipelines = [load(name, filter=filter, parser=parser, threads=threads) for name in names]
    corpus = list(read_annotated(files, ReadOptions(input_format, encoding)))
    if not any(annotated.gold.chains for annotated in corpus):
        raise InputError("No coreference was found. Give CoNLL-U with Entity=, or CoNLL-2012.")
    if study:
        tables = _study(corpus, gold, parser)
    else:
        runs = {pipeline.name: _judge(pipeline, corpus, gold) for pipeline in pipelines}
        judged, calibration = runs[resolver], figures.calibration(runs[resolver])
        tables = [
            figures.overall(runs),
            *([figures.comparison(runs)] if against else []),
            figures.breakdown(judged, "pronoun", lambda _, j: j.pronoun.text.lower()),
            figures.breakdown(judged, "genre", lambda d, _: d.annotated.genre or "unknown"),
            *([calibration] if calibration.rows else []),
            figures.clusters(judged),
            *([figures.errors(judged)] if errors else []),
        ]
    with output_stream(output) as stream:
        stream.write(render(tables, format))
    if plot is not None:
        if not calibration.rows:
            raise UsageError(f"{resolver} gives no probabilities, so there is nothing to --plot.")
        with output_stream(plot) as stream:
            stream.write(figures.calibration_plot(calibration))
