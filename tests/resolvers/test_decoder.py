"""The reader's decoder on written-out trees, under pointers that the test dictates."""

import re

import numpy as np
import pytest
from trees import clause, document, joined, named_by, noun

from antecede.pipeline import Pipeline
from antecede.resolvers.reader.resolver import ReaderResolver
from antecede.runtime.folder import SHIPPED, ModelFolder
from antecede.runtime.reader.layout import KINDS
from antecede.runtime.reader.reading import Anchor, Reading


class Dictated:
    """`pointers` says where each word points, as {"she": {"John": 0.9}}. The rest is "none"."""

    def __init__(self, tokens, pointers):
        self._tokens, self._pointers = tokens, pointers

    def read(self, text):
        anchors, latest = {}, {}
        for token in self._tokens:
            if re.match("NN|PRP", token.tag) and not token.text.endswith("."):
                own = self._pointers.get(token.text, {})
                pointer = {latest[word]: weight for word, weight in own.items() if word in latest}
                pointer[token.start] = 1 - sum(pointer.values())
                kind = "substance" if token.text == "Rain" else "person"
                kinds = np.eye(len(KINDS), dtype=np.float32)[KINDS.index(kind)]
                titled = re.search(r"Mrs?\. $", text.clean[: token.start])
                start = titled.start() if titled else token.start
                anchors[token.start] = Anchor(start, token.end, 1.0, kinds, pointer, pointer)
                latest[token.text] = token.start
        yield Reading([self._tokens], anchors, {})


def decoded(brackets, **pointers):
    given = document(brackets)
    network = Dictated([token for one in given.sentences for token in one.tokens], pointers)
    resolver = ReaderResolver(network, ModelFolder.open(SHIPPED / "standard").settings)
    return Pipeline("dictated", resolver, resolver.parser, "extended").resolve(given)


def because(*second):
    return joined("because", *second)


def test_the_pointers_choose_between_two_that_fit():
    text = clause("Anna", "thanked", "Mary", because("she", "won"))
    for name in ("Anna", "Mary"):
        assert named_by(decoded(text, she={name: 0.95})) == [name]


@pytest.mark.parametrize(
    ("text", "pointers", "wanted"),
    [
        (clause("John", "thanked", "Mary", because("she", "won")), {"she": {"John": 0.99}}, "Mary"),
        (
            clause(noun("king", "-SBJ"), "thanked", noun("queen"), because("she", "won")),
            {"she": {"king": 0.99}},
            "the queen",
        ),
        (
            clause("Tom", "met", noun("sailors")) + clause("He", "waved"),
            {"He": {"sailors": 0.99}},
            "Tom",
        ),
        (clause("Paul", "rang") + clause("Tom", "blamed", "him"), {"him": {"Tom": 0.99}}, "Paul"),
    ],
)
def test_gender_number_and_binding_overrule_the_pointers(text, pointers, wanted):
    assert named_by(decoded(text, **pointers)) == [wanted]


@pytest.mark.parametrize("pronoun", ["He", "She", "They"])
@pytest.mark.parametrize(("first", "head"), [("Zorvath", "Zorvath"), (noun("nurse"), "nurse")])
def test_an_unknown_name_or_an_occupation_decides_nothing(pronoun, first, head):
    text = clause("Rain", "soaked", first) + clause(pronoun, "ran")
    assert named_by(decoded(text, **{pronoun: {head: 0.97}}))[0].endswith(head)


def test_one_fitting_candidate_is_sure_and_none_is_unresolved():
    (only,) = decoded(clause("Mary", "rang") + clause("She", "waited"), She={"Mary": 0.6}).links
    assert (only.referents[0].text, only.probability >= 0.9) == ("Mary", True)
    (none,) = decoded(clause("John", "rang") + clause("She", "waited"), She={"John": 0.9}).links
    assert (none.status, none.referents) == ("unresolved", ())


def test_a_torn_pointer_gives_no_edit():
    result = decoded(
        clause("Anna", "thanked", "Mary", because("she", "won")), she={"Anna": 0.5, "Mary": 0.49}
    )
    assert result.links[0].referents and not result.edits()


@pytest.mark.parametrize("name", ["Anna", "Mary"])
def test_the_later_pronouns_of_a_run_settle_a_torn_first(name):
    text = clause("Anna", "thanked", "Mary", because("she", "won")) + clause("She", "left")
    result = decoded(text, she={"Anna": 0.5, "Mary": 0.49}, She={"she": 0.5, name: 0.49})
    assert named_by(result) == [name, name]


def test_two_people_become_they():
    text = clause("Anna", "married", "Tom") + clause("They", "moved")
    assert named_by(decoded(text)) == ["Anna + Tom"]


def names_of_clusters(result):
    return sorted(sorted({span.text for span in c.mentions}) for c in result.clusters)


def test_one_wrong_link_does_not_fuse_two_named_people():
    text = clause("Edith", "rang") + clause("Clara", "sang")
    assert names_of_clusters(decoded(text * 3, Clara={"Edith": 0.6})) == [["Clara"], ["Edith"]]


def test_a_nickname_that_the_text_states_joins_two_names():
    known = "(VP (VBN known) (PP (IN as) (NP (NNP Birdie))))"
    stated = clause(f"(NP-SBJ (NP (NNP Edith)) (, ,) {known} (, ,))", "rang")
    later = (clause("Edith", "sat") + clause("Birdie", "sang")) * 3
    assert names_of_clusters(decoded(stated + later)) == [["Birdie", "Edith"]]
    assert len(names_of_clusters(decoded(clause("Edith", "called", "Birdie") + later))) == 2


def test_a_narrators_i_you_and_he_are_three_people():
    i, you = (f"(NP (PRP {word}))" for word in ("I", "you"))
    text = clause("Tom", "rang") + clause(i, "sang") + clause(you, "sat")
    assert names_of_clusters(decoded(text, I={"Tom": 0.9}, you={"I": 0.9})) == []


def test_a_name_is_repeated_without_what_was_said_around_it():
    text = clause("(NP-SBJ (JJ Poor) (JJ old) (NNP Edith))", "rang") + clause("She", "sang")
    assert decoded(text, She={"Edith": 0.99}).rewrite().endswith(". Edith sang.")


def test_a_husband_and_a_wife_stay_apart():
    text = clause("Mr. Ashby", "rang") + clause("Mrs. Ashby", "sang")
    result = decoded(text * 2, Ashby={"Ashby": 0.95})
    assert names_of_clusters(result) == [["Mr. Ashby"], ["Mrs. Ashby"]]
