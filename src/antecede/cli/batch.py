"""The command `batch`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from antecede.batch.corpus import Settings, resolve_corpus
from antecede.batch.executors import open_pool
from antecede.batch.folders import ERRORS, find_sources
from antecede.cli import options
from antecede.cli.streams import progress_bar
from antecede.core.edit_options import DEFAULTS, EditOptions
from antecede.core.errors import UsageError, counted
from antecede.formats.rows import ReadOptions
from antecede.pipeline import DEFAULT_RESOLVER, cast_from, load, settled

logger = logging.getLogger("antecede")


def batch(
    inputs: Annotated[list[Path], Argument(help="Folders and files to read.")],
    output: options.Folder,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    split: options.Split = None,
    resolver: options.Resolver = DEFAULT_RESOLVER,
    min_probability: options.MinProbability = DEFAULTS.min_probability,
    first_in: options.FirstIn = DEFAULTS.first_in,
    replace: options.Replace = options.PRONOUNS,
    style: options.Style = DEFAULTS.style,
    keep_quotes: options.KeepQuotes = DEFAULTS.keep_quotes,
    names: options.Names = DEFAULTS.names,
    explain: options.Explain = False,
    filter: options.Filter = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    markup: options.Markup = None,
    threads: Annotated[int, Option(min=1, help="Threads for each worker's encoder.")] = 1,
    parser: options.Parser = None,
    cast: options.Cast = None,
) -> None:
    """Resolve a corpus into a folder of JSON Lines. Repeat the command to resume."""
    if split and explain:
        raise UsageError("A chunk has no place for --explain. Leave out one of the two.")
    characters = cast_from(cast)
    editing = EditOptions(min_probability, first_in, replace, style, keep_quotes, names)
    # A wrong call should fail before any worker starts.
    settled(load(resolver, filter=filter, cast=characters), editing)
    reading = ReadOptions(input_format, encoding, text_field, markup)
    sources = find_sources(inputs, output, reading, apart=cast)
    settings = Settings(resolver, filter, parser, editing, explain, characters, split)
    with open_pool(workers, scheduler) as pool, progress_bar("Files") as advance:
        failed = resolve_corpus(
            sources, output, settings, reading, pool, threads=threads, progress=advance
        )
    logger.info("Resolved %s into %s", counted(len(sources), "file"), output)
    report_failures(failed, output)


def report_failures(failed: int, output: Path) -> None:
    if failed:
        logger.error("%s failed. See %s", counted(failed, "document"), output / ERRORS)
        raise Exit(1)
