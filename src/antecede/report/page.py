"""Whole pages that load nothing: the report of one or more documents, and a notebook's view."""

import shutil
from functools import cached_property
from html import escape
from tempfile import SpooledTemporaryFile
from typing import TextIO

from antecede.core.cast import Cast
from antecede.core.resolution import Resolution
from antecede.report.parts import SCRIPTS, STYLES, as_json, asset, quoted, shortened, verbatim
from antecede.report.section import section

CAST_FILE = "cast.csv"
_IN_MEMORY, _NAMED_IN_TITLE = 20_000_000, 2
# One module, since modules that are written into a page cannot import each other.
_EDITOR = ("corrections.js", "rows.js", "editing.js", "saving.js")


class Report:
    """Takes documents in turn. They wait for `write`, since the title and contents come first.

    The cast can be corrected if there is a `command`, which makes the report again from CAST_FILE.
    """

    def __init__(self, command: str = "") -> None:
        self._command = command
        self._cast: Cast = ()  # the corrections that the results already have
        self._documents: list[tuple[str, str]] = []  # each one's name, and how it opens

    @cached_property
    def _sections(self) -> SpooledTemporaryFile[str]:
        return SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8")

    def add(self, name: str, result: Resolution, min_probability: float | None) -> None:
        opening = shortened(result.text, 60) or "(empty)"
        number, self._cast = len(self._documents) + 1, result._cast
        content = section(result, min_probability, document=number, editable=bool(self._command))
        self._add(name or opening, opening, content)

    def add_failure(self, name: str, message: str) -> None:
        self._add(name, "(failed)", f'<p class="error">{quoted(message)}</p>\n')

    def _add(self, name: str, opening: str, content: str) -> None:
        self._documents.append((name, opening))
        if len(self._documents) > 1:  # The first has a heading only if others follow.
            self._sections.write(self._heading(len(self._documents)))
        self._sections.write(content)

    def _heading(self, number: int) -> str:
        return (
            f'<div class="heading"><h2 id="document-{number}">'
            f"{number}. {quoted(self._documents[number - 1][0])}</h2>"
            '<a href="#contents">Contents</a></div>\n'
        )

    def write(self, stream: TextIO) -> None:
        title = self._title()
        styles = f"<style>{asset('editor.css')}</style>" if self._command else ""
        stream.write(f"{_start(title, styles)}<h1>{quoted(title)}</h1>{asset('key.html')}")
        if len(self._documents) > 1:
            stream.write(self._contents() + self._heading(1))
        with self._sections as sections:
            sections.seek(0)
            shutil.copyfileobj(sections, stream)
        stream.write(_end(self._editor() if self._command else ""))

    def _editor(self) -> str:
        cast = as_json([character._asdict() for character in self._cast])
        command = verbatim(self._command)
        dialogs = asset("editor.html").format(cast=cast, file=CAST_FILE, command=command)
        script = "".join(map(asset, _EDITOR))
        return f'{dialogs}<script type="module">{script}</script>'

    def _title(self) -> str:
        names = [name for name, _ in self._documents[:_NAMED_IN_TITLE]]
        rest = len(self._documents) - len(names)
        return "; ".join(names) + (f" and {rest:,} more" if rest else "") or "No documents"

    def _contents(self) -> str:
        items = "".join(
            f'<li><a href="#document-{number}">{quoted(name)}</a> '
            f'<span class="count">{quoted(opening)}</span></li>'
            for number, (name, opening) in enumerate(self._documents, 1)
        )
        return f'<nav id="contents" aria-label="Contents"><b>Contents</b><ol>{items}</ol></nav>\n'


def notebook_view(result: Resolution) -> str:
    """In a frame, so that neither the notebook's styles nor ours reach the other."""
    base = '<base href="about:srcdoc">'  # or a link to a chapter would load the notebook's address
    page = _start("antecede", base) + asset("key.html") + section(result) + _end()
    height = min(600, 260 + len(result.text) + 34 * result.text.count("\n"))
    return (
        f'<iframe title="antecede" sandbox="allow-scripts" srcdoc="{escape(page)}" '
        f'style="width:100%;height:{height}px;border:0"></iframe>'
    )


def _start(title: str, head: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{quoted(title)}</title><link rel="icon" href="data:,">\n'
        f'<style>{"".join(map(asset, STYLES))}</style>{head}</head><body class="report"><main>\n'
    )


def _end(editor: str = "") -> str:
    scripts = "".join(f'<script type="module">{asset(name)}</script>' for name in SCRIPTS)
    return f"{asset('controls.html')}{editor}</main>{scripts}</body></html>\n"
