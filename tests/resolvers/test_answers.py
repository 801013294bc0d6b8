"""A resolver returns its answers, and leaves what it reads as it was."""

from dataclasses import fields

import pytest
from released.freeze import HERE
from trees import clause, document, joined, noun

from antecede.catalogue import make_resolver
from antecede.core.mention import mentions_in
from antecede.english.mentions import read_passages
from antecede.resolvers.base import Discourse

NAMES = ("lrc", "hobbs", "most-recent", "bfp", "cot", "random", "sieve", "baseline-ranker")
STORY = (
    clause("Susan", "thanked", "Henry", joined("because", "he", "helped"))
    + clause("She", "sold", noun("kiln"))
    + clause("It", "cracked")
)


@pytest.mark.parametrize("name", [*NAMES, "combined", pytest.param(str(HERE / "fast"), id="trees")])
def test_the_same_passages_can_be_resolved_again(name):
    story, resolver = document(STORY), make_resolver(name)
    passages = list(read_passages(story.text, story.sentences))

    def state():
        return [[getattr(m, field.name) for field in fields(m)] for m in mentions_in(passages)]

    before = state()
    for _ in range(2):
        answers = resolver.resolve(Discourse(story.text, passages))
        entities = [answer.entity for answer in answers]
        named = [(e.names or e.descriptions)[0].tokens[-1].text for e in entities]
        assert named == ["Henry", "Susan", "kiln"]
        assert [entity.size for entity in entities] == [2, 2, 2]
        assert state() == before
