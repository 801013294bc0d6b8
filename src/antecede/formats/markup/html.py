"""The prose of HTML: its text, but no attribute, comment, script or style."""

import re
from collections.abc import Iterator
from functools import partial
from html import escape
from itertools import pairwise

from antecede.core.text import Text
from antecede.formats.markup.prose import REFERENCE, VERBATIM, Prose

escape_html = partial(escape, quote=False)

_IN_TEXT = re.compile(
    r"(?P<broken></>|<[A-Za-z/!?].*)"  # Markup that never ends is left over as text.
    r"|(?P<wrap>(?<![ \t])[ \t]*[\r\n][ \t\r\n]*)"
    rf"|(?P<verbatim>{VERBATIM})|(?P<reference>{REFERENCE})",
    re.DOTALL,
)
_KINDS = {"TEXT": "text", "START_TAG": "open", "END_TAG": "close"}
# XHTML's <script/> has no content, but to HTML the rest of the page would be the script.
_EMPTY_RAW_TEXT = re.compile(r"<(?=(?:script|style|title|textarea|iframe)\b[^<>]*/>).", re.I)


def _events(html: str) -> Iterator[tuple[int, str, str]]:
    """Where each text, tag or other markup starts. Each ends where the next starts."""
    from turbohtml import tokenize

    # On one line, a token's column is its offset.
    line = _EMPTY_RAW_TEXT.sub("<x", html.replace("\r", " ").replace("\n", " "))
    for token in tokenize(line, capture_attributes=False):
        yield token.col, _KINDS.get(token.type.name, "other"), token.tag or ""
    yield len(html), "end", ""


def read_html(source: str) -> Text:
    prose = Prose(source, escape_html)
    add_html(prose, source, 0)
    return prose.text()


def add_html(prose: Prose, html: str, offset: int) -> None:
    """Read a piece of HTML that lies in the source from `offset` on."""
    for (start, kind, name), (end, _, _) in pairwise(_events(html)):
        if name:
            prose.tag(name, closes=kind == "close")
        if kind == "open" and html.endswith("/>", start, end):
            prose.tag(name, closes=True)
        if kind != "text":
            continue
        for match in _IN_TEXT.finditer(html, start, end):
            prose.words(offset + start, offset + match.start())
            place, start = (offset + match.start(), offset + match.end()), match.end()
            if match["wrap"]:  # Even a blank line is only a space.
                prose.blank(" ")
            elif match["verbatim"]:
                prose.code(*place, match[0])
            elif match["reference"]:
                prose.reference(*place)
        prose.words(offset + start, offset + end)
