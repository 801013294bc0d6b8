"""A result's entities: what each is called, and how often it appears."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from antecede.core.cast import NARRATOR, UNNAMED, bearers, spelling
from antecede.core.resolution import EntitySummary, Resolution
from antecede.formats.display import printable


class Entry(NamedTuple):
    """An entity's row. The first of its `names` is what it is called."""

    names: tuple[str, ...]
    mentions: int
    pronouns: int
    kind: str = ""
    goes_by: str = ""
    quotes: int = 0
    cluster: int | None = None

    @property
    def entity(self) -> str:
        return self.names[0]

    @property
    def other_names(self) -> str:
        return "; ".join(name.replace(";", ",") for name in self.names[1:])


def entries(result: Resolution, kind: str | None = None) -> list[Entry]:
    """The most mentioned first.

    Passed back as a cast list, they should give the same result. So a row keeps all the names that
    a user gave it, and says whether it narrates.
    """
    spoken = Counter(quote.cluster for quote in result.quotes)
    listed = {key: row.names for key, row in bearers(result._cast).items() if not row.mentions}
    found = []
    for index, cluster in enumerate(result.clusters):
        summary = cluster._summary
        given = listed.get(spelling(summary.names[0]), ()) if summary.names else ()
        entry = _entry(summary, given, narrates=cluster._narrates)
        kind_of, goes_by = cluster.kind or "", cluster._goes_by or ""
        found.append(
            entry._replace(kind=kind_of, goes_by=goes_by, quotes=spoken[index], cluster=index)
        )
    # One "they" for "Nora phoned Felix" is a chain, though it is no cluster.
    pairs = zip(result.entities, result.chains, strict=True)
    found += [_entry(one)._replace(goes_by="they") for one, chain in pairs if len(chain) == 1]
    return sorted((e for e in found if kind in (None, e.kind)), key=lambda e: -e.mentions)


def clustered(result: Resolution, kind: str | None = None) -> dict[int, Entry]:
    """By their index in `result.clusters`, the most mentioned first."""
    return {entry.cluster: entry for entry in entries(result, kind) if entry.cluster is not None}


def is_person(entry: Entry) -> bool:
    """From a resolver that knows no kinds, it is whoever goes by "he" or "she"."""
    return entry.kind == "person" or (not entry.kind and entry.goes_by in ("he", "she"))


def _entry(summary: EntitySummary, given: Sequence[str] = (), *, narrates: bool = False) -> Entry:
    names = [*summary.names, *given]
    if narrates:
        names.insert(1, NARRATOR)
    distinct: dict[str, str] = {}
    for name in map(printable, names):
        distinct.setdefault(normalize("NFC", name).casefold(), name)
    return Entry(tuple(distinct.values()) or (UNNAMED,), summary.mentions, summary.pronouns)
