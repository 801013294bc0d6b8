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


def dead_links(page):
    def leads_somewhere(file, heading):
        target = page.parent / file if file else page
        if not (heading and target.exists()):
            return target.exists()
        prose = re.sub(r"(?s)```.*?```", "", target.read_text(encoding="utf-8"))
        titles = re.findall(r"(?m)^#+ (.*)", prose.lower())
        return heading in {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}

    links = re.findall(r"\]\(([\w./-]*)(?:#([^)\s]*))?\)", page.read_text(encoding="utf-8"))
    return ["#".join(link) for link in links if not leads_somewhere(*link)]


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("[lp]*/README.md")],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    assert dead_links(page) == []


def test_a_link_to_a_missing_heading_is_dead(tmp_path):
    (page := tmp_path / "a.md").write_text("## `One`, two\n[a](#one-two) [b](a.md#three) [c](b.md)")
    assert dead_links(page) == ["a.md#three", "b.md#"]
