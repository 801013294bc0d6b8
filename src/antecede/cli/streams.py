"""A command's input rows, its output, and what it says on standard error."""

import logging
import os
import stat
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

from antecede.core.errors import InputError, UsageError
from antecede.formats.display import printable
from antecede.formats.endings import BOOKS
from antecede.formats.files import NOT_PLAIN, create_text, ending_of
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


def input_rows(
    files: list[Path] | None,
    text: str | None,
    options: ReadOptions,
    read: Callable[[Path, ReadOptions], Iterator[Row]] = read_rows,
) -> Iterator[Row]:
    if bool(files) == (text is not None):
        raise UsageError("Give files to read, or - for standard input, or else --text.")
    if text is not None:
        if options.format in BOOKS:
            raise UsageError(f"--text cannot be {options.format}. Give the file.")
        kind = options.format or "text"
        return iter([Row("--text", text=text, format=kind, written_in=options.markup)])
    return chain.from_iterable(read(path, options) for path in files or ())


def _identity(path: Path | None, standard: TextIO) -> tuple[int, int] | None:
    """What tells a plain file from every other, by whichever name or link it is reached."""
    try:
        status = os.fstat(standard.fileno()) if path is None or str(path) == "-" else path.stat()
    except (OSError, ValueError, AttributeError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def spare_inputs(output: Path | None, inputs: Iterable[Path] | None) -> None:
    target = _identity(output, sys.stdout)
    if target is not None and any(_identity(path, sys.stdin) == target for path in inputs or ()):
        raise UsageError(
            f"{output or 'The output'} is also an input. Choose another --output, or to replace "
            "a file with its rewrite, use `rewrite --in-place`."
        )


@contextmanager
def output_stream(path: Path | None) -> Iterator[TextIO]:
    """A file replaces an earlier one only once it is whole."""
    if path is None or str(path) == "-":
        yield sys.stdout
        return
    if ending_of(path) in NOT_PLAIN or ending_of(path) == ".parquet" != path.suffix.lower():
        raise UsageError(f"{path}: antecede does not write such files. Choose another ending.")
    with ExitStack() as stack:
        try:
            path.parent.resolve(strict=True)  # A missing folder is more likely a slip than a wish.
            stream = stack.enter_context(create_text(path))
        except OSError as error:
            message = f"{path}: cannot be written ({error.strerror}). Choose another."
            raise UsageError(message) from None
        yield stream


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
    inputs: list[Path] | None,
    errors_in_place: bool,
    spared: Iterable[Path | None] = (),
    frame: Frame | None = None,
    whole: bool = False,
) -> None:
    """Work through the rows. One that fails is reported, the rest go on, and the status is 1.

    The output may be none of the `inputs` or the `spared`. If it is to be `whole`, a row that
    fails stops it from being written.
    """
    spare_inputs(output, [*(inputs or ()), *filter(None, spared)])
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
        if failed and whole:
            raise InputError("Not all of it could be rewritten.")
        if failed and not done and (not errors_in_place or (output and output.exists())):
            raise Exit(1)  # With nothing to show, an earlier output file stays.
    if failed:
        raise Exit(1)
