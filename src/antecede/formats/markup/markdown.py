"""The prose of Markdown: CommonMark, with GitHub's tables, footnotes and mathematics."""

import re
from collections.abc import Iterator
from functools import partial
from html.entities import html5
from string import punctuation
from typing import Any, NamedTuple

from antecede.core.text import Text
from antecede.formats.markup.html import add_html
from antecede.formats.markup.prose import VERBATIM, Prose

_EXTENSIONS = (
    "TABLES FOOTNOTES STRIKETHROUGH TASKLISTS MATH GFM HEADING_ATTRIBUTES "
    "PLUSES_DELIMITED_METADATA_BLOCKS"
)
# The parser's own rule would also take prose between two rules for front matter.
_FRONT_MATTER = re.compile(
    r"""\ufeff?(?:
    \s*---[ \t]*\r?\n
    (?: (?:\#[^\n]*\n)* \w[^\n:]*:
      # After a blank line, only a key that is quoted or has no spaces.
      | (?:[ \t]*(?:\#[^\n]*)?\r?\n)* [ \t]*(?:"[^"\n]*"|'[^'\n]*'|[^\s:]+)[ \t]*:(?=\s) )
    .*? \n(?:---|\.\.\.)[ \t]*(?=\r?\n|\Z)
    )?""",
    re.DOTALL | re.VERBOSE,
)
_SURROGATE, _LONE_RETURN = re.compile(r"[\ud800-\udfff]"), re.compile(r"\r(?!\n)")
_SPANS = ("Emphasis", "Strong", "Link")
_SKIPPED = ("CodeBlock", "MetadataBlock", "Image", "Strikethrough")
_IN_TEXT = re.compile(
    rf"(?P<verbatim>{VERBATIM})|\{{%[^{{}}\n]{{0,200}}%\}}"
    # A part of a document may lack the definitions of its footnotes and links.
    r"|\[\^[^\[\]\s]{1,100}\]:?|(?<!\w)\[(?=[^\[\]]{1,200}\]\[)|\]\[[^\[\]]{0,200}\]"
)
_SPECIAL = re.compile(
    r"[\\`*\[\]<>|~$]|(?<![^\W_])_|_(?![^\W_])|&(?P<name>#|\w*)"
    r"|\A[#+-](?=#* )|(?<=\A\d)[.)](?= )|(?<=\A\d\d)[.)](?= )"  # as if it opened a block
)


class _Event(NamedTuple):
    kind: str
    name: str  # of the element that starts or ends
    detail: Any
    start: int
    end: int


def _events(source: str) -> Iterator[_Event]:
    import pyromark

    whole = _LONE_RETURN.sub("\n", _SURROGATE.sub("\ufffd", source))
    skipped = front.end() if (front := _FRONT_MATTER.match(whole)) else 0
    body = whole[skipped:]
    options = pyromark.Options(sum(pyromark.Options[f"ENABLE_{e}"] for e in _EXTENSIONS.split()))
    events: list[Any] = list(pyromark.events_with_range(body, options=options))
    # Its offsets count the bytes of UTF-8.
    encoded, offsets, done = body.encode(), {0: skipped}, 0
    for byte in sorted({byte for _, place in events for byte in place.values()}):
        offsets[byte], done = offsets[done] + len(encoded[done:byte].decode()), byte
    for event, place in events:
        kind, detail = _unpacked(event)
        name, detail = _unpacked(detail) if kind in ("Start", "End") else ("", detail)
        yield _Event(kind, name, detail, offsets[place["start"]], offsets[place["end"]])


def _unpacked(value: Any) -> tuple[str, Any]:
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _escape(prose: str, *, references: bool, dollars: bool) -> str:
    """A backslash does nothing in a block of HTML, but a character reference works anywhere."""

    def escaped(match: re.Match[str]) -> str:
        sign, rest = match[0][0], match[0][1:]
        if sign == "&" and rest != "#" and f"{rest};" not in html5:
            return match[0]
        if sign == "$" and not dollars:
            return sign
        return (f"&#{ord(sign)};" if references else f"\\{sign}") + rest

    return _SPECIAL.sub(escaped, prose)


class _Reader:
    def __init__(self, source: str) -> None:
        self._source, self._events = source, list(_events(source))
        found = {event.name or event.kind for event in self._events}
        self._html, self._tables = "HtmlBlock" in found, "Table" in found
        escape = partial(_escape, references=self._html, dollars="InlineMath" in found)
        self._prose = Prose(source, escape)
        self._run = (0, 0)  # The parser gives plain text in pieces, which this joins.
        self._in_label = self._in_anchor = False
        self._links_to_headings = any(
            event[:2] == ("Start", "Link") and event.detail["dest_url"].startswith("#")
            for event in self._events
        )

    def text(self) -> Text:
        events = iter(self._events)
        for event in events:
            if event.kind == "Text":
                self._words(event)
                continue
            self._end_run()
            link = event.detail["link_type"] if event[:2] == ("Start", "Link") else ""
            if event.name == "Heading":  # Its words make the target of a link such as "#her-team".
                self._in_anchor = self._links_to_headings and event.kind == "Start"
            if event.name in _SKIPPED:
                _content(event, events)
            elif event.name == "HtmlBlock":
                self._html_block(event, _content(event, events))
            elif link in ("Autolink", "Email"):
                _content(event, events)
                self._code(event, self._source[event.start + 1 : event.end - 1])
            elif event.name == "Link":  # To change the words of "[her page]" would break it.
                self._in_label = link in ("Shortcut", "Collapsed")
            elif event.kind in ("Code", "InlineMath", "DisplayMath"):
                self._code(event, event.detail)
            elif event.kind == "InlineHtml":
                if tag := re.match(r"<(/?)([A-Za-z][\w-]*)", event.detail):
                    self._prose.tag(tag[2].lower(), closes=bool(tag[1]))
                    if event.detail.endswith("/>"):
                        self._prose.tag(tag[2].lower(), closes=True)
            elif event.kind in ("SoftBreak", "HardBreak"):
                self._prose.blank("\r")
            elif event.name and event.name not in _SPANS:
                self._prose.close_all()
                self._prose.blank("\n")
        self._end_run()
        return self._prose.text()

    def _words(self, event: _Event) -> None:
        start, end, done = event.start, event.end, self._run[1]
        spelled = self._source[start:end]
        if spelled != event.detail and spelled.startswith("&") and spelled.endswith(";"):
            self._end_run()
            self._prose.character(start, end, event.detail, spelled)
            return
        if start > done and self._source[start - 1] == "\\" and spelled[:1] in punctuation:
            self._end_run()
            sign = spelled[:1]
            copy = f"&#{ord(sign)};" if self._html else f"\\{sign}"
            self._prose.character(start - 1, start + 1, sign, copy)
            start += 1
        if start != self._run[1]:
            self._end_run()
            self._run = (start, start)
        self._run = (self._run[0], end)

    def _end_run(self) -> None:
        start, end = self._run
        self._run = (end, end)
        words = self._prose.fixed_words if self._in_label or self._in_anchor else self._prose.words
        for match in _IN_TEXT.finditer(self._source, start, end):
            words(start, match.start())
            start = match.end()
            if match["verbatim"]:
                self._prose.code(*match.span(), self._copy(match[0], match[0]))
        words(start, end)

    def _code(self, event: _Event, content: str) -> None:
        spelled = self._source[event.start : event.end]
        if "\n" in spelled or "\r" in spelled:  # A block quote's marks may be among its lines.
            fence = spelled[: len(spelled) - len(spelled.lstrip("`$"))]
            content = " ".join(content.split())
            pad = " " * ("`" in content)
            spelled = f"{fence}{pad}{content}{pad}{fence}"
        self._prose.code(event.start, event.end, self._copy(spelled, content))

    def _copy(self, spelled: str, content: str) -> str:
        """Code as it is written, unless that would be markup in a table or a block of HTML."""
        unsafe = "|" * self._tables + "<" * self._html
        return self._prose.escape(content) if any(c in spelled for c in unsafe) else spelled

    def _html_block(self, block: _Event, lines: list[_Event]) -> None:
        pieces, done = [], block.start
        for line in lines:  # What lies between them belongs to a list or a block quote.
            pieces += [" " * (line.start - done), self._source[line.start : line.end]]
            done = line.end
        self._prose.blank("\n")
        add_html(self._prose, "".join(pieces), block.start)
        self._prose.blank("\n")


def _content(start: _Event, events: Iterator[_Event]) -> list[_Event]:
    """Take the events up to the end of an element."""
    inside, depth = [], 1
    for event in events:
        depth += (event.name == start.name) * (1 if event.kind == "Start" else -1)
        if not depth:
            break
        inside.append(event)
    return inside


def read_markdown(source: str) -> Text:
    return _Reader(source).text()
