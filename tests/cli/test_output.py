"""No command loses a user's file."""

import csv
import gzip
import io
import json
import os
import signal
import stat
import subprocess
import sys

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
        ("rewrite", "a.txt", *LRC, "-o", "a.txt"),
        ("rewrite", "a.txt", *LRC, "-o", "link.txt"),
        ("rewrite", "a.jsonl", "--format", "table", *LRC, "-o", "a.jsonl"),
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
def test_the_output_is_never_an_input(command, folder, arguments):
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


@pytest.mark.parametrize(
    ("arguments", "name", "format"),
    [
        (["resolve"], "r.html", "html"),
        (["resolve"], "r.jsonl", "jsonl"),
        (["resolve"], "r.conllu", "conllu"),
        (["resolve", "--summary"], "r.csv", "csv"),
        (["resolve"], "r.out", "text"),
        (["rewrite"], "r.csv", "table"),
    ],
)
def test_the_outputs_ending_gives_the_format(command, folder, arguments, name, format):
    call = (*arguments, "--text", "Ana left. She waved.", *LRC, "-o", folder / name)
    assert command(*call, "--format", format)[0] == 0
    wanted = (folder / name).read_bytes()
    (folder / name).unlink()
    assert (command(*call)[0], (folder / name).read_bytes()) == (0, wanted)


def test_a_text_is_rewritten_as_a_row_into_json_lines(command, folder):
    command("rewrite", "--text", "Ana left. She waved.", *LRC, "-o", folder / "r.jsonl")
    assert json.loads((folder / "r.jsonl").read_text())["text"] == "Ana left. Ana waved."


def test_a_table_with_a_bad_row_is_not_rewritten_in_place(command, folder):
    (folder / "f.jsonl").write_text(content := ROW + '{"body":"Tom sat."}\n')
    status, _, message = command("rewrite", "--in-place", "f.jsonl", "a.txt", *LRC)
    assert (status, "f.jsonl is left as it was" in message) == (1, True)
    assert ((folder / "f.jsonl").read_text(), (folder / "a.txt").read_text()) == (content, NEW)


@pytest.mark.parametrize(
    "more",
    [
        ("-o", "b.txt"),
        ("--format", "jsonl"),
        ("--explain",),
        ("--text", T),
        ("-",),
        ("a.conllu",),
        ("absent.txt",),
    ],
)
def test_a_wrong_call_in_place_changes_nothing(command, folder, more):
    (folder / "a.conllu").write_text(conllu())
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert command("rewrite", "--in-place", "a.txt", *more, *LRC)[0] == 2
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_file_that_is_named_twice_is_rewritten_once(command, folder):
    assert (
        command("rewrite", "--in-place", "a.txt", folder / "a.txt", "--style", "annotate", *LRC)[0]
        == 0
    )
    assert (folder / "a.txt").read_text() == "Ana left. She [Ana] waved."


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
    assert command("rewrite", "--in-place", "link.txt", *LRC)[0] == 0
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
        ("t.tsv", f'\ufeffid\ttext\n1\tI said "Go". {T}\n', "utf-16-be"),
        ("t.jsonl", f'{{"a":{{"text":1.10}},"text" : "{T}","b":1e999}}\r\n\n', "utf-8"),
        ("t.json", f'[\n  {{"text": "é"}},\n  {{\n    "text": "é. {T}"\n  }}\n]\n', "utf-8"),
    ],
)
@pytest.mark.parametrize("output", ["t", "out"])
def test_a_table_keeps_all_but_its_texts(command, folder, name, content, encoding, output):
    (folder / name).write_bytes(content.encode(encoding))
    target = (folder / name).with_stem(output)
    asked = ("--in-place",) if output == "t" else ("--format", "table", "-o", target)
    assert command("rewrite", name, *asked, *LRC)[0] == 0
    assert target.read_bytes() == content.replace(T, NEW).encode(encoding)


def test_rows_that_fail_stay_in_a_table(command, folder):
    (folder / "t.csv").write_text(content := f'id,text\n1,"Bo" ran\n2,a,b\n3,{T}\n')
    assert command("rewrite", "t.csv", "-o", "out.csv", *LRC)[0] == 1
    assert (folder / "out.csv").read_text() == content.replace(T, NEW)


def test_parquet_keeps_its_types(command, folder):
    def table(text):
        at = pyarrow.array([1700000000123456789] * 70, pyarrow.timestamp("ns"))
        body = pyarrow.array([text, "No."] * 35, pyarrow.large_string())
        return pyarrow.table({"at": at, "body": body, "n": pyarrow.array([1] * 70, "int8")})

    parquet.write_table(table(T), "t.parquet")
    assert command("rewrite", "t.parquet", "--text-field", "body", "--in-place", *LRC)[0] == 0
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


#: Forks a run for each line that it gets, so that the imports are paid for once. The run sends
#: itself the signal after its first write, or when all is written and not yet in place.
RUNS = """
import io, json, os, sys, types
from antecede.cli.app import main
from antecede.formats import files

def stop(*_):
    os.kill(os.getpid(), signal)

class Stopping(io.TextIOWrapper):
    def write(self, text):
        super().write(text)
        self.flush()
        stop()

for line in sys.stdin:
    moment, signal, *sys.argv[1:] = json.loads(line)
    if not (child := os.fork()):
        if moment == "writing":
            files.io = types.SimpleNamespace(**vars(io) | {"TextIOWrapper": Stopping})
        else:
            os.fsync = stop
        main()
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


@pytest.fixture(scope="module")
def runs():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", RUNS], **pipes, text=True, bufsize=1) as process:
        yield process


@pytest.mark.parametrize(
    ("moment", "how"),
    [("writing", signal.SIGKILL), ("written", signal.SIGKILL), ("writing", signal.SIGTERM)],
)
@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (("resolve", "--format", "conllu", *LRC), "out"),
        (("rewrite", *LRC), "out.gz"),
        (("rewrite", "--format", "table", *LRC), "out.csv"),
        (("phrases",), "out"),
        (
            ("choose", "--pronoun", "She", "--candidate", "Ana", "--candidate", "a nurse", *LRC),
            "out",
        ),
        (("evaluate", "--gold", *LRC), "out"),
    ],
    ids=["resolve", "gzip", "table", "phrases", "choose", "evaluate"],
)
def test_a_kill_while_writing_leaves_the_old_file(runs, folder, arguments, name, moment, how):
    (source := folder / "a.conllu").write_text(conllu())
    (target := folder / name).write_bytes(b"old")
    runs.stdin.write(json.dumps([moment, how, *arguments, str(source), "-o", str(target)]) + "\n")
    status, left = int(runs.stdout.readline()), list(folder.glob(".*.partial"))
    assert target.read_bytes() == b"old"
    if how == signal.SIGKILL:
        assert (status, [path.stat().st_size > 0 for path in left]) == (-how, [True])
    else:
        assert (status, left) == (128 + how, [])
