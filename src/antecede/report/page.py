"""Whole pages that load nothing: the report of one or more documents, and a notebook's view."""

import shutil
from functools import cached_property
from html import escape
from tempfile import SpooledTemporaryFile
from typing import TextIO

from antecede.core.resolution import Resolution
from antecede.report.parts import SCRIPTS, STYLES, asset, quoted, shortened
from antecede.report.section import section

_IN_MEMORY, _OPEN_CONTENTS, _NAMED_IN_TITLE = 20_000_000, 20, 2


class Report:
    """Takes documents in turn. They wait for `write`, since the title and contents come first."""

    def __init__(self) -> None:
        self._documents: list[tuple[str, str]] = []  # each one's name, and how it opens

    @cached_property
    def _sections(self) -> SpooledTemporaryFile[str]:
        return SpooledTemporaryFile(_IN_MEMORY, "w+", encoding="utf-8")

    def add(self, name: str, result: Resolution, min_probability: float | None) -> None:
        opening = shortened(result.text, 60) or "(empty)"
        self._add(name or opening, opening, section(result, min_probability))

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
        stream.write(f"{_start(title)}<h1>{quoted(title)}</h1>{asset('key.html')}")
        if len(self._documents) > 1:
            stream.write(self._contents() + self._heading(1))
        with self._sections as sections:
            sections.seek(0)
            shutil.copyfileobj(sections, stream)
        stream.write(_end())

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
        state = " open" * (len(self._documents) <= _OPEN_CONTENTS)
        return (
            f'<nav id="contents" aria-label="Contents"><details{state}>'
            f"<summary>Contents</summary><ol>{items}</ol></details></nav>\n"
        )


def notebook_view(result: Resolution) -> str:
    """In a frame, so that neither the notebook's styles nor ours reach the other."""
    page = _start("antecede") + asset("key.html") + section(result) + _end()
    height = min(600, 260 + len(result.text) + 34 * result.text.count("\n"))
    return (
        f'<iframe title="antecede" sandbox="allow-scripts" srcdoc="{escape(page)}" '
        f'style="width:100%;height:{height}px;border:0"></iframe>'
    )


def _start(title: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{quoted(title)}</title><link rel="icon" href="data:,">\n'
        f'<style>{"".join(map(asset, STYLES))}</style></head><body class="report"><main>\n'
    )


def _end() -> str:
    scripts = "".join(f'<script type="module">{asset(name)}</script>' for name in SCRIPTS)
    return f"{asset('controls.html')}</main>{scripts}</body></html>\n"
