"""Mine a corpus into a folder: parse, count, merge and prune. Each step resumes."""

import gzip
import json
import logging
import shutil
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from antecede.batch.executors import Pool
from antecede.batch.folders import ERRORS, STATE, InputFile, claimed, refuse_lookalikes
from antecede.batch.shards import run_shards
from antecede.core.atomic import written_whole
from antecede.core.errors import InputError, UsageError
from antecede.core.text import Text
from antecede.formats.markup.reading import read_text
from antecede.formats.rows import ReadOptions, Row, json_line
from antecede.jobs import error_row
from antecede.mining.counts import COUNTS_FILE, FORMAT, Counts, open_counts
from antecede.mining.parses import read_parse, write_parse
from antecede.mining.phrases import phrase_keys
from antecede.mining.pruning import write_tables
from antecede.mining.syntax import syntax_keys
from antecede.resolvers.knowledge.tables import TABLES_FILE

logger = logging.getLogger("antecede")


def _text(row: Row) -> Text:
    if row.error:
        raise InputError(row.error)
    return read_text(row.text, row.markup)


def _parse_shard(parser: str | None, rows: list[Row]) -> bytes:
    """Gzip's members can stand end to end, so a file's shards need only be joined."""
    texts = []
    for row in rows:
        with suppress(InputError):  # The count of phrases lists it.
            texts.append((row.id, _text(row)))
    with threadpool_limits(1):  # The other cores have workers of their own.
        lines = [json_line({"id": id, "text": write_parse(text, parser)}) for id, text in texts]
    return gzip.compress("".join(lines).encode(), compresslevel=4, mtime=0)


def _count_shard(job: str, rows: list[Row]) -> bytes:
    counts, errors = Counter[str](), ""
    for row in rows:
        try:
            if job == "phrases":
                counts.update(phrase_keys(_text(row).clean))
            elif row.error:
                raise InputError(f"The kept parse is damaged ({row.error}). Delete its file.")
            else:
                counts.update(syntax_keys(*read_parse(row.text)))
        except InputError as error:
            errors += json_line(error_row(row, error))
    return json.dumps([counts, errors]).encode()


class _Run:
    def __init__(self, output: Path, pool: Pool, progress: Callable[[float], None]) -> None:
        self._output, self._pool, self._progress = output, pool, progress

    def _each(
        self,
        job: str,
        sources: Sequence[InputFile],
        options: ReadOptions,
        work: Callable[[list[Row]], bytes],
        finish: Callable[[InputFile, Sequence[Path]], None],
    ) -> None:
        def finished(source: InputFile, parts: Sequence[Path]) -> None:
            finish(source, parts)
            done.append(source)
            logger.info("%s: %d of %d files", job.capitalize(), len(done), len(sources))
            self._progress(len(done) / len(sources))

        done: list[InputFile] = []
        run_shards(sources, options, work, finished, self._pool, self._output / STATE / job)

    def parse_of(self, source: InputFile) -> Path:
        return self._output / "parses" / f"{source.key()}.jsonl.gz"

    def parse(self, sources: Sequence[InputFile], options: ReadOptions, parser: str | None) -> None:
        def keep(source: InputFile, parts: Sequence[Path]) -> None:
            with written_whole(self.parse_of(source), self._output / STATE) as stream:
                stream.writelines(part.read_bytes() for part in parts)

        todo = [source for source in sources if not self.parse_of(source).exists()]
        self._each("parses", todo, options, partial(_parse_shard, parser), keep)

    def count(
        self, job: str, sources: Sequence[InputFile], options: ReadOptions, counts: Counts
    ) -> None:
        def add(source: InputFile, parts: Sequence[Path]) -> None:
            shards: Iterator[tuple[dict[str, int], str]]
            shards = (json.loads(part.read_bytes()) for part in parts)
            counts.add(job, source.name, states[source.name], shards)

        states = {source.name: source.key() for source in sources}
        todo = [s for s in sources if states[s.name] not in counts.states(job, s.name)]
        if changed := [source for source in todo if counts.states(job, source.name)]:
            raise UsageError(
                f"{self._output} has counts from another {changed[0].name}, or from an earlier "
                "state of it. Pass --recount, or mine it into another folder and --merge."
            )
        if job == "syntax":
            todo, options = [InputFile(self.parse_of(s), s.name) for s in todo], ReadOptions()
        self._each(job, todo, options, partial(_count_shard, job), add)


def mine_corpus(
    sources: Sequence[InputFile],
    output: Path,
    options: ReadOptions,
    pool: Pool,
    *,
    parser: str | None = None,
    phrases_only: bool = False,
    merge: Sequence[Path] = (),
    recount: bool = False,
    progress: Callable[[float], None] = lambda share: None,
) -> int:
    """Write the folder's tables. Gives the number of documents that could not be read."""
    manifest = {"version": FORMAT, "parser": parser, **asdict(options)}
    with claimed(output, "mine", manifest, (ERRORS, COUNTS_FILE, TABLES_FILE)) as state:
        refuse_lookalikes(sources, state)
        if recount:
            (output / COUNTS_FILE).unlink(missing_ok=True)
            for job in ("phrases", "syntax"):
                shutil.rmtree(state / job, ignore_errors=True)
        run = _Run(output, pool, progress)
        with open_counts(output / COUNTS_FILE) as counts:
            if not phrases_only:
                run.parse(sources, options, parser)
                run.count("syntax", sources, options, counts)
            run.count("phrases", sources, options, counts)
            for folder in merge:
                counts.merge(folder)
            write_tables(counts, output / TABLES_FILE)
            errors = counts.errors()
        with written_whole(output / ERRORS, state) as stream:
            stream.write(errors.encode())
        return errors.count("\n")
