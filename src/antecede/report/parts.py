"""What the report's pages are put together from: its files, and a user's words made safe."""

from html import escape
from importlib.resources import files

from antecede.formats.display import printable

STYLES = ("base.css", "text.css", "cast.css", "controls.css")
SCRIPTS = ("tooltip.js", "following.js", "heights.js")


def asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def quoted(words: str) -> str:
    """The words on one line, fit for an element or an attribute."""
    return escape(printable(words))


def shortened(words: str, length: int) -> str:
    """
    >>> shortened("Ana sold\\nthe kiln.", 15), shortened("Ana", 15)
    ('Ana sold the…', 'Ana')
    """
    words = " ".join(words.split(maxsplit=length)[:length])
    if len(words) <= length:
        return words
    return (words[:length].rpartition(" ")[0] or words[: length - 1]) + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
