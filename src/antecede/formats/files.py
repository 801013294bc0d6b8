"""Open a user's file as text, to read or to write, compressed as its ending says."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple, TextIO, cast

from charset_normalizer import from_bytes

from antecede.core.atomic import written_whole
from antecede.core.errors import InputError
from antecede.core.text import MAX_CHARACTERS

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
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_BYTES = 1 << 20
_CONTROLS = bytes([*range(7), *range(14, 26)])
_UNDECODED = re.compile("[\udc80-\udcff]")
# What Windows-1252 does not spell by chance, as it does spell U+0254 with É”.
_SURELY_UTF8 = re.compile(
    "[\x80-\u017f\u2000-\u2fff\ufeff\U00010000-\U0010ffff]|[^\0-\x7f\udc80-\udcff]{2}"
)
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
        if self.guessed and self.name == "cp1252" and _has_utf8(text.encode("cp1252")):
            return "The file begins in Windows-1252 and has UTF-8 here. Save it in one encoding."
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
    return not sys.stdin.buffer.seekable() if str(path) == "-" else not path.is_file()


class _Rewound(io.RawIOBase):
    """A stream with the bytes that were read from it put back, since a pipe cannot seek."""

    def __init__(self, first: bytes, rest: io.BufferedIOBase) -> None:
        self._first, self._rest = io.BytesIO(first), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._first.read(len(buffer)) or self._rest.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_text(path: Path, encoding: str | None = None, *, live: bool = False) -> Iterator[Opened]:
    """Open a file, or `-` for standard input. Line ends are left as they are.

    If it is `live`, nothing waits for more than the next line.
    """
    opener = _OPENERS.get(path.suffix.lower())
    try:
        with (
            nullcontext(sys.stdin.buffer) if str(path) == "-" else path.open("rb") as file,
            opener(file, "rb") if opener else nullcontext(cast(Any, file)) as binary,
        ):
            sample = binary.read1(_SAMPLE_BYTES) if live else binary.read(_SAMPLE_BYTES)
            if live and b"\n" not in sample:
                sample += binary.readline(_SAMPLE_BYTES)
            cut_short = live or len(sample) == _SAMPLE_BYTES
            guessed, encoding = not encoding, encoding or _encoding_of(sample, path, cut_short)
            encoding, mark = _with_mark(codecs.lookup(encoding).name, sample)
            buffered = io.BufferedReader(_Rewound(sample[len(mark) :], binary))
            yield Opened(
                io.TextIOWrapper(buffered, encoding, "surrogateescape", ""),
                Encoding(encoding, "\ufeff" * bool(mark), guessed),
            )
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder. Use `antecede batch` for those.") from None
    except UnicodeError:
        raise InputError(f"{path}: this is not {encoding}. Pass its --encoding.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({cause}). Check the file.") from None


def _with_mark(name: str, sample: bytes) -> tuple[str, bytes]:
    """The encoding with its byte order spelled out, and the mark that the sample begins with."""
    name = name.removesuffix("-sig")
    for exact in ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"):
        if exact.startswith(name) and sample.startswith(mark := "\ufeff".encode(exact)):
            return exact, mark
    return name, b""


def _has_utf8(content: bytes) -> bool:
    return bool(_SURELY_UTF8.search(content.decode("utf-8", "surrogateescape")))


def _encoding_of(sample: bytes, path: Path, cut_short: bool) -> str:
    if cut_short:  # Do not end in the middle of a character.
        sample = sample[: max(sample.rfind(b" "), sample.rfind(b"\n"), 0) + 1]
        sample += b"\0" * (len(sample) % 2)
    # No threshold: odd text is still text. Of the encodings that fit, the first listed wins.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    fitting = {name for match in matches for name in match.could_be_from_charset}
    encoding = next((name for name in _ENCODINGS if name in fitting), None)
    if encoding != "utf_16" and _has_utf8(sample):
        encoding = "utf_8"  # Its stray bytes are then named, each in its own row.
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if encoding is None or (encoding != "utf_16" and controls > 2 + len(sample) / 50):
        raise InputError(
            f"{path}: this is not text in UTF-8, UTF-16 or Windows-1252. "
            "Save it as plain text, or pass its --encoding."
        )
    return encoding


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
