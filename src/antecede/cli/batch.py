"""The command `batch`."""

import logging
from concurrent.futures import BrokenExecutor, CancelledError
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from antecede.batch.corpus import ERRORS, Settings, find_sources, resolve_corpus
from antecede.batch.executors import dask_cluster, local_processes
from antecede.cli import options
from antecede.cli.streams import progress_bar
from antecede.errors import AntecedeError, InputError, UsageError
from antecede.formats.rows import ReadOptions
from antecede.models.encoder import available_cores
from antecede.pipeline import DEFAULT_RESOLVER, load

logger = logging.getLogger("antecede")


def batch(
    inputs: Annotated[list[Path], Argument(help="Folders and files to read.")],
    output: Annotated[Path, Argument(file_okay=False, help="The folder to write.")],
    workers: Annotated[
        int | None, Option(min=1, help="Local processes. By default, one for each core.")
    ] = None,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
    resolver: options.Resolver = DEFAULT_RESOLVER,
    min_probability: options.MinProbability = 0.5,
    first_in: options.FirstIn = None,
    explain: options.Explain = False,
    filter: options.Filter = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    threads: Annotated[int, Option(min=1, help="Threads for each worker's encoder.")] = 1,
    parser: options.Parser = None,
) -> None:
    """Resolve a corpus into a folder of JSON Lines. Repeat the command to resume."""
    if workers and scheduler:
        raise UsageError("Give --workers or --scheduler, not both: a cluster has its own workers.")
    if missing := [path for path in inputs if not path.exists()]:
        raise InputError(f"{missing[0]}: there is no such file or folder. Check the path.")
    load(resolver, filter=filter)  # A wrong name should fail before any worker starts.
    reading = ReadOptions(input_format, encoding, text_field)
    sources = find_sources(inputs, output, reading)
    settings = Settings(resolver, filter, parser, min_probability, first_in, explain)
    pool = dask_cluster(scheduler) if scheduler else local_processes(workers or available_cores())
    try:
        with pool as (executor, size), progress_bar("Files") as advance:
            failed = resolve_corpus(
                *(sources, output, settings, reading),
                executor=executor,
                workers=size,
                threads=threads,
                progress=advance,
            )
    except (BrokenExecutor, CancelledError):
        raise AntecedeError(
            "A worker or the scheduler died, perhaps for lack of memory. "
            "What is finished is kept: repeat the command, with fewer workers if need be."
        ) from None
    logger.info("Resolved %d files into %s", len(sources), output)
    if failed:
        logger.error("%d documents failed. They are listed in %s", failed, output / ERRORS)
        raise Exit(1)
