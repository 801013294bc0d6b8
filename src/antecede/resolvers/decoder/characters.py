"""The cast: which names are one character's, decided once on the evidence of the whole text."""

import heapq
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from antecede.core.cast import NARRATOR, Cast, bearers, spelling
from antecede.core.pronouns import THIRD_PERSON
from antecede.english.names import RANKS, Name, are_at_odds, could_share, initials
from antecede.resolvers.decoder.chains import Chain
from antecede.resolvers.decoder.markables import Markables
from antecede.resolvers.decoder.ties import Key, Table, Ties
from antecede.resolvers.decoder.voices import Voices

_MOST_NAMESAKES = 30
# In links: what one can be worth, what like names need beyond being people's, and what it is worth
# that they have one first name.
_ONE_LINK, _LEAST, _FIRST_NAME = 0.7, 0.3, 4
# As shares of the rarer name's mentions: the links that join a lone first name to another name,
# those that join two surnames, and the meetings that are put down to the network's errors.
_NICKNAME, _ALIAS, _SLIPS = 0.08, 0.2, 0.03
_USUAL = 0.05  # A name that is rarer than this beside a character's commonest may be a slip.


@dataclass(slots=True, eq=False)
class _Group:
    """Names that are one character's so far."""

    counts: Counter[Key]
    chain: Chain
    personal: bool = True
    listed: bool = False
    same: dict["_Group", float] = field(default_factory=dict)
    apart: dict["_Group", float] = field(default_factory=dict)

    def names(self, least: float = 0) -> list[Name]:
        """The commonest, of those that have at least this share of the first one's count."""
        names = [(key, n) for key, n in self.counts.most_common(12) if isinstance(key, Name)]
        # A full name that comes twice is no slip.
        return [n for n, count in names if count >= least * names[0][1] or len(n.words) > 1 < count]

    def has_surname(self) -> bool:
        return any(name.title or len(name.words) > 1 for name in self.names(_USUAL))


class Characters:
    """`given` has the chains that a user's list or a speaker's label settles, by markable."""

    def __init__(self, markables: Markables, voices: Voices, cast: Cast) -> None:
        self._markables, self._ties = markables, Ties(markables, voices)
        self.keys, self.given = self._ties.keys, dict[int, Chain]()
        self._groups: dict[Key, _Group] = {}
        self._bearers: dict[str, list[Name]] = defaultdict(list)
        self._gather_names()
        self.unmatched = self._apply(cast, voices)
        self._join_all()
        if NARRATOR in self._groups:
            self._name_the_narrator(self._groups[NARRATOR])
        self.narrator = self._groups[NARRATOR].chain if NARRATOR in self._groups else None

    def bearer(self, number: int) -> Chain:
        """The character that a name, or the narrator's "I", usually stands for."""
        return self._groups[self.keys[number]].chain

    def namesakes(self, name: Name) -> Iterator[Chain]:
        """The others who could be called so. Which of them is meant depends on the scene."""
        own = self._groups[name]
        for other in self._alike(name) if len(name.words) == 1 else ():
            group = self._groups[other]
            fits = len(other.words) > 1 or not name.title
            fits = fits and could_share(name, other, own.personal)
            if fits and group is not own and (not name.title or _may_bear(group, own, name)):
                yield group.chain

    def _alike(self, name: Name) -> list[Name]:
        return [other for word in _handles(name) for other in self._bearers[word]]

    def _gather_names(self) -> None:
        ties, persons = self._ties, Counter[Key]()
        for number, key in self.keys.items():
            markable = self._markables[number]
            if key not in self._groups:
                self._groups[key] = _Group(Counter({key: ties.counts[key]}), Chain(character=True))
            if markable.name is not None:
                self._groups[key].chain.note_gender(markable)
            persons[key] += markable.animate or key == NARRATOR
        for key, count in ties.counts.most_common():
            group = self._groups[key]
            group.personal = 3 * persons[key] > count
            for gender, weight in enumerate(ties.called[key]):
                group.chain.evidence[gender] += weight
            if isinstance(key, Name):
                for word in _handles(key):
                    self._bearers[word] += [key] * (len(self._bearers[word]) < _MOST_NAMESAKES)
        for key, group in self._groups.items():
            group.same, group.apart = (self._by_group(t, key) for t in (ties.same, ties.apart))

    def _by_group(self, table: Table, key: Key) -> dict[_Group, float]:
        return {self._groups[k]: weight for k, weight in table[key].items() if k in self._groups}

    def _apply(self, cast: Cast, voices: Voices) -> list[str]:
        """Bind what a user's list names, and give those of its names that match nothing."""
        rows = bearers(cast)
        groups: dict[object, _Group] = {}
        matched = set()
        for number, markable in enumerate(self._markables if rows else ()):
            key, places = self.keys.get(number), (markable.place, markable.anchor[:2])
            written = [spelling(voices.text.clean[slice(*place)]) for place in places]
            written = written * markable.is_noun + [spelling(NARRATOR)] * (key == NARRATOR)
            if (found := next((words for words in written if words in rows), None)) is None:
                continue
            matched.add(found)
            row = rows[found]
            if row not in groups:
                goes_by = THIRD_PERSON[row.goes_by].family if row.goes_by else None
                chain = Chain(character=True, goes_by=goes_by, title=row.names[0])
                groups[row] = _Group(Counter(), chain, markable.animate, listed=True)
            self.given[number] = groups[row].chain
            if key is not None and not self._groups[key].listed:
                self._join(groups[row], self._groups[key])
        missing = rows.keys() - matched
        return [name for row in cast for name in row.names if spelling(name) in missing]

    def _join_all(self) -> None:
        """The best-founded pair first, since each join tells more about the next."""
        named = dict.fromkeys(group for key, group in self._groups.items() if key != NARRATOR)
        queue: list[tuple[float, int, _Group, _Group]] = []
        order = itertools.count()

        def offer(one: _Group, other: _Group) -> None:
            if other is not one and other in named and (support := _support(one, other)) > 0:
                heapq.heappush(queue, (-support, next(order), one, other))

        def offer_all(group: _Group) -> None:
            alike = (self._groups[n] for name in group.names() for n in self._alike(name))
            for other in dict.fromkeys([*group.same, *alike]):
                offer(group, other)

        for group in named:
            offer_all(group)
        while queue:
            support, _, *pair = heapq.heappop(queue)
            one, other = sorted(pair, key=lambda g: (not g.listed, -g.counts.total()))
            if one.chain.joined or other.chain.joined:
                continue
            if _support(one, other) < -support:  # A join since then has changed it.
                offer(one, other)
            else:
                self._join(one, other)
                offer_all(one)

    def _name_the_narrator(self, narrator: _Group) -> None:
        """By what others call them. Whoever the narration names is someone else."""
        leads = {
            group: same - 3 * narrator.apart.get(group, 0.0) - _NICKNAME * group.counts.total()
            for group, same in narrator.same.items()
            if group.personal and not group.listed
        }
        if (
            leads
            and not narrator.listed
            and leads[best := max(leads, key=leads.__getitem__)] > _ONE_LINK
        ):
            self._join(narrator, best)

    def _join(self, group: _Group, other: _Group) -> None:
        group.counts += other.counts
        group.chain.absorb(other.chain)
        self._groups |= dict.fromkeys(other.counts, group)
        for table in ("same", "apart"):
            own = getattr(group, table)
            own.pop(other, None)
            for third, weight in getattr(other, table).items():
                if third is not group:
                    del getattr(third, table)[other]
                    own[third] = getattr(third, table)[group] = own.get(third, 0.0) + weight


def _handles(name: Name) -> Sequence[str]:
    """The words by which names that could be its bearer's are found."""
    short = initials(name) if len(name.words) > 1 else ""
    rank = name.title if name.title in RANKS else ""
    return [word for word in dict.fromkeys((name.words[0], name.words[-1], short, rank)) if word]


def _support(one: _Group, other: _Group) -> float:
    """How well founded it is that two are one. Above 0, they are joined."""
    personal = one.personal and other.personal
    if not _could_be_one(one, other) or (one.listed and other.listed):
        return 0
    same, apart = one.same.get(other, 0.0), one.apart.get(other, 0.0)
    rarer = min(one.counts.total(), other.counts.total())
    pairs = itertools.product(one.names(), other.names())
    alike = [pair for pair in pairs if could_share(*pair, personal)]
    if not alike:  # It takes a share of the rarer's mentions, so one link fuses no main characters.
        if one.has_surname() and other.has_surname():
            return min(1.0, (same - 3 * apart - _ONE_LINK) / rarer - _ALIAS)
        return min(1.0, (same - 1.5 * apart - _ONE_LINK) / rarer - _NICKNAME)
    # A surname may be any of a family's, so first names count for more, and are settled before it.
    first_name = any(a.words[0] == b.words[0] and len(a.words + b.words) > 2 for a, b in alike)
    if personal * (1 + _FIRST_NAME * first_name) + same + _SLIPS * rarer - 2 * apart <= _LEAST:
        return 0
    return 1 + first_name + (same + 0.5) / (same + 2 * apart + 0.1 * rarer + 2)


def _may_bear(group: _Group, bearer: _Group, titled: Name) -> bool:
    at_odds = any(are_at_odds(titled, name) for name in group.names(_USUAL))
    return group.chain.gender == bearer.chain.gender and not at_odds


def _could_be_one(one: _Group, other: _Group) -> bool:
    if len({one.chain.gender, other.chain.gender} - {None}) > 1:
        return False
    pairs = itertools.product(one.names(_USUAL), other.names(_USUAL))
    return not (one.personal and other.personal and any(are_at_odds(*pair) for pair in pairs))
