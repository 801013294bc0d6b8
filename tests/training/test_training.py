import itertools
import json
from collections import Counter
from dataclasses import asdict

import pytest
import torch
from corpus import conllu
from toy import toy_reader, toy_roberta

import antecede
from antecede.runtime.checkpoint import Source
from antecede.runtime.encoder import Architecture
from antecede.runtime.folder import ModelFolder, write_tensors
from antecede.runtime.spacy_pipeline import default_pipeline
from antecede.training import loop, recipes
from antecede.training.logit import fit_logistic
from antecede.training.reader import adapting
from antecede.training.reasoner import Lesson, mix

TEXT = "Helen met a teacher. She smiled."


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


def referent(folder):
    return antecede.load(folder).resolve(TEXT).links[0].referents[0].text


@pytest.mark.parametrize("start", [[], ["--from", "fast"]])
def test_fast_learns_a_users_files(command, load, corpus, tmp_path, start):
    assert command("train", "fast", corpus, "--output", tmp_path, *start)[0] == 0
    assert json.loads((tmp_path / "model.json").read_text())["format"] == 1
    assert referent(tmp_path) == "a teacher"
    assert load("fast").resolve(TEXT).links[0].referents[0].text == "Helen"
    assert "finished model" in command("train", "fast", corpus, "--output", tmp_path)[2]


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """The source of a toy encoder, with a cache of its own."""
    toy_roberta(tmp_path / "toy")
    source, parser = Source(str(tmp_path / "toy")), default_pipeline()  # from the real cache
    monkeypatch.setattr(recipes, "REASONER", Architecture(source, 3, 1))
    monkeypatch.setenv("ANTECEDE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("antecede.syntax.spacy_parser.default_pipeline", lambda: parser)
    return source


def train_both(run, corpus, folder, start):
    def command(*arguments):
        return run(*arguments, "--threads", 1)

    first, second = folder / "first", folder / "second"
    assert command("train", "standard", corpus, "--output", first, "--from", start)[0] == 0
    assert command("train", "accurate", corpus, "--output", second, "--base", first)[0] == 0
    return first, second


def test_the_reader_learns_a_users_files(command, corpus, tmp_path, toy, monkeypatch):
    monkeypatch.setattr(adapting, "RATE", 5e-3)
    monkeypatch.setattr(adapting, "_FEWEST_STEPS", 50)
    monkeypatch.setattr("antecede.training.reader.batches.REACH", 128)  # Shorter rows are quicker.
    monkeypatch.setattr("antecede.training.reader.sampling.REACH", 128)
    folders = train_both(command, corpus, tmp_path, toy_reader(tmp_path / "start", toy).path)
    for folder in folders:
        (link,) = antecede.load(folder).resolve("Susan met a nurse. She smiled.").links
        assert link.referents[0].text == "a nurse"
    kinds = [json.loads((folder / "model.json").read_text())["kind"] for folder in folders]
    assert kinds == ["reader", "reader-with-reasoner"]


def test_a_first_release_folder_goes_on_learning(command, corpus, tmp_path, toy):
    start = tmp_path / "start"
    for file in ("encoder.safetensors", "scorer.safetensors"):
        write_tensors(start / file, {})
    ModelFolder(start, {"kind": "standard", "encoder": asdict(Architecture(toy, 3, 1, 2))}).save()
    assert list(map(referent, train_both(command, corpus, tmp_path, start))) == ["a teacher"] * 2


def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
    seen = []

    def train(name, stop=None, threads=1):
        weight = torch.nn.Parameter(torch.zeros(2))

        def loss(share):
            if share == stop:
                raise KeyboardInterrupt
            seen.append(share)
            return ((weight - share) ** 2).sum()

        steps = [[i, -2 * i] for i in range(1, 9)]
        loop.fit([([weight], 0.1)], steps, loss, checkpoint=tmp_path / name, threads=threads)
        return weight.tolist()

    whole = train("whole", threads=2)
    with pytest.raises(KeyboardInterrupt):
        train("cut", stop=5)
    seen.clear()
    assert (train("cut"), seen[0]) == (whole, 5)


def test_checkpoints_of_other_inputs_are_not_resumed(command, corpus, tmp_path):
    (tmp_path / "checkpoints").mkdir()
    (tmp_path / "checkpoints" / "inputs.json").write_text("[]")
    (tmp_path / "checkpoints" / "ranker.txt").touch()
    assert "other inputs" in command("train", "fast", corpus, "--output", tmp_path)[2]


def test_too_little_data_is_refused(command, tmp_path):
    (tmp_path / "a.conllu").write_text(conllu())
    assert (
        "two or more"
        in command("train", "fast", tmp_path / "a.conllu", "--output", tmp_path / "m")[2]
    )


def test_mixed_lessons_keep_twins_together_and_repeat_some_in_either_half():
    once, twice = ([Lesson(None, i, f"{name}{i // 2}") for i in range(8)] for name in "ab")
    mixed = mix(once, twice, seed=0)
    assert Counter(mixed) == Counter(once + 2 * twice)
    assert set(twice) < set(mixed[:12]) and mixed[:4] != once[:4]
    assert all(one.twin == other.twin for one, other in zip(mixed[::2], mixed[1::2], strict=True))


def test_calibration_finds_the_true_odds():
    cases = [([1.0], True)] * 300 + [([1.0], False)] * 100
    assert fit_logistic(cases, {"bias": 0.0}, pull=0)["bias"] == pytest.approx(1.0986, abs=0.01)
