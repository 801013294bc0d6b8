import pytest
from trees import clause, mentions, noun, referents

from antecede.core.mention import Animacy, Gender, Kind, Role


def test_nested_possessive_and_conjoined_phrases():
    found = mentions(
        "(S (NP-SBJ (NNP Nora) (CC and) (NNP Felix)) (VP (VBD sold) (NP (NP (NP (PRP$ their) "
        "(NN aunt) (POS 's)) (NN boat)) (SBAR (WHNP (WDT which)) (S (NP-SBJ (-NONE- *T*-1)) "
        "(VP (VBD leaked)))))))"
    )
    assert {words: mention.role for words, mention in found.items()} == {
        "Nora": Role.CONJUNCT,
        "Felix": Role.CONJUNCT,
        "Nora and Felix": Role.SUBJECT,
        "their": Role.POSSESSOR,
        "their aunt": Role.POSSESSOR,
        "their aunt's boat": Role.OBJECT,
    }
    assert found["Nora and Felix"].kind is Kind.GROUP


@pytest.mark.parametrize(
    ("word", "gender"),
    [
        *[(job, Gender.UNKNOWN) for job in ("nurse", "doctor", "chairman", "secretary", "priest")],
        *[("aunt", Gender.FEMININE), ("actress", Gender.FEMININE), ("king", Gender.MASCULINE)],
    ],
)
def test_only_meaning_gives_a_noun_its_gender(word, gender):
    traits = mentions(clause(f"(NP-SBJ (DT The) (NN {word}))", "left"))[f"The {word}"].traits
    assert (traits.gender, traits.animacy) == (gender, Animacy.PERSON)


@pytest.mark.parametrize("animal", ["dog", "cat", "dragon", "canary"])
def test_slang_does_not_make_an_animal_a_man_or_a_woman(animal):
    story = clause(noun(animal, "-SBJ"), "woke") + clause("It", "ate")
    assert referents(story) == [f"the {animal}"]


def test_a_words_own_quotation_marks_are_not_speech():
    opens, closes = '(`` ")', "('' \")"
    scare = clause("Ana", "met", f"(NP (DT the) {opens} (NN boss) {closes})")
    speech = f"(S {opens} {clause('Susan', 'left')} {closes})"
    found = mentions(scare + speech).values()
    assert [mention.head.text for mention in found if mention.quoted] == ["Susan"]
