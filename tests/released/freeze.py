"""Write the frozen files anew from their inputs. Run it only with the first release's code."""

import os
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, suppress
from pathlib import Path

import antecede
from antecede.cli.app import run

HERE = Path(__file__).parent
#: Batches and mining know an input by its size and modification time, and git keeps no times.
MODIFIED_NS = 1_700_000_000 * 10**9
#: The built-in resolvers whose answers stay as they are.
NAMES = (
    *("fast", "knowledge", "baseline-ranker", "combined", "sieve", "random"),
    *("lrc", "hobbs", "most-recent", "bfp", "cot"),
)


def restore_times(folder):
    for path in folder.rglob("*"):
        os.utime(path, ns=(MODIFIED_NS, MODIFIED_NS))


def assemble(kind, destination):
    """A user's whole folder: the frozen part, and the large files that the package still ships."""
    shipped = Path(antecede.__file__).parent / "data"
    shutil.copytree(HERE / kind, destination)
    if kind == "accurate":
        shutil.copytree(HERE / "standard", destination / "standard")
        shutil.copy(shipped / "accurate" / "reasoner.safetensors", destination)
    else:
        shutil.copytree(HERE / "fast", destination / "fast")
    return destination


def _call(*arguments, status=0):
    assert run([str(argument) for argument in arguments]) == status, arguments


def _answers(resolver, name):
    options = ("--resolver", resolver, "--format", "jsonl", "--output")
    _call("resolve", "texts.jsonl", *options, f"results/{name}.jsonl")
    _call("choose", "questions.jsonl", *options, f"choices/{name}.jsonl")


def _interrupted_batch():
    """Stop the release's own run as Ctrl-C would, after three shards."""
    from antecede.batch.corpus import Settings, resolve_corpus
    from antecede.batch.executors import Pool
    from antecede.batch.folders import find_sources
    from antecede.formats.rows import ReadOptions

    class Interrupted(ThreadPoolExecutor):
        left = 3

        def submit(self, *arguments):
            if not self.left:
                raise KeyboardInterrupt
            self.left -= 1
            return super().submit(*arguments)

    output, options = Path("batch/half-done"), ReadOptions()
    sources = find_sources([Path("batch/inputs")], output, options)
    with Interrupted(1) as executor, suppress(KeyboardInterrupt):
        resolve_corpus(sources, output, Settings("fast"), options, Pool(executor, 0))


def freeze():
    made = ("batch/half-done", "batch/finished", "mining/mined", "mining/merged", "knowledge")
    for folder in made:
        shutil.rmtree(folder, ignore_errors=True)
    for folder in ("results", "choices"):
        Path(folder).mkdir(exist_ok=True)

    restore_times(Path("batch/inputs"))
    _interrupted_batch()
    _call("batch", "batch/inputs", "batch/finished", "--resolver", "fast", "--workers", 1, status=1)
    shutil.rmtree("batch/finished/.antecede")

    restore_times(Path("mining"))
    _call("mine", "mining/corpus", "mining/mined", "--workers", 1)
    _call("mine", "mining/more", "mining/merged", "--merge", "mining/mined", "--workers", 1)
    for path in Path("mining/merged").iterdir():
        if path.name != "tables.sqlite":
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    sources = ("--schemas", "training/schemas.txt", "--nltk-data", "training/nltk")
    tables = ("--tables", "mining/mined")
    _call("train", "knowledge", "training/twins.txt", *tables, *sources, "--output", "knowledge")
    _answers("./knowledge", "knowledge-folder")
    shutil.rmtree("knowledge/fast")
    for name in NAMES:
        _answers(name, name)
    _answers("./standard", "standard-folder")


def freeze_accurate():
    with tempfile.TemporaryDirectory() as scratch, chdir(HERE):
        _answers(assemble("accurate", Path(scratch) / "accurate"), "accurate-folder")
        for path in Path().glob("*/accurate-folder.jsonl"):
            path.write_text(path.read_text().replace(scratch, "."))


if __name__ == "__main__":
    with chdir(HERE):
        freeze()
    freeze_accurate()
