import pickle

import pytest
from trees import clause, document, mentions, referents, resolve

from antecede.document import Token
from antecede.english.projection import project
from antecede.mention import Animacy, Gender, Kind, Role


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
    ("noun", "gender"),
    [
        *[(job, Gender.UNKNOWN) for job in ("nurse", "doctor", "chairman", "secretary", "priest")],
        *[("aunt", Gender.FEMININE), ("actress", Gender.FEMININE), ("king", Gender.MASCULINE)],
    ],
)
def test_only_meaning_gives_a_noun_its_gender(noun, gender):
    traits = mentions(clause(f"(NP-SBJ (DT The) (NN {noun}))", "left"))[f"The {noun}"].traits
    assert (traits.gender, traits.animacy) == (gender, Animacy.PERSON)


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
    from antecede.english.entities import Entities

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


def shape(phrase):
    label = f"{phrase.label}-{phrase.function}".rstrip("-")
    return (
        f"({label} {' '.join(map(shape, phrase.children))})"
        if phrase.children
        else phrase.head.text
    )


def tokens(rows):
    cells = [row.split() for row in rows.split(", ")]
    return [
        Token(i, i, i + 1, word, word.lower(), word.lower(), tag, "", int(head) - 1, relation)
        for i, (word, tag, head, relation) in enumerate(cells)
    ]


def test_spacy_labels_and_ud_project_to_one_tree():
    spacy = (
        "Ana NNP 2 nsubj, is VBZ 0 ROOT, a DT 4 det, friend NN 2 attr, of IN 4 prep, Bo NNP 5 pobj"
    )
    ud = "Ana NNP 4 nsubj, is VBZ 4 cop, a DT 4 det, friend NN 0 root, of IN 6 case, Bo NNP 4 nmod"
    wanted = "(S (NP-SBJ Ana) (VP is (NP-PRD (NP a friend) (PP of (NP Bo)))))"
    assert shape(next(project(tokens(spacy))).tree) == wanted
    assert shape(next(project(tokens(ud), universal=True)).tree) == wanted


def test_an_endless_sentence_is_cut_and_loses_no_word():
    chain = ", ".join(f"w NN {i} appos" for i in range(450))
    assert [len(sentence.tokens) for sentence in project(tokens(chain))] == [200, 200, 50]


def test_a_deep_tree_can_go_to_a_worker():
    deep = document("(S " + "(NP (NN a) " * 900 + ")" * 901).sentences[0]
    assert pickle.loads(pickle.dumps(deep)).tree.end == 900
    small = document(clause("Ana", "met", "Tom")).sentences[0]
    assert shape(pickle.loads(pickle.dumps(small)).tree) == shape(small.tree)
