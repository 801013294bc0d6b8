"""A pipeline as dataframes and worker processes use it."""

import pickle
import shutil

import datasets
import numpy as np
import pandas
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


@pytest.mark.parametrize("dtype", [object, "string", "string[pyarrow]", "category"])
def test_a_pandas_column_with_missing_cells(load, dtype):
    frame = pandas.DataFrame({"text": [T, None, "", T]}, index=[7, 3, 9, 1], dtype=dtype)
    results = load("lrc").resolve_many(frame["text"])
    assert [r and r.rewrite()[10:] for r in results] == ["Ana waved.", None, "", "Ana waved."]
    with pytest.raises(antecede.InputError, match="one column"):
        load("lrc").resolve_many(frame)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_datasets_map_in_two_processes_after_the_model_has_run(tmp_path):
    (cast := tmp_path / "cast.csv").write_text("entity,goes_by\nTom,she\nAna,he\n")
    pipeline, text = antecede.load(cast=cast), "Tom met Ana, and she waved."
    pipeline.resolve(text)
    cast.unlink()  # The list travels with the pipeline.
    rows = datasets.Dataset.from_dict({"text": [text, T.replace("Ana", "Eva")] * 2}).map(
        lambda row: {"new": pipeline.resolve(row["text"]).rewrite(min_probability=0)}, num_proc=2
    )
    assert list(rows["new"]) == ["Tom met Ana, and Tom waved.", "Eva left. Eva waved."] * 2


def test_a_result_pickles(load):
    assert (
        pickle.loads(pickle.dumps(load("standard").resolve(T))).rewrite() == "Ana left. Ana waved."
    )
