"""Text that is changed for training keeps its answers."""

from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from antecede.core.pronouns import Family
from antecede.formats.marked import read_marked
from antecede.runtime.folder import SHIPPED, ModelFolder
from antecede.runtime.reader.network import Network
from antecede.training.reader.answers import read_answers
from antecede.training.reader.examples.dress import dressed
from antecede.training.reader.examples.genders import regendered
from antecede.training.reader.examples.hiding import with_hidden_nouns, with_hidden_tags
from antecede.training.reader.examples.names import FirstNames, as_one_family, with_a_long_name
from antecede.training.reader.examples.teacher import labelled_by
from antecede.training.reader.passages import PLACES, from_marked
from antecede.training.reader.public_data import read_every_way

GENDERS = {"Tom": Family.HE, "Lucy": Family.SHE}
BY_GENDER = {Family.HE: ["Ivo"], Family.SHE: ["Nora"]}
NAMES = FirstNames(GENDERS, BY_GENDER, BY_GENDER, frozenset(GENDERS))
STORY = 'Lucy{1} met Tom{2}, and he{2} took her{1} bag.\n\n"{1}Thank you," said Lucy{1}.'


def passage(marked):
    return from_marked(next(read_marked(marked, "test")))


def shown(one):
    """In the marked format, with the entities numbered in order."""
    numbers, text = {}, ""
    for i, word in enumerate(one.words):
        entity = max(one.labels["chain"][i], one.labels["speaker"][i])
        mark = f"{{{numbers.setdefault(entity, len(numbers) + 1)}}}" if entity >= 0 else ""
        text += ("", " ", "\n", "\n\n")[one.gaps[i]] + word + mark
    return text.strip()


class Always(Random):
    def __init__(self, chance):
        super().__init__(0)
        self.random = lambda: chance


@pytest.mark.parametrize(
    ("genders", "wanted"),
    [
        ([Family.SHE], "Ivo{1} met Tom{2}, and he{2} took his{1} bag from him{1}."),
        ([Family.HE], "Lucy{1} met Nora{2}, and she{2} took her{1} bag from her{1}."),
        (list(BY_GENDER), "Ivo{1} met Nora{2}, and she{2} took his{1} bag from him{1}."),
    ],
)
def test_genders_change_and_the_chains_stay(genders, wanted):
    before = passage("Lucy{1} met Tom{2}, and he{2} took her{1} bag from her{1}.")
    assert shown(regendered(before, genders, NAMES, Random(0))) == wanted


def test_a_couple_does_not_become_one_person():
    couple = passage("Mr. Ashby{1} met Mrs. Ashby{2}, and she{2} waved.")
    assert regendered(couple, [Family.SHE], NAMES, Random(0)) is None


def test_an_ambiguous_passage_is_learned_both_ways(tmp_path):
    (path := tmp_path / "ambiguous.txt").write_text("Tom{1} met Ivo{2}. He{2/1} left.")
    assert [shown(one) for one in read_every_way(path)] == [
        f"Tom{{1}} met Ivo{{2}}. He{{{entity}}} left." for entity in (2, 2, 1)
    ]


def test_two_people_of_one_family_stay_two():
    family = as_one_family(passage("Mr. Ashby{1} met Miss Cole{2}."), Random(0))
    assert shown(family) in (f"Mr. {name}{{1}} met Miss {name}{{2}}." for name in ("Ashby", "Cole"))


@pytest.mark.parametrize(
    ("chance", "end"), [(0.1, '"{1}Thank you," she{1} said.'), (0.5, '"{1}Thank you."')]
)
def test_a_tag_becomes_a_pronoun_or_goes(chance, end):
    assert shown(with_hidden_tags(passage(STORY), 1, Always(chance))).endswith(f"\n\n{end}")


def test_a_long_name_is_one_mention():
    long = with_a_long_name(passage("Norvane{1} said that it{1} would close."), NAMES, Random(1))
    (anchor, _) = np.flatnonzero(long.labels["chain"] == 1)
    assert anchor > 0 == long.labels["start"][anchor] and not long.labels["mention"][:anchor].any()


def test_a_teachers_labels_outlive_a_hidden_name():
    network = Network.of(ModelFolder.open(SHIPPED / "standard"), 1)
    taught = labelled_by(network, "Lucy met Tom at the quay. Later that day Lucy sailed.")
    hidden = with_hidden_nouns(taught, NAMES, Always(0.9))
    she = hidden.words.index("she")
    assert hidden.altered and hidden.labels["chain"][she] == hidden.labels["chain"][0] >= 0


def test_answers_are_read_by_their_offsets(tmp_path):
    row = (
        '{"id": "a", "span": [4, 40], "entities": [{"asked": [19], "nouns": [8]}], "nothing": [31]}'
    )
    (path := tmp_path / "a.jsonl").write_text(row)
    (read,) = read_answers(path, {"a": "No. The kiln failed. It broke, as it rained."})
    assert shown(read).startswith("The kiln{1} failed. It{1} broke")
    assert read.labels["mention"][read.words.index("it")] == 0


@given(st.integers(0, 10_000))
def test_any_dress_keeps_every_label_on_its_word(seed):
    rng = Random(seed)
    rng.random = lambda: Random.random(rng) / 8
    before, after = passage(STORY), dressed(passage(STORY), rng)
    chains = [one.labels["chain"][one.labels["chain"] >= 0].tolist() for one in (before, after)]
    assert chains[0] == chains[1]
    assert all(after.words[i] in "\"'—" for i in np.flatnonzero(after.labels["speaker"] >= 0))
    assert all(after.labels[name].max() < len(after.words) for name in PLACES)
