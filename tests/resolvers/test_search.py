import pytest
from hypothesis import given
from hypothesis import strategies as st
from trees import clause, referents, resolve

SEARCHES = ["hobbs", "lrc", "most-recent", "bfp", "cot"]


def test_hobbs_order():
    link = resolve(
        "(S (NP-SBJ (NP (DT The) (NN owner)) (PP (IN of) (NP (DT the) (NN mill)))) "
        "(VP (VBD hired) (NP (DT a) (NN clerk))))"
        "(S (NP-SBJ (NP (DT The) (NN clerk) (POS 's)) (NN uncle)) (VP (VBD told) (NP (DT the) "
        "(NN porter)) (SBAR (IN that) (S (NP-SBJ (NNP Ivo)) (VP (VBD sold) (NP (PRP it)))))))"
    ).links[0]
    tried = [candidate["text"] for candidate in link.evidence["candidates"]]
    assert tried == [
        "the mill",  # the one taken, and then those ruled out, in the order of the search
        *("The clerk's uncle", "The clerk", "the porter", "The owner of the mill", "a clerk"),
    ]
    assert link.evidence["candidates"][1]["ruled_out"] == "animacy"


@pytest.mark.parametrize(("preposition", "wanted"), [("in", "a pilot"), ("of", "Ana")])
def test_hobbs_step_six_passes_over_a_complement(preposition, wanted):
    phrase = f"(NP (NP (DT a) (NN pilot)) (PP (IN {preposition}) (NP (PRP$ her) (NN plane))))"
    assert referents(clause("Ana", "saw", phrase)) == [wanted]


@pytest.mark.parametrize("resolver", SEARCHES)
class TestConstraints:
    def test_a_plain_pronoun_skips_its_own_subject(self, resolver):
        assert referents(clause("Tom", "hid", "him"), resolver) == [""]

    def test_the_ban_covers_the_subjects_entity(self, resolver):
        text = clause("Tom", "met", "Paul") + clause("He", "thanked", "him")
        assert sorted(referents(text, resolver)) == ["Paul", "Tom"]

    def test_each_conjoined_verb_has_its_own_object(self, resolver):
        verbs = "(VP (VBD took) (NP (DT a) (NN note))) (CC and) (VP (VBD read) (NP (PRP it)))"
        assert referents(f"(S (NP-SBJ (NNP Tom)) (VP {verbs}))", resolver) == ["a note"]

    def test_an_understood_subject_counts(self, resolver):
        wanting = "(S (VP (TO to) (VP (VB help) (NP (PRP him)))))"
        assert referents(clause("Paul", "fell") + clause("Tom", "tried", wanting), resolver) == [
            "Paul"
        ]

    def test_a_reflexive_takes_its_own_subject(self, resolver):
        inner = f"(SBAR (IN that) {clause('Simon', 'hurt', 'himself')})"
        assert referents(clause("George", "said", inner), resolver) == ["Simon"]

    def test_a_pronoun_does_not_take_a_name_that_it_commands(self, resolver):
        assert referents(clause("He", "said", f"(SBAR {clause('Tom', 'won')})"), resolver) == [""]

    def test_cataphora(self, resolver):
        fronted = "(SBAR (IN Before) (S (NP-SBJ (PRP she)) (VP (VBD left))))"
        assert referents(f"(S {fronted} (NP-SBJ (NNP Ana)) (VP (VBD ate)))", resolver) == ["Ana"]

    def test_split_antecedent(self, resolver):
        text = clause("Priya", "phoned", "Callum") + clause("They", "agreed")
        assert referents(text, resolver) == ["Priya + Callum"]

    def test_an_organisation_is_it_or_they(self, resolver):
        text = clause("(NP-SBJ (DT The) (NN committee))", "met") + clause("It", "voted")
        assert referents(text + clause("They", "left"), resolver) == ["The committee"] * 2

    def test_singular_they_yields_to_a_plural(self, resolver):
        one, two = "(NP-SBJ (DT A) (NN customer))", "(NP (DT the) (NNS boxes))"
        assert referents(clause(one, "rang") + clause("They", "left"), resolver) == ["A customer"]
        assert referents(clause(one, "saw", two) + clause("They", "fell"), resolver) == [
            "the boxes"
        ]


def test_lrc_reads_the_main_subject_before_a_fronted_pronoun():
    text = clause("(NP-SBJ (DT The) (NN club))", "sued") + (
        "(S (PP (IN In) (NP (PRP$ its) (NN answer))) (, ,) "
        "(NP-SBJ (DT the) (NN bank)) (VP (VBD paid)))"
    )
    assert referents(text, "lrc") == ["the bank"]
    assert referents(text, "most-recent") == ["The club"]


def test_lrc_starts_at_the_left_and_most_recent_at_the_right():
    text = clause("Tom", "told", "Paul", f"(SBAR {clause('he', 'won')})")
    assert (referents(text, "lrc"), referents(text, "most-recent")) == (["Tom"], ["Paul"])


@pytest.mark.parametrize("resolver", ["bfp", "cot"])
def test_centering_prefers_to_continue(resolver):
    text = clause("Clara", "baked") + clause("She", "paid", "Maria") + clause("She", "liked", "her")
    assert referents(text, resolver) == ["Clara", "Clara", "Maria"]
    assert resolve(text, resolver).links[1].evidence["notes"] == {"transition": "continue"}


@pytest.mark.parametrize("resolver", ["bfp", "cot"])
def test_centering_keeps_the_center_where_a_search_takes_the_subject(resolver):
    text = clause("Clara", "baked") + clause("Maria", "paid", "her") + clause("She", "smiled")
    assert referents(text, resolver) == ["Clara", "Clara"]
    assert referents(text, "hobbs") == ["Clara", "Maria"]


def test_lrc_ranks_a_pronoun_ahead_of_the_subject():
    text = clause("Clara", "baked") + clause("Maria", "paid", "her") + clause("She", "smiled")
    assert referents(text, "lrc") == ["Clara", "Clara"]


@pytest.mark.parametrize("resolver", ["bfp", "cot"])
def test_many_pronouns_do_not_blow_up_centering(resolver):
    men = clause("Tom", "met", "Paul", "Simon", "George", "Henry", "Peter", "David")
    many = clause("Ana", "took", *["(NP (PRP$ his) (NN hat))"] * 60)
    assert all(referents(men + many, resolver))


@given(st.lists(st.sampled_from([("She", "her"), ("She", "Maria"), ("She", "Tom")]), max_size=4))
def test_bfp_and_cot_agree_on_names_and_pronouns(clauses):
    text = clause("Clara", "met", "Susan") + "".join(clause(s, "saw", o) for s, o in clauses)
    assert referents(text, "bfp") == referents(text, "cot")


def test_a_candidate_inside_a_quotation_is_doubtful_for_a_pronoun_outside():
    quotation = f"(S (`` \") {clause('Susan', 'left')} ('' \"))"
    story = clause("Mary", "spoke") + quotation + clause("She", "sat")
    assert referents(story, "most-recent") == ["Mary"]


def test_a_stretch_of_time_is_doubtful():
    story = clause("Tom", "held", "(NP (DT the) (NN cup))", "(PP (IN for) (NP (DT a) (NN moment)))")
    assert referents(story + clause("It", "broke"), "most-recent", "off") == ["the cup"]
