"""Resolve a corpus into a folder that mirrors it."""

import hashlib
import json
import logging
import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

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
from antecede.batch.receipts import Receipt, Receipts
from antecede.batch.shards import cut, run_shards
from antecede.batch.workers import Settings as Settings
from antecede.batch.workers import resolve_shard, weights_digest
from antecede.core.atomic import write_whole, written_whole
from antecede.core.errors import UsageError
from antecede.formats.rows import TABLES, ReadOptions, Row, format_of, json_line, read_rows
from antecede.formats.tables.json_rows import json_text
from antecede.runtime.checksums import checksum

logger = logging.getLogger("antecede")
FORMAT = 2
#: How results were made before there were these options.
_UNRECORDED = {
    "replace": "pronouns",
    "style": "replace",
    "keep_quotes": False,
    "names": "nearest",
}

#: Shipped models that have been replaced. A folder of format 1 goes on with the new one.
_REPLACED, _THEIR_LEAST_PROBABILITY = ("standard", "accurate", "knowledge"), 0.5


def _target(source: InputFile) -> str:
    keeps_name = source.name.endswith(".jsonl") and source.name != ERRORS
    return source.name if keeps_name else f"{source.name}.jsonl"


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


def _are_answers(lines: list[bytes], rows: list[Row]) -> bool:
    """Say whether stored lines are these rows' results, with no failure among them."""
    try:
        stored = [json.loads(line) for line in lines]
    except ValueError:
        return False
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
        self._replaced: dict[
            str, Any
        ] = {}  # the settings of the model that began it, if it is gone
        self._wanted: dict[InputFile, Receipt] = {}
        self._earlier: dict[InputFile, Receipt | None] = {}

    def claim(self, sources: Sequence[InputFile]) -> list[InputFile]:
        """Give the sources that are left to do. Nothing is overwritten before all are checked."""
        record = self._state / "batch.json"
        manifest = read_manifest(record)
        begun = any(any(self._state.glob(work)) for work in ("receipts/*", "done/*", "shards/*/*"))
        if (self._output / ERRORS).exists() and not (begun or record.exists()):
            raise UsageError(f"{self._output / ERRORS} is not from `batch`. Choose another output.")
        if manifest.get("version", FORMAT) > FORMAT:
            raise UsageError(f"{self._output} is from a newer antecede. Upgrade this one.")
        replaced = manifest.get("replaced") or {}
        if manifest.get("version") == 1 and manifest.get("resolver") in _REPLACED:
            replaced = {key: manifest.get(key) for key in ("weights", "min_probability")}
        self._replaced = replaced
        if begun and manifest:
            self._refuse_other(manifest)
        elif begun:
            logger.warning("%s is lost or damaged. Each result's own receipt is used.", record)
        # Format 1 kept one way of reading for the whole folder.
        old = {key: manifest.get(key) for key in asdict(self._options)}
        old = manifest.get("format_1") or (old if manifest.get("version") == 1 else {})
        todo = [source for source in sources if self._is_left(source, old)]
        fields = {"version": FORMAT, **self._settings, **({"format_1": old} if old else {})}
        if replaced and begun:
            fields["replaced"] = replaced
            logger.warning(
                "%s was begun with an earlier model. Its results are kept. "
                "To have one model do them all, choose another output.",
                self._output,
            )
        write_whole(record, json_line(fields), self._state)
        if kept := [s for s in set(sources) - set(todo) if self._was_read_otherwise(s)]:
            logger.warning(
                "%d files, such as %s, were read well with other options, and are kept. "
                "To do one again, delete its result.",
                *(len(kept), min(source.name for source in kept)),
            )
        for source in todo:
            self._salvage(source, old)
        return todo

    def _refuse_other(self, earlier: dict[str, Any]) -> None:
        now = self._settings
        if self._replaced and earlier.get("weights") == self._replaced["weights"]:
            default = earlier.get("min_probability") == _THEIR_LEAST_PROBABILITY
            earlier = earlier | {
                key: now[key] for key in ("weights", "min_probability")[: 1 + default]
            }
        if earlier.get("resolver") == now["resolver"] and earlier.get("weights") != now["weights"]:
            raise UsageError(
                f"{self._output} has results made with other weights for {now['resolver']}. Finish "
                "it with the antecede and the model that began it, or choose another output."
            )
        refuse_changes(self._output, _UNRECORDED | earlier, now)

    def _is_left(self, source: InputFile, old: dict[str, Any]) -> bool:
        target, places = self._output / _target(source), self._receipts.places_of(source)
        reading = asdict(self._options)
        wanted = Receipt(source.name, places, _content(source), self._settings, reading)
        self._wanted[source], self._earlier[source] = wanted, None
        if not target.exists():
            return True
        earlier = self._receipts.get(_target(source)) or self._upgraded(source, old)
        if earlier is None:
            raise UsageError(f"{target} is not from `batch`. Choose another output.")
        self._earlier[source] = earlier
        self._refuse_other(earlier.settings)
        same = (earlier.name, earlier.content) == (wanted.name, wanted.content)
        if not same and set(places).isdisjoint(earlier.places):
            raise UsageError(
                f"{target} is the result for {earlier.places[0]}, not {source.path}. "
                "Choose another output, or delete that result."
            )
        if same and earlier.answered and format_of(source.path, self._options) in TABLES:
            refuse_changes(self._output, earlier.reading, {"text_field": reading["text_field"]})
        return not same or bool(earlier.errors)

    def _upgraded(self, source: InputFile, old: dict[str, Any]) -> Receipt | None:
        """Format 1 knew a file only by its name, size and time, so we take its word for those."""
        path, target = self._receipts.of_format_1(source), self._output / _target(source)
        settings = self._settings | self._replaced
        receipt = replace(self._wanted[source], settings=settings, reading=old)
        if not old:
            return None
        if path.exists() and path.read_bytes().startswith(source.key().encode()):
            receipt = replace(receipt, **_tally(source, [target]))
            self._receipts.put(_target(source), receipt)
            return receipt
        ours = path.exists() or (self.scratch / source.key()).exists()
        return replace(receipt, content="") if ours else None

    def _was_read_otherwise(self, source: InputFile) -> bool:
        earlier = self._earlier[source]
        return earlier is not None and earlier.reading != self._wanted[source].reading

    def key(self, source: InputFile) -> str:
        """Names the work in progress on this content, with these settings."""
        wanted = self._wanted[source]
        made_from = (wanted.name, wanted.content, wanted.settings, wanted.reading)
        return hashlib.sha256(repr(made_from).encode()).hexdigest()[:32]

    def _salvage(self, source: InputFile, old: dict[str, Any]) -> None:
        """Keep the sound shards of a result that has failures, or of format 1's unfinished work."""
        earlier, wanted = self._earlier[source], self._wanted[source]
        unfinished = self.scratch / source.key()
        if earlier and (earlier.content, earlier.reading) == (wanted.content, wanted.reading):
            whole = _lines([self._output / _target(source)])
        elif old == wanted.reading and unfinished.exists():
            whole = None
        else:
            return
        for number, rows in enumerate(cut(read_rows(source.path, self._options, source.name))):
            part = _lines(unfinished.glob(str(number)))
            lines = list(islice(whole, len(rows)) if whole else part)
            if _are_answers(lines, rows):
                path = self.scratch / self.key(source) / str(number)
                write_whole(path, b"".join(lines), self._state)
        shutil.rmtree(unfinished, ignore_errors=True)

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
        others = filter(self._receipts.input_exists, self._receipts.all_but(targets))
        receipts = (*filter(None, map(self._receipts.get, targets)), *others)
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
    refuse_namesakes(sources, _target)
    with locked(output, "batch"):
        folder = _Folder(output, {**settings.record(), "weights": weights}, options)
        todo = folder.claim(sources)
        if finished := len(sources) - len(todo):
            logger.info("%d of %d files are done already.", finished, len(sources))

        def finish(source: InputFile, parts: Sequence[Path]) -> None:
            nonlocal finished
            folder.finish(source, parts)
            finished += 1
            progress(finished / len(sources))

        progress(finished / len(sources))
        work = partial(resolve_shard, settings, weights, threads)
        run_shards(todo, options, work, finish, pool, folder.scratch, folder.key)
        return folder.list_errors(sources)
