"""The cast, the narrator and the speakers, under pointers that the test dictates."""

import pytest
from dictated import decoded


def clusters(result):
    return sorted(sorted({span.text for span in c.mentions}) for c in result.clusters)


def called(result, index):
    return None if index is None else result.clusters[index]._summary.names[0]


def speakers(result):
    return [called(result, quote.cluster) for quote in result.quotes]


def test_one_wrong_link_does_not_fuse_two_named_people():
    text = "Edith met Clara. " + "Edith rang. Clara sang. " * 5
    assert clusters(decoded(text, Clara={"Edith": 0.3})) == [["Clara"], ["Edith"]]


def test_a_husband_and_a_wife_stay_apart():
    result = decoded("Mr. Ashby rang. Mrs. Ashby sang. " * 2, Ashby={"Ashby": 0.95})
    assert clusters(result) == [["Mr. Ashby"], ["Mrs. Ashby"]]


def test_a_full_name_joins_a_first_name_and_a_surname():
    text = "Edith rang. Miss Marlow sang. " * 9 + "Edith Marlow left."
    assert clusters(decoded(text)) == [["Edith", "Edith Marlow", "Miss Marlow"]]


def test_two_who_act_in_one_sentence_are_two():
    text = "Tom Ashby rang. " + "Tom met Mr. Ashby. " * 3
    assert clusters(decoded(text)) == [["Mr. Ashby"], ["Tom", "Tom Ashby"]]


def test_a_surname_of_several_is_decided_in_its_scene():
    text = "Tom Ashby met Will Ashby. Tom sat. Ashby sang. Will ran."
    for name in ("Tom", "Will"):
        scene = text.replace("Tom sat", f"{name} sat")
        (own,) = (c for c in clusters(decoded(scene, Ashby={name: 0.99})) if "Ashby" in c)
        assert name in own


def test_one_who_answers_to_a_name_bears_it():
    talk = '"Oh, Birdie," said Tom.\n\nEdith sat.\n\n'.replace("Edith sat.", '"Yes," said Edith.')
    result = decoded("Edith met Tom.\n\n" + talk * 3, Oh={"Tom": 0.99}, Yes={"Edith": 0.99})
    assert ["Birdie", "Edith"] in clusters(result)


def test_a_description_that_keeps_standing_for_someone_joins_them():
    text = "Tom came. the vicar sat. " * 3 + "The rain came. The vicar left."
    result = decoded(text.replace("The vicar", "the Vicar"), vicar={"Tom": 0.99})
    assert clusters(result) == [["Tom", "the vicar"]]
    text = "Tom met Anna. his wife sat. " * 3 + "Tom rang. My wife left."
    result = decoded(text, his={"Tom": 0.99}, wife={"Anna": 0.99})
    assert any({"Anna", "his wife"} <= set(cluster) for cluster in clusters(result))


TALK = 'Anna met Tom.\n\n"Yes," said Anna.\n\n"No," said Tom.\n\n"How late."\n\n"Oh, I know you."'


def test_two_speakers_take_turns_and_address_each_other():
    result = decoded(
        TALK,
        Yes={"Anna": 0.9},
        No={"Tom": 0.9},
        How={"Anna": 0.3, "Tom": 0.6},
        Oh={"Anna": 0.5, "Tom": 0.4},
    )
    assert speakers(result) == ["Anna", "Tom", "Anna", "Tom"]
    assert [called(result, quote.addressee) for quote in result.quotes][1:] == [
        "Anna",
        "Tom",
        "Anna",
    ]
    assert clusters(result) == [["Anna", "you"], ["I", "Tom"]]


def test_a_narrator_is_one_and_is_named_only_by_others():
    told = "I met Tom.\n\n" + "The rain came.\n\n" * 400 + "I left."
    result = decoded(
        f"The Quay\n\nby Vera Quill\n\nCHAPTER I\n\nThe rain soaked the kiln.\n\n{told}",
        I={"Quill": 0.9},
    )
    assert [
        called(result, i) for i, c in enumerate(result.clusters) if c.mentions[0].text == "I"
    ] == ["(narrator)"]
    talk = '"Oh, Hale," said Tom.\n\n"Yes," said I.\n\n' * 2
    result = decoded(f"I met Tom.\n\n{talk}", Oh={"Tom": 0.99}, Yes={"I": 0.99})
    assert speakers(result) == ["Tom", "Hale"] * 2


def test_a_letters_i_is_whoever_signs_it():
    letter = "Dear Tom,\n\nI sang.\n\nYours ever,\nClara"
    result = decoded(f"I rang. I sat.\n\n{letter}\n\nI left.")
    sizes = {called(result, i): len(c.mentions) for i, c in enumerate(result.clusters)}
    assert sizes["(narrator)"] == 3 and ["Clara", "I"] in [c[:2] for c in clusters(result)]


@pytest.mark.parametrize("label", ["{}\n", "{}\t", "_{}._ "])
def test_a_play_whose_labels_are_bare_names(load, label):
    lines = [("Tom", "Is it late?"), ("Anna", "I think so."), ("Tom", "Go."), ("Anna", "I will.")]
    result = load("standard").resolve("\n\n".join(label.format(who) + said for who, said in lines))
    assert [(q.speaker.text, q.quote.text) for q in result.quotes] == lines


@pytest.mark.parametrize("mark", [".", ":"])
def test_a_plays_speeches_are_quotations(load, mark):
    play = f"TOM{mark} Where is the key?\n\nANNA{mark} I lost it.\n\nTOM{mark} You always do."
    result = load("standard").resolve(play)
    assert [(q.speaker.text, q.quote.text) for q in result.quotes] == [
        ("TOM", "Where is the key?"),
        ("ANNA", "I lost it."),
        ("TOM", "You always do."),
    ]
    assert called(result, result.quotes[2].addressee) == "ANNA"


@pytest.mark.parametrize(
    ("speech", "quote"),
    [
        ("—It is too late to sail tonight, said Anna.", "—It is too late to sail tonight,"),
        ("‘’Tis late,’ said Anna.", "‘’Tis late,’"),
    ],
)
def test_a_dash_or_an_elision_opens_a_quotation(load, speech, quote):
    result = load("standard").resolve(f"Anna came down to the quay.\n\n{speech}")
    assert [(q.quote.text, q.speaker.text) for q in result.quotes] == [(quote, "Anna")]


def test_what_is_around_a_book_gives_the_cast_nobody(load):
    book = (
        "The Project Gutenberg eBook of The Quay, by Vera Quill\n\nAuthor: Vera Quill\n\n"
        "*** START OF THE PROJECT GUTENBERG EBOOK THE QUAY ***\n\nTHE QUAY\n\nby Vera Quill\n\n"
        "CONTENTS\n\nI. Captain Roe\n\nII. Captain Roe Again\n\n"
        "CHAPTER I\nAnna came down to the quay at dusk, and she waited for the boat.\n\n"
        "*** END OF THE PROJECT GUTENBERG EBOOK THE QUAY ***\n\n"
        "Project Gutenberg is a trademark. Project Gutenberg asks that you keep it."
    )
    assert clusters(load("standard").resolve(book)) == [["Anna", "she"]]


def test_one_who_acts_on_another_outweighs_a_few_links_between_them():
    text = "Tom Ashby rang. " + "Tom sat. Mr. Ashby sang. " * 8
    assert len(clusters(decoded(text + "Mr. Ashby sat, Tom sat.", Ashby={"Tom": 0.5}))) == 1
    assert len(clusters(decoded(text + "Mr. Ashby met Tom.", Ashby={"Tom": 0.5}))) == 2


def test_a_first_name_joins_its_full_name_in_spite_of_a_slip():
    text = "Sir Tom Ashby rang. Sir Tom sang. " * 3 + "Sir Tom sat, Sir Tom Ashby sat."
    assert clusters(decoded(text)) == [["Sir Tom", "Sir Tom Ashby"]]


def test_a_description_joins_the_character_that_its_pronouns_lean_to():
    text = "Anna came. The pianist sat. " + "She sang. " * 6
    pointers = {"She": {"pianist": 0.55, "Anna": 0.45}}
    assert clusters(decoded(text, **pointers)) == [["Anna", "She", "The pianist"]]


def test_no_one_speaks_of_themselves_as_he():
    text = 'Tom met Will.\n\n"Oh, he sang," said Tom.'
    result = decoded(text, he={"Tom": 0.6, "Will": 0.4}, Oh={"Tom": 0.99})
    assert [span.text for span in result.links[0].referents] == ["Will"]


def test_two_whom_a_newspaper_quotes_do_not_address_each_other(load):
    text = '"Prices will rise," said Ana Ruiz.\n\n"Demand is weak," said Tom Hale.'
    assert [quote.addressee for quote in load("standard").resolve(text).quotes] == [None, None]
