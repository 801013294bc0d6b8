import csv
import io
import json
import os
import signal
import subprocess
import sys
from types import SimpleNamespace

import pytest
from commands import ANTECEDE, LRC
from corpus import conllu

from antecede.cli.app import run


def test_resolve_for_people(command):
    status, out, _ = command("resolve", "--text", "It rained.\nAna left. She waved.", *LRC)
    assert status == 0
    assert [line.split("  ")[1:3] for line in out.splitlines()][1] == [" 2", "She → Ana"]
    assert "It  → (nothing)" in out


def test_jsonl_row_is_as_documented(command, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"id": "a", "text": "Ana left. She waved.", "year": 1}\n')
    ana, she = {"start": 0, "end": 3, "text": "Ana"}, {"start": 10, "end": 13, "text": "She"}
    link = {"pronoun": she, "status": "resolved", "antecedents": [ana], "referents": [ana]}
    assert json.loads(command("resolve", tmp_path / "a.jsonl", "--format", "jsonl", *LRC)[1]) == {
        "schema": 1,
        "id": "a",
        "resolver": "lrc",
        "links": [link | {"probability": None, "cluster": 0}],
        "chains": [[ana, she]],
        "clusters": [{"name": ana, "kind": None, "mentions": [ana, she]}],
        "quotes": [],
        "rewritten": "Ana left. Ana waved.",
        "edits": [she | {"text": "Ana"}],
        "meta": {"year": 1},
    }


def test_one_bad_row_does_not_lose_the_others(command, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "a"}\n{"id": 2, "text": 5}\n{"text": "c"}\n')
    status, out, messages = command("rewrite", tmp_path / "a.jsonl", *LRC)
    rows = [json.loads(line) for line in out.splitlines()]
    assert (status, [row.get("rewritten") for row in rows]) == (1, ["a", None, "c"])
    assert (set(rows[1]), rows[1]["id"]) == ({"schema", "id", "error"}, 2)
    assert "a.jsonl, line 2" in messages


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["resolve", "absent.txt", *LRC], 1, "absent.txt: there is no such file"),
        (["resolve", ".", *LRC], 1, "antecede batch"),
        (["resolve", "--text", "a", "--resolver", "hobs"], 2, "Use one of standard"),
        (["resolve", "--text", "a", "--parser", "absent", *LRC], 1, "spaCy pipeline 'absent'"),
        (["resolve"], 2, "--text"),
        (["resolve", "--txet", "a"], 2, "No such option"),
        (["resolve", "--text", "a", "--min-probability", "2"], 2, "--min-probability"),
        (["resolve", "--text", "a", "--encoding", "klingon"], 2, "no text encoding"),
        (["resolve", "--text", "a", "--output", "absent/a", *LRC], 2, "cannot be written"),
        (["choose", "--text", "he", "--pronoun", "he", "--candidate", "a"], 2, "two or more"),
    ],
)
def test_bad_input_gets_one_line(command, arguments, status, message):
    result = command(*arguments)
    assert result[:2] == (status, "")
    assert message in result[2]
    assert result[2].count("\n") == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_rewriting_a_file_in_place_keeps_every_other_byte(command, tmp_path, encoding):
    path = tmp_path / "a.txt"
    path.write_bytes("Renée Dubois left.\r\nShe waved.".encode(encoding))
    assert command("rewrite", path, "--in-place", *LRC)[0] == 0
    assert path.read_bytes() == "Renée Dubois left.\r\nRenée Dubois waved.".encode(encoding)


def test_a_failed_run_leaves_an_earlier_output(command, tmp_path):
    (tmp_path / "out").write_text("earlier")
    assert command("rewrite", "absent.txt", "--output", tmp_path / "out", *LRC)[0] == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_choose(command, tmp_path):
    question = ("--text", "Ana met Tom, and he waved.", "--candidate", "Ana", "--candidate", "Tom")
    assert command("choose", *question, "--pronoun", "17,19", *LRC)[1] == "  Ana\n→ Tom\n"
    row = {
        "id": 1,
        "text": "Ana met Tom, and he waved.",
        "pronoun": "he",
        "candidates": ["Ana", [8, 11]],
    }
    (tmp_path / "q.jsonl").write_text(json.dumps(row))
    assert json.loads(command("choose", tmp_path / "q.jsonl", "--format", "jsonl", *LRC)[1]) == {
        "schema": 1,
        "id": 1,
        "resolver": "lrc",
        "choice": 1,
        "probabilities": None,
    }


def test_explain_says_why_a_candidate_was_ruled_out(command):
    assert (
        "Susan: ruled out: gender"
        in command("resolve", "--text", "Susan met Tom. He ran.", "--explain", *LRC)[1]
    )


def test_phrases(command):
    out = command("phrases", "--text", "Carol is a pilot.", "--filter", "paper")[1]
    assert out.splitlines()[1].split("  ") == [
        "a pilot",
        'determiner "a", predicate',
        "→ non-referring: indefinite, predicate",
    ]


def test_summary_is_safe_in_a_spreadsheet(command, tmp_path):
    row = {"id": "=1+1", "text": "Edith Marlow sat. She read. Marlow rose. Marlow left."}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    out = command("resolve", tmp_path / "a.jsonl", "--summary", "--format", "csv", *LRC)[1]
    assert list(csv.reader(io.StringIO(out)))[1] == [
        "'=1+1",
        "Marlow",
        "Edith Marlow",
        "4",
        "1",
        "",
        "she",
        "0",
    ]


def test_control_codes_and_markup_stay_text(command):
    out = command("resolve", "--text", "Ana \x1b[2J [red]left. She ran.", *LRC)[1]
    assert "\x1b" not in out
    assert "[red]" in out


@pytest.mark.parametrize(
    ("name", "content", "arguments"),
    [
        (
            "a.csv",
            "\x1b[2J\nid,text\n\x1b[2J,Ana \x1b[2J left.\n",
            ("rewrite", "--format", "table"),
        ),
        ("a.txt", "Ana \x1b[2J left.", ("rewrite",)),
        ("a.conllu", conllu("Ana\x1b[2J"), ("resolve", "--format", "conllu")),
        ("a.conllu", conllu("Ana\x1b[2J"), ("resolve", "--format", "conll2012")),
    ],
    ids=["table", "text", "conllu", "conll2012"],
)
def test_a_terminal_gets_no_escape_codes(command, tmp_path, monkeypatch, name, content, arguments):
    (tmp_path / name).write_text(content)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    status, out, _ = command(*arguments, tmp_path / name, *LRC)
    assert (status, "Ana" in out, "\x1b" in out) == (0, True, False)


def test_markup_in_a_tables_texts(command, tmp_path):
    rows = [
        {"text": "Ana left.\n\n    She = 1"},
        {"text": "<p>Ana &amp; Tom left. They ran.", "markup": "html"},
    ]
    (path := tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    expected = [rows[0]["text"], "<p>Ana &amp; Tom left. Ana &amp; Tom ran."]
    flags = ("--markup", "markdown", *LRC)
    for name in ("resolve", "rewrite"):
        out = command(name, path, "--format", "jsonl", *flags)[1]
        assert [json.loads(line)["rewritten"] for line in out.splitlines()] == expected
    assert command("rewrite", "--text", rows[0]["text"], *flags)[1] == expected[0] + "\n"


@pytest.mark.parametrize(
    ("arguments", "out"),
    [(["*.txt"], "A.\nB.\n"), (["--text=*.txt"], "*.txt\n"), (["--text", "*.txt"], "*.txt\n")],
)
def test_windows_expands_files_and_not_a_text(capsys, tmp_path, monkeypatch, arguments, out):
    monkeypatch.chdir(tmp_path)
    for name in "AB":
        (tmp_path / f"{name}.txt").write_text(f"{name}.")
    monkeypatch.setattr("typer.core.os", SimpleNamespace(name="nt", environ=os.environ))
    monkeypatch.setattr(sys, "argv", ["antecede", "rewrite", *arguments, *LRC])
    assert run() == 0
    assert sorted(capsys.readouterr().out.split()) == out.split()


@pytest.mark.parametrize("ending", ["closed pipe", "interrupt"])
def test_ends_quietly(tmp_path, ending):
    (tmp_path / "a.jsonl").write_text('{"text": "Ana left. She waved."}\n' * 20_000)
    with (tmp_path / "a.jsonl").open() as rows:
        process = subprocess.Popen(
            [*ANTECEDE, "rewrite", "-", "--input-format", "jsonl", *LRC],
            stdin=rows,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    with process:
        assert json.loads(process.stdout.readline())["rewritten"] == "Ana left. Ana waved."
        process.stdout.close() if ending == "closed pipe" else process.send_signal(signal.SIGINT)
        assert process.stderr.read() == b""
        assert process.wait() != 0


def test_importing_the_package_loads_no_model():
    heavy = {"spacy", "torch", "onnxruntime", "lightgbm", "filelock", "rich", "turbohtml"}
    code = f"import sys, antecede; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
