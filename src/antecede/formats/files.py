"""Open a user's file as text, whether compressed or not, in whichever encoding it was saved."""

import bz2
import codecs
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TextIO

from charset_normalizer import from_bytes

from antecede.core.errors import InputError

_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_BYTES = 1 << 20
_CONTROLS = bytes([*range(7), *range(14, 26)])


class Opened(NamedTuple):
    """Bytes that do not fit the encoding come through `stream` as U+DC80 to U+DCFF."""

    stream: TextIO
    encoding: str


def ending_of(path: Path) -> str:
    """The ending that gives a file's format: ".jsonl" for "a.jsonl.gz"."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


class _Rewound(io.RawIOBase):
    """A stream with the bytes that were read from it put back, since a pipe cannot seek."""

    def __init__(self, first: bytes, rest: BinaryIO) -> None:
        self._first, self._rest = io.BytesIO(first), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._first.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[Opened]:
    """Open a file, or `-` for standard input. Line ends are left as they are."""
    opener = _OPENERS.get(path.suffix.lower(), open)
    try:
        with nullcontext(sys.stdin.buffer) if str(path) == "-" else opener(path, "rb") as binary:
            sample = binary.read(_SAMPLE_BYTES)
            encoding = encoding or _encoding_of(sample, path)
            if codecs.lookup(encoding).name == "utf-8" and sample.startswith(codecs.BOM_UTF8):
                encoding = "utf-8-sig"
            buffered = io.BufferedReader(_Rewound(sample, binary))
            yield Opened(io.TextIOWrapper(buffered, encoding, "surrogateescape", ""), encoding)
    except FileNotFoundError:
        raise InputError(f"{path}: there is no such file. Check the path.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder. Use `antecede batch` for those.") from None
    except UnicodeError:
        raise InputError(f"{path}: this is not {encoding}. Pass its --encoding.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{path}: cannot be read ({cause}). Check the file.") from None


def _encoding_of(sample: bytes, path: Path) -> str:
    if len(sample) == _SAMPLE_BYTES:  # Do not end in the middle of a character.
        sample = sample[: max(sample.rfind(b" "), 0) + 1]
        sample += b"\0" * (len(sample) % 2)
    # No threshold: odd text is still text. Of the encodings that fit, the first listed wins.
    matches = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1e9, preemptive_behaviour=False)
    fitting = {name for match in matches for name in match.could_be_from_charset}
    encoding = next((name for name in _ENCODINGS if name in fitting), None)
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if encoding is None or (encoding != "utf_16" and controls > 2 + len(sample) / 50):
        raise InputError(
            f"{path}: this is not text in UTF-8, UTF-16 or Windows-1252. "
            "Save it as plain text, or pass its --encoding."
        )
    return encoding
