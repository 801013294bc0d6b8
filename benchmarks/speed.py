"""Time the resolvers in one run, beside an earlier release's `standard`. Needs the `dev` extra.

python benchmarks/speed.py novel.txt book rows start --release CHECKOUT
python benchmarks/speed.py documents.jsonl accurate
python benchmarks/speed.py questions.jsonl choose
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from measure import run_command

import antecede
from antecede.resolvers.questions import pose
from antecede.resolvers.reasoner.cloze import mask
from antecede.resolvers.reasoner.scoring import cloze_for
from antecede.runtime.checkpoint import ROBERTA_LARGE
from antecede.runtime.wordpieces import WordPieces

SENTENCE = "Ana said that she had won."
CHARACTERS, ROUNDS = 50_000, 3
# It takes texts as JSON, and prints the seconds that they took once the model was loaded.
WORKER = f"""
import json, sys, time, antecede
pipeline = antecede.load(sys.argv[1], threads=int(sys.argv[2]))
pipeline.resolve({SENTENCE!r})
texts, began = json.load(sys.stdin), time.perf_counter()
for result in pipeline.resolve_many(texts):
    result.to_dict()
print(time.perf_counter() - began)
"""


class Contestant(NamedTuple):
    resolver: str
    threads: int = 1
    checkout: Path | None = None

    def __str__(self) -> str:
        whose = "the release's " if self.checkout else ""
        return f"{whose}{self.resolver}, {self.threads} thread{'s' * (self.threads > 1)}"

    def seconds(self, texts: Sequence[str]) -> float:
        """In a process of its own. With no texts, all of that process's time counts."""
        source = {"PYTHONPATH": str(self.checkout / "src")} if self.checkout else {}
        command = [sys.executable, "-c", WORKER, self.resolver, str(self.threads)]
        began = time.perf_counter()
        own = subprocess.check_output(
            command, input=json.dumps(texts), text=True, env=os.environ | source
        )
        return float(own) if texts else time.perf_counter() - began


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def race(texts: Sequence[str], release: Path | None, *others: Contestant) -> Iterator[str]:
    """Each one's best time. They take turns, so that a slow spell of the machine hits them all."""
    earlier = [Contestant("standard", checkout=release)] if release else []
    contestants = [*earlier, Contestant("standard"), Contestant("fast"), *others]
    rounds = [[one.seconds(texts) for one in contestants] for _ in range(ROUNDS)]
    best, words = list(map(min, zip(*rounds, strict=True))), len(" ".join(texts).split())
    for one, own in zip(contestants, best, strict=True):
        pace = f", {words / own:.0f} words a second" if words else ""
        yield f"{one}: {own:.2f} s{pace}, {own / best[0]:.2f} of the first one's time"


def book(path: Path, release: Path | None) -> None:
    text = path.read_text(encoding="utf-8")[:CHARACTERS]
    others = Contestant("lrc"), Contestant("standard", 2), Contestant("fast", 2)
    print(*race([text], release, *others), sep="\n")


def short_rows(path: Path, release: Path | None) -> None:
    """The text's paragraphs of under 300 characters, as the rows of a table."""
    paragraphs = re.split(r"\n\s*\n", path.read_text(encoding="utf-8"))
    texts = [paragraph for paragraph in paragraphs if 20 < len(paragraph) < 300][:300]
    print(*race(texts, release), sep="\n")


def start(path: Path, release: Path | None) -> None:
    print(*race([], release), sep="\n")


def rows(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def accurate(path: Path, release: Path | None) -> None:
    base, _ = run_command("resolve", path, "--resolver", "standard")
    ours, megabytes = run_command("resolve", path, "--resolver", "accurate")
    print(f"accurate: {ours / base:.2f} times standard's time, {megabytes} MB at most")


def choose(path: Path, release: Path | None) -> None:
    import torch
    from transformers import RobertaForMaskedLM

    questions = [(row["text"], row["pronoun"], row["candidates"]) for row in rows(path)[:40]]
    folder, pipeline = ROBERTA_LARGE.fetch(), antecede.load("accurate", threads=1)
    pieces, model = WordPieces(folder), RobertaForMaskedLM.from_pretrained(folder).eval()
    inputs = [m for q in questions for m in mask(cloze_for(pose(*q), lambda _: ()), pieces)]
    torch.set_num_threads(1)

    def bare(some: list[Any]) -> None:
        for masked in some:
            states = model.roberta(torch.tensor([masked.ids])).last_hidden_state
            model.lm_head(states[0, list(masked.rows)]).log_softmax(1)

    with torch.inference_mode():
        bare(inputs[:2])
        theirs = seconds(lambda: bare(inputs))
    pipeline.choose(*questions[0])
    ours = seconds(lambda: [pipeline.choose(*question) for question in questions])
    print(f"choose: {ours / len(questions):.2f} s a question, {theirs / ours:.2f} times as fast")


if __name__ == "__main__":
    parts = {
        "book": book,
        "rows": short_rows,
        "start": start,
        "accurate": accurate,
        "choose": choose,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--release", type=Path, help="a checkout of an earlier release")
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments.file, arguments.release)
