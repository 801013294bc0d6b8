"""The shipped weights, end to end."""

import shutil

import pytest
from released.freeze import HERE
from trees import named_by

import antecede
from antecede.runtime.folder import SHIPPED

LEARNED = ["fast", "standard", pytest.param("accurate", marks=pytest.mark.slow)]
HARD = "The lorry could not pass under the bridge because it was too {}."


@pytest.mark.parametrize("name", LEARNED)
@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (
            "Mr. Okafor lit the lamp. Mrs. Okafor sang. He smiled at her.",
            ["Mr. Okafor", "Mrs. Okafor"],
        ),
        ("After he retired, Joseph kept bees.", ["Joseph"]),
        ("Clara and Hugo bought a farm. They keep goats.", ["Clara and Hugo"]),
        ("Clara married Hugo in June. They moved to Leeds.", ["Clara + Hugo"]),
    ],
)
def test_referents(load, name, text, wanted):
    assert named_by(load(name).resolve(text)) == wanted


@pytest.mark.parametrize("name", LEARNED)
def test_a_clear_link_is_surer_than_an_ambiguous_one(load, name):
    clear = load(name).resolve("Clara sat down. She was tired.").links[0]
    unclear = load(name).resolve("Clara, Maria and Susan came in with Helen. She sat.").links[0]
    assert clear.probability > 0.8 > unclear.probability


@pytest.mark.parametrize("name", LEARNED)
def test_a_pronoun_is_less_sure_after_a_doubtful_one(load, name):
    openings = ("Clara came in.", "Clara, Maria and Susan came in with Helen.")
    clear, unclear = (
        load(name).resolve(f"{opening} She sat. She took off her hat.").links[-1].probability
        for opening in openings
    )
    assert clear > unclear + 0.05  # Versions of ONNX Runtime round differently.


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("The crate has a label on it.", "The crate"),
        ("My cousin, he never calls.", "My cousin"),
        ("Paul rang. Tom wants to talk to him.", "Paul"),
        ("Paul arrived. Tom bought a present for him.", "Paul"),
    ],
)
def test_binding_rules_out_only_what_it_plainly_must(load, text, wanted):
    assert named_by(load("standard").resolve(text)) == [wanted]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Well done to Yusuf 🎉 on his new job!", "Well done to Yusuf 🎉 on Yusuf's new job!"),
        ("Agent 86 left. He ran.", "Agent 86 left. Agent 86 ran."),
        (
            "Tarn Foods reported a loss. The company is closing. It has debts.",
            "Tarn Foods reported a loss. Tarn Foods is closing. Tarn Foods has debts.",
        ),
    ],
)
def test_a_name_is_copied_whole_and_with_nothing_more(load, text, wanted):
    assert load("standard").resolve(text).rewrite(replace="pronouns,descriptions") == wanted


@pytest.mark.parametrize(
    ("name", "pronoun"), [("George Eliot", "she"), ("Andrea Bocelli", "he"), ("Ana Reyes", "she")]
)
def test_a_pronoun_outranks_what_a_first_name_suggests(load, name, pronoun):
    turns = ["Who gave the speech?", f"{name}.", f"When was {pronoun} born?"]
    assert load("standard").standalone(turns) == f"When was {name} born?"


@pytest.mark.parametrize("name", ["Alexander the Great", "Pliny the Elder", "Winnie the Pooh"])
def test_an_epithet_is_part_of_the_name(load, name):
    (link,) = load("standard").resolve(f"{name} ate the honey. He was happy.").links
    assert [span.text for span in link.referents] == [name]


def test_two_generations_are_two_people(load):
    text = "Luis Prado III, son of Luis Prado Jr, opened a shop. Luis Prado III ran it well."
    clusters = load("standard").resolve(text).clusters
    assert not any(
        {"Luis Prado III", "Luis Prado Jr"} <= {m.text for m in c.mentions} for c in clusters
    )


@pytest.mark.parametrize(
    "text", ["Tom met Bill. He was late.", "The dog chased the cat. It was black."]
)
def test_an_ambiguous_pronoun_is_not_edited(load, text):
    assert load("standard").resolve(text).rewrite() == text


def test_a_name_is_no_mention_without_its_number(load):
    text = (
        "Tell me about the Corvo 3 and the older Corvo 2.\n"
        "The Corvo 3 has a better camera. The Corvo 2 is cheaper and it floats."
    )
    clusters = load("standard").resolve(text).clusters
    assert [[span.text for span in cluster.mentions] for cluster in clusters] == [
        ["the Corvo 3", "The Corvo 3"],
        ["the older Corvo 2", "The Corvo 2", "it"],
    ]


@pytest.mark.parametrize(
    "text",
    [
        '"Capt. Orme, is that you?" "It is, Gen. Pike." "Capt. Orme, sit down." '
        '"Thank you, Gen. Pike."',
        'The guard said, "Capt. Orme, if this lamp does not fool me?" "You are right." '
        '"I regret Capt. Orme, that it is my duty."',
    ],
)
def test_a_title_is_no_mention_beside_its_name(load, text):
    mentions = [span.text for c in load("standard").resolve(text).clusters for span in c.mentions]
    assert {mention for mention in mentions if "Capt" in mention} == {"Capt. Orme"}


def test_a_person_and_a_thing_do_not_become_they(load):
    (*_, they) = load("standard").resolve("The lady raised her hand. They were pretty.").links
    assert len(they.referents) < 2


def test_a_character_returns_after_pages(load):
    weather = "The tide turned, and fog lay over the harbour. " * 50
    assert named_by(load("standard").resolve(f"Beatrice waited. {weather}At last she left.")) == [
        "Beatrice"
    ]


@pytest.mark.parametrize("copies", [1, 100])  # one window, and enough to run side by side
def test_threads_do_not_change_the_result(copies):
    text = "Clara told Maria that she had won. Her prize was a goat, and it ate her hat. " * copies
    assert antecede.load(threads=1).resolve(text) == antecede.load(threads=2).resolve(text)


def test_a_copy_of_a_model_loads_by_its_folder(load, tmp_path):
    folder = shutil.copytree(SHIPPED / "fast", tmp_path / "mine")
    text = "Clara sat down. She was tired."
    assert antecede.load(folder).resolve(text).links == load("fast").resolve(text).links


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("model.json", '{"format": 3}', "Upgrade antecede"),
        ("model.json", '{"format": 1, "kind": "banana"}', "unknown kind 'banana'"),
        ("model.json", '{"format": 1, "kind": "fast"}', "damaged"),
        ("model.json", "{", "damaged"),
        ("ranker.txt", "tree\n", "damaged"),
    ],
)
def test_a_damaged_or_newer_folder_gets_a_clear_error(tmp_path, file, content, message):
    folder = shutil.copytree(HERE / "fast", tmp_path / "mine")
    (folder / file).write_text(content)
    with pytest.raises(antecede.ModelError, match=message):
        antecede.load(folder).resolve("Clara said she won.")


@pytest.mark.slow
class TestAccurate:
    def test_choose_tells_twins_apart(self, load):
        choose = load("accurate").choose
        candidates = ["the lorry", "the bridge"]
        twins = (HARD.format(word) for word in ("heavy", "low"))
        assert [choose(text, "it", candidates).index for text in twins] == [0, 1]

    def test_the_order_of_candidates_changes_nothing(self, load):
        candidates = ["the lorry", "the bridge", "a very old horse"]
        one, other = (
            load("accurate").choose(HARD.format("low"), "it", c)
            for c in (candidates, candidates[::-1])
        )
        assert one.probabilities == pytest.approx(other.probabilities[::-1])

    def test_possessive_pronoun(self, load):
        text = "Clara drove Maria to the dentist because her tooth hurt."
        assert load("accurate").choose(text, "her", ["Clara", "Maria"]).index == 1

    def test_a_passage_longer_than_the_window(self, load):
        text = "Clara was a surgeon, and Maria was a baker. " + "The days went by. " * 400
        text += "Each morning she sold fresh loaves."
        assert load("accurate").choose(text, "she", ["Clara", "Maria"]).index == 1

    def test_a_hard_sentence_gets_the_same_care_in_a_long_text(self, load):
        sentence = "The owl caught the mouse because it was careless."
        filler = "Rain fell on the hills all week. The roads were muddy.\n\n" * 60
        for text in (sentence, f"{filler}{sentence}\n\n{filler}"):
            (link,) = load("accurate").resolve(text, explain=True).links
            assert link.evidence["notes"]["decided by"] == "the reader and the reasoner"
            assert link.referents[0].text == "the mouse"

    def test_the_large_model_waits_until_it_is_needed(self, monkeypatch):
        monkeypatch.setattr("antecede.resolvers.decoder.second_opinion.reason", None)
        (link,) = antecede.load("accurate").resolve("Clara said she won.", explain=True).links
        assert link.evidence["notes"]["decided by"] == "the reader"


@pytest.mark.parametrize("resolver", ["lrc", "fast"])
@pytest.mark.parametrize("letter", "aejé")
def test_a_lists_letter_is_no_initial(load, resolver, letter):
    [link] = load(resolver).resolve(f"{letter}. Ana left. She waved.").links
    assert [referent.text for referent in link.referents] == ["Ana"]
