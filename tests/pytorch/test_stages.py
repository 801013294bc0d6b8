import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import torch
from corpus import conllu
from pytorch.toy import toy_reader, toy_roberta

from antecede.runtime.checkpoint import Source
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.weights import TOKENIZER_FILE, WEIGHTS_FILE, load_weights
from antecede.runtime.reader.words import Pieces
from antecede.training.optimiser import Schedule
from antecede.training.reader import adapting, distilling, stages
from antecede.training.reader.batches import batch_of, stacked
from antecede.training.reader.fitting import Plan
from antecede.training.reader.losses import WEIGHTS, Losses
from antecede.training.reader.model import Reader, fields_of
from antecede.training.reader.sampling import excerpts

PLAN = Plan(Schedule(800, 100, 400, 100), (3e-2, 3e-2), shard=400, width=2)


@pytest.fixture
def teacher(tmp_path, cache):
    toy_roberta(tmp_path / "toy")
    model = toy_reader(tmp_path / "teacher", Source(str(tmp_path / "toy")))
    return stages.Trained(Size.from_dict(model.settings["reader"]), model.path, words=1000)


@pytest.fixture
def sources(tmp_path):
    (tmp_path / "a.conllu").write_text(conllu() * 12)
    return {"own": excerpts(adapting.Passages.own([tmp_path / "a.conllu"], []).training)}


@pytest.fixture
def folders(tmp_path):
    return stages.Folders(tmp_path, tmp_path, tmp_path / "run")


def test_stages_run_once_and_give_the_mean_of_their_weights(teacher, sources, folders, monkeypatch):
    monkeypatch.setattr(stages, "all_sources", lambda *_: sources)
    size = replace(teacher.size, layers=2, rank=0)
    recipe = [
        stages.Stage(name, size, PLAN, {"own": 1}, kept)
        for name, kept in (("first", 0.25), ("second", 0.75))
    ]
    trained = stages.run_stages(recipe, folders, 1, teacher)
    assert trained.words >= 1600
    assert not list(folders.run.rglob(stages.CHECKPOINT_FILE))

    monkeypatch.delattr(stages, "Training")  # A finished stage is not trained again.
    assert stages.run_stages(recipe, folders, 1, teacher) == trained

    first, second, mean = (
        load_weights(folder / WEIGHTS_FILE)["layers.1.wide.weight"]
        for folder in (folders.run / "first", folders.run / "second", trained.folder)
    )
    rounding = np.abs(mean).max() / 250
    assert np.abs(first - second).max() > 5 * rounding
    np.testing.assert_allclose(mean, first / 4 + second * 3 / 4, atol=rounding)
    assert (trained.folder / TOKENIZER_FILE).exists()


def test_students_side_by_side_learn_and_resume_exactly(teacher, sources, folders, monkeypatch):
    monkeypatch.setattr(distilling, "_PARTS", 2)
    plan = Plan(Schedule(2400, 100, 1200, 100), (3e-3, 3e-3), dropout=0.1, shard=800, width=1)
    sizes = {"whole": replace(teacher.size, layers=2, rank=0), "adapted": teacher.size}
    whole, adapted = (stages.Stage(name, size, plan, {"own": 1}) for name, size in sizes.items())

    def run(folders):
        students = [(whole, None), (adapted, teacher)]
        return stages.run_together(students, lambda: sources, folders, 1, teacher)

    unbroken = run(folders)
    assert unbroken[1].words == unbroken[0].words + teacher.words
    first, *_, last = json.loads((unbroken[0].folder / stages.LOG_FILE).read_text())
    assert last["losses"]["whole tag"] < first["losses"]["whole tag"]
    assert last["losses"]["adapted tag"] < first["losses"]["adapted tag"]
    assert last["losses"]["adapted taught tag"] > 0

    def stop(message, *_):
        if "%%" in message:  # The progress, which is logged after each checkpoint.
            raise KeyboardInterrupt

    again = replace(folders, run=folders.run / "again")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(stages.logger, "info", stop)
        run(again)
    for one, other in zip(unbroken, run(again), strict=True):
        weights, resumed = (load_weights(own.folder / WEIGHTS_FILE) for own in (one, other))
        assert all(np.array_equal(weights[name], resumed[name]) for name in weights)


def test_stacked_rows_lose_what_they_lose_one_by_one(teacher, sources):
    reader, rng = Reader.open(teacher.size, teacher.folder), Random(0)
    pieces = Pieces(teacher.size.source.fetch() / TOKENIZER_FILE, teacher.size)
    rows = [batch_of([sources["own"](rng) for _ in range(count)], pieces) for count in (1, 2)]

    @torch.no_grad()
    def losses(batch):
        fields = fields_of(reader(batch))
        own, blurred = Losses(reader, fields, batch), {n: f / 2 for n, f in fields.items()}
        taught = own.against_teacher(reader, blurred, set(WEIGHTS) - {"vectors"})
        return np.array([*own.against_labels().values(), *map(taught.get, sorted(taught))])

    assert np.count_nonzero(losses(stacked(rows))) > 15
    np.testing.assert_allclose(losses(stacked(rows)), sum(map(losses, rows)), rtol=1e-3, atol=1e-6)
