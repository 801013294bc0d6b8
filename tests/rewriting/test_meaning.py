"""Edits that would change what a text says, on written-out trees."""

import pytest
from trees import clause, resolve

THEY_REST = clause("They", "rested")
PATIENTS = "(NP (NNS Patients))"


def last_sentence(brackets):
    return resolve(brackets).rewrite().split(". ")[-1]


@pytest.mark.parametrize(
    ("modifier", "wanted"),
    [
        ("(PP (IN with) (NP (NN gout)))", "Patients with gout rested."),
        ("(SBAR (WHNP (WP who)) (S (VP (VBD smoked))))", "Patients who smoked rested."),
        ("(, ,) (SBAR (WHNP (WP who)) (S (VP (VBD smoked)))) (, ,)", "Patients rested."),
        (f"(PP (IN with) (NP {'(JJ bad) ' * 7} (NN gout)))", "They rested."),
    ],
)
def test_a_restriction_is_kept_and_a_long_one_means_no_edit(modifier, wanted):
    habit = f"(S (NP-SBJ {PATIENTS} {modifier}) (VP (VBP come)) (. .))"
    assert last_sentence(habit + THEY_REST) == wanted


def test_those_who_did_something_once_are_definite_the_second_time():
    event = clause(f"(NP-SBJ {PATIENTS} (PP (IN with) (NP (NN gout))))", "came")
    assert last_sentence(event + THEY_REST) == "The patients rested."


def test_a_nationality_keeps_its_capital():
    habit = "(S (NP-SBJ (JJ French) (NNS cooks)) (VP (VBP travel)) (. .))"
    assert last_sentence(habit + clause("Ana", "met", "them")) == "Ana met French cooks."


def test_an_object_her_is_no_possessive():
    text = clause("Judith", "rang") + clause("Anton", "lent", "her", "(NP (NN money))")
    assert last_sentence(text) == "Anton lent Judith money."


def test_a_contraction_that_could_be_either_verb_stays():
    cut = "(S (NP-SBJ (PRP She)) (VP (MD 'd) (VP (VB cut) (NP (NN wood)))) (. .))"
    assert last_sentence(clause("Ana", "rang") + cut) == "Ana'd cut wood."


@pytest.mark.parametrize("who", ["(NNP Leo)", "(PRP me)"])
def test_an_it_that_identifies_someone_stays(who):
    text = clause("(NP-SBJ (DT The) (NN phone))", "rang") + clause("It", "was", f"(NP-PRD {who})")
    assert last_sentence(text).startswith("It was")


@pytest.mark.parametrize(
    "subject",
    [
        "(DT The) (NN whe) (NN wheel)",
        "(DT The) (NN wheel) (NN wheel)",
        "(DT The) (-LRB- -LRB-) (NN wheel)",
    ],
)
def test_a_broken_phrase_is_not_repeated(subject):
    assert last_sentence(clause(f"(NP-SBJ {subject})", "turned") + clause("It", "broke")) == (
        "It broke."
    )


@pytest.mark.parametrize(
    ("subject", "wanted"),
    [
        ("(DT The) (NN theme)", "The theme changed."),
        ("(NN z)", "z changed."),
        ("(NNP max_size)", "max_size changed."),
    ],
)
def test_an_identifier_keeps_its_case_at_the_start_of_a_sentence(subject, wanted):
    first = clause("Ana", "chose", f"(NP {subject})")
    assert last_sentence(first + clause("It", "changed")) == wanted


def test_a_name_keeps_the_capital_of_its_adjective():
    name = "(NP-SBJ (JJ International) (NNP Tide) (NNP Calendar))"
    rewritten = last_sentence(clause(name, "appeared") + clause("Ana", "bought", "it"))
    assert rewritten == "Ana bought International Tide Calendar."


@pytest.mark.parametrize(
    "text",
    [
        "Ana: I like the new button.\nTom: Yes, it's it's very handy.",
        "Ana: I like the new button.\nTom: No, it's.",
        "We sped up web.parse() and web.split(), so they are quick.",
    ],
)
def test_a_false_start_and_a_part_of_a_call_are_left(load, text):
    assert load("standard").resolve(text).rewrite(min_probability=0) == text


def test_the_last_name_of_a_pair_is_copied_whole(load):
    text = "The plan came from Okafor and Jerry Lindqvist. They drew the map."
    rewritten = load("standard").resolve(text).rewrite(min_probability=0)
    assert rewritten.endswith("Okafor and Jerry Lindqvist drew the map.")
