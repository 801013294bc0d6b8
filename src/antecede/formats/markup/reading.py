"""The one table from the name of a markup to its reader."""

from collections.abc import Callable
from typing import Literal

from antecede.core.errors import UsageError
from antecede.core.text import Text, check_source
from antecede.formats.markup.html import read_html
from antecede.formats.markup.markdown import read_markdown
from antecede.formats.markup.plain import read_plain
from antecede.formats.markup.subtitles import read_srt, read_vtt

Markup = Literal["markdown", "html", "srt", "vtt"]

_READERS: dict[Markup | None, Callable[[str], Text]] = {
    None: read_plain,
    "markdown": read_markdown,
    "html": read_html,
    "srt": read_srt,
    "vtt": read_vtt,
}


def markup_of(format: str) -> Markup | None:
    """The markup of an input format, if it has any."""
    return next((markup for markup in _READERS if markup == format), None)


def read_text(source: str, markup: Markup | None = None) -> Text:
    """Find the prose of a source.

    >>> read_text("<p>Ana &amp; <b>Tom</b></p><p>left</p>", "html").clean
    'Ana & Tom\\nleft'
    """
    if markup is not None and markup_of(markup) is None:
        raise UsageError(f"There is no markup {markup!r}. Use markdown, html, srt or vtt.")
    check_source(source)
    return _READERS[markup](source)
