"""Time the resolvers against their yardsticks, on one text in one run. Needs the `dev` extra.

python benchmarks/speed.py novel.txt rules standard start
python benchmarks/speed.py documents.jsonl accurate
python benchmarks/speed.py questions.jsonl choose
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from measure import IMPORT_SPACY, run_command

import antecede
from antecede.core.text import Text
from antecede.resolvers.questions import pose
from antecede.resolvers.reasoner.cloze import mask
from antecede.resolvers.reasoner.scoring import cloze_for
from antecede.runtime.checkpoint import ROBERTA_LARGE
from antecede.runtime.spacy_pipeline import default_pipeline
from antecede.runtime.wordpieces import WordPieces
from antecede.syntax.spacy_parser import batches

SENTENCE = "Ana said that she had won."
FIRST_RELEASE = str(Path(__file__).parent.parent / "tests" / "released" / "standard")


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def best_in_turn(works: Sequence[Callable[[], object]], rounds: int = 5) -> list[float]:
    """Each one's best time. They take turns, so that a slow spell of the machine hits them all."""
    times = [[seconds(work) for work in works] for _ in range(rounds)]
    return [min(own) for own in zip(*times, strict=True)]


def resolving(name: str, text: str, threads: int = 1) -> Callable[[], object]:
    pipeline = antecede.load(name, threads=threads)
    pipeline.prepare()
    pipeline.resolve(SENTENCE)
    return lambda: pipeline.resolve(text).to_dict()


def rules(path: Path, size: int) -> None:
    import spacy

    text, nlp = path.read_text(encoding="utf-8")[:size], spacy.load(default_pipeline())
    clean = Text(text).clean
    groups = [[clean[start:end] for start, end in batch] for batch in batches(clean)]
    names = ("most-recent", "hobbs", "lrc", "bfp", "cot", "fast")
    parse, *ours = best_in_turn(
        [lambda: [list(nlp.pipe(g)) for g in groups], *(resolving(name, text) for name in names)]
    )
    print(f"spaCy alone: {len(text.split()) / parse:.0f} words a second")
    for name, own in zip(names, ours, strict=True):
        print(f"{name}: {own / parse:.2f} times spaCy's time")


def standard(path: Path, size: int) -> None:
    text = path.read_text(encoding="utf-8")[:size]
    works = [resolving(FIRST_RELEASE, text), *(resolving("standard", text, n) for n in (1, 2))]
    (first, one, two), words = best_in_turn(works, rounds=3), len(text.split())
    print(f"the first release, one thread: {words / first:.0f} words a second")
    print(f"standard, one thread: {words / one:.0f} words a second, {first / one:.2f} times that")
    print(f"standard, two threads: {words / two:.0f} words a second, {one / two:.2f} times one")


def start(path: Path, size: int) -> None:
    def python(name: str, setup: str) -> Callable[[], object]:
        code = f"{setup}; import antecede; antecede.load({name!r}).resolve({SENTENCE!r})"
        return lambda: subprocess.run([sys.executable, "-c", code], check=True)

    first, ours = best_in_turn([python(FIRST_RELEASE, IMPORT_SPACY), python("standard", "pass")])
    print(
        f"one sentence from a warm cache: {ours:.1f} s, {ours / first:.2f} of the first release's"
    )


def rows(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def accurate(path: Path, size: int) -> None:
    base, _ = run_command("resolve", path, "--resolver", "standard")
    ours, megabytes = run_command("resolve", path, "--resolver", "accurate")
    print(f"accurate: {ours / base:.2f} times standard's time, {megabytes} MB at most")


def choose(path: Path, size: int) -> None:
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
    parts = {part.__name__: part for part in (rules, standard, start, accurate, choose)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--characters", type=int, default=50_000, help="of a plain text")
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments.file, arguments.characters)
