"""The decoder's links, under pointers that the test dictates."""

import pytest
from dictated import decoded
from hypothesis import given
from hypothesis import strategies as st
from trees import named_by


@pytest.mark.parametrize("name", ["Anna", "Mary"])
def test_the_pointers_choose_between_two_that_fit(name):
    assert named_by(decoded("Anna thanked Mary because she won.", she={name: 0.95})) == [name]


@pytest.mark.parametrize(
    ("text", "pointers", "wanted"),
    [
        ("John thanked Mary because she won.", {"she": {"John": 0.9, "Mary": 0.09}}, "Mary"),
        ("The king met the queen. She won.", {"She": {"king": 0.9, "queen": 0.09}}, "the queen"),
        ("Tom met the sailors. He waved.", {"He": {"sailors": 0.9, "Tom": 0.09}}, "Tom"),
        ("Paul rang. Tom blamed him.", {"him": {"Tom": 0.9, "Paul": 0.09}}, "Paul"),
        ("John rang. She waited.", {"She": {"John": 0.9}}, ""),
    ],
)
def test_gender_number_and_binding_overrule_the_pointers(text, pointers, wanted):
    assert named_by(decoded(text, **pointers)) == [wanted]


@pytest.mark.parametrize("pronoun", ["He", "She", "They"])
@pytest.mark.parametrize("noun", ["Zorvath", "the nurse"])
def test_an_unknown_name_or_an_occupation_decides_nothing(pronoun, noun):
    result = decoded(
        f"The rain soaked {noun}. {pronoun} ran.", **{pronoun: {noun.split()[-1]: 0.97}}
    )
    assert named_by(result) == [noun]


def test_a_torn_pointer_gives_no_edit():
    result = decoded("Anna thanked Mary because she won.", she={"Anna": 0.5, "Mary": 0.49})
    assert result.links[0].referents and not result.edits()


def test_a_link_is_no_surer_than_the_one_that_it_leans_on():
    text = "Anna thanked Mary because she won. She left."
    torn, sure = (
        decoded(text, she={"Anna": share, "Mary": 0.99 - share}, She={"she": 0.99}).links[1]
        for share in (0.5, 0.98)
    )
    assert torn.probability < 0.7 and torn.probability < sure.probability - 0.1


@pytest.mark.parametrize("name", ["Anna", "Mary"])
def test_the_later_pronouns_of_a_run_settle_a_torn_first(name):
    text = "Anna thanked Mary because she won. She left."
    result = decoded(text, she={"Anna": 0.5, "Mary": 0.49}, She={"she": 0.5, name: 0.49})
    assert named_by(result) == [name, name]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Anna married Tom. They moved.", "Anna + Tom"),
        ("Anna showed Tom the nurse. They moved.", ""),
        ("What is the tea?\n\nWhat is the diet?\n\nHow differed they?", "the tea + the diet"),
    ],
)
def test_they_can_be_two_phrases(text, wanted):
    assert named_by(decoded(text)) == [wanted]


def test_a_name_is_repeated_without_what_was_said_around_it():
    assert (
        decoded("Poor Edith rang. She sang.", She={"Edith": 0.99}).rewrite().endswith("Edith sang.")
    )


LINE = 'Anna Tom Mr. Ashby the nurse she he they I you his met said because , . ? "'
WORDS = [*LINE.split(), "\n\n"]


@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=40),
    st.dictionaries(st.sampled_from(WORDS), st.sampled_from(WORDS), max_size=6),
)
def test_any_pointers_give_clusters_that_share_no_mention(words, links):
    text = "Anna " + " ".join(words)
    result = decoded(text, **{word: {other: 0.9} for word, other in links.items()})
    mentions = [span for cluster in result.clusters for span in cluster.mentions]
    assert len(mentions) == len(set(mentions))
    for link in result.links:
        assert link.cluster is None or link.pronoun in result.clusters[link.cluster].mentions
        assert link.probability is None or 0 <= link.probability <= 1
