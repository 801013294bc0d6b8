"""Each shipped model's accuracy on the tenth of passages/everyday that none was trained on."""

from pathlib import Path

import pytest

from antecede.formats.marked import read_marked

EVERYDAY = Path(__file__).parents[2] / "passages" / "everyday"


@pytest.fixture(scope="module")
def passages():
    files = sorted(EVERYDAY.glob("*.txt"))
    read = (one for path in files for one in read_marked(path.read_text("utf-8"), path.name))
    return [one for one in read if one.anchors][::10]


def verdicts(result, passage):
    """For each pronoun whose entity has another mention: whether its referent is one of those."""
    entities, pronouns = dict(passage.anchors), {link.pronoun.end for link in result.links}
    for link in result.links:
        entity = entities.get(link.pronoun.end)
        ends = [end for end, own in entities.items() if own == entity and end not in pronouns]
        if entity and ends:
            yield any(span.start < end <= span.end for span in link.referents for end in ends)


@pytest.mark.parametrize(
    ("name", "floor"),
    [("fast", 0.68), ("standard", 0.9), pytest.param("accurate", 0.9, marks=pytest.mark.slow)],
)
def test_referents(load, passages, name, floor):
    right = [one for p in passages for one in verdicts(load(name).resolve(p.source), p)]
    assert len(right) > 600
    assert sum(right) / len(right) >= floor
