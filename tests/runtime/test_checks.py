"""Models are checked, and what we assume of libraries is true."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import PureWindowsPath

import numpy as np
import pytest
from released.freeze import HERE
from spacy.tokens import Token

import antecede
from antecede import ModelError
from antecede.resolvers.knowledge.tables import Tables, save_tables
from antecede.runtime import folder as folders
from antecede.runtime import lexicon
from antecede.runtime.database import address_of, open_read_only
from antecede.runtime.folder import SHIPPED, ModelFolder, refresh_shipped
from antecede.runtime.onnx_graph import Graph, open_session
from antecede.runtime.sessions import Sessions
from antecede.syntax import stems

T = "Ana left. She waved."


def test_the_shipped_checksums_are_current(tmp_path):
    """If not, run scripts/refresh_checksums.py."""
    copy = shutil.copytree(SHIPPED, tmp_path / "data")
    refresh_shipped(copy)
    for path in (*copy.rglob("model.json"), copy / "checksums.json"):
        assert path.read_text() == (SHIPPED / path.relative_to(copy)).read_text()


@pytest.mark.parametrize("name", ["weights.json", "base/ranker.txt"])
def test_a_saved_folder_shows_any_change_to_its_files(tmp_path, name):
    (tmp_path / "base").mkdir()
    for file in ("weights.json", "base/ranker.txt", "base/model.json", "train.log"):
        (tmp_path / file).write_text("1")
    ModelFolder(tmp_path, {"kind": "toy"}).save()
    (tmp_path / "train.log").write_text("done")
    assert set(ModelFolder.open(tmp_path).settings) == {"format", "kind"}
    (tmp_path / name).write_text("2")
    with pytest.raises(ModelError, match=f"{name} is missing or damaged"):
        ModelFolder.open(tmp_path)


def test_a_shipped_file_outside_any_folder_is_checked(tmp_path, monkeypatch):
    (tmp_path / "words").write_text("a")
    refresh_shipped(tmp_path)
    monkeypatch.setattr(folders, "SHIPPED", tmp_path)
    assert folders.shipped_file("words") == tmp_path / "words"
    (tmp_path / "words").write_text("b")
    with pytest.raises(ModelError, match="Install antecede again"):
        folders.shipped_file("words")


def test_a_graph_saves_whatever_the_working_folder_holds(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "weights.bin").write_text("mine")
    (tmp_path / "model").mkdir()
    graph, matrix = Graph(), np.arange(33 * 33, dtype=np.float32).reshape(33, 33)
    x = graph.node("MatMul", graph.input("x", np.float32, [None, 33]), matrix)
    graph.output(graph.node("Add", x, -2 * matrix))
    graph.save(tmp_path / "model" / "graph.onnx")
    session = open_session(tmp_path / "model" / "graph.onnx", 1)
    assert (session.run(None, {"x": np.eye(33, dtype=np.float32)})[0] == -matrix).all()
    assert (tmp_path / "weights.bin").read_text() == "mine"
    assert len({path.stat().st_mode for path in (tmp_path / "model").iterdir()}) == 1


def test_threads_share_the_lexicon():
    with closing(open_read_only(lexicon.LEXICON)) as database:
        words = [word for (word,) in database.execute("SELECT word FROM words LIMIT 5000")]
    look_up = lexicon.look_up.__wrapped__
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(look_up, words)) == list(map(look_up, words))


def test_threads_share_the_mined_tables(tmp_path):
    save_tables(tmp_path / "t", (("noun", str(n), {"": n}) for n in range(10_000)))
    tables = Tables(tmp_path / "t")
    with ThreadPoolExecutor(8) as pool:
        counts = pool.map(lambda n: tables.count("noun", str(n)), range(10_000))
        assert list(counts) == list(range(10_000))


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (r"C:\a b\x#1.sqlite", "file:///C:/a%20b/x%231.sqlite"),
        (r"\\server\share\x", "file:////server/share/x"),
        (r"\\?\UNC\server\share\x", "file:////server/share/x"),
        (r"\\?\C:\x", "file:///C:/x"),
    ],
)
def test_sqlite_takes_a_windows_path(path, address):
    assert address_of(PureWindowsPath(path)) == f"{address}?immutable=1"
    with pytest.raises(sqlite3.OperationalError, match="unable to open"):  # not "invalid uri"
        sqlite3.connect(f"{address}?mode=ro", uri=True)


def test_an_error_of_onnx_runtime_is_passed_on(tmp_path):
    (graph := tmp_path / "graph.onnx").write_bytes(b"no graph")
    with pytest.raises(ModelError, match=r"graph\.onnx.*INVALID_PROTOBUF"):
        Sessions(lambda: graph, 1).run({})


def test_the_hosts_token_extensions_are_left_as_they_are(monkeypatch):
    monkeypatch.delitem(sys.modules, "lemminflect", raising=False)
    monkeypatch.setattr("spacy.tokens.underscore.Underscore.token_extensions", {})
    Token.set_extension("inflect", default="the host's")
    assert stems._lemminflect.__wrapped__().getLemma("mice", "NOUN") == ("mouse",)
    assert (Token.get_extension("inflect")[0], Token.has_extension("lemma")) == (
        "the host's",
        False,
    )


@pytest.mark.parametrize("package", ["spacy", "lightgbm"])
def test_a_missing_package_names_its_extra(monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(ModelError, match=f"{package}.*`spacy` extra"):
        antecede.load(HERE / "fast").resolve(T)


WITHOUT_EXTRAS = """
from importlib.machinery import PathFinder

find, absent = PathFinder.find_spec, ("spacy", "lightgbm", "torch")
PathFinder.find_spec = lambda name, *rest: None if name in absent else find(name, *rest)

import antecede
from antecede.runtime.downloads import no_downloads

with no_downloads():
    for name in ("fast", "knowledge", "lrc", "combined"):
        pipeline, text = antecede.load(name), "Ana rang Tom because she was late."
        print(pipeline.choose(text, "she", ["Ana", "Tom"]).index)
        print(pipeline.resolve(text).links[0].referents[0].text)
"""


def test_the_plain_install_needs_no_download_and_no_spacy(tmp_path):
    empty = os.environ | {"ANTECEDE_CACHE": str(tmp_path), "HF_HOME": str(tmp_path / "hub")}
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_EXTRAS], env=empty, text=True)
    assert printed.split() == ["0", "Ana"] * 4


def test_a_missing_openmp_library_is_named(monkeypatch):
    class NoOpenMP:
        def find_spec(self, name, *_):
            if name == "lightgbm":
                raise OSError("cannot open shared object file")

    monkeypatch.delitem(sys.modules, "lightgbm", raising=False)
    monkeypatch.setattr(sys, "meta_path", [NoOpenMP(), *sys.meta_path])
    with pytest.raises(ModelError, match="libgomp"):
        antecede.load(HERE / "fast").resolve(T)
