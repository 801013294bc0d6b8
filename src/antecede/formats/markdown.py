"""The parts of a Markdown text that are not prose."""

import re
from collections.abc import Iterator

from antecede.core.text import CODE, Substitution

_LINE_END = re.compile(r"\r\n|\r|\n")
_FRONT_MATTER = re.compile(r"\ufeff?---[ \t]*\r?\n\w[^\n:]*:.*?\n---[ \t]*(?=\r?\n)", re.DOTALL)
_BLOCK_MARKS = re.compile(r"[ \t]*(?:(?:>|#{1,6}(?= )|[-+*](?= )|\d{1,9}[.)](?= ))[ \t]*)*")
_INLINE = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`{1,8})(?!`).{1,2000}?(?<!`)(?P=ticks)(?!`))"
    r"|\]\((?:[^()]|\([^()]{0,500}\)){0,2000}\)"  # a link's target and title
    r"|\]\[[^\[\]]{0,200}\]"  # a reference's label
    r"|(?P<shortcut>\[(?P<label>[^\[\]]{1,200})\](?![(\[])(?:\[\])?)"
    r"|!?\[(?=[^\[\]]{0,1000}\][(\[])"
    r"|</?[A-Za-z][^<>]{0,1000}>|(?P<address>https?://[^\s<>]+[^\s<>.,;:!?)])",
    re.DOTALL,
)


def hidden_parts(source: str) -> Iterator[Substitution]:
    """Code, HTML, link targets and block marks, each with what a parser should see instead."""
    from markdown_it import MarkdownIt

    starts = [0, *(match.end() for match in _LINE_END.finditer(source)), len(source)]
    front = _FRONT_MATTER.match(source)
    found: dict[str, dict[str, object]] = {}
    blocks = MarkdownIt().disable("inline").parse(source.removeprefix("\ufeff"), found)
    labels = {label.lower() for label in found.get("references", ())}
    done = 0
    for block in blocks:
        if (
            block.type == "inline"
            and block.map
            and not (front and starts[block.map[0]] < front.end())
        ):
            start, end = starts[block.map[0]], starts[block.map[1]]
            marks = _BLOCK_MARKS.match(source, start + source.startswith("\ufeff", start), end)
            start = marks.end() if marks else start
            yield Substitution(done, start, "\n")
            done = start + len(source[start:end].rstrip())
            for match in _INLINE.finditer(source, start, done):
                if match["code"] or match["address"]:
                    yield Substitution(*match.span(), CODE, "code", match[0])
                elif not match["shortcut"] or match["label"].lower() in labels:
                    yield Substitution(*match.span())
    yield Substitution(done, len(source))
