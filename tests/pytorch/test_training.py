import itertools
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch
from corpus import conllu
from pytorch.toy import toy_reader, toy_roberta

import antecede
from antecede.runtime.checkpoint import Source
from antecede.runtime.encoder import Architecture
from antecede.runtime.reader.layout import Size
from antecede.training import recipes
from antecede.training.logit import fit_logistic
from antecede.training.optimiser import Schedule
from antecede.training.reader import adapting
from antecede.training.reader.fitting import Plan, Training
from antecede.training.reader.model import Reader
from antecede.training.reader.sampling import Mixture, excerpts
from antecede.training.reasoner import Example, mix


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Here "she" is always the object, which no shipped model expects."""
    path = tmp_path_factory.mktemp("corpus") / "a.conllu"
    names, nouns = (
        ["Ana", "Clara", "Maria", "Susan", "Laura", "Julia"],
        ["nurse", "pilot", "clerk", "baker"],
    )
    path.write_text(
        "".join(conllu(name, noun, she=2) for name, noun in itertools.product(names, nouns)) * 5
    )
    return path


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """The source of a toy encoder, with a cache of its own."""
    toy_roberta(tmp_path / "toy")
    source = Source(str(tmp_path / "toy"))
    monkeypatch.setattr(recipes, "REASONER", Architecture(source, 3, 1))
    return source


def test_the_reader_learns_a_users_files(command, corpus, tmp_path, toy, monkeypatch):
    monkeypatch.setattr(adapting, "RATE", 5e-3)
    monkeypatch.setattr(adapting, "_FEWEST_WORDS", 9000)
    monkeypatch.setattr("antecede.training.reader.batches.REACH", 128)  # Steps are then quicker.
    start, first, second = toy_reader(tmp_path / "start", toy).path, tmp_path / "a", tmp_path / "b"
    assert command("train", "standard", corpus, "--output", first, "--from", start)[0] == 0
    assert command("train", "accurate", corpus, "--output", second, "--base", first)[0] == 0
    for folder in (first, second):
        (link,) = antecede.load(folder).resolve("Susan met a nurse. She smiled.").links
        assert link.referents[0].text == "a nurse"
    settings = [json.loads((folder / "model.json").read_text()) for folder in (first, second)]
    assert [one["kind"] for one in settings] == ["reader", "reader-with-reasoner"]
    assert settings[0]["words_read"] >= 9000
    assert "finished model" in command("train", "standard", corpus, "--output", first)[2]


def test_a_folder_of_format_1_learns_no_more(command, corpus, tmp_path):
    start = Path(__file__).parents[1] / "released" / "standard"
    assert "format 1" in command("train", "standard", corpus, "-o", tmp_path, "--from", start)[2]


def test_a_run_that_is_stopped_resumes_to_the_same_weights(corpus, tmp_path, toy):
    model = toy_reader(tmp_path / "start", toy)
    size, passages = Size.from_dict(model.settings["reader"]), adapting.Passages.own([corpus], [])
    mixture, calls = Mixture({"own": excerpts(passages.training)}, {"own": 1}), itertools.count()
    plan = Plan(Schedule(1200, 100, 600, 300), (1e-3, 1e-3), 1, 0.1, shard=400, width=2)

    def train(name, threads, stop=None):
        def source(words, rng):
            if stop is not None and next(calls) == stop:
                raise KeyboardInterrupt
            return mixture(words, rng)

        torch.manual_seed(0)
        reader = Reader.open(size, model.path)
        training = Training(reader, toy.fetch(), source, plan, tmp_path / name)
        resumed_at = training.optimiser.words
        training.run(threads)
        return training.weights(), resumed_at, training.optimiser.words

    whole, _, words = train("whole", threads=2)
    with pytest.raises(KeyboardInterrupt):
        train("cut", threads=1, stop=6)
    resumed, resumed_at, total = train("cut", threads=1)
    assert 0 < resumed_at < total == words
    np.testing.assert_equal(resumed, whole)
    assert whole["layers.2.wide.up"].any() and not whole["layers.0.wide.up"].any()


def test_checkpoints_of_other_inputs_are_not_resumed(command, corpus, tmp_path):
    (tmp_path / "checkpoints").mkdir()
    (tmp_path / "checkpoints" / "inputs.json").write_text("[]")
    (tmp_path / "checkpoints" / "reader.safetensors").touch()
    assert "other inputs" in command("train", "standard", corpus, "--output", tmp_path)[2]


def test_too_little_data_is_refused(command, tmp_path):
    (path := tmp_path / "a.conllu").write_text(conllu())
    assert "two or more" in command("train", "standard", path, "--output", tmp_path / "m")[2]


def test_mixed_examples_keep_twins_together_and_repeat_some_in_either_half():
    once, twice = ([Example(None, i, f"{name}{i // 2}") for i in range(8)] for name in "ab")
    mixed = mix(once, twice, seed=0)
    assert Counter(mixed) == Counter(once + 2 * twice)
    assert set(twice) < set(mixed[:12]) and mixed[:4] != once[:4]
    assert all(one.twin == other.twin for one, other in zip(mixed[::2], mixed[1::2], strict=True))


def test_calibration_finds_the_true_odds():
    cases = [([1.0], True)] * 300 + [([1.0], False)] * 100
    assert fit_logistic(cases, {"bias": 0.0}, pull=0)["bias"] == pytest.approx(1.0986, abs=0.01)
