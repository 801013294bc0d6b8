"""What `accurate` shows its reasoner and its blend, on written-out trees."""

import numpy as np
import pytest
from trees import clause, document, joined, mentions, noun

from antecede.resolvers.stored.accurate import (
    COMBINATION_PRIOR,
    cloze_of,
    combination_features,
)
from antecede.resolvers.stored.decoder import RankedEntity
from antecede.resolvers.stored.dispute import Dispute


def dispute(tree, pronoun, *words):
    found = mentions(tree)
    nouns = [found[some] for some in words]
    return Dispute(found[pronoun], [RankedEntity(one, one, [], 0.5) for one in nouns], nouns)


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [
        ("old red van", "tall gate", ("the van", "the gate")),
        ("red van", "blue van", ("the red van", "the blue van")),
    ],
)
def test_the_reasoner_sees_heads_unless_they_are_alike(first, second, shown):
    tree = clause(noun(first, "-SBJ"), "hit", noun(second), joined("because", "it", "rolled"))
    cloze = cloze_of(dispute(tree, "it", f"the {first}", f"the {second}"), document(tree).text)
    assert (cloze.candidates, cloze.after) == (shown, " rolled.")


def test_the_blend_knows_a_noun_that_lies_inside_its_rival():
    both = f"(NP-SBJ {noun('cooks')} (CC and) {noun('maids')})"
    tree = clause(both, "came") + clause("They", "ate")
    found = dispute(tree, "They", "the cooks and the maids", "the maids")
    columns = dict(zip(COMBINATION_PRIOR, combination_features(found, np.ones(2)).T, strict=True))
    assert [list(columns[name]) for name in ("group", "inside_rival", "reasoner_schema")] == [
        [1, 0],
        [0, 1],
        [0, 0],
    ]
