import pytest
from trees import clause, document, mentions, tagged

from antecede.english.connectives import connective_between
from antecede.english.events import events_in, parts_of


def parts(brackets, words):
    mention = mentions(brackets)[words]
    return parts_of(mention, events_in(mention.sentence))


def slots(brackets, words):
    return [part.slot for part in parts(brackets, words)]


def test_a_passive_has_its_deep_roles():
    tree = clause("Bo", "was", "(VP (VBN paid) (PRT (RP off)) (PP (IN by) (NP (NNP Al))))")
    assert (slots(tree, "Bo"), slots(tree, "Al")) == (["pay_off-o"], ["pay_off-s"])


def test_control_verbs_pass_on_their_subject_or_their_object():
    to_sing = "(S (VP (TO to) (VP (VB sing))))"
    assert slots(clause("Al", "tried", to_sing), "Al") == ["try-s", "sing-s"]
    told = clause("Al", "told", "Bo", to_sing)
    assert (slots(told, "Al"), slots(told, "Bo")) == (["tell-s"], ["tell-o", "sing-s"])


def test_conjoined_verbs_share_a_subject_but_no_object():
    tree = "(S (NP-SBJ (NNP Al)) (VP (VP (VBD sat)) (CC and) (VP (VBD rang) (NP (NNP Bo)))))"
    assert (slots(tree, "Al"), slots(tree, "Bo")) == (["sit-s", "ring-s"], ["ring-o"])


def test_a_possessor_has_the_part_of_what_it_possesses():
    tree = clause("Al", "stole", "(NP (NP (NNP Bo) (POS 's)) (NN bike))")
    assert [(part.slot, part.nested) for part in parts(tree, "Bo")] == [("steal-o", True)]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("(ADJP-PRD (JJ kind))", ("kind", False, "")),
        ("(RB not) (ADJP-PRD (JJ kind))", ("kind", True, "")),
        ("(ADJP-PRD (RBR less) (JJ kind))", ("kind", False, "less")),
        ("(ADJP-PRD (JJR prettier) (PP (IN than) (NP (NNP Bo))))", ("pretty", False, "more")),
        ("(NP-PRD (DT a) (NN pilot))", ("pilot", False, "")),
    ],
)
def test_a_copula_predicates_with_negation_and_comparison(rest, expected):
    event = parts(clause("Al", "was", rest), "Al")[0].event
    assert (event.name, event.negated, event.comparison) == expected


@pytest.mark.parametrize(
    ("words", "connective"),
    [
        ("and/CC so/RB he/PRP", "so"),
        ("even/RB though/IN he/PRP", "even-though"),
        ("so/IN that/IN he/PRP", "so-that"),
        ("tea/NN and/CC cake/NN because/IN he/PRP", "because"),
        ("because/IN of/IN rain/NN", ""),
        ("so/RB tall/JJ", ""),
    ],
)
def test_connectives(words, connective):
    tokens = document(tagged(words)).sentences[0].tokens
    assert connective_between(tokens, 0, len(tokens)) == connective
