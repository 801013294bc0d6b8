"""Bring a batch folder that an earlier release began to today's format."""

import json
import shutil
from pathlib import Path
from typing import Any

from antecede.batch.folders import ERRORS, STATE, read_manifest
from antecede.batch.receipts import Receipt, Receipts, count_rows, file_name
from antecede.core.atomic import write_whole
from antecede.core.errors import UsageError
from antecede.formats.rows import json_line

FORMAT, RECORD = 3, "batch.json"
#: How results were made before there were these options.
_UNRECORDED = {"replace": "pronouns", "style": "replace", "keep_quotes": False, "names": "nearest"}
_READING = ("format", "encoding", "text_field")


def upgrade(folder: Path) -> None:
    """Finished files keep or get a receipt, and unfinished work is dropped.

    The record is written last, so after a kill this starts again.
    """
    state = folder / STATE
    manifest = read_manifest(state / RECORD)
    version = manifest.get("version", FORMAT)
    if version > FORMAT:
        raise UsageError(f"{folder} is from a newer antecede. Upgrade this one.")
    if version == FORMAT:
        return
    # A folder of format 2 may have been begun in format 1.
    if reading := manifest if version == 1 else manifest.get("format_1"):
        _write_receipts(folder, _UNRECORDED | manifest, {key: reading[key] for key in _READING})
    for work in ("shards", "done"):
        shutil.rmtree(state / work, ignore_errors=True)
    write_whole(state / RECORD, json_line(_UNRECORDED | manifest | {"version": FORMAT}), state)


def _write_receipts(folder: Path, settings: dict[str, Any], reading: dict[str, Any]) -> None:
    """Format 1 had a file in `done` for each input: its `InputFile.key()`, and then its errors."""
    state, receipts = folder / STATE, Receipts(folder)
    first_shards = [shard.read_bytes() for shard in state.glob("shards/*/0")]
    for result in folder.rglob("*.jsonl"):
        target = result.relative_to(folder).as_posix()
        if target == ERRORS or receipts.get(target):
            continue
        for name in (target, target.removesuffix(".jsonl")):
            if (done := state / "done" / file_name(name)).exists():
                key, *lines = done.read_bytes().splitlines()
                errors = [json.loads(line) for line in lines]
                rows = count_rows(result)  # It kept no count, so only an empty result shows.
                content, answered = key.decode() if rows else "", rows - len(errors)
                receipt = Receipt(name, [], content, settings, reading, answered, errors)
                receipts.put(target, receipt)
                break
        else:  # A kill may have fallen between a result and its file in `done`.
            if first_shards and result.read_bytes().startswith(tuple(first_shards)):
                receipts.put(target, Receipt(target, [], "", settings, reading))
