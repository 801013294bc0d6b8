"""The command `mine`."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from antecede.batch.executors import open_pool
from antecede.batch.folders import find_sources
from antecede.cli import options
from antecede.cli.batch import report_failures
from antecede.cli.streams import progress_bar
from antecede.core.errors import UsageError
from antecede.formats.rows import ReadOptions

logger = logging.getLogger("antecede")


def mine(
    paths: Annotated[
        list[Path],
        Argument(metavar="[INPUTS]... OUTPUT", help="Folders and files, and the folder to write."),
    ],
    merge: Annotated[
        list[Path] | None, Option(exists=True, help="Add the counts of this earlier run's folder.")
    ] = None,
    phrases_only: Annotated[
        bool, Option("--phrases-only", help="Count only phrases, which needs no parse.")
    ] = False,
    recount: Annotated[
        bool, Option("--recount", help="Drop the folder's counts, and keep its parses.")
    ] = False,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    input_format: options.InputFormat = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = "text",
    parser: options.Parser = None,
) -> None:
    """Count a corpus into tables for `train knowledge --tables`. Repeat the command to resume."""
    from antecede.mining.run import mine_corpus

    *inputs, output = paths
    if output.is_file() or not (inputs or merge):
        raise UsageError("Give the texts to read, or runs to --merge, and then a folder to write.")
    reading = ReadOptions(input_format, encoding, text_field)
    sources = find_sources(inputs, output, reading) if inputs else []
    with open_pool(workers, scheduler) as pool, progress_bar("Files") as advance:
        failed = mine_corpus(
            *(sources, output, reading, pool),
            parser=parser,
            phrases_only=phrases_only,
            merge=merge or (),
            recount=recount,
            progress=advance,
        )
    logger.info("The tables are in %s", output)
    report_failures(failed, output)
