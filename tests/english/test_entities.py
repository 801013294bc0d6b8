import gc
import weakref

import pytest
from trees import clause, mentions, referents, resolve

from antecede.english.entities import Entities


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("Edith Marlow", "Marlow", True),
        ("Edith Marlow", "Edith", True),
        ("Edith Marlow", "Dr. Marlow", True),
        ("Edith Marlow", "Mr. Marlow", False),
        ("Edith Marlow", "Clara Marlow", False),
        ("Mr. Ashby", "Mrs. Ashby", False),
        ("Miss Ashby", "Mrs. Ashby", False),
        ("Ashby", "Mrs. Ashby", False),
        ("Brindlewick Ltd", "Brindlewick", True),
        ("World Health Organization", "WHO", True),
        ("New York", "York", False),
    ],
)
def test_name_variants(first, second, same):
    found, entities = mentions(clause(first, "rose") + clause(second, "fell")), Entities()
    assert (entities.meet(found[first]) is entities.meet(found[second])) == same


def test_each_reading_has_its_own_entities():
    found, entities = mentions(clause("Ana", "left") + clause("She", "waved")), Entities()
    assert entities.of(found["She"]) is None
    entity = entities.link(found["She"], found["Ana"])
    assert entities.of(found["She"]) is entities.of(found["Ana"]) is entity
    assert Entities().of(found["Ana"]) is None


def test_entities_keep_no_mention_alive():
    found, entities = mentions(clause("Ana", "left") + clause("She", "waved")), Entities()
    entity = entities.link(found["She"], found["Ana"])
    watched = [weakref.ref(mention) for mention in found.values()]
    del found
    gc.collect()
    assert [mention() for mention in watched] == [None, None]
    assert entities.meet(mentions(clause("Ana", "ran"))["Ana"]) is entity


def test_the_referent_is_the_name_and_not_its_apposition():
    subject = "(NP-SBJ (NP (DT The) (NN baker)) (, ,) (NP (NNP Ivo) (NNP Petrov)) (, ,))"
    assert referents(clause(subject, "left") + clause("He", "waved")) == ["Ivo Petrov"]


def test_a_chain_joins_a_repeated_description():
    result = resolve(
        clause("(NP-SBJ (DT An) (JJ old) (NN clock))", "struck")
        + clause("(NP-SBJ (DT The) (NN clock))", "stopped")
        + clause("It", "fell")
    )
    assert [span.text for span in result.chains[0]] == ["An old clock", "The clock", "It"]
