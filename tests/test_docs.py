"""Run the manual's examples: its Python blocks, and the commands after a prompt."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def found(pattern):
    return [
        pytest.param(
            match, id=f"{page.name}-{number}", marks=[pytest.mark.slow] * match.startswith("choose")
        )
        for page in PAGES
        for number, match in enumerate(re.findall(pattern, page.read_text(encoding="utf-8")))
    ]


@pytest.mark.parametrize("code", found(r"(?s)```python\n(.*?)```"))
def test_python_example(code, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    assert "assert " in code
    (script := tmp_path / "example.py").write_text(code, encoding="utf-8")
    if "num_proc" in code:  # Its workers have to find it as a script.
        subprocess.run([sys.executable, script], check=True)
    else:
        exec(code, {})


@pytest.mark.parametrize("line", found(r"(?m)^\$ antecede (.*)"))
def test_command_example(line, command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    status, out, _ = command(*shlex.split(line))
    assert status == 0
    assert out or len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
