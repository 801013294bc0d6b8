"""The prose of SubRip and WebVTT subtitles: the text of their cues.

A sentence may run on over several cues. A paragraph ends with a cue that ends a sentence.
"""

import re
from collections.abc import Iterator

from antecede.core.errors import InputError
from antecede.core.text import Text
from antecede.formats.markup.html import escape_html
from antecede.formats.markup.prose import REFERENCE, Prose

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|[\r\n]|\Z)")
_TIMING = re.compile(r"[\ufeff\s]*-?\d+:[\d:;,.\s]+[-–—]+>")
_NO_CUES = re.compile(r"[\ufeff\s]*(?:WEBVTT(?!.*\n\d+:\d\d).*)?", re.DOTALL)
_NUMBER = re.compile(r"[\ufeff\s]*\d+\s*")
_TURN = r"(?P<turn>(?<![^\r\n>}])(?:-(?!-)|[–—]|>>|&gt;&gt;)(?!\d) *)"  # another speaker
_IN_SRT = re.compile(rf"</?(?P<tag>[A-Za-z]+)[^<>]*>|\{{(?:\\|[A-Za-z]:)[^{{}}]*\}}|{_TURN}")
_IN_VTT = re.compile(rf"</?(?:(?P<tag>[A-Za-z]+)|\d)[^<>]*>|{_TURN}|(?P<reference>{REFERENCE})")
_SENTENCE_END = re.compile(r"(?<!\.\.)(?<!Mr)(?<!Mrs)(?<!Ms)(?<!Dr)[.!?][\"”’')\]]*\s*\Z")

Lines = list[re.Match[str]]


def read_srt(source: str) -> Text:
    """SubRip has no escapes, and players show a cue's text even after a blank line."""
    prose = Prose(source)
    for lines in _cues(source, "SubRip"):
        _add_cue(prose, lines, _IN_SRT)
    return prose.text()


def read_vtt(source: str) -> Text:
    """What follows a blank line is a note, a style or the next cue's name."""
    prose = Prose(source, escape_html)
    for lines in _cues(source, "WebVTT"):
        end = next((i for i, line in enumerate(lines) if not line[1]), len(lines))
        _add_cue(prose, lines[:end], _IN_VTT)
    return prose.text()


def _cues(source: str, name: str) -> Iterator[Lines]:
    """The lines from each timing to the next cue's number or timing."""
    lines: Lines | None = None
    for line in _LINE.finditer(source):
        if _TIMING.match(line[1]):
            if lines:
                yield lines[:-1] if _NUMBER.fullmatch(lines[-1][1]) else lines
            lines = []
        elif lines is not None:
            lines.append(line)
    if lines is not None:
        yield lines
    elif not _NO_CUES.fullmatch(source):
        raise InputError(
            f"This is not {name}: no line has a cue's times, with --> between them. "
            "Read it as plain text."
        )


def _add_cue(prose: Prose, lines: Lines, markup: re.Pattern[str]) -> None:
    last = ""
    for line in lines:
        start, end = line.span(1)
        for match in markup.finditer(prose.source, start, end):
            prose.words(start, match.start())
            start, tag = match.end(), (match["tag"] or "").lower()
            if match.lastgroup == "reference":
                prose.reference(*match.span())
            elif match["turn"] or tag == "v":
                prose.blank("\n" if match["turn"] else "\r")
            elif tag in ("rt", "br"):
                prose.tag(tag, closes=match[0].startswith("</"))
            elif tag == "ruby":
                prose.close_all()
        prose.words(start, end)
        prose.close_all()
        prose.blank("\r")
        last = markup.sub("", line[1]).strip() or last
    if _SENTENCE_END.search(last):
        prose.blank("\n")
