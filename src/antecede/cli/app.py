"""The `antecede` command: its subcommands, and how it ends."""

import gc
import io
import logging
import signal
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from antecede import __version__
from antecede.cli.batch import batch
from antecede.cli.choose import choose
from antecede.cli.download import download
from antecede.cli.evaluate import evaluate
from antecede.cli.mine import mine
from antecede.cli.phrases import phrases
from antecede.cli.resolve import resolve, rewrite
from antecede.cli.serve import serve
from antecede.cli.streams import Messages
from antecede.cli.train import train
from antecede.core.errors import AntecedeError, UsageError

logger = logging.getLogger("antecede")
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (resolve, rewrite, choose, phrases, batch, evaluate, train, mine, serve, download):
    app.command()(command)


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Say what each pronoun in English text refers to."""
    if context.invoked_subcommand is None:
        print(f"antecede {__version__}" if version else context.get_help())


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status: 0, 1 where input failed, 2 for a wrong call."""
    # Given no arguments, Typer expands *.txt on Windows. It would expand %PATH% in a text too.
    if arguments is None and any(word.partition("=")[0] == "--text" for word in sys.argv):
        arguments = sys.argv[1:]
    handler, level = Messages(), logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        return int(app(arguments, prog_name="antecede", standalone_mode=False) or 0)
    except typer.TyperException as error:
        logger.error("%s See --help.", error.format_message())
        return 2
    except AntecedeError as error:
        logger.error("%s", error)
        return 2 if isinstance(error, UsageError) else 1
    except OSError as error:  # such as a full disk
        logger.error("%s: %s.", error.filename or "Output", error.strerror or error)
        return 1
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


def main() -> None:
    # The modules live to the end, and so does most of a book. Sweeping them is time lost.
    gc.freeze()
    gc.set_threshold(20_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    # Unwind as for Ctrl-C, so that no temporary file is left.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(run())
    except KeyboardInterrupt:
        sys.exit(130)
