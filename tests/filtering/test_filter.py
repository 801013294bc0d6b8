import pytest
from trees import clause, mentions, referents

from antecede.filtering import karttunen
from antecede.filtering.marks import mark_under
from antecede.filtering.published import Attributes, attributes_of

VAN = "(NP (DT a) (NN van))"
RENT = f"(VP (VB rent) {VAN})"
TO_RENT = f"(S (VP (TO to) {RENT}))"
THAT = f"(SBAR (IN that) (S (NP-SBJ (NNP Bo)) (VP (VBD rented) {VAN})))"


def ann(predicate):
    return f"(S (NP-SBJ (NNP Ann)) {predicate} (. .))"


def denied(verb, complement):
    return ann(f"(VP (VBD did) (RB not) (VP (VB {verb}) {complement}))")


@pytest.mark.parametrize(
    ("tree", "words", "mark"),
    [
        (ann(f"(VP (VBD rented) {VAN})"), "a van", ""),
        (ann("(VP (VBZ is) (NP-PRD (DT a) (NN chemist)))"), "a chemist", "indefinite, predicate"),
        (ann("(VP (VBZ is) (NP-PRD (DT the) (NN chemist)))"), "the chemist", ""),
        (denied("own", VAN), "a van", "indefinite, negated"),
        (denied("own", "(NP (DT the) (NN van))"), "the van", ""),
        (ann(f"(VP (MD could) {RENT})"), "a van", "indefinite, modal"),
        (ann(f"(VP (MD will) {RENT})"), "a van", ""),
        (ann(f"(VP (VB can) {RENT})"), "a van", ""),
        (
            ann("(VP (VBD served) (PP-CLR (IN as) (NP (DT a) (NN judge))))"),
            "a judge",
            "indefinite, modifier",
        ),
        (
            ann(f"(VP (VBD felt) (ADJP (JJ proud) (PP (IN of) {VAN})))"),
            "a van",
            "indefinite, modifier",
        ),
        (ann("(VP (VBD saw) (NP (DT no) (NN van)))"), "no van", "determiner 'no'"),
        (ann("(VP (VBD paid) (NP ($ $) (CD 9) (CD million)))"), "$9 million", "numeric value"),
        (
            clause("(NP-SBJ (NP (NNP Ann)) (, ,) (NP (DT the) (NN mayor)))", "left"),
            "the mayor",
            "appositive",
        ),
        (
            clause("(NP-SBJ (NP (DT The) (NN mayor)) (, ,) (NP (NNP Ann)))", "left"),
            "The mayor",
            "appositive",
        ),
        (clause("(NP-SBJ (NP (DT The) (NN mayor)) (, ,) (NP (NNP Ann)))", "left"), "Ann", ""),
    ],
)
def test_figure_1(tree, words, mark):
    assert mark_under("paper", mentions(tree)[words]) == mark


def test_all_seven_attributes():
    tree = ann("(VP (MD might) (RB not) (VP (VB be) (NP-PRD (DT a) (NN chemist))))")
    assert attributes_of(mentions(tree)["a chemist"]) == Attributes(
        "a",
        predicate=True,
        negated=True,
        appositive=False,
        modal=True,
        modifier=False,
        numeric=False,
    )


@pytest.mark.parametrize(
    ("tree", "lasts"),
    [
        (ann(f"(VP (VBD managed) {TO_RENT})"), True),
        (denied("manage", TO_RENT), False),
        (ann(f"(VP (VBD forgot) {TO_RENT})"), False),
        (ann(f"(VP (VBD failed) {TO_RENT})"), False),
        (denied("forget", TO_RENT), True),
        (ann(f"(VP (VBD forgot) {THAT})"), True),
        (denied("know", THAT), True),
        (ann(f"(VP (VBD pretended) {THAT})"), False),
        (ann(f"(VP (VBD planned) {TO_RENT})"), False),
        (ann(f"(VP (MD can) {RENT})"), False),
        (ann(f"(VP (VBD managed) (S (VP (TO to) (VP (VB forget) {TO_RENT}))))"), False),
        (denied("manage", f"(S (VP (TO to) (VP (VB forget) {TO_RENT})))"), True),
        (ann(f"(VP (VBD hoped) (S (VP (TO to) (VP (VB manage) {TO_RENT}))))"), False),
        (ann(f"(VP (VBD needed) {VAN})"), False),
        (ann(f"(VP (VBD looked) (PP (IN for) {VAN}))"), False),
        (f"(S {RENT} (. !))", False),
        (f"(SQ (VBD Did) (NP-SBJ (NNP Ann)) {RENT} (. ?))", False),
    ],
)
def test_polarity_through_stacked_verbs(tree, lasts):
    assert (mark_under("extended", mentions(tree)["a van"]) == "") == lasts


def test_a_quantifier_noun_gives_way_to_what_it_counts():
    text = clause("(NP-SBJ (NP (NNS Carloads)) (PP (IN of) (NP (NNS fans))))", "came")
    text += clause("They", "sang")
    assert referents(text, filter="extended") == ["fans"]
    assert referents(text, filter="paper") == ["Carloads of fans"]


def test_a_short_term_referent_lasts_as_long_as_its_supposition():
    both = f"(VP {RENT} (CC and) (VP (VB paint) (NP (PRP it))))"
    assert referents(ann(f"(VP (MD could) {both})"), filter="extended") == ["a van"]
    assert referents(ann(f"(VP (MD could) {both})"), filter="paper") == [""]
    wish = ann(f"(VP (VBD wanted) {TO_RENT})")
    assert referents(wish + "(S (NP-SBJ (PRP It)) (VP (MD must) (VP (VB run))))") == ["a van"]
    assert referents(wish + clause("It", "stalled")) == [""]


def test_the_filter_changes_the_answer():
    text = (
        clause("(NP-SBJ (DT The) (NN shed))", "stood") + denied("own", VAN) + clause("It", "leaked")
    )
    assert referents(text, "most-recent", "off") == ["a van"]
    assert referents(text, "most-recent", "paper") == ["The shed"]


def test_a_phrase_is_marked_once_however_many_pronouns_weigh_it(load, monkeypatch):
    marked, real = [], karttunen._polarity
    monkeypatch.setattr(karttunen, "_polarity", lambda m: marked.append(m.head.text) or real(m))
    load("cot").resolve("Ana sold plums. They were ripe. They were cheap. She liked them.")
    assert marked == ["plums"]
