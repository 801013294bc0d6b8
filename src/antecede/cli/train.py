"""The command `train`."""

import logging
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from antecede.catalogue import RESOLVERS
from antecede.cli import options
from antecede.core.errors import UsageError
from antecede.runtime.folder import SHIPPED, ModelFolder
from antecede.runtime.sessions import available_cores

logger = logging.getLogger("antecede")


def _source(what: str) -> Any:
    return Option(exists=True, help=f"For knowledge: {what}.")


def train(
    kind: Annotated[
        Literal["standard", "fast", "accurate", "knowledge", "baseline-ranker", "lexicon"],
        Argument(),
    ],
    output: Annotated[Path, Option("--output", "-o", help="The model's folder.")],
    files: Annotated[
        list[Path] | None,
        Argument(exists=True, help="Your CoNLL or marked text, or for the rankers, DPR's format."),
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
    epochs: Annotated[
        int, Option(min=1, help="For standard and fast: passes through the texts.")
    ] = 3,
    tables: Annotated[Path | None, _source("a folder that `mine` wrote")] = None,
    nltk_data: Annotated[Path | None, _source("NLTK's data, to compute the lexicons")] = None,
    ngrams: Annotated[Path | None, _source("a file of phrases and their counts")] = None,
    schemas: Annotated[Path | None, _source("Chambers and Jurafsky's schemas")] = None,
    mpqa: Annotated[Path | None, _source("the MPQA lexicon")] = None,
    language_model: Annotated[
        bool, Option("--language-model", help="For knowledge: estimate phrase counts with RoBERTa.")
    ] = False,
    threads: options.Threads = None,
    parser: options.Parser = None,
) -> None:
    """Train a model into a folder that --resolver loads. Repeat the command to resume."""
    from antecede.training.rankers import Knowledge

    knowledge = Knowledge(tables, nltk_data, ngrams, schemas, mpqa, language_model)
    plugged = knowledge != Knowledge()
    if (plugged and kind != "knowledge") or (ngrams and language_model):
        raise UsageError("Only knowledge takes sources of knowledge, and one of phrase counts.")
    if (files and data) or not (data or plugged or (files and kind != "lexicon")):
        raise UsageError("Give your annotated files, or else --data. The lexicon needs --data.")
    if kind in ("standard", "fast", "accurate") and find_spec("torch") is None:
        raise UsageError(f"Training {kind} needs PyTorch. Install the `train` extra.")
    if kind == "lexicon" and data is not None:
        from antecede.syntax.lemmas import EXCEPTIONS_FILE
        from antecede.training.lemmas import build_lemmas
        from antecede.training.lexicon import build_lexicon

        output.mkdir(parents=True, exist_ok=True)
        build_lexicon(data / "lexicons", output / "lexicon.sqlite")
        if (data / "ewt").is_dir():
            build_lemmas(data, output / EXCEPTIONS_FILE)
        else:
            logger.warning("%s has no ewt folder, so the table of lemmas is not built.", data)
        return
    from antecede.training.recipes import Run, train

    origin = start and ModelFolder.open(SHIPPED / start if start in RESOLVERS else Path(start))
    run = Run(
        *(output, data, files or (), development or (), origin or None),
        *(base or SHIPPED / "accurate", parser, epochs, knowledge, threads or available_cores()),
    )
    train(kind, run)
    logger.info("Done. Use it with --resolver %s", output)
