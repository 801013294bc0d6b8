"""A pipeline as dataframes and worker processes use it."""

import pickle
import shutil

import numpy as np
import pytest

import antecede
from antecede.runtime.folder import SHIPPED

T = "Ana left. She waved."


def test_missing_cells_keep_the_results_in_line(load):
    results = load("lrc").resolve_many([T, None, float("nan"), np.float32("nan"), "", T])
    assert [result and result.text for result in results] == [T, None, None, None, "", T]


def test_any_other_bad_item_is_named(load):
    with pytest.raises(antecede.InputError, match=r"texts\[1\]: The text is int"):
        list(load("lrc").resolve_many([T, 5]))


def test_a_pipeline_pickles_as_its_settings(load):
    pipeline, text = load("lrc", filter="off"), "Carol is a pilot."
    phrases = pipeline.noun_phrases(text)
    assert len(stored := pickle.dumps(pipeline)) < 500
    assert pickle.loads(stored).noun_phrases(text) == phrases != load("lrc").noun_phrases(text)


def test_a_pickled_folder_is_found_from_elsewhere(tmp_path, monkeypatch):
    shutil.copytree(SHIPPED / "baseline-ranker", tmp_path / "mine")
    monkeypatch.chdir(tmp_path)
    stored = pickle.dumps(antecede.load("mine"))
    monkeypatch.chdir("mine")
    assert pickle.loads(stored).name == "mine"
