"""The cast list: who and what appears, how often, and where."""

from collections import Counter
from collections.abc import Mapping, Sequence

from antecede.core.cast import NARRATOR, UNNAMED, spelling
from antecede.core.errors import counted
from antecede.core.resolution import Resolution
from antecede.report.figures import Figure
from antecede.report.parts import as_json, asset, quoted, shortened
from antecede.report.picture import picture

_PEOPLE, _THINGS, _CELLS, _LONGEST_HEADING = 10, 5, 200, 90
_ELSEWHERE = (
    '<p class="hint">The report that <code>antecede resolve FILE --format html</code> writes lets '
    "you merge, split and rename these rows.</p>"
)


def cast_panel(
    result: Resolution, figures: Mapping[int, Figure], document: int, *, editable: bool
) -> str:
    """Of the entities that have only pronouns, it lists just the people who have a colour."""
    listed = [f for f in figures.values() if f.name != UNNAMED or (f.person and f.coloured)]
    bearers = Counter(key for f in listed for key in set(map(spelling, f.entry.names)))
    people, things = list[str](), list[str]()
    for figure in listed:
        row = _row(figure, len(result.text))
        button = _edit_button(figure, bearers) if editable and figure.name != UNNAMED else ""
        (people if figure.person else things).append(f"<li>{row}{button}</li>")
    panels = [
        ("Chapters", _chapters(result, document), False),
        ("People", _list(people, _PEOPLE), True),
        ("Who appears with whom", picture(result, figures), True),
        ("Places, groups and things", _list(things, _THINGS), not people),
    ]
    shown = "".join(
        f"<details{' open' * opened}><summary>{title}</summary>{content}</details>"
        for title, content, opened in panels
        if content
    )
    tools = asset("search.html") + (asset("changes.html") if editable else "")
    hint = _ELSEWHERE if not editable and any(f.entry.kind for f in listed) else ""
    content = f'<div class="tools">{tools}</div>{shown}{hint}'
    return shown and f'<div class="cast" id="cast-{document}">{content}</div>'


def _chapters(result: Resolution, document: int) -> str:
    links = "".join(
        f'<li><a href="#chapter-{document}-{number}">'
        f"{quoted(shortened(heading.text, _LONGEST_HEADING))}</a></li>"
        for number, heading in enumerate(result._chapters, 1)
    )
    return links and f'<ol class="chapters">{links}</ol>'


def _list(rows: Sequence[str], first: int) -> str:
    shown, rest = "".join(rows[:first]), "".join(rows[first:])
    more = f'<details class="more"><summary>{len(rows) - first:,} more</summary><ul>{rest}</ul>'
    return (shown and f"<ul>{shown}</ul>") + (rest and f"{more}</details>")


def _row(figure: Figure, length: int) -> str:
    entry = figure.entry
    cells = sorted({span.start * _CELLS // length for span in figure.cluster.mentions})
    counts = counted(entry.mentions, "mention")
    counts += f", {counted(entry.quotes, 'quotation')}" if entry.quotes else ""
    where = f"from {cells[0] * 100 // _CELLS}% to {(cells[-1] + 1) * 100 // _CELLS}% of the text"
    return (
        f'<button type="button" {figure.attributes} aria-pressed="false">'
        f'<span class="name" data-number="{figure.number}">{quoted(figure.name)}</span> '
        f'<span class="count">{counts}</span> '
        f'<span class="others">{quoted(entry.other_names)}</span>'
        f'<svg class="strip" viewBox="0 0 {_CELLS} 1" preserveAspectRatio="none" '
        f'role="img" aria-label="{where}">'
        f'<path d="{"".join(f"M{x} 0h1v1h-1z" for x in cells)}"/></svg></button>'
    )


def _edit_button(figure: Figure, bearers: Mapping[str, int]) -> str:
    """A correction binds every use of a row's names. So it takes none that other rows have too,
    and of a row's descriptions only the first: "the man" is seldom one man throughout.
    """
    title, *others = figure.entry.names
    named = "name" in figure.cluster._forms
    own = [n for n in others if n == NARRATOR or (named and bearers[spelling(n)] == 1)]
    row = {"names": [title, *others], "own": [title, *own]}
    return (
        f'<button type="button" class="edit" data-row="{as_json(row)}" '
        f'aria-label="Edit {quoted(title)}">Edit</button>'
    )
