import pickle

from trees import clause, document

from antecede.core.document import Token
from antecede.syntax.projection import project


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
