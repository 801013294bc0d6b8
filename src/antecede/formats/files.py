"""Open a user's file as text, to read or to write, compressed as its ending says."""

import bz2
import codecs
import gzip
import io
import logging
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from charset_normalizer import from_bytes

from antecede.core.atomic import written_whole
from antecede.core.errors import InputError
from antecede.core.text import MAX_CHARACTERS

logger = logging.getLogger("antecede")
#: A line or a row has room for the longest text, and as much again for escapes and other cells.
MAX_LINE = 2 * MAX_CHARACTERS
LONG_LINE = f"The limit for a row is {MAX_LINE:,} characters. Split it into several."
NOT_PLAIN = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".xls", ".xlsx", ".zip", ".zst")
_OPENERS: dict[str, Callable[..., Any]] = {
    # With no name and no time in it, the same text gives the same bytes.
    ".gz": lambda file, mode: gzip.GzipFile("", mode, 6, file, mtime=0),
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_MARKS = {  # UTF-32's mark begins as UTF-16's does, so it comes first.
    name: "\ufeff".encode(name)
    for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
}
_SAMPLE_BYTES = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")
# The UTF-8 of letters, punctuation and emoji. Windows-1252 does not spell these by chance.
_UTF8 = re.compile(rb"[\xc2-\xc5\xd0\xd1][\x80-\xbf]|[\xe2\xe3\xef\xf0][\x80-\xbf]{2}")
_LINE_END = re.compile(r"\r\n?|\n")


class Encoding(NamedTuple):
    name: str = "utf-8"
    mark: str = ""  # the byte order mark, if the file began with one
    guessed: bool = False

    def flaw(self, text: str, *, whole_file: bool = False) -> str:
        """Why a piece of a file cannot have been in this encoding, if it cannot."""
        if match := _UNDECODED.search(text):
            line = len(_LINE_END.findall(text, 0, match.start())) + 1
            return (
                f"Byte {ord(match[0]) - 0xDC00:#x}{f' on line {line}' * whole_file} does not fit "
                f"the encoding of the rest, {self.name}. Mend it, or pass the file's --encoding."
            )
        if self.guessed and self.name == "cp1252" and _UTF8.search(text.encode("cp1252")):
            return "The file mixes UTF-8 and Windows-1252. Mend it, or pass its --encoding."
        return ""


class Opened(NamedTuple):
    """Bytes that do not fit the encoding come through `stream` as U+DC80 to U+DCFF."""

    stream: TextIO
    encoding: Encoding


def ending_of(path: Path) -> str:
    """The ending that gives a file's format: ".jsonl" for "a.jsonl.gz"."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def is_pipe(path: Path) -> bool:
    """Say whether reading may have to wait for another program."""
    return not os.path.isfile(sys.stdin.fileno() if str(path) == "-" else path)


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """Open a file, or `-` for standard input. A failure to read it is an `InputError`."""
    opener, named = _OPENERS.get(path.suffix.lower()), str(path) != "-"
    try:
        with (
            open(path if named else sys.stdin.fileno(), "rb", closefd=named) as file,
            opener(file, "rb") if opener else nullcontext(file) as content,
        ):
            yield content
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder. Use `antecede batch` for those.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({cause}). Check the file.") from None


@contextmanager
def open_text(path: Path, encoding: str | None = None, *, live: bool = False) -> Iterator[Opened]:
    """Line ends are left as they are. If it is `live`, nothing waits for more than a line."""
    with open_bytes(path) as content:
        buffered = content if live else io.BufferedReader(content, _SAMPLE_BYTES)
        sample = buffered.peek(1)  # all that one read gives
        found = _marked(sample, encoding) or Encoding(
            codecs.lookup(encoding or _detected(sample, path, live)).name, guessed=not encoding
        )
        if found.mark:
            buffered.read(len(_MARKS[found.name]))
        try:
            yield Opened(io.TextIOWrapper(buffered, found.name, "surrogateescape", ""), found)
        except UnicodeError:
            raise InputError(f"{path}: this is not {found.name}. Pass its --encoding.") from None


def _marked(sample: bytes, named: str | None) -> Encoding | None:
    """The encoding that a byte order mark gives, unless the user has named another."""
    family = codecs.lookup(named).name.removesuffix("-sig") if named else ""
    for name, mark in _MARKS.items():
        if name.startswith(family) and sample.startswith(mark):
            return Encoding(name, "\ufeff")
    return None


def _detected(sample: bytes, path: Path, live: bool) -> str:
    """Valid UTF-8 is not put to the detector, which may take it for Windows-1252."""
    is_whole = not live and len(sample) < _SAMPLE_BYTES  # or it may end within a character
    if sample.count(0) <= 1 + len(sample) / 50:  # More is binary, or UTF-16 with no mark.
        with suppress(UnicodeDecodeError):
            codecs.utf_8_decode(sample, "strict", is_whole)
            return "utf-8"
        if from_bytes(sample, cp_isolation=["cp1252"]):
            logger.info("%s is not UTF-8, so it is read as Windows-1252.", path)
            return "cp1252"
    raise InputError(
        f"{path}: this is not text in UTF-8, UTF-16 or Windows-1252. "
        "Save it as plain text, or pass its --encoding."
    )


def bounded_lines(stream: TextIO) -> Iterator[str]:
    """A stream's lines. One over `MAX_LINE` comes cut just past that, and its rest is not kept."""
    while line := stream.readline(MAX_LINE + 1):
        yield line
        if len(line) > MAX_LINE:
            while line and not line.endswith(("\n", "\r")):
                line = stream.readline(_SAMPLE_BYTES)


@contextmanager
def create_text(path: Path) -> Iterator[TextIO]:
    """Write a file that appears whole or not at all, or a device or a pipe as it comes."""
    with ExitStack() as stack:
        special = path.exists() and not path.is_file()
        binary: Any = stack.enter_context(path.open("wb") if special else written_whole(path))
        if opener := _OPENERS.get(path.suffix.lower()):
            binary = stack.enter_context(opener(binary, "wb"))
        yield stack.enter_context(io.TextIOWrapper(binary, "utf-8", "backslashreplace", ""))


def adopt_encoding(stream: TextIO, encoding: Encoding) -> None:
    """Have a stream that is still empty write in an input's encoding."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding=encoding.name, errors="surrogateescape")
        stream.write(encoding.mark)
