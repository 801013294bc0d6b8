"""The command `train`."""

import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from antecede.cli import options
from antecede.errors import UsageError
from antecede.models.encoder import available_cores
from antecede.models.folder import SHIPPED, ModelFolder
from antecede.pipeline import RESOLVERS

logger = logging.getLogger("antecede")


def train(
    kind: Annotated[Literal["standard", "fast", "accurate", "lexicon"], Argument()],
    output: Annotated[Path, Option("--output", "-o", help="The model's folder.")],
    files: Annotated[
        list[Path] | None,
        Argument(exists=True, help="Your CoNLL-U or CoNLL-2012 files, or folders of them."),
    ] = None,
    data: Annotated[
        Path | None,
        Option(exists=True, file_okay=False, help="Rebuild from this folder of public data."),
    ] = None,
    development: Annotated[
        list[Path] | None, Option(exists=True, help="Your files to calibrate on.")
    ] = None,
    start: Annotated[
        str | None, Option("--from", help="Adapt this model, by name or folder.")
    ] = None,
    base: Annotated[
        Path | None, Option(help="For accurate: the folder of the standard model under it.")
    ] = None,
    threads: options.Threads = None,
    parser: options.Parser = None,
) -> None:
    """Train a model into a folder that --resolver loads. Repeat the command to resume."""
    if bool(files) == (data is not None) or (kind == "lexicon" and data is None):
        raise UsageError("Give your annotated files, or else --data. The lexicon needs --data.")
    if kind in ("standard", "accurate") and find_spec("torch") is None:
        raise UsageError(f"Training {kind} needs PyTorch. Install the `train` extra.")
    if kind == "lexicon" and data is not None:
        from antecede.training.lexicon import build_lexicon

        output.mkdir(parents=True, exist_ok=True)
        build_lexicon(data / "lexicons", output / "lexicon.sqlite")
        return
    from antecede.training.recipes import Run, train

    origin = start and ModelFolder.open(SHIPPED / start if start in RESOLVERS else Path(start))
    run = Run(
        *(output, data, files or (), development or (), origin or None),
        *(base or SHIPPED / "standard", parser, threads or available_cores()),
    )
    train(kind, run)
    logger.info("Done. Use it with --resolver %s", output)
