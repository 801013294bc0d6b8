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
