"""Resolve a corpus into a folder that mirrors it."""

import hashlib
import json
import logging
import secrets
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from antecede import __version__
from antecede.batch.executors import Pool
from antecede.batch.folders import (
    ERRORS,
    STATE,
    InputFile,
    locked,
    read_manifest,
    refuse_changes,
    refuse_namesakes,
)
from antecede.batch.receipts import Receipt, Receipts, result_name
from antecede.batch.shards import cut, run_shards
from antecede.batch.upgrade import FORMAT, RECORD, upgrade
from antecede.batch.workers import Settings as Settings
from antecede.batch.workers import resolve_shard, weights_digest
from antecede.core.atomic import write_whole, written_whole
from antecede.core.errors import UsageError, counted
from antecede.formats.endings import TABLES
from antecede.formats.rows import ReadOptions, Row, format_of, json_line, read_rows
from antecede.formats.tables.json_rows import json_text
from antecede.runtime.checksums import checksum

logger = logging.getLogger("antecede")


def _target(source: InputFile) -> str:
    return result_name(source.name)


def _folded_target(source: InputFile) -> str:
    return unicodedata.normalize("NFC", _target(source)).casefold()


def _content(source: InputFile) -> str:
    try:
        if source.path.is_file():
            return checksum(source.path)
    except OSError:  # Reading it gives the error row.
        return "unreadable"
    return secrets.token_hex(8)  # A pipe is never the same twice.


def _lines(paths: Iterable[Path]) -> Iterator[bytes]:
    for path in paths:
        with path.open("rb") as lines:
            yield from lines


def _tally(source: InputFile, paths: Iterable[Path]) -> dict[str, Any]:
    count, errors = 0, []
    for line in _lines(paths):
        count += 1
        if b'"error": ' in line and "error" in (row := json.loads(line)):
            errors.append({**row, "file": source.name})
    return {"answered": count - len(errors), "errors": errors}


def _by_document(result: Path) -> Iterator[list[bytes]]:
    """Each document has one line, or one for each of its chunks. Damage ends the reading."""
    lines: list[bytes] = []
    with suppress(ValueError):
        for line in _lines([result]):
            if not json.loads(line).get("chunk") and lines:
                yield lines
                lines = []
            lines.append(line)
        if lines:
            yield lines


def _are_answers(documents: list[list[bytes]], rows: list[Row]) -> bool:
    """Say whether stored lines are these rows' results, with no failure among them."""
    stored = [json.loads(lines[0]) for lines in documents]
    return len(stored) == len(rows) and all(
        not row.error and "error" not in one and json_text(one["id"]) == json_text(row.id)
        for one, row in zip(stored, rows, strict=True)
    )


class _Folder:
    """An output folder, held for one run."""

    def __init__(self, output: Path, settings: dict[str, Any], options: ReadOptions) -> None:
        self._output, self._state, self._receipts = output, output / STATE, Receipts(output)
        self._settings, self._options = settings, options
        self.scratch = self._state / "shards"
        self._wanted: dict[InputFile, Receipt] = {}
        self._earlier: dict[InputFile, Receipt | None] = {}

    def claim(self, sources: Sequence[InputFile]) -> list[InputFile]:
        """Give the sources that are left to do. Nothing is overwritten before all are checked."""
        record = self._state / RECORD
        manifest = read_manifest(record)
        begun = any(any(self._state.glob(work)) for work in ("receipts/*", "shards/*/*"))
        if (self._output / ERRORS).exists() and not (begun or record.exists()):
            raise UsageError(f"{self._output / ERRORS} is not from `batch`. Choose another output.")
        if begun and manifest:
            self._refuse_other(manifest)
        elif begun:
            logger.warning("%s is lost or damaged. Each result's own receipt is used.", record)
        todo = [source for source in sources if self._is_left(source)]
        write_whole(record, json_line({"version": FORMAT, **self._settings}), self._state)
        self._say_what_is_kept(set(sources) - set(todo))
        for source in todo:
            self._salvage(source)
        return todo

    def _is_of_this_release(self, settings: dict[str, Any]) -> bool:
        return bool(settings.get("release") == self._settings["release"])

    def _refuse_other(self, earlier: dict[str, Any]) -> None:
        now = dict(self._settings)
        if not self._is_of_this_release(earlier):  # Its models, and their thresholds, are gone.
            del now["release"], now["weights"]
            if now["min_probability"] is None:
                del now["min_probability"]
        elif earlier["resolver"] == now["resolver"] and earlier["weights"] != now["weights"]:
            raise UsageError(
                f"{self._output} has results made with other weights for {now['resolver']}. Finish "
                "it with the model that began it, or choose another output."
            )
        refuse_changes(self._output, earlier, now)

    def _is_left(self, source: InputFile) -> bool:
        target, places = self._output / _target(source), self._receipts.places_of(source)
        reading = asdict(self._options)
        wanted = Receipt(source.name, places, _content(source), self._settings, reading)
        self._wanted[source], self._earlier[source] = wanted, None
        if not target.exists():
            return True
        earlier = self._receipts.get(_target(source))
        if earlier is None:
            raise UsageError(f"{target} is not from `batch`. Choose another output.")
        self._refuse_other(earlier.settings)
        if not earlier.places:  # Its input is known only by its size and time.
            content = wanted.content if earlier.content == source.key() else ""
            earlier = replace(earlier, places=places, content=content)
            self._receipts.put(_target(source), earlier)
        same = (earlier.name, earlier.content) == (wanted.name, wanted.content)
        if not same and set(places).isdisjoint(earlier.places):
            raise UsageError(
                f"{target} is the result for {earlier.places[0]}, not {source.path}. "
                "Choose another output, or delete that result."
            )
        if same and not earlier.fits(target):
            logger.warning("%s has lost rows, so it is done again.", target)
            earlier, same = replace(earlier, content=""), False
        self._earlier[source] = earlier
        if not same:
            return True
        if earlier.answered:
            is_table = format_of(source.path, self._options) in TABLES
            fixed = ("text_field", "markup") if is_table else ("markup",)
            refuse_changes(self._output, earlier.reading, {key: reading[key] for key in fixed})
        # Another release's failures are not retried alone: its file would have two models' answers.
        may_retry = self._is_of_this_release(earlier.settings) or self._was_read_otherwise(source)
        return bool(earlier.errors) and may_retry

    def _say_what_is_kept(self, kept: set[InputFile]) -> None:
        receipts = {source.name: receipt for source in kept if (receipt := self._earlier[source])}
        if old := [n for n, r in receipts.items() if not self._is_of_this_release(r.settings)]:
            logger.warning(
                "Keeping %s done by an earlier release's model, starting with %s. "
                "To do one again, delete its result.",
                *(counted(len(old), "file"), min(old)),
            )
        if other := [source.name for source in kept if self._was_read_otherwise(source)]:
            logger.warning(
                "Keeping %s read well with other options, starting with %s. "
                "To do one again, delete its result.",
                *(counted(len(other), "file"), min(other)),
            )

    def _was_read_otherwise(self, source: InputFile) -> bool:
        earlier = self._earlier[source]
        reading = self._wanted[source].reading.items()
        return earlier is not None and any(earlier.reading.get(k) != v for k, v in reading)

    def key(self, source: InputFile) -> str:
        """Names the work in progress on this content, with these settings."""
        wanted = self._wanted[source]
        made_from = (wanted.name, wanted.content, wanted.settings, wanted.reading)
        return hashlib.sha256(repr(made_from).encode()).hexdigest()[:32]

    def _salvage(self, source: InputFile) -> None:
        """Keep the sound shards of a result that has failures."""
        earlier, content = self._earlier[source], self._wanted[source].content
        if not earlier or earlier.content != content or self._was_read_otherwise(source):
            return
        stored = _by_document(self._output / _target(source))
        for number, rows in enumerate(cut(read_rows(source.path, self._options, source.name))):
            if self._settings["split"]:  # A blank text has no chunks.
                rows = [row for row in rows if row.error or row.text.strip()]
            if _are_answers(documents := list(islice(stored, len(rows))), rows):
                path = self.scratch / self.key(source) / str(number)
                write_whole(path, b"".join(chain(*documents)), self._state)

    def finish(self, source: InputFile, parts: Sequence[Path]) -> None:
        """Wherever a kill falls in this, no receipt vouches for a result that is not its own."""
        name, earlier = _target(source), self._earlier[source]
        receipt = replace(self._wanted[source], **_tally(source, parts))
        if earlier and earlier.content == receipt.content and earlier.answered > receipt.answered:
            return  # Options that suit another file have done this one no good.
        self._receipts.put(name, replace(receipt, content="") if earlier else receipt)
        with written_whole(self._output / name, self._state) as stream:
            stream.writelines(_lines(parts))
        if earlier:
            self._receipts.put(name, receipt)

    def list_errors(self, sources: Sequence[InputFile]) -> int:
        """With those of other runs' inputs, as long as these are still there."""
        targets = list(map(_target, sources))
        receipts, orphans = list(filter(None, map(self._receipts.get, targets))), []
        for other in self._receipts.all_but(targets):
            if self._receipts.input_exists(other):
                receipts.append(other)
            elif (result := self._output / result_name(other.name)).exists():
                orphans.append(result)
        if orphans:
            message = "Keeping %s whose input is not found, starting with %s."
            logger.warning(message, counted(len(orphans), "result"), orphans[0])
        errors = [json_line(error) for receipt in receipts for error in receipt.errors]
        write_whole(self._output / ERRORS, "".join(errors), self._state)
        return len(errors)


def resolve_corpus(
    sources: Sequence[InputFile],
    output: Path,
    settings: Settings,
    options: ReadOptions,
    pool: Pool,
    *,
    threads: int = 1,
    progress: Callable[[float], None] = lambda share: None,
) -> int:
    """Write one file for each source, skipping those that are done. Gives the number of errors."""
    weights = weights_digest(settings.resolver)
    with locked(output, "batch") as state:
        ignores_case = (state / "LOCK").exists()  # as most disks do on Windows and macOS
        refuse_namesakes(sources, _folded_target if ignores_case else _target)
        upgrade(output)
        record = {"release": __version__, **settings.record(), "weights": weights}
        folder = _Folder(output, record, options)
        todo = folder.claim(sources)
        if finished := len(sources) - len(todo):
            logger.info("Done already: %d of %s.", finished, counted(len(sources), "file"))

        def finish(source: InputFile, parts: Sequence[Path]) -> None:
            nonlocal finished
            folder.finish(source, parts)
            finished += 1
            progress(finished / len(sources))

        progress(finished / len(sources))
        work = partial(resolve_shard, settings, weights, threads)
        run_shards(todo, options, work, finish, pool, folder.scratch, folder.key)
        return folder.list_errors(sources)
