"""Read a cast list: a table with `entity`, and perhaps `other_names` and `goes_by`."""

import logging
from collections import Counter
from pathlib import Path

from antecede.core.cast import Cast, Character, spelling
from antecede.core.errors import InputError
from antecede.core.pronouns import THIRD_PERSON
from antecede.formats.rows import ReadOptions, Row, read_rows

logger = logging.getLogger("antecede")


def read_cast(path: Path) -> Cast:
    """A name in several rows belongs to the one that it heads. If it heads none, to none."""
    rows = [_character(row) for row in read_rows(path, ReadOptions("csv", text_field="entity"))]
    heads = Counter(spelling(row.names[0]) for row in rows)
    uses = Counter(key for row in rows for key in set(map(spelling, row.names)))

    def is_own(name: str, row: Character) -> bool:
        key = spelling(name)
        return bool(key) and (uses[key] == 1 or (heads[key] == 1 and key == spelling(row.names[0])))

    kept = [row._replace(names=tuple(n for n in row.names if is_own(n, row))) for row in rows]
    settled = {spelling(name) for row in kept for name in row.names}
    shared = {
        n: None for row in rows for n in row.names if n.istitle() and spelling(n) not in settled
    }
    if shared:
        some = ", ".join(list(shared)[:5])
        logger.warning("%s: the resolver decides on names in several rows, such as %s.", path, some)
    return [row for row in kept if row.names]


def _character(row: Row) -> Character:
    if row.error:
        raise InputError(f"{row.place}: {row.error}")
    cells = {str(key).strip().lower(): str(value or "").strip() for key, value in row.meta.items()}
    goes_by = cells.get("goes_by", "").lower().partition("/")[0].strip()  # "she/her"
    if goes_by and goes_by not in THIRD_PERSON:
        raise InputError(f"{row.place}: goes_by is {goes_by!r:.30}. Write he, she, it or they.")
    others = (name.strip() for name in cells.get("other_names", "").split(";"))
    return Character((row.text.strip(), *filter(None, others)), goes_by)
