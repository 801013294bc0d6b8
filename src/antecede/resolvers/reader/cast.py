"""A whole book's characters: join the entities that are one under several names."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from antecede.core.cast import Cast, spelling
from antecede.core.mention import Gender
from antecede.core.pronouns import THIRD_PERSON
from antecede.english.names import TITLES, Name, is_variant
from antecede.resolvers.reader.ledger import Ledger, Profile
from antecede.resolvers.reader.ties import Table

_MOST_NAMESAKES = 40
_PER_MEETING = 1.5  # in links


def given_by(cast: Cast, ledger: Ledger) -> dict[int, int]:
    """The entity of each node that bears a name of the user's list."""
    rows: dict[str, int] = {}
    for character in cast:
        entity = ledger.new_entity()
        goes_by = THIRD_PERSON[character.goes_by].family if character.goes_by else None
        ledger.profiles[entity] = Profile(goes_by=goes_by, fixed=True)
        rows |= {spelling(name): entity for name in character.names}
    named = ((n, node) for n, node in enumerate(ledger.nodes) if rows and node.name is not None)
    return {
        number: rows[written]
        for number, node in named
        for start, end, *_ in (node.label or node.place, node.place)
        if (written := spelling(ledger.text.clean[start:end])) in rows
    }


def _usual(profile: Profile) -> list[Name]:
    """The commonest name, and the others that are no rare slips."""
    first, *others = profile.names.most_common()
    usual = [name for name, count in others if 10 * count >= first[1] and count >= min(2, first[1])]
    return [name for name in (first[0], *usual) if name.words]


def _gender(profile: Profile) -> Gender:
    he, she = profile.called[:2]
    if max(he, she) > 2 + 3 * min(he, she):
        return Gender.MASCULINE if he > she else Gender.FEMININE
    return profile.gender


def _could_share(one: Name, other: Name) -> bool:
    """ "Miss Ashby" can be "Ashby" here, where the pronouns have told us who is a woman."""
    return is_variant(one, other) or (one.words == other.words and "" in (one.title, other.title))


def _conflict(one: Profile, other: Profile) -> bool:
    """ "Mr. Ashby" and "Mrs. Ashby", or "Tom Ashby" and "Will Ashby", whatever links them."""
    if {_gender(one), _gender(other)} == {Gender.MASCULINE, Gender.FEMININE}:
        return True
    pairs = [(a, b) for a in _usual(one) for b in _usual(other) if a.words[-1] == b.words[-1]]
    namesakes = bool(pairs) and not _could_share(*pairs[0])
    return namesakes or (one.fixed and other.fixed) or {one.plural, other.plural} == {True, False}


def _evidence(one: Profile, others: Sequence[Profile], drawn: float, met: float) -> float:
    """How strongly the smaller entity, `one`, belongs with the others. It takes 1."""
    own, count = _usual(one), one.names.total()
    theirs = sum((other.names for other in others), Counter[Name]())
    linked = (drawn - _PER_MEETING * met) / (2 + 0.3 * count)
    if any(own[0] in _usual(other) for other in others):
        return 1 + max(0, linked) + theirs[own[0]] / (1 + count)
    variants = [(a, b) for a in own[:3] for b in theirs if b.words and _could_share(a, b)]
    if not variants or met > 1 + 0.05 * count:
        return linked
    # A surname alone, even with a title, may be any of a family's.
    full = any(
        (a.words[0] == b.words[0] and (len(a.words + b.words) > 2 or not TITLES.get(a.title)))
        or min(len(a.words), len(b.words)) > 1
        for a, b in variants
    )
    return 3 * max(0, linked) + (1 if full else 0.7)


def join_characters(ledger: Ledger, drawn: Table, met: Table) -> None:
    """One link is never enough: it takes a share of an entity's names, or a name in common."""
    people = {e: p for e, p in ledger.profiles.items() if p.names and p.personal and _usual(p)}
    bearers: dict[str, list[int]] = defaultdict(list)
    ranked = sorted(people, key=lambda e: (not people[e].fixed, -people[e].names.total(), e))
    members: dict[int, list[int]] = {}  # of those placed so far, by the largest
    into: dict[int, int] = {}
    for entity in ranked:
        one, scores = people[entity], {}
        near = [other for name in _usual(one) for word in name.words for other in bearers[word]]
        near += (into.get(other, other) for other in drawn.get(entity, ()))
        for other in (other for other in dict.fromkeys(near) if other in members):
            group = members[other][:_MOST_NAMESAKES]
            if not any(_conflict(one, people[member]) for member in group[:3]):
                sums = (sum(t.get(entity, {}).get(m, 0) for m in group) for t in (drawn, met))
                scores[other] = _evidence(one, [people[member] for member in group], *sums)
        best, second = sorted([*scores.values(), 0, 0], reverse=True)[:2]
        home = entity
        if best >= 1 and best > 1.3 * second and not one.fixed:
            home = into[entity] = max(scores, key=scores.__getitem__)
        members.setdefault(home, []).append(entity)
        for word in {word for name in one.names for word in name.words}:
            if home not in bearers[word] and len(bearers[word]) < _MOST_NAMESAKES:
                bearers[word].append(home)
    if into:
        ledger.merge(into)
