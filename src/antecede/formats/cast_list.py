"""Read a cast list: a table with `entity`, and perhaps `other_names` and `goes_by`."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from antecede.core.cast import ENTITY_COLUMNS, NARRATOR, UNNAMED, Cast, Character, is_name, spelling
from antecede.core.errors import InputError
from antecede.core.pronouns import PARADIGMS, THIRD_PERSON
from antecede.formats.files import NOT_PLAIN, ending_of
from antecede.formats.rows import ReadOptions, Row, read_rows

logger = logging.getLogger("antecede")
_FAR_MORE = 5  # times the mentions of all namesakes
_DISARMED = re.compile(r"^'(?=[=+@-])")  # as we write a cell that a spreadsheet would run


class _Listed(NamedTuple):
    character: Character
    place: str
    document: str
    mentions: int

    @property
    def is_described(self) -> bool:
        """Whether it is a summary's row for someone or something with no name."""
        return bool(self.character.mentions) and not is_name(self.character.names[0])


def read_cast(path: Path) -> Cast:
    """A name in several rows belongs to the one that it heads. If it heads none, to none."""
    if path.is_dir() or ending_of(path) in NOT_PLAIN:
        raise InputError(f"{path}: a cast list is a CSV file. Save it as one, and pass that.")
    rows = list(read_rows(path, ReadOptions("csv", text_field="entity")))
    listed = _across_documents([one for row in rows for one in _listed(row)])
    if not listed:
        logger.warning("%s: the cast list has no names, so it changes nothing.", path)
    if unread := sorted({key for row in rows for key in _cells(row)} - {*ENTITY_COLUMNS}):
        message = "%s: only entity, other_names, goes_by and mentions are read, and not %s."
        logger.warning(message, path, ", ".join(unread))
    bearers: dict[str, list[_Listed]] = defaultdict(list)
    for one in listed:
        for key in set(map(spelling, one.character.names)):
            bearers[key].append(one)
    owners = {key: _owner(key, some) for key, some in bearers.items()}
    _say_what_is_dropped(path, listed, owners)
    return [character for one in listed if (character := _with_own_names(one, owners))]


def _with_own_names(one: _Listed, owners: Mapping[str, _Listed | None]) -> Character | None:
    title = one.character.names[0]
    names = [name for name in one.character.names if owners[spelling(name)] is one]
    if title not in names and one.is_described:
        return None  # It is one of a summary's many rows for "the door".
    if names and owners[spelling(title)] is None:
        names.insert(0, title)
    return one.character._replace(names=tuple(names)) if names else None


def _say_what_is_dropped(
    path: Path, listed: Sequence[_Listed], owners: Mapping[str, _Listed | None]
) -> None:
    shared, taken = dict[str, None](), dict[str, None]()
    for one in (one for one in listed if not one.character.mentions):
        for place, name in enumerate(one.character.names):
            if (owner := owners[spelling(name)]) is None:
                shared[name] = None
            elif owner is not one and place:
                taken[name] = None
    for names, message in (
        (shared, "%s: the resolver decides on names in several rows, such as %s."),
        (
            taken,
            "%s: a name that heads a row stays in it, such as %s. To move it, delete that row.",
        ),
    ):
        if names:
            logger.warning(message, path, ", ".join(list(names)[:5]))


def _owner(key: str, bearers: Sequence[_Listed]) -> _Listed | None:
    """A summary may have a stray "Ana" of two mentions beside the heroine."""
    # Only a user puts a description beside a name, so that outweighs a summary's rows for it.
    bearers = [one for one in bearers if not one.character.mentions] or bearers
    headed = [one for one in bearers if spelling(one.character.names[0]) == key]
    if len(bearers) == 1 or len(headed) == 1:
        return (headed or bearers)[0]
    if not headed or not all(one.mentions for one in headed):
        return None
    *others, most = sorted(headed, key=lambda one: one.mentions)
    return most if most.mentions >= _FAR_MORE * sum(one.mentions for one in others) else None


def _across_documents(listed: Sequence[_Listed]) -> list[_Listed]:
    """A summary of several chapters has a row for Ana in each. They are one, but its rows
    for "the door" are not.
    """
    joined: dict[tuple[str, int], _Listed] = {}
    turns: dict[tuple[str, str], int] = defaultdict(int)  # Namesakes within one stay apart.
    described = [one for one in listed if one.is_described]
    for one in (one for one in listed if not one.is_described):
        head = spelling(one.character.names[0])
        turns[one.document, head] += 1
        key = (head, turns[one.document, head])
        if (first := joined.setdefault(key, one)) is one:
            continue
        a, b = first.character, one.character
        agreed = {a.goes_by, b.goes_by} - {""}
        if len(agreed) > 1 and not a.mentions:
            logger.warning(
                "%s: %s goes by %s here, and by %s above. The first holds.",
                *(one.place, b.names[0], b.goes_by, a.goes_by),
            )
        names = tuple(dict.fromkeys(a.names + b.names))
        both = Character(names, a.goes_by or b.goes_by, a.mentions and a.mentions + b.mentions)
        joined[key] = first._replace(character=both, mentions=first.mentions + one.mentions)
    return [*joined.values(), *described]


def _cells(row: Row) -> Mapping[str, str]:
    """Those that are filled. "Goes by" is `goes_by`."""
    pairs = ((re.sub(r"[\s-]+", "_", str(k).strip().lower()), v) for k, v in row.meta.items())
    return {key: str(value).strip() for key, value in pairs if str(value or "").strip()}


def _listed(row: Row) -> Iterator[_Listed]:
    if row.error:
        # The flags that the tables' reader advises apply to documents, and not to this file.
        error = re.sub(r"Name the .*--text-field\.", "Head the names' column with it.", row.error)
        error = re.sub(r"[^.]*--encoding[^.]*\.", " Save it as CSV in UTF-8.", error)
        raise InputError(f"{row.place}: {error}")
    cells = _cells(row)
    goes_by = cells.get("goes_by", "").lower().partition("/")[0].strip()  # "she/her"
    if goes_by and goes_by not in THIRD_PERSON:
        raise InputError(f"{row.place}: goes_by is {goes_by!r:.30}. Write he, she, it or they.")
    if cells.get("pronouns", "").lower().partition("/")[0] in THIRD_PERSON:
        raise InputError(f"{row.place}: pronouns is a count. Put he, she, it or they in goes_by.")
    written = [row.text, *re.split(r"[;\n]", cells.get("other_names", ""))]
    written = [_DISARMED.sub("", name.strip()) for name in written]
    names = tuple(name for name in written if spelling(name) and name != UNNAMED)
    count = cells.get("mentions", "")
    mentions = int(count) if re.fullmatch("[0-9]{1,9}", count) else 0
    goes_by = goes_by and PARADIGMS[THIRD_PERSON[goes_by].family][0]
    # A summary calls a "they" or a "we" "Nora and Felix", though the text may never say so.
    pair = mentions and len(names) == 1 and " and " in row.text and goes_by in ("they", "")
    if names and not pair:
        named = NARRATOR in map(spelling, names) or is_name(names[0])
        person = named and cells.get("kind", "person") == "person"
        character = Character(names, goes_by, 0 if person else mentions)
        yield _Listed(character, row.place, cells.get("document", ""), mentions)
