"""The command `evaluate`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from antecede.catalogue import make_parser
from antecede.cli import evaluate_documents, options
from antecede.cli.streams import output_stream, spare_inputs
from antecede.core.errors import UsageError
from antecede.evaluation.metrics.documents import calibration_plot
from antecede.evaluation.tables import render
from antecede.formats.rows import ANNOTATED, ReadOptions, files_under
from antecede.pipeline import DEFAULT_CHOOSER, DEFAULT_RESOLVER, load


def evaluate(
    files: Annotated[
        list[Path], Argument(help="Annotated files or folders of them, or a set of hard pronouns.")
    ],
    resolver: Annotated[
        str | None, Option(help="By default that of `resolve`, or for given candidates, `choose`.")
    ] = None,
    against: Annotated[str | None, Option(help="Compare with this resolver.")] = None,
    gold: Annotated[
        bool, Option("--gold", help="Use the files' syntax and mentions instead of raw text.")
    ] = False,
    study: Annotated[
        bool, Option("--study", help="Repeat the filter study, or on DPR, Rahman and Ng's.")
    ] = False,
    training: Annotated[
        Path | None, Option(help="For the study on DPR: its training file.")
    ] = None,
    errors: Annotated[bool, Option("--errors", help="List each wrong answer.")] = False,
    plot: Annotated[Path | None, Option(help="Draw the calibration in this SVG file.")] = None,
    format: Literal["text", "markdown", "json"] = "text",
    output: options.Output = None,
    filter: options.Filter = None,
    input_format: Annotated[
        Literal["conllu", "conll2012", "dpr", "wsc", "winogrande", "winobias", "gap"] | None,
        Option(help="A file's ending gives the first two. Name the others."),
    ] = None,
    encoding: options.Encoding = None,
    threads: options.Threads = None,
    parser: options.Parser = None,
    cast: options.Cast = None,
) -> None:
    """Measure a resolver on annotated documents, or on a published set of hard pronouns."""
    from antecede.cli import evaluate_choices

    documents = input_format in (None, "conllu", "conll2012")
    if not documents and (gold or plot or encoding):
        raise UsageError("--gold, --plot and --encoding are for annotated documents.")
    if (study and not documents) != (training is not None) or (training and input_format != "dpr"):
        raise UsageError("Rahman and Ng's study needs --study, --input-format dpr and --training.")
    if study and (errors or plot or filter or cast or (documents and (resolver or against))):
        raise UsageError("--study chooses its own resolvers, filters and tables. Give it alone.")
    default = DEFAULT_RESOLVER if documents or input_format == "gap" else DEFAULT_CHOOSER
    names = [resolver or ("knowledge" if training else default), *([against] if against else [])]
    if against == names[0]:
        raise UsageError(f"--against names {against} itself. Name another resolver.")
    for target in [output, *([plot] if plot else [])]:
        spare_inputs(target, files_under([*files, *(p for p in (training, cast) if p)], ANNOTATED))
    loaded = partial(load, filter=filter, parser=parser, threads=threads, cast=cast)
    pipelines = [] if study else [loaded(name) for name in names]
    if training is not None:
        tables = evaluate_choices.repeat_study(files, training, names, loaded, make_parser(parser))
    elif not documents:
        tables = evaluate_choices.evaluate_set(files, str(input_format), pipelines, errors)
    else:
        corpus = evaluate_documents.read_corpus(files, ReadOptions(input_format, encoding))
        if study:
            tables = evaluate_documents.repeat_study(corpus, gold, loaded("lrc"))
        else:
            tables = evaluate_documents.evaluate_corpus(corpus, pipelines, gold, errors)
    with output_stream(output) as stream:
        stream.write(render(tables, format))
    if plot is not None:
        calibration = next((table for table in tables if table.key == "calibration"), None)
        if calibration is None:
            raise UsageError(f"{names[0]} gives no probabilities, so there is nothing to --plot.")
        with output_stream(plot) as stream:
            stream.write(calibration_plot(calibration))
