"""Write this folder's frozen files anew from their inputs. Run it only with b7c1d73's code."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, suppress
from pathlib import Path

from antecede.batch.corpus import Settings, resolve_corpus
from antecede.batch.executors import Pool
from antecede.batch.folders import find_sources
from antecede.cli.app import run
from antecede.formats.rows import ReadOptions


class Interrupted(ThreadPoolExecutor):
    """Stops a run as Ctrl-C would, after three shards."""

    left = 3

    def submit(self, *arguments):
        if not self.left:
            raise KeyboardInterrupt
        self.left -= 1
        return super().submit(*arguments)


def call(line):
    assert run(line.split()) == 0, line


if __name__ == "__main__":
    with chdir(Path(__file__).parent):
        call(
            "resolve ../texts.jsonl --resolver ./standard --format jsonl -o results/standard.jsonl"
        )
        call("resolve story.txt --summary --format csv --output cast.csv")
        output, options = Path("batch/half-done"), ReadOptions()
        shutil.rmtree(output, ignore_errors=True)
        sources = find_sources([Path("batch/inputs")], output, options)
        with Interrupted(1) as executor, suppress(KeyboardInterrupt):
            resolve_corpus(sources, output, Settings("standard"), options, Pool(executor, 0))
