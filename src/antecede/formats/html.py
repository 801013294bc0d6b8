"""A result as one self-contained page. The markup is made here, so no script counts offsets."""

import re
from collections.abc import Iterator
from html import escape
from importlib.resources import files

from antecede.core.resolution import Link, Resolution
from antecede.core.text import Span
from antecede.formats.display import printable, referent_words, without_controls

_LONG_TEXT, _CAST, _STRIP, _BLOCK = 3000, 24, 200, 3000
KEY = (
    '<p class="key">A number marks each entity. <span class="sample sure">Pronoun</span> · '
    '<span class="sample doubtful">doubtful</span> · <span class="none">refers to nothing</span>. '
    "Point at one, or tab to it, to see more.</p>"
)


def asset(name: str) -> str:
    return files("antecede.formats").joinpath(name).read_text(encoding="utf-8")


def page_start(title: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<title>{_quoted(title)}</title><link rel="icon" href="data:,">'
        f"<style>{asset('report.css')}</style></head><body>{KEY}\n"
    )


def page_end() -> str:
    tip = '<div id="tip" role="tooltip" hidden></div>'
    return f"{tip}<script>{asset('report.js')}</script></body></html>\n"


def error_section(message: str) -> str:
    return f'<p class="error">{_quoted(message)}</p>\n'


def notebook_view(result: Resolution) -> str:
    """In a frame, so that neither the notebook's styles nor ours reach the other."""
    page = page_start("antecede") + section(result, "", 0.5) + page_end()
    height = min(600, 130 + len(result.text) // 3 + 34 * result.text.count("\n"))
    return (
        f'<iframe title="antecede" sandbox="allow-scripts" srcdoc="{escape(page)}" '
        f'style="width:100%;height:{height}px;border:0"></iframe>'
    )


def section(result: Resolution, title: str, min_probability: float) -> str:
    heading = f"<h1>{_quoted(title)}</h1>" if title else ""
    cast = "".join(_cast(result)) if len(result.text) > _LONG_TEXT else ""
    body = "".join(_marked_text(result.text, _tags(result, min_probability)))
    return f'<section>{heading}{cast}<div class="text"><div>{body}</div></div></section>\n'


def _quoted(text: str) -> str:
    return escape(printable(text))


def _hue(number: int) -> str:
    return f'style="--hue:{(number * 137 + 73) % 360}"'  # The golden angle keeps neighbours apart.


def _name(result: Resolution, number: int) -> str:
    return _quoted(next(iter(result.entities[number - 1].names), "(unnamed)"))


def _note(link: Link) -> str:
    sure = "" if link.probability is None else f", {min(link.probability, 0.99):.0%} sure"
    return _quoted(f"{link.pronoun.text} → {referent_words(link)}{sure}")


def _tags(result: Resolution, min_probability: float) -> dict[Span, str]:
    tags = {
        span: f'class="none" tabindex="0" data-note="Non-referring: {_quoted(reason)}"'
        for span, reason in result._marks
    }
    entities = {}
    for number, chain in enumerate(result.chains, 1):
        name = _name(result, number)
        for span in chain:
            entities[span] = f'data-n="{number}" {_hue(number)}'
            tags[span] = f'class="m" {entities[span]} data-note="{name}"'
    for link in result.links:
        doubtful = link.probability is not None and link.probability < min_probability
        kind = "none" if link.status == "nonreferential" else "m"
        kind = "doubtful" if doubtful or link.status == "unresolved" else kind
        entity = entities.get(link.pronoun, "")
        tags[link.pronoun] = f'class="p {kind}" tabindex="0" {entity} data-note="{_note(link)}"'
    return tags


def _marked_text(source: str, tags: dict[Span, str]) -> Iterator[str]:
    """Nest the spans, in blocks that the browser lays out only when they come into view."""
    open_ends: list[int] = []
    done = block_start = 0

    def plain(end: int) -> Iterator[str]:
        nonlocal done, block_start
        words, done = escape(without_controls(re.sub("\r(?!\n)|\f", "\n", source[done:end]))), end
        if not open_ends and end - block_start > _BLOCK and "\n" in words:
            words, block_start = words.replace("\n", "\n</div><div>", 1), end
        yield words

    ordered = sorted(tags, key=lambda span: (span.start, -span.end))
    for span in [*ordered, Span(len(source), len(source), "")]:
        while open_ends and open_ends[-1] <= span.start:
            yield from plain(open_ends[-1])
            open_ends.pop()
            yield "</span>"
        yield from plain(span.start)
        if span.text:
            yield f"<span {tags[span]}>"
            open_ends.append(min([span.end, *open_ends[-1:]]))


def _cast(result: Resolution) -> Iterator[str]:
    """The most mentioned entities, each with a strip that shows where it appears."""
    numbers = [n for n, entity in enumerate(result.entities, 1) if entity.names]
    numbers = sorted(numbers, key=lambda n: -len(result.chains[n - 1]))[:_CAST]
    yield '<h2>Who and what appears where</h2><ol class="cast">'
    for number in numbers:
        chain = result.chains[number - 1]
        cells = sorted({span.start * _STRIP // len(result.text) for span in chain})
        where = (
            f"From {cells[0] * 100 // _STRIP}% to {(cells[-1] + 1) * 100 // _STRIP}% of the text"
        )
        yield (
            f'<li {_hue(number)}><span><span class="m" data-n="{number}">{_name(result, number)}'
            f'</span> <span class="count">{len(chain)} mentions</span></span>'
            f'<svg viewBox="0 0 {_STRIP} 1" preserveAspectRatio="none" '
            f'role="img" aria-label="{where}">'
            f'<path d="{"".join(f"M{x} 0h1v1h-1z" for x in cells)}"/></svg></li>'
        )
    yield "</ol>"
