from dataclasses import replace

import numpy as np
import pytest
from corpus import conllu
from pytorch.toy import toy_reader, toy_roberta

from antecede.runtime.checkpoint import Source
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.weights import TOKENIZER_FILE, WEIGHTS_FILE, load_weights
from antecede.training.optimiser import Schedule
from antecede.training.reader import adapting, stages
from antecede.training.reader.fitting import Plan
from antecede.training.reader.sampling import excerpts

PLAN = Plan(Schedule(800, 100, 400, 100), (3e-2, 3e-2), shard=400, width=2)


@pytest.fixture
def recipe(tmp_path, monkeypatch, cache):
    """A toy reader is distilled into a smaller one, in two stages."""
    toy_roberta(tmp_path / "toy")
    teacher = toy_reader(tmp_path / "teacher", Source(str(tmp_path / "toy")))
    (tmp_path / "a.conllu").write_text(conllu() * 12)
    own = excerpts(adapting.Passages.own([tmp_path / "a.conllu"], []).training)
    monkeypatch.setattr(stages, "SHIPPED", tmp_path)
    monkeypatch.setattr(stages, "all_sources", lambda *_: {"own": own})
    size = replace(Size.from_dict(teacher.settings["reader"]), layers=2, rank=0)
    return [
        stages.Stage(name, size, PLAN, {"own": 1}, teacher="teacher", kept=kept)
        for name, kept in (("first", 0.25), ("second", 0.75))
    ]


def test_a_recipe_runs_once_and_ships_the_mean_of_its_stages(recipe, tmp_path, monkeypatch):
    folders = stages.Folders(tmp_path, tmp_path, run := tmp_path / "run")
    stages.run_stages(recipe, folders, threads=1)
    assert stages.words_read(recipe, run) >= 1600
    assert not list(run.rglob(stages.CHECKPOINT_FILE))

    monkeypatch.delattr(stages, "training_of")  # A finished stage is not trained again.
    stages.run_stages(recipe, folders, threads=1)

    stages.save_mean(recipe, run, run / "mean")
    first, second, mean = (
        load_weights(run / name / WEIGHTS_FILE)["layers.1.wide.weight"]
        for name in ("first", "second", "mean")
    )
    rounding = np.abs(mean).max() / 250
    assert np.abs(first - second).max() > 5 * rounding
    np.testing.assert_allclose(mean, first / 4 + second * 3 / 4, atol=rounding)
    assert (run / "mean" / TOKENIZER_FILE).exists()
