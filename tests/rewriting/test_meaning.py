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
