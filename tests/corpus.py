"""A small model-labelled corpus in CoNLL-U."""

ROWS = """\
1 {0} {0} PROPN NNP _ 2 nsubj _ Entity=(1-person)
2 met meet VERB VBD _ 0 root _ _
3 a a DET DT _ 4 det _ Entity=(2-person
4 {1} {1} NOUN NN _ 2 obj _ Entity=2)|SpaceAfter=No
5 . . PUNCT . _ 2 punct _ _

1 She she PRON PRP _ 2 nsubj _ Entity=({2}-person)
2 smiled smile VERB VBD _ 0 root _ SpaceAfter=No
3 . . PUNCT . _ 2 punct _ _

1-2 It's _ _ _ _ _ _ _ _
1 It it PRON PRP _ 3 expl _ _
2 's be AUX VBZ _ 3 aux _ _
3 raining rain VERB VBG _ 0 root _ SpaceAfter=No
4 . . PUNCT . _ 3 punct _ _

"""


def conllu(name="Ana", noun="nurse", she=1):
    """ "Ana met a nurse. She smiled. It's raining." `she` is 1 for the name, or 2 for the noun."""
    header = f"# newdoc id = {name}-{noun}\n# global.Entity = GRP-etype\n# meta::genre = tale\n"
    return header + ROWS.format(name, noun, she).replace(" ", "\t")
