import pytest
from trees import clause, resolve

from antecede import UsageError


def rewritten(brackets, **options):
    return resolve(brackets).rewrite(**options)


@pytest.mark.parametrize(
    ("subject", "pronoun", "wanted"),
    [
        ("(NNP Alice)", "her", "Alice's"),
        ("(NNP Thomas)", "his", "Thomas's"),
        ("(DT The) (NNS farmers)", "their", "the farmers'"),
        ("(DT The) (NNS children)", "their", "the children's"),
        ("(DT An) (JJ old) (NN man)", "his", "the old man's"),
        ("(CD Two) (NNS men)", "their", "the two men's"),
        ("(JJ French) (NNS cooks)", "their", "their"),
        ("(NNS Sailors)", "their", "their"),
        ("(DT Every) (NN pilot)", "her", "her"),
        ("(JJ Few) (NNS guests)", "their", "their"),
    ],
)
def test_possessives(subject, pronoun, wanted):
    text = clause(f"(NP-SBJ {subject})", "sold", f"(NP (PRP$ {pronoun}) (NN corn))")
    assert rewritten(text).endswith(f" sold {wanted} corn.")


@pytest.mark.parametrize(
    ("predicate", "wanted"),
    [
        ("(VBZ 's) (ADJP (JJ ill))", "Ana is ill"),
        ("(VBZ 's) (VP (VBN taken) (NP (DT the) (NN train)))", "Ana has taken the train"),
        ("(VBZ 's) (VP (VBN been) (ADJP (JJ ill)))", "Ana has been ill"),
        ("(VBZ 's) (VP (VBN known) (PP (IN for) (NP (NN wit))))", "Ana is known for wit"),
        ("(MD 'd) (VP (VB call))", "Ana would call"),
        ("(VBD 'd) (ADVP (RB already)) (VP (VBN left))", "Ana had already left"),
        ("(MD 'll) (VP (VB walk))", "Ana will walk"),
        ("(VBD hurt) (NP (PRP herself))", "Ana hurt herself"),
        (
            "(VBD said) (SBAR (S (NP-SBJ (DT this)) (VP (VBD was) (NP-PRD (PRP hers)))))",
            "Ana said this was Ana's",
        ),
    ],
)
def test_contractions_and_forms(predicate, wanted):
    text = clause("Ana", "rang") + f"(S (NP-SBJ (PRP She)) (VP {predicate}))"
    assert rewritten(text) == f"Ana rang. {wanted}"


@pytest.mark.parametrize(
    ("predicate", "wanted"),
    [
        ("(VP (VBP worry)) (CC and) (VP (VBP watch))", "worries and watches"),
        ("(VBP 're) (ADJP (JJ late))", "is late"),
        ("(VBP do) (RB n't) (VP (VB drive))", "doesn't drive"),
        ("(VBD were) (ADJP (JJ late))", "was late"),
    ],
)
def test_verbs_agree_after_singular_they(predicate, wanted):
    text = (
        clause("(NP-SBJ (DT A) (NN client))", "rang") + f"(S (NP-SBJ (PRP They)) (VP {predicate}))"
    )
    assert rewritten(text) == f"A client rang. The client {wanted}"


def test_pronouns_inside_a_replacement():
    aunt = "(NP (PRP$ his) (NN aunt))"
    assert rewritten(clause("Robert", "met", aunt) + clause("She", "smiled")) == (
        "Robert met Robert's aunt. Robert's aunt smiled."
    )
    assert rewritten(
        clause("Rain", "soaked", aunt).replace("NNP", "NN") + clause("She", "ran")
    ) == ("Rain soaked his aunt. The aunt ran.")


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ('Tom met his "boss". She smiled.', 'Tom met Tom\'s "boss". Tom\'s "boss" smiled.'),
        ("Tom is late, isn't he?", "Tom is late, isn't he?"),
        ("A guest may bring his or her dog.", "A guest may bring his or her dog."),
        ("Ana Lopez left. It was raining.", "Ana Lopez left. It was raining."),
        (
            "Ana\nLopez left.\r\n\r\n  _She_\twaved. ",
            "Ana\nLopez left.\r\n\r\n  _Ana Lopez_\twaved. ",
        ),
        ("Tom can’t come. His car won’t start.", "Tom can’t come. Tom’s car won’t start."),
        ("🎉 Emily passed, and she is glad.", "🎉 Emily passed, and Emily is glad."),
        ('Grace sat down. "Done," she said.', 'Grace sat down. "Done," Grace said.'),
        ('"My brother is here," said Ana. He waved.', '"My brother is here," said Ana. He waved.'),
    ],
)
def test_parsed_text(load, text, wanted):
    assert load("lrc").resolve(text).rewrite() == wanted


def test_only_the_first_pronoun_of_a_unit(load):
    result = load("lrc").resolve("Ana came. She took her hat. She left.\n\nShe ran.")
    assert (
        result.rewrite(first_in="sentence") == "Ana came. Ana took her hat. Ana left.\n\nAna ran."
    )
    assert (
        result.rewrite(first_in="paragraph") == "Ana came. Ana took her hat. She left.\n\nAna ran."
    )
    with pytest.raises(UsageError, match="first_in"):
        result.rewrite(first_in="page")


def test_min_probability_holds_back_links(load):
    text = "Ana came. She waved."
    assert load("fast").resolve(text).rewrite(min_probability=1) == text


def test_markdown_code_and_targets_stay(load):
    text = (
        "Ana wrote a parser. [Her notes](http://a.example/her/it) say `it`.\n\n```\nher = it\n```\n"
    )
    assert load("lrc").resolve(text, markup="markdown").rewrite() == text.replace("[Her", "[Ana's")
