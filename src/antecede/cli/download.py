"""The command `download`."""

import logging
from typing import Annotated

from typer import Option

from antecede.catalogue import RESOLVERS
from antecede.cli import options
from antecede.pipeline import load
from antecede.runtime.cache import cache_folder
from antecede.runtime.extras import MissingExtra

logger = logging.getLogger("antecede")


def download(
    resolver: Annotated[
        list[str] | None, Option(help="Fetch only what this resolver needs. By default, all.")
    ] = None,
    parser: options.Parser = None,
) -> None:
    """Fetch and convert the models now, so that they work offline."""
    ready = []
    for name in resolver or RESOLVERS:
        try:
            load(name, parser=parser).prepare()
            ready.append(name)
        except MissingExtra as error:
            if resolver:
                raise
            logger.warning("%s is left out. %s", name, error)
    logger.info("Ready to work offline with %s. The cache is %s", ", ".join(ready), cache_folder())
