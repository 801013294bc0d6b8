"""No command loses a user's file."""

import csv
import gzip
import io
import json
import os
import random
import signal
import stat
import subprocess
import sys
import time

import pyarrow
import pytest
from commands import ANTECEDE, LRC
from corpus import conllu
from pyarrow import parquet

from antecede.cli.streams import output_stream
from antecede.formats.rows import ReadOptions, read_rows

T, NEW = "Ana left. She waved.", "Ana left. Ana waved."
ROW = json.dumps({"text": T}) + "\n"
QUESTION = ("--pronoun", "She", "--candidate", "Ana", "--candidate", "Bo")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(T)
    return tmp_path


@pytest.mark.parametrize(
    "arguments",
    [
        ("resolve", "a.txt", *LRC, "-o", "a.txt"),
        ("resolve", "a.txt", *LRC, "-o", "link.txt"),
        ("phrases", "a.txt", "-o", "./a.txt"),
        ("choose", "a.txt", *QUESTION, *LRC, "-o", "a.txt"),
        ("evaluate", ".", *LRC, "-o", "a.conllu"),
        ("evaluate", "a.conllu", *LRC, "--plot", "a.conllu"),
        ("rewrite", "a.txt", "--format", "jsonl", *LRC, "-o", "a.txt"),
        ("rewrite", "a.txt", "a.jsonl", *LRC, "-o", "a.jsonl"),
        ("rewrite", "a.jsonl", "--format", "text", *LRC, "-o", "a.jsonl"),
        ("rewrite", "a.conllu", *LRC, "-o", "a.conllu"),
    ],
)
def test_only_its_own_rewrite_replaces_an_input(command, folder, arguments):
    (folder / "a.conllu").write_text(conllu())
    (folder / "a.jsonl").write_text(ROW)
    (folder / "link.txt").symlink_to("a.txt")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    status, _, message = command(*arguments)
    assert (status, "is also an input" in message) == (2, True)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_an_input_is_known_behind_a_redirection(command, folder, monkeypatch):
    with (folder / "a.txt").open() as stream:
        monkeypatch.setattr(sys, "stdin", stream)
        assert command("resolve", "-", "-o", "a.txt", *LRC)[0] == 2


def test_a_table_with_a_bad_row_is_not_rewritten_in_place(command, folder):
    (folder / "f.jsonl").write_text(content := ROW + '{"body":"Tom sat."}\n')
    status, _, message = command("rewrite", "f.jsonl", "-o", "f.jsonl", *LRC)
    assert (status, "left as it was" in message) == (1, True)
    assert (folder / "f.jsonl").read_text() == content


@pytest.mark.parametrize("ending", [".gz", ".bz2", ".xz"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_output_is_compressed_by_its_ending(command, folder, ending, encoding):
    (folder / "a.txt").write_text(T, encoding)
    assert command("rewrite", "a.txt", "-o", f"x.txt{ending}", *LRC)[0] == 0
    assert [row.text for row in read_rows(folder / f"x.txt{ending}", ReadOptions())] == [NEW]


@pytest.mark.parametrize("name", ["x.txt.zst", "x.xlsx", "x.parquet.gz"])
def test_an_ending_that_would_lie_is_refused(command, folder, name):
    assert command("rewrite", "a.txt", "-o", name, *LRC)[0] == 2
    assert not (folder / name).exists()


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_the_mode_and_a_link_are_kept(command, folder, mode):
    (folder / "a.txt").chmod(mode)
    (folder / "link.txt").symlink_to("a.txt")
    assert command("rewrite", "a.txt", "-o", "link.txt", *LRC)[0] == 0
    assert stat.S_IMODE((folder / "a.txt").stat().st_mode) == mode
    assert ((folder / "a.txt").read_text(), (folder / "link.txt").is_symlink()) == (NEW, True)


def test_two_runs_at_once_each_write_a_whole_file(folder):
    with output_stream(folder / "x.txt") as first:
        first.write("first")
        with output_stream(folder / "x.txt") as second:
            second.write("second")
        assert (folder / "x.txt").read_text() == "second"
    assert (folder / "x.txt").read_text() == "first"
    assert sorted(os.listdir()) == ["a.txt", "x.txt"]


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("t.csv", f'Zoë\r\n\r\nID;Text;n\r\n1;{T};=1+1\r\n;;\r\n"2";"No.";3\r\n\r\n', "cp1252"),
        ("t.csv", f'\ufeffid,text\n1,"{T}\rBo, too."', "utf-8"),
        ("t.csv", "id,text\n", "utf-8"),
        ("t.tsv", f'\ufeffid\ttext\n1\t"Go," I said. {T}\n', "utf-16-be"),
        ("t.jsonl", f'{{"a":{{"text":1.10}},"text" : "{T}","b":1e999}}\r\n\n', "utf-8"),
        ("t.json", f'[\n  {{"text": "é"}},\n  {{\n    "text": "é. {T}"\n  }}\n]\n', "utf-8"),
    ],
)
@pytest.mark.parametrize("output", ["t", "out"])
def test_a_table_keeps_all_but_its_texts(command, folder, name, content, encoding, output):
    (folder / name).write_bytes(content.encode(encoding))
    target = (folder / name).with_stem(output)
    asked = ("--format", "table") if "json" in name and output == "out" else ()
    assert command("rewrite", name, "-o", target, *asked, *LRC)[0] == 0
    assert target.read_bytes() == content.replace(T, NEW).encode(encoding)


def test_rows_that_fail_stay_in_a_table(command, folder):
    (folder / "t.csv").write_text(content := f'id,text\n1,"Bo\n2,a,b\n3,{T}\n')
    assert command("rewrite", "t.csv", "-o", "out.csv", *LRC)[0] == 1
    assert (folder / "out.csv").read_text() == content.replace(T, NEW)


def test_parquet_keeps_its_types(command, folder):
    def table(text):
        at = pyarrow.array([1700000000123456789] * 70, pyarrow.timestamp("ns"))
        body = pyarrow.array([text, "No."] * 35, pyarrow.large_string())
        return pyarrow.table({"at": at, "body": body, "n": pyarrow.array([1] * 70, "int8")})

    parquet.write_table(table(T), "t.parquet")
    assert command("rewrite", "t.parquet", "--text-field", "body", "-o", "t.parquet", *LRC)[0] == 0
    assert parquet.read_table("t.parquet").equals(table(NEW))


@pytest.mark.parametrize("source", ["t.csv", "t.jsonl", "t.parquet"])
@pytest.mark.parametrize("target", ["o.csv", "o.tsv.gz", "o.jsonl", "o.parquet"])
def test_a_table_comes_back_in_the_format_that_the_output_names(command, folder, source, target):
    row = {"id": "a", "text": T, "note": 'x,\t"y"\nz'}
    (folder / "t.csv").write_text(f'id,text,note\na,{T},"x,\t""y""\nz"\n')
    (folder / "t.jsonl").write_text(json.dumps(row))
    parquet.write_table(pyarrow.Table.from_pylist([row]), "t.parquet")
    assert command("rewrite", source, "-o", target, *LRC)[0] == 0
    (read,) = read_rows(folder / target, ReadOptions())
    if target == "o.jsonl":  # It still has a result's fields.
        assert (read.meta["rewritten"], read.meta["meta"]) == (NEW, {"note": row["note"]})
    else:
        assert read.meta == {"note": row["note"]}
    assert (read.id, read.text) == ("a", NEW)
    if target == "o.tsv.gz":
        assert gzip.decompress((folder / target).read_bytes()).startswith(b"id\ttext\tnote")


def test_rows_with_unlike_keys_make_one_table(command, folder):
    rows = [{"text": "=1+1", "n": -1, "x": 1}, {"text": T, "n": 0.5, "x": "a", "more": [1]}]
    (folder / "t.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert command("rewrite", "t.jsonl", "-o", "o.csv", *LRC)[0] == 0
    assert list(csv.reader(io.StringIO((folder / "o.csv").read_text()))) == [
        ["text", "n", "x", "more"],
        ["'=1+1", "-1", "1", ""],
        [NEW, "0.5", "a", "[1]"],
    ]
    assert "'x'" in command("rewrite", "t.jsonl", "-o", "o.parquet", *LRC)[2]
    assert parquet.read_table("o.parquet").to_pydict() == {
        "text": ["=1+1", NEW],
        "n": [-1, 0.5],
        "x": ["1", '"a"'],
        "more": [None, [1]],
    }


@pytest.mark.parametrize(
    ("kind", "header", "line"), [("jsonl", "", ROW), ("csv", "text\n", f"{T}\n")]
)
def test_standard_input_is_answered_line_by_line(kind, header, line):
    arguments = [*ANTECEDE, "rewrite", "-", "--input-format", kind, *LRC]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(arguments, **pipes, text=True, bufsize=1) as process:
        process.stdin.write(header)
        for _ in range(2):
            process.stdin.write(line)
            assert json.loads(process.stdout.readline())["rewritten"] == NEW


#: Forks a run for each line that it gets, so that the imports are paid for once.
RUNS = """
import json, os, sys
from antecede.cli.app import main
for line in sys.stdin:
    if not (child := os.fork()):
        sys.argv[1:] = json.loads(line)
        print(os.getpid(), flush=True)
        main()
    os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)  # Its id stays taken.
    print("ended", flush=True)
"""


@pytest.mark.parametrize(
    "arguments",
    [
        ("resolve", "a.conllu", "--format", "conllu", *LRC, "-o", "out"),
        ("rewrite", "a.conllu", *LRC, "-o", "out.gz"),
        ("rewrite", "a.conllu", "--format", "table", *LRC, "-o", "out.csv"),
        ("phrases", "a.conllu", "-o", "out"),
        ("choose", "a.txt", *QUESTION, *LRC, "-o", "out"),
        ("evaluate", "a.conllu", "--gold", *LRC, "-o", "out"),
    ],
    ids=lambda arguments: f"{arguments[0]}-{arguments[-1]}",
)
def test_a_kill_at_any_moment_leaves_the_old_file_or_the_new(folder, arguments):
    (folder / "a.conllu").write_text(conllu() * 40)
    target, chance = folder / arguments[-1], random.Random(0)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", RUNS], **pipes, text=True, bufsize=1) as runs:

        def run(seconds=None, how=signal.SIGKILL):
            target.write_bytes(b"old")
            runs.stdin.write(json.dumps(arguments) + "\n")
            child, start = int(runs.stdout.readline()), time.monotonic()
            if seconds is not None:
                time.sleep(seconds)
                os.kill(child, how)
            assert runs.stdout.readline() == "ended\n"
            return target.read_bytes(), time.monotonic() - start

        new, whole = run()
        assert new != b"old"
        assert run(whole / 2, signal.SIGTERM)[0] in (b"old", new)
        assert not list(folder.glob(".*"))
        assert {run(chance.uniform(0, 1.1 * whole))[0] for _ in range(6)} <= {b"old", new}
