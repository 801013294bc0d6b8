"""The command `download`."""

import logging
from typing import Annotated

from typer import Option

from antecede.cli import options
from antecede.pipeline import DEFAULT_CHOOSER, DEFAULT_RESOLVER, load
from antecede.runtime.cache import cache_folder

logger = logging.getLogger("antecede")


def download(
    resolver: Annotated[
        list[str] | None, Option(help="Fetch only what this resolver needs. By default, all.")
    ] = None,
    parser: options.Parser = None,
) -> None:
    """Fetch and convert the models now, so that everything works offline."""
    for name in resolver or (DEFAULT_RESOLVER, DEFAULT_CHOOSER):
        load(name, parser=parser).prepare()
    logger.info("Ready to work offline. The cache is %s", cache_folder())
