"""What the report's pages are put together from: its files, and a user's words made safe."""

import json
import re
from html import escape
from importlib.resources import files

from antecede.formats.display import printable, without_controls

STYLES = ("base.css", "text.css", "cast.css", "controls.css")
SCRIPTS = ("tooltip.js", "following.js", "heights.js", "search.js")
# Marks of writing direction. A paragraph's end closes them, and nothing would in a label.
_DIRECTION = re.compile("([\u202a-\u202e\u2066-\u2069])")


def asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def quoted(words: str) -> str:
    """The words on one line, fit for an element or an attribute."""
    return escape(printable(_DIRECTION.sub("", words)))


def verbatim(text: str) -> str:
    """For a paragraph, with the text's own spaces and directions."""
    parts = enumerate(_DIRECTION.split(text))
    return escape("".join(part if number % 2 else without_controls(part) for number, part in parts))


def as_json(value: object) -> str:
    """For an attribute."""
    return escape(json.dumps(value))


def shortened(words: str, length: int) -> str:
    """
    >>> shortened("Ana sold\\nthe kiln.", 15), shortened("Ana", 15)
    ('Ana sold the…', 'Ana')
    """
    words = " ".join(words.split(maxsplit=length)[:length])
    if len(words) <= length:
        return words
    return (words[:length].rpartition(" ")[0] or words[: length - 1]) + "…"
