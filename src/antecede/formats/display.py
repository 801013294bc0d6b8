"""A user's words made fit to show: on one line, and with no control codes."""

import re
from typing import TextIO

from antecede.core.resolution import Link

_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def without_controls(text: str) -> str:
    return _UNSAFE.sub(lambda m: m[0] if m[0] in "\t\n" else "\ufffd", text.replace("\r\n", "\n"))


def fit_for(stream: TextIO, text: str) -> str:
    """A file or a pipe gets the text as it is, but a terminal would obey its control codes."""
    return without_controls(text) if stream.isatty() else text


def printable(text: str) -> str:
    """The text on one line."""
    return without_controls(re.sub(r"\s+", " ", text))


def referent_words(link: Link) -> str:
    if link.referents:
        return printable(" and ".join(span.text for span in link.referents))
    return {"nonreferential": "(nothing)", "unresolved": "(unknown)"}.get(link.status, "(unnamed)")
