"""The cast: which names are one character's, decided once on the evidence of the whole text."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from antecede.core.cast import NARRATOR as LISTED_NARRATOR
from antecede.core.cast import Cast, bearers, spelling
from antecede.core.pronouns import THIRD_PERSON
from antecede.english.names import Name, are_at_odds, could_share, initials
from antecede.resolvers.decoder.chains import Chain
from antecede.resolvers.decoder.markables import Markables
from antecede.resolvers.decoder.ties import NARRATOR, Key, Table, Ties
from antecede.resolvers.decoder.voices import Voices

_MOST_NAMESAKES = 30
# In links: what one can be worth, and what like names need beyond being people's.
_ONE_LINK, _LEAST = 0.7, 0.3
# As shares of the rarer name's mentions: the links that unlike names need, and the meetings that
# are put down to the network's errors.
_NICKNAME, _SLIPS = 0.1, 0.03
_USUAL = 0.05  # A name that is rarer than this beside a character's commonest may be a slip.


@dataclass(slots=True, eq=False)
class _Group:
    """Names that are one character's so far."""

    counts: Counter[Key]
    chain: Chain
    personal: bool
    listed: bool = False
    same: dict["_Group", float] = field(default_factory=dict)
    apart: dict["_Group", float] = field(default_factory=dict)

    def names(self, least: float = 0) -> list[Name]:
        """The commonest, of those that have at least this share of the first one's count."""
        names = [(key, n) for key, n in self.counts.most_common(12) if isinstance(key, Name)]
        # A full name that comes twice is no slip.
        return [n for n, count in names if count >= least * names[0][1] or len(n.words) > 1 < count]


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
        for markable, key in zip(self._markables, self.keys, strict=True):
            if markable.name is not None or key == NARRATOR:
                if key not in self._groups:
                    chain = Chain(character=True, evidence=[0.0, 0.0])
                    self._groups[key] = _Group(Counter({key: ties.counts[key]}), chain, True)
                if markable.name is not None and not any(self._groups[key].chain.evidence):
                    self._groups[key].chain.note_gender(markable)
                persons[key] += markable.animate or key == NARRATOR
        for key, _ in ties.counts.most_common():
            if (group := self._groups.get(key)) is not None:
                group.personal = 3 * persons[key] > ties.counts[key]
                for gender, weight in enumerate(ties.called[key]):
                    group.chain.evidence[gender] += weight
                for word in _handles(key) if isinstance(key, Name) else ():
                    if len(self._bearers[word]) < _MOST_NAMESAKES:
                        self._bearers[word].append(key)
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
            key, places = self.keys[number], (markable.place, markable.anchor[:2])
            written = [spelling(voices.text.clean[slice(*place)]) for place in places]
            written = written * markable.is_noun + [spelling(LISTED_NARRATOR)] * (key == NARRATOR)
            if (found := next((words for words in written if words in rows), None)) is None:
                continue
            matched.add(found)
            row = rows[found]
            if row not in groups:
                goes_by = THIRD_PERSON[row.goes_by].family if row.goes_by else None
                chain = Chain(character=True, goes_by=goes_by, title=row.names[0])
                groups[row] = _Group(Counter(), chain, markable.animate, listed=True)
            self.given[number] = groups[row].chain
            if key in self._groups and not self._groups[key].listed:
                self._join(groups[row], self._groups[key])
        missing = rows.keys() - matched
        return [name for row in cast for name in row.names if spelling(name) in missing]

    def _join_all(self) -> None:
        """The best-founded pair first, since each join tells more about the next."""
        named = (group for key, group in self._groups.items() if key != NARRATOR)
        order = {group: number for number, group in enumerate(named)}
        queue: list[tuple[float, int, int]] = []
        groups = {number: group for group, number in order.items()}

        def offer(group: _Group) -> None:
            alike = (self._groups[n] for name in group.names() for n in self._alike(name))
            for other in dict.fromkeys([*group.same, *alike]):
                if (
                    other is not group
                    and other in order
                    and (support := _support(group, other)) > 0
                ):
                    heapq.heappush(queue, (-support, order[group], order[other]))

        for group in order:
            offer(group)
        while queue:
            support, *pair = heapq.heappop(queue)
            one, other = sorted(
                (groups[number] for number in pair), key=lambda g: (not g.listed, -g.counts.total())
            )
            if one.chain.joined or other.chain.joined:
                continue
            if (now := _support(one, other)) >= -support:
                self._join(one, other)
                offer(one)
            elif now > 0:
                heapq.heappush(queue, (-now, *pair))  # type: ignore[arg-type]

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
    return sorted({name.words[0], name.words[-1], initials(name)}, key=len, reverse=True)[
        : 3 if len(name.words) > 1 else 1
    ]


def _support(one: _Group, other: _Group) -> float:
    """How well founded it is that two are one. Above 0, they are joined."""
    personal = one.personal and other.personal
    if not _could_be_one(one, other) or (one.listed and other.listed):
        return 0
    same, apart = one.same.get(other, 0.0), one.apart.get(other, 0.0)
    rarer = min(one.counts.total(), other.counts.total())
    alike = [pair for pair in product(one.names(), other.names()) if could_share(*pair, personal)]
    if not alike:  # It takes a share of the rarer's mentions, so one link fuses no main characters.
        return min(1.0, (same - 3 * apart - _ONE_LINK) / rarer - _NICKNAME)
    if personal + same + _SLIPS * rarer - 2 * apart <= _LEAST:
        return 0
    # A surname may be any of a family's, so first names are settled before it.
    first_name = any(a.words[0] == b.words[0] and len(a.words + b.words) > 2 for a, b in alike)
    return 1 + first_name + (same + 0.5) / (same + 2 * apart + 0.1 * rarer + 2)


def _may_bear(group: _Group, bearer: _Group, titled: Name) -> bool:
    at_odds = any(are_at_odds(titled, name) for name in group.names(_USUAL))
    return group.chain.gender == bearer.chain.gender and not at_odds


def _could_be_one(one: _Group, other: _Group) -> bool:
    if len({one.chain.gender, other.chain.gender} - {None}) > 1:
        return False
    pairs = product(one.names(_USUAL), other.names(_USUAL))
    return not (one.personal and other.personal and any(are_at_odds(*pair) for pair in pairs))
