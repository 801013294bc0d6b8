"""Plain text, in which people write code between backticks, leave HTML tags, and quote mail."""

import re

from antecede.core.text import Text
from antecede.formats.markup.prose import Prose

_MARKUP = re.compile(
    r"(?P<fence>^```[^`\n]*\n(?:(?!```)[^\n]*\n)*+```)"
    # Not the quotation marks of `Go,' or ``Go on`` nor the apostrophe of it`s.
    r"|(?<![\w`])(?P<ticks>``(?=[^\s`]{1,200}``)|`)"
    r"(?P<code>(?!\s)(?:(?![,.!?]'+\s)[^`\r\n]){1,200}(?<![\s(\[—-]))"
    r"(?P=ticks)(?!`)(?!(?!s\b)\w)"
    r"|<(?P<closes>/?)(?P<name>[A-Za-z][\w:-]*)"
    r"(?P<attributes>(?:\s+[\w:-]+(?:=(?:\"[^\"<]*\"|'[^'<]*'|[^\s\"'<>]+))?)*+)\s*(?P<empty>/?)>"
    r"|(?P<reply>^>[> ]*)(?P<nothing>(?=\r?$))?"  # the marks of a quoted mail
    r"|<!--(?:(?!<!--).)*?-->",
    re.MULTILINE | re.DOTALL,
)
_NEVER_CLOSED = ("br", "hr", "li", "p", "wbr")


def read_plain(source: str) -> Text:
    """A tag counts if it is closed or has attributes, unlike `<mask>` or "a <b and c> d"."""
    if not any(mark in source for mark in "`<>"):
        return Text(source)
    matches = list(_MARKUP.finditer(source))
    closed = {match["name"].lower() for match in matches if match["closes"]}
    prose, done = Prose(source), 0
    for match in matches:
        name = (match["name"] or "").lower()
        if name and not _is_tag(match, name, closed):
            continue
        prose.words(done, match.start())
        done = match.end()
        if match["fence"] or match["nothing"] is not None:
            prose.blank("\n")
        elif match["code"]:
            prose.code(*match.span(), match[0])
        # <s> marks a sentence as often as it strikes one out, and an open <code> hides the rest.
        elif name != "s" and (name in closed or name in _NEVER_CLOSED):
            prose.tag(name, closes=bool(match["closes"] or match["empty"]))
    prose.words(done, len(source))
    return prose.text()


def _is_tag(match: re.Match[str], name: str, closed: set[str]) -> bool:
    if match["attributes"]:
        return "=" in match["attributes"]
    return name in closed or name in _NEVER_CLOSED or bool(match["empty"])
