"""Resolve a corpus into a folder that mirrors it."""

import hashlib
import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import lru_cache, partial
from pathlib import Path

from antecede.batch.executors import Pool
from antecede.batch.folders import ERRORS, Source, claimed, refuse_namesakes
from antecede.batch.shards import run_shards
from antecede.core.atomic import written_whole
from antecede.core.errors import InputError, ModelError
from antecede.core.resolution import Unit
from antecede.formats.rows import ReadOptions, Row, json_line
from antecede.jobs import error_row, output_row, resolve_row
from antecede.pipeline import RESOLVERS, Pipeline, load
from antecede.resolvers.constraints import Filter
from antecede.runtime.folder import SHIPPED

logger = logging.getLogger("antecede")
FORMAT = 1
_MODELS_OF = {
    "accurate": ("standard", "accurate"),
    "knowledge": ("fast", "knowledge"),
    "combined": ("baseline-ranker",),
}


@dataclass(frozen=True, slots=True)
class Settings:
    """All that a result depends on, besides its document."""

    resolver: str
    filter: Filter | None = None
    parser: str | None = None
    min_probability: float = 0.5
    first_in: Unit | None = None
    explain: bool = False


@lru_cache(maxsize=1)
def _pipeline(settings: Settings, threads: int) -> Pipeline:
    """Each worker loads once."""
    return load(settings.resolver, filter=settings.filter, parser=settings.parser, threads=threads)


def _resolve_shard(settings: Settings, threads: int, rows: list[Row]) -> bytes:
    pipeline, lines = _pipeline(settings, threads), []
    for row in rows:
        try:
            result = resolve_row(pipeline, row, settings.explain)
            fields = result.to_dict(
                min_probability=settings.min_probability, first_in=settings.first_in
            )
            lines.append(json_line(output_row(row, fields)))
        except ModelError:
            raise
        except Exception as error:  # Even a fault of ours must not cost the other documents.
            cause = error if isinstance(error, InputError) else InputError(repr(error))
            lines.append(json_line(error_row(row, cause)))
    return "".join(lines).encode()


def _target(source: Source) -> str:
    keeps_name = source.name.endswith(".jsonl") and source.name != ERRORS
    return source.name if keeps_name else f"{source.name}.jsonl"


def _weights_digest(resolver: str) -> str:
    names = _MODELS_OF.get(resolver, (resolver,))
    folders = [SHIPPED / name for name in names] if resolver in RESOLVERS else [Path(resolver)]
    digest = hashlib.sha256()
    for path in sorted(p for folder in folders for p in folder.rglob("*") if p.is_file()):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


def resolve_corpus(
    sources: Sequence[Source],
    output: Path,
    settings: Settings,
    options: ReadOptions,
    pool: Pool,
    *,
    threads: int = 1,
    progress: Callable[[float], None] = lambda share: None,
) -> int:
    """Write one file for each source, skipping those that are done. Gives the number of errors."""
    manifest = {"version": FORMAT, **asdict(settings), **asdict(options)}
    manifest["weights"] = _weights_digest(settings.resolver)
    refuse_namesakes(sources, _target)
    with claimed(output, "batch", manifest, [ERRORS, *map(_target, sources)]) as state:
        # Each finished file has a receipt: its key, and then its errors.
        keys = {source: source.key().encode() + b"\n" for source in sources}
        receipts = {
            s: state / "done" / hashlib.sha256(repr(s.name).encode()).hexdigest() for s in sources
        }

        def is_done(source: Source) -> bool:
            there = receipts[source].exists() and (output / _target(source)).exists()
            return there and receipts[source].read_bytes().startswith(keys[source])

        todo = [source for source in sources if not is_done(source)]
        if finished := len(sources) - len(todo):
            logger.info("%d of %d files are done already.", finished, len(sources))

        def finish(source: Source, parts: Sequence[Path]) -> None:
            nonlocal finished
            errors = []
            with written_whole(output / _target(source), state) as stream:
                for part in parts:
                    stream.write(lines := part.read_bytes())
                    rows = (json.loads(line) for line in lines.splitlines() if b'"error": ' in line)
                    errors += [{**row, "file": source.name} for row in rows if "error" in row]
            with written_whole(receipts[source], state) as stream:
                stream.write(keys[source] + "".join(map(json_line, errors)).encode())
            finished += 1
            progress(finished / len(sources))

        progress(finished / len(sources))
        work, scratch = partial(_resolve_shard, settings, threads), state / "shards"
        run_shards(todo, options, work, finish, pool, scratch)
        failed = 0
        with written_whole(output / ERRORS, state) as stream:
            others = sorted(set((state / "done").iterdir()) - set(receipts.values()))
            for receipt in (*receipts.values(), *others):  # and those of other runs' inputs
                errors = receipt.read_bytes().splitlines(keepends=True)[1:]
                stream.writelines(errors)
                failed += len(errors)
        return failed
