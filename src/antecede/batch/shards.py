"""Cut files into shards of rows, run a function on each, and keep what it gives.

The workers get rows and give bytes, so they need no access to the files.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from pathlib import Path

from antecede.batch.executors import Pool
from antecede.batch.folders import InputFile
from antecede.core.atomic import written_whole
from antecede.formats.rows import ReadOptions, Row, read_rows

_SHARD_CHARACTERS, _SHARD_ROWS = 40_000, 200
_PATIENCE = 5  # seconds


@dataclass(slots=True, eq=False)
class _Underway:
    source: InputFile
    folder: Path
    parts: list[Path] = field(default_factory=list)
    outstanding: int = 1  # The reading of the file counts as one.


def cut(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """The same shards on every run, whatever the number of workers. A row is never split."""
    shard: list[Row] = []
    size = 0
    for row in rows:
        shard.append(row)
        size += len(row.text) if isinstance(row.text, str) else 0
        if size >= _SHARD_CHARACTERS or len(shard) == _SHARD_ROWS:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard


def run_shards(
    sources: Iterable[InputFile],
    options: ReadOptions,
    work: Callable[[list[Row]], bytes],
    finish: Callable[[InputFile, Sequence[Path]], None],
    pool: Pool,
    scratch: Path,
    key: Callable[[InputFile], str] = InputFile.key,
) -> None:
    """Call `finish` with each file's results, in the order of its shards, once all are there.

    Results wait in `scratch` under their file's `key`, where a later run finds them. Few shards
    are in memory at once.
    """
    running: dict[Future[bytes], tuple[_Underway, Path]] = {}

    def settle(file: _Underway) -> None:
        file.outstanding -= 1
        if not file.outstanding:
            finish(file.source, file.parts)
            shutil.rmtree(file.folder, ignore_errors=True)

    def collect(leave: int) -> None:
        while len(running) > leave:
            if not (done := wait(running, _PATIENCE, FIRST_COMPLETED).done):
                pool.on_delay()
            for future in done:
                file, part = running.pop(future)
                with written_whole(part, scratch) as stream:
                    stream.write(future.result())
                settle(file)

    scratch.mkdir(parents=True, exist_ok=True)
    for source in sources:
        file = _Underway(source, scratch / key(source))
        for number, shard in enumerate(cut(read_rows(source.path, options, source.name))):
            file.parts.append(file.folder / str(number))
            if not file.parts[-1].exists():
                file.outstanding += 1
                running[pool.executor.submit(work, shard)] = (file, file.parts[-1])
                collect(leave=3 * pool.workers)
        settle(file)
    collect(leave=0)
    shutil.rmtree(scratch)
