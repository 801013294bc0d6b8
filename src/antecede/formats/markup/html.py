"""The prose of HTML: its text, but no attribute, comment, script or style."""

import re
from functools import partial
from html import escape
from html.parser import HTMLParser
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


class _Events(HTMLParser):
    """Lists where each text, tag or other markup starts. Each ends where the next starts."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._lines = [0, *(match.end() for match in re.finditer("\n", html))]
        self.found: list[tuple[int, str, str]] = [(0, "text", "")]
        # To a browser "<![" opens a comment, but this parser may raise at it.
        self.feed(html.replace("<![", "<!_"))
        self._note("text")  # what it still holds back; close() can take quadratic time
        self.found.append((len(html), "end", ""))

    def _note(self, kind: str, name: str = "") -> None:
        line, column = self.getpos()
        if kind != "text" or self.found[-1][1] != "text":
            self.found.append((self._lines[line - 1] + column, kind, name))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._note("open", tag)

    def handle_endtag(self, tag: str) -> None:
        self._note("close", tag)

    def handle_data(self, data: str) -> None:
        self._note("text")

    def handle_comment(self, data: str) -> None:
        self._note("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]


def read_html(source: str) -> Text:
    prose = Prose(source, escape_html)
    add_html(prose, source, 0)
    return prose.text()


def add_html(prose: Prose, html: str, offset: int) -> None:
    """Read a piece of HTML that lies in the source from `offset` on."""
    for (start, kind, name), (end, _, _) in pairwise(_Events(html).found):
        if name:
            prose.tag(name, closes=kind == "close")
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
