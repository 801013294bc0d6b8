"""Plot how many of a rewrite's edits are right against how many pronouns it edits.

python benchmarks/edits.py gum-dev.jsonl litbank-dev.jsonl everyday-dev.jsonl > docs/edits.svg

A row has `text`, the [start, end] of its `expletives`, and `chains`. These are lists of mentions,
each with its `span`, its head's `core`, and its `kind`: "noun", "pronoun" (of the third person)
or another. The points go to standard error.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import antecede

LEVELS = (0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.97, None)  # None is the default.
COLOURS = ("#0072b2", "#d55e00", "#007a5a", "#8e4a9e")
Row = Mapping[str, Any]


class Point(NamedTuple):
    edited: float
    right: float


def chain_named_by(referents: Sequence[antecede.Span], row: Row) -> int | None:
    """That of the closest gold mention whose head the referents touch, unless it is a pronoun."""
    start, end = min(span.start for span in referents), max(span.end for span in referents)

    def likeness(found: tuple[int, Row]) -> float:
        first, last = found[1]["span"]
        return float((min(end, last) - max(start, first)) / (max(end, last) - min(start, first)))

    touched = [
        (number, mention)
        for number, chain in enumerate(row["chains"])
        for mention in chain
        if mention["core"][0] < end and start < mention["core"][1]
    ]
    best = max(touched, key=likeness, default=None)
    return best[0] if best and best[1]["kind"] != "pronoun" else None


def judged(row: Row, result: antecede.Resolution) -> Iterator[tuple[int, bool, bool]]:
    """Each labelled pronoun's offset, whether its chain has a noun, and whether we found it."""
    referents = {link.pronoun.start: link.referents for link in result.links}
    yield from ((start, False, False) for start, _ in row["expletives"])
    for number, chain in enumerate(row["chains"]):
        named = any(mention["kind"] == "noun" for mention in chain)
        for mention in chain:
            if mention["kind"] == "pronoun" and mention["span"] not in row["expletives"]:
                said = referents.get(start := mention["span"][0])
                yield start, named, bool(said and chain_named_by(said, row) == number)


def curve(path: Path, pipeline: antecede.Pipeline) -> dict[float | None, Point]:
    counts = {level: Counter[str]() for level in LEVELS}
    with path.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            pronouns = list(judged(row, result := pipeline.resolve(row["text"])))
            for level, count in counts.items():
                edits = result.edits() if level is None else result.edits(min_probability=level)
                starts = {edit.start for edit in edits}
                for start, named, right in pronouns:
                    count["named"] += named
                    if start in starts:
                        count.update(edits=1, edited=named, right=right)
    return {
        level: Point(100 * count["edited"] / count["named"], 100 * count["right"] / count["edits"])
        for level, count in counts.items()
        if count["edits"]
    }


def plot(curves: Mapping[str, Mapping[float | None, Point]]) -> Iterator[str]:
    lowest = 5 * int(min(p.right for points in curves.values() for p in points.values()) // 5)

    def x(edited: float) -> float:
        return round(60 + 4.8 * edited, 1)

    def y(right: float) -> float:
        return round(20 + 280 * (100 - right) / max(5, 100 - lowest), 1)

    yield '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 560 350" width="560" role="img"'
    yield ' font-family="sans-serif" font-size="13" text-anchor="middle">'
    yield "<title>Edits that are right, against pronouns that are edited</title>"
    yield '<rect width="560" height="350" fill="white"/>'
    for tick in range(0, 101, 20):
        yield f'<path d="M{x(tick)} 20V300" stroke="#ddd"/>'
        yield f'<text x="{x(tick)}" y="318">{tick}</text>'
    for tick in range(lowest, 101, 5):
        yield f'<path d="M60 {y(tick)}H540" stroke="#ddd"/>'
        yield f'<text x="44" y="{y(tick) + 4}">{tick}</text>'
    yield '<text x="300" y="340">Pronouns edited (%). A dot marks the default.</text>'
    yield '<text transform="translate(18 160) rotate(-90)">Edits right (%)</text>'
    for number, (name, points) in enumerate(curves.items()):
        colour, usual = COLOURS[number % len(COLOURS)], points[None]
        line = " ".join(f"{x(p.edited)},{y(p.right)}" for p in sorted(points.values()))
        yield f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>'
        yield f'<circle cx="{x(usual.edited)}" cy="{y(usual.right)}" r="5" fill="{colour}"/>'
        yield f'<text x="110" y="{285 - 18 * number}" fill="{colour}">{escape(name)}</text>'
    yield "</svg>"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--resolver", default="standard")
    arguments = parser.parse_args()
    loaded = antecede.load(arguments.resolver)
    measured = {path.stem: curve(path, loaded) for path in arguments.sets}
    for stem, own in measured.items():
        for least, point in own.items():
            shown = "default" if least is None else least
            print(
                f"{stem}, {shown}: {point.edited:.1f} edited, {point.right:.1f} right",
                file=sys.stderr,
            )
    print("\n".join(plot(measured)))
