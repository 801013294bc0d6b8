"""A command's input rows, its output, and what it says on standard error."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import Protocol, TextIO, TypeVar

from rich.console import Console
from rich.progress import Progress
from rich.text import Text
from typer import Exit

from antecede.core.atomic import replacing
from antecede.core.errors import InputError, UsageError
from antecede.formats.display import printable
from antecede.formats.rows import ReadOptions, Row, json_line, read_rows
from antecede.jobs import error_row

logger = logging.getLogger("antecede")
Result = TypeVar("Result")


class Frame(Protocol):
    """What a format writes around and among its results."""

    def start(self, stream: TextIO) -> None: ...

    def failure(self, stream: TextIO, row: Row, error: Exception) -> None: ...

    def end(self, stream: TextIO) -> None: ...


class Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(f"antecede: {printable(record.getMessage())}", file=sys.stderr)


def input_rows(files: list[Path] | None, text: str | None, options: ReadOptions) -> Iterator[Row]:
    if bool(files) == (text is not None):
        raise UsageError("Give files to read, or - for standard input, or else --text.")
    if text is not None:
        return iter([Row("--text", text=text, format=options.format or "text")])
    return chain.from_iterable(read_rows(path, options) for path in files or ())


@contextmanager
def output_stream(path: Path | None) -> Iterator[TextIO]:
    """A file replaces an earlier one only once it is whole, so it may also be the input."""
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    with ExitStack() as stack:
        try:
            special = path.exists() and not path.is_file()  # such as /dev/null
            path.parent.resolve(strict=True)  # A missing folder is more likely a slip than a wish.
            target = path if special else stack.enter_context(replacing(path.resolve()))
            stream = target.open("w", encoding="utf-8", errors="backslashreplace", newline="")
        except OSError as error:
            message = f"{path}: cannot be written ({error.strerror}). Choose another."
            raise UsageError(message) from None
        yield stack.enter_context(stream)


def show(stream: TextIO, lines: Iterable[Text]) -> None:
    if not stream.isatty():
        stream.writelines(f"{line.plain}\n" for line in lines)
        return
    console = Console(file=stream, highlight=False)
    for line in lines:
        console.print(line, no_wrap=True, overflow="ellipsis")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Give a function to call with the share done. On a terminal, long work shows a bar."""
    bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task(printable(label).replace("[", "(")[-40:], total=1)

    def advance(share: float) -> None:
        bar.update(task, completed=share)
        if share < 1 and sys.stderr.isatty():
            bar.start()

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()


def answer_rows(
    rows: Iterable[Row],
    work: Callable[[Row], Result],
    write: Callable[[TextIO, Row, Result], None],
    output: Path | None,
    *,
    errors_in_place: bool,
    frame: Frame | None = None,
) -> None:
    """Work through the rows. One that fails is reported, the rest go on, and the status is 1."""
    done = failed = 0
    with output_stream(output) as stream:
        if frame:
            frame.start(stream)
        for row in rows:
            try:
                result = work(row)
            except InputError as error:
                failed += 1
                logger.error("%s: %s", row.place, error)
                if errors_in_place:
                    stream.write(json_line(error_row(row, error)))
                elif frame:
                    frame.failure(stream, row, error)
            else:
                done += 1
                write(stream, row, result)
            stream.flush()
        if frame:
            frame.end(stream)
        if failed and not done and (not errors_in_place or (output and output.exists())):
            raise Exit(1)  # With nothing to show, an earlier output file stays.
    if failed:
        raise Exit(1)
