"""One suite for every resolver, on parsed text."""

import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from antecede import InputError
from antecede.catalogue import RESOLVERS

STORY = (
    'Zoë Marlow reached the quay at dusk. "It\'s raining," she said to the two sailors.\n\n'
    "They lifted her trunk, and Tom carried it aboard. He didn't speak."
)
VARIANTS = {
    "crlf": STORY.replace("\n", "\r\n"),
    "wrapped": STORY.replace(" at ", "\nat ").replace("her ", "her\n"),
    "spaces": STORY.replace(" ", "  "),
    "curly": STORY.replace("'", "’").replace('"It', "“It").replace('"', "”"),
    "invisible": "\ufeff" + STORY.replace(" she", "\u00a0she\u200b").replace("He ", "\x00He "),
    "coloured": STORY.replace("Tom", "\x1b[1;32mTom\x1b[0m"),
    "decomposed": unicodedata.normalize("NFD", STORY),
}


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(n, marks=[pytest.mark.slow] * (n in ("accurate", "knowledge-lm")))
        for n in RESOLVERS
    ],
)
def pipeline(request, load):
    return load(request.param)


def check_row(text, result):
    row = json.loads(json.dumps(result.to_dict()))
    spans = [span for chain in row["chains"] for span in chain]
    for link in row["links"]:
        spans += [link["pronoun"], *link["antecedents"], *link["referents"]]
        assert bool(link["antecedents"]) == (link["status"] == "resolved")
        assert link["probability"] is None or 0 <= link["probability"] <= 1
    assert all(text[span["start"] : span["end"]] == span["text"] for span in spans)
    for edit in reversed(row["edits"]):
        text = text[: edit["start"]] + edit["text"] + text[edit["end"] :]
    assert text == row["rewritten"]


def words(result):
    return [
        [" ".join(unicodedata.normalize("NFC", s.text).split()) for s in link.referents]
        for link in result.links
    ]


def test_plain_pronouns(pipeline):
    result = pipeline.resolve("Julia met Henry at noon. She gave him two plums, and he ate them.")
    assert words(result) == [["Julia"], ["Henry"], ["Henry"], ["two plums"]]


def test_one_link_for_each_pronoun_with_its_status(pipeline):
    links = pipeline.resolve("It is raining. He opened the gate. His boots were wet.").links
    assert [link.status for link in links] == ["nonreferential", "unresolved", "resolved"]
    assert ([span.text for span in links[2].antecedents], links[2].referents) == (["He"], ())


def test_empty_text(pipeline):
    for text in ("", " \n\n "):
        result = pipeline.resolve(text)
        assert (result.links, result.chains, result.rewrite()) == ((), (), text)


@pytest.mark.parametrize("name", VARIANTS)
def test_text_as_people_save_it_gives_the_clean_texts_referents(pipeline, name):
    result = pipeline.resolve(VARIANTS[name])
    assert words(result) == words(pipeline.resolve(STORY))
    assert len(result.links) == 6
    check_row(VARIANTS[name], result)


def test_a_result_does_not_depend_on_its_neighbours(pipeline):
    _, second = pipeline.resolve_many(["Zoë is a man. He left.", STORY])
    assert second.to_dict() == pipeline.resolve(STORY).to_dict()


def test_explain_lists_the_candidates(pipeline):
    text = "Julia met Henry, and she waved."
    assert pipeline.resolve(text).links[0].evidence is None
    assert (
        pipeline.resolve(text, explain=True).links[0].evidence["candidates"][0]["text"] == "Julia"
    )


def test_an_entity_keeps_its_identity_across_a_long_text(pipeline):
    text = (
        "Edith Marlow sat. She read.\n\n"
        + "Rain fell on the hills.\n\n" * 300
        + "Marlow rose. She left."
    )
    chain = pipeline.resolve(text).chains[0]
    assert [span.text for span in chain] == ["Edith Marlow", "She", "Marlow", "She"]


def test_choose(pipeline):
    if pipeline.name == "random":
        pytest.skip("It draws lots: see test_baselines.py.")
    text = "The girl thanked the boys because she was grateful."
    for candidates in (["the boys", "a Girl"], [(17, 25), (0, 8)], ["the moon", "girl", "boys"]):
        choice = pipeline.choose(text, "she", candidates)
        assert choice.index == 1
        assert choice.probabilities is None or sum(choice.probabilities) == pytest.approx(1)
    assert pipeline.choose(text, (34, 37), ["girl", "boys"]).index == 0


def test_choose_takes_a_blank(pipeline):
    text = "The jar hit the floor, and the _ broke."
    one, other = (pipeline.choose(text, "_", c) for c in (["jar", "floor"], ["floor", "jar"]))
    assert (one.index, other.index) in ((0, 1), (1, 0), (None, None))
    assert one.index is not None or pipeline.name == "baseline-ranker"  # Its features tie.


@pytest.mark.parametrize(
    ("pronoun", "candidates", "message"),
    [
        ("she", ["Ed", "Tim"], "not in the text"),
        ("he", ["Ed", "Tim"], r"occurs 2 times.*\(13, 15\)"),
        ((13, 99), ["Ed", "Tim"], "within the text"),
        ((13, 15), ["Ed"], "two to 100"),
        ((13, 15), "Ed", "two to 100"),
        ((13, 15), ["Ed", " "], "empty"),
        ((13, 15), ["Ed", 3], "A candidate is 3"),
    ],
)
def test_a_bad_question_names_its_cause(load, pronoun, candidates, message):
    with pytest.raises(InputError, match=message):
        load("lrc").choose("Ed told Tim: he won, he said.", pronoun, candidates)


@pytest.mark.parametrize(
    "text",
    [
        "Ana typed <mask> and </s>, and she \x00 left \ud800 her desk.",
        "Ana said " + "!?" * 3000 + " and she left " + "a=b," * 300,
        "the cat saw it and " * 130,
        "Tom saw " + "the friend of " * 120 + "his aunt, and she left.",
        "(" * 300 + "Tom " + "語🎉 " * 150 + "he",
    ],
    ids=["control tokens", "runs", "no sentence ends", "deep nesting", "many pieces"],
)
def test_odd_text(pipeline, text):
    result = pipeline.resolve(text)
    assert result.links
    check_row(text, result)


PIECES = st.one_of(
    st.sampled_from(["Ana", "Tom", "she", "his", "it", "they", "and", "met", "the", "dogs"]),
    st.sampled_from(["'s", "'re", ",", ".", '"', "_", "*", "`", "[", "](", ")"]),
    st.sampled_from([" ", " ", " ", "\n", "\n\n", "\u200b", "\u0301"]),
    st.text(st.characters(), max_size=3),
)


@settings(max_examples=40)
@given(st.lists(PIECES, max_size=30), st.sampled_from(["", " "]), st.booleans())
def test_any_text_gives_true_spans_and_edits(pipeline, pieces, gap, markdown):
    text = gap.join(pieces)
    check_row(text, pipeline.resolve(text, markup="markdown" if markdown else None))


@pytest.mark.parametrize("dash", ["--", "—", "----"])
def test_a_dash_hides_no_pronoun(load, dash):
    text = f"Tom came{dash}he's late{dash}and took it{dash} She's{dash}gone."
    links = load("lrc").resolve(text).links
    assert [link.pronoun.text for link in links] == ["he", "it", "She"]
