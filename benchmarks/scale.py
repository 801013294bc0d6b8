"""See how time and memory grow with a text's length, and throughput with workers.

python benchmarks/scale.py novel.txt book copies workers odd
"""

import argparse
import json
import tempfile
from pathlib import Path

from measure import run_command

ODD = {
    "punctuation": "She said !?=" + "!?= " * 20,
    "no spaces": "he,she/it=(a)",
    "no sentence ends": "the cat saw it and ",
    "200 pronouns a sentence": "Tom told " + "him that he saw " * 100 + "Ana. ",
    "deep nesting": "his friend of the aunt of (",
    "one name after another": "Ana Lopez, Tom Lopez and she met Lopez. ",
}


def growth(short: str, long: str, resolver: str, folder: Path) -> str:
    measured = []
    for text in (short, long):
        (folder / "text.txt").write_text(text, encoding="utf-8")
        measured.append(run_command("rewrite", folder / "text.txt", "--resolver", resolver))
    (before, least), (after, most) = measured
    return (
        f"{resolver}, {len(long) / len(short):.0f} times the text: {before:.1f} s to {after:.1f} s "
        f"({after / before:.1f} times), {least} MB to {most} MB"
    )


def book(text: str, folder: Path) -> None:
    for resolver in ("standard", "fast"):
        print(growth(text[: len(text) // 10], text, resolver, folder))


def copies(text: str, folder: Path) -> None:
    print(growth(text, text * 10, "standard", folder))


def odd(text: str, folder: Path) -> None:
    for name, piece in ODD.items():
        short = piece * (15_000 // len(piece))
        print(f"{name}: {growth(short, short * 4, 'fast', folder)}")


def workers(text: str, folder: Path) -> None:
    rows = [json.dumps({"text": text[i : i + 5000]}) + "\n" for i in range(0, len(text), 5000)]
    (folder / "rows.jsonl").write_text("".join(rows * 4), encoding="utf-8")
    one, two = (
        run_command(
            "batch", folder / "rows.jsonl", folder / f"out{n}", "--workers", n, "--resolver", "fast"
        )[0]
        for n in (1, 2)
    )
    print(f"fast, one worker {one:.0f} s, two {two:.0f} s: {one / two:.2f} times the throughput")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (book, copies, odd, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in arguments.parts:
            parts[part](arguments.file.read_text(encoding="utf-8"), Path(scratch))
