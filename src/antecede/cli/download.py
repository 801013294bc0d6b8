"""The command `download`."""

import logging
from typing import Annotated

from typer import Option

from antecede.catalogue import RESOLVERS
from antecede.cli import options
from antecede.pipeline import load
from antecede.runtime.cache import cache_folder

logger = logging.getLogger("antecede")


def download(
    resolver: Annotated[
        list[str] | None, Option(help="Fetch only what this resolver needs. By default, all.")
    ] = None,
    parser: options.Parser = None,
) -> None:
    """Fetch and convert the models now, so that they work offline."""
    names = resolver or list(RESOLVERS)
    for name in names:
        load(name, parser=parser).prepare()
    logger.info("Ready to work offline with %s. The cache is %s", ", ".join(names), cache_folder())
