"""A small picture of who appears with whom: the main people on a ring, joined by lines."""

from collections.abc import Mapping
from math import cos, pi, sin, sqrt

from antecede.analysis.social_network import ties
from antecede.core.errors import counted
from antecede.core.resolution import Resolution
from antecede.report.figures import Figure
from antecede.report.parts import quoted, shortened

_PEOPLE, _DESCRIBED, _LONGEST_NAME = 8, 5, 17
_WIDTH, _HEIGHT, _MARGIN = 320, 230, 32
_Point = tuple[int, int]


def picture(result: Resolution, figures: Mapping[int, Figure]) -> str:
    """It is empty unless three people appear, and some of them together."""
    people = dict([pair for pair in figures.items() if pair[1].person][:_PEOPLE])
    pairs = ties(result, people).most_common() if len(people) > 2 else []
    if not pairs:
        return ""
    points = {index: _on_ring(place / len(people)) for place, index in enumerate(people)}
    most = max(figure.entry.mentions for figure in people.values())
    lines, words = [], []
    for (a, b), shared in pairs:
        (x1, y1), (x2, y2) = points[a], points[b]
        words.append(f"{people[a].name} and {people[b].name}: {counted(shared, 'passage')}")
        lines.append(
            f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" '
            f'stroke-width="{0.5 + min(shared, 8 * shared / pairs[0][1]):.1f}" '
            f'data-between="{people[a].number} {people[b].number}">'
            f"<title>{quoted(words[-1])}</title></line>"
        )
    height = max(y for _, y in points.values()) + _MARGIN
    dots = (_dot(figure, points[index], most) for index, figure in people.items())
    return (
        f'<svg class="picture" viewBox="0 0 {_WIDTH} {height}" role="img" '
        f'aria-label="Most often together. {quoted("; ".join(words[:_DESCRIBED]))}">'
        f"{''.join(lines)}{''.join(dots)}</svg>"
        '<p class="hint">The more passages two people share, the thicker their line.</p>'
    )


def _on_ring(turn: float) -> _Point:
    across, down = _WIDTH / 2 - 56, _HEIGHT / 2 - _MARGIN
    angle = 2 * pi * turn
    return round(_WIDTH / 2 + across * sin(angle)), round(_HEIGHT / 2 - down * cos(angle))


def _dot(figure: Figure, point: _Point, most: int) -> str:
    (x, y), radius = point, round(5 + 8 * sqrt(figure.entry.mentions / most))
    baseline = y - radius - 4 if y < _HEIGHT / 2 else y + radius + 12
    return (
        f"<g {figure.attributes}><title>{quoted(figure.name)}</title>"
        f'<circle cx="{x}" cy="{y}" r="{radius}"/><text x="{x}" y="{baseline}">'
        f"{quoted(shortened(figure.name, _LONGEST_NAME))}</text></g>"
    )
