"""The cast list: who and what appears, how often, and where."""

from collections.abc import Sequence

from antecede.core.cast import UNNAMED
from antecede.report.figures import Figure
from antecede.report.parts import counted, quoted

_PEOPLE, _THINGS, _CELLS = 10, 5, 200


def cast_list(figures: Sequence[Figure], length: int, picture: str) -> str:
    """Of the entities that have only pronouns, it lists just the people who have a colour."""
    listed = [f for f in figures if f.name != UNNAMED or (f.person and f.coloured)]
    people, things = ([f for f in listed if f.person is wanted] for wanted in (True, False))
    panels = [
        ("People", _rows(people, _PEOPLE, length), True),
        ("Who appears with whom", picture, True),
        ("Places, groups and things", _rows(things, _THINGS, length), not people),
    ]
    shown = "".join(
        f"<details{' open' * opened}><summary>{title}</summary>{content}</details>"
        for title, content, opened in panels
        if content
    )
    return shown and f'<div class="cast">{shown}</div>'


def _rows(figures: Sequence[Figure], first: int, length: int) -> str:
    rows = [_row(figure, length) for figure in figures]
    shown, rest = "".join(rows[:first]), "".join(rows[first:])
    more = f'<details class="more"><summary>{len(rows) - first:,} more</summary><ul>{rest}</ul>'
    return (shown and f"<ul>{shown}</ul>") + (rest and f"{more}</details>")


def _row(figure: Figure, length: int) -> str:
    cells = sorted({span.start * _CELLS // length for span in figure.cluster.mentions})
    counts = counted(figure.mentions, "mention")
    counts += f", {counted(figure.quotations, 'quotation')}" if figure.quotations else ""
    where = f"from {cells[0] * 100 // _CELLS}% to {(cells[-1] + 1) * 100 // _CELLS}% of the text"
    return (
        f'<li><button type="button" {figure.attributes} aria-pressed="false">'
        f'<span class="name" data-number="{figure.number}">{quoted(figure.name)}</span> '
        f'<span class="count">{counts}</span>'
        f'<svg class="strip" viewBox="0 0 {_CELLS} 1" preserveAspectRatio="none" '
        f'role="img" aria-label="{where}">'
        f'<path d="{"".join(f"M{x} 0h1v1h-1z" for x in cells)}"/></svg></button></li>'
    )
