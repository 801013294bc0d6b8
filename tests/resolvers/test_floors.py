"""Each shipped reader's accuracy, on the tenth of our passages that is kept for development.

No network has learned from those passages, and no decoder is fitted on them.
"""

from functools import cache
from itertools import combinations
from pathlib import Path

import pytest

from antecede.formats.marked import read_marked

PASSAGES = Path(__file__).parents[2] / "passages"
ACCURATE = pytest.param("accurate", marks=pytest.mark.slow)


@pytest.fixture(scope="module")
def answers(load):
    @cache
    def answers(name, folder="targeted"):
        files = sorted((PASSAGES / folder).glob("*.txt"))
        read = (one for path in files for one in read_marked(path.read_text("utf-8"), path.name))
        passages = [one for one in read if one.anchors][::10]
        return [(one, load(name).resolve(one.source)) for one in passages]

    return answers


def entity_of(span, passage):
    """That of the last anchor within it."""
    return [None, *(own for end, own in passage.anchors if span.start < end <= span.end)][-1]


def referents(passage, result, links=None):
    """For each pronoun whose entity has a noun: whether its referent is one of those."""
    entities, pronouns = dict(passage.anchors), {link.pronoun.end for link in result.links}
    for link in result.links if links is None else links:
        entity = entities.get(link.pronoun.end)
        ends = [end for end, own in entities.items() if own == entity and end not in pronouns]
        if entity and ends:
            yield any(span.start < end <= span.end for span in link.referents for end in ends)


def edits(passage, result):
    edited = {edit.start for edit in result.edits()}
    return referents(passage, result, [one for one in result.links if one.pronoun.start in edited])


def speakers(passage, result):
    found = {quote.quote.start: quote.speaker for quote in result.quotes}
    for start, _, entity in passage.quotes:
        yield bool(found.get(start)) and entity_of(found[start], passage) == entity


def pairs(passage, result):
    """For each two mentions that are one entity's, by the labels or by us: whether both say so."""
    ours = {span.end: k for k, cluster in enumerate(result.clusters) for span in cluster.mentions}
    for (one, its), (other, others) in combinations(passage.anchors, 2):
        labelled, found = its == others != 0, ours.get(one, -1) == ours.get(other, -2)
        if labelled or found:
            yield labelled == found


def share(verdicts, answers, least):
    right = [one for pair in answers for one in verdicts(*pair)]
    assert len(right) >= least
    return sum(right) / len(right)


FLOORS = {
    "standard": {referents: 0.92, speakers: 0.88, pairs: 0.75},
    "accurate": {referents: 0.92, speakers: 0.88, pairs: 0.75},
    "fast": {referents: 0.83, speakers: 0.85, pairs: 0.64},
}


@pytest.mark.parametrize("verdicts", [referents, speakers, pairs])
@pytest.mark.parametrize("name", ["standard", "fast", ACCURATE])
def test_floor(answers, name, verdicts):
    assert share(verdicts, answers(name), least=40) >= FLOORS[name][verdicts]


def test_the_small_readers_edits_are_about_as_often_right(answers):
    small, large = (share(edits, answers(name), least=100) for name in ("fast", "standard"))
    assert small >= large - 0.01


@pytest.mark.slow
def test_the_reasoner_gains_on_sentences_that_need_sense(answers):
    blended, alone = (share(referents, answers(n, "twins"), 500) for n in ("accurate", "standard"))
    assert blended > alone + 0.02
