"""A whole book's characters: join the entities that are one under several names."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from antecede.core.cast import Cast, spelling
from antecede.core.mention import Gender
from antecede.core.pronouns import THIRD_PERSON
from antecede.english.names import TITLES, Name, is_variant
from antecede.resolvers.reader.ledger import Ledger, Profile

_MOST_NAMESAKES = 40


def given_by(cast: Cast, ledger: Ledger) -> dict[int, int]:
    """The entity of each node that bears a name of the user's list."""
    rows: dict[str, int] = {}
    for character in cast:
        entity = ledger.new_entity()
        goes_by = THIRD_PERSON[character.goes_by].family if character.goes_by else None
        ledger.profiles[entity] = Profile(goes_by=goes_by, fixed=True)
        rows |= {spelling(name): entity for name in character.names}
    named = ((n, node) for n, node in enumerate(ledger.nodes) if rows and node.name is not None)
    found = ((n, rows.get(spelling(ledger.text.clean[slice(*node.place)]))) for n, node in named)
    return {number: entity for number, entity in found if entity is not None}


def _usual(profile: Profile) -> list[Name]:
    most = max(profile.names.values())
    return [
        name for name, count in profile.names.most_common() if 10 * count >= most and name.words
    ]


def _gender(profile: Profile) -> Gender:
    he, she = profile.called[:2]
    if max(he, she) > 2 + 3 * min(he, she):
        return Gender.MASCULINE if he > she else Gender.FEMININE
    return profile.gender


def _conflict(one: Profile, other: Profile) -> bool:
    """ "Mr. Ashby" and "Mrs. Ashby", or "Tom Ashby" and "Will Ashby", whatever links them."""
    if {_gender(one), _gender(other)} == {Gender.MASCULINE, Gender.FEMININE}:
        return True
    pairs = [(a, b) for a in _usual(one) for b in _usual(other)]
    namesakes = any(a.words[-1] == b.words[-1] and not is_variant(a, b) for a, b in pairs)
    return namesakes or (one.fixed and other.fixed) or one.plural != other.plural


def _evidence(one: Profile, other: Profile, pull: float) -> float:
    """How strongly the smaller entity, `one`, belongs in the other. It takes 1."""
    own, theirs = _usual(one), _usual(other)
    linked = pull / (2 + 0.3 * one.names.total())
    if own[0] in theirs:
        return 1 + linked + other.names[own[0]] / (1 + one.names.total())
    variants = [(a, b) for a in own[:2] for b in other.names if b.words and is_variant(a, b)]
    # A surname alone, even with a title, may be any of a family's.
    full = any(
        a.words[0] == b.words[0]
        and (len(a.words) > 1 or len(b.words) > 1 or not TITLES.get(a.title))
        for a, b in variants
    )
    return linked * (3 if variants else 1) + (1 if full else 0.6 if variants else 0)


def join_characters(ledger: Ledger, pulls: Mapping[int, Mapping[int, float]]) -> None:
    """One link is never enough: it takes a share of an entity's names, or a name in common."""
    people = {e: p for e, p in ledger.profiles.items() if p.names and p.personal and _usual(p)}
    between: dict[int, Counter[int]] = defaultdict(Counter)
    for entity, own in pulls.items():
        for other, pull in own.items():
            between[entity][other] += pull  # type: ignore[assignment]
            between[other][entity] += pull  # type: ignore[assignment]
    bearers: dict[str, list[int]] = defaultdict(list)
    ranked = sorted(people, key=lambda e: (not people[e].fixed, -people[e].names.total(), e))
    rank, into = {entity: place for place, entity in enumerate(ranked)}, dict[int, int]()

    def larger(entity: int) -> Iterator[int]:
        yield from (o for name in _usual(people[entity]) for w in name.words for o in bearers[w])
        yield from (
            into.get(o, o) for o in between[entity] if rank.get(o, len(rank)) < rank[entity]
        )

    members: dict[int, list[int]] = {entity: [entity] for entity in people}
    for entity in ranked:
        scores = {
            other: _evidence(
                people[entity], people[other], sum(between[entity][m] for m in members[other])
            )
            for other in dict.fromkeys(larger(entity))
            if not any(_conflict(people[entity], people[m]) for m in members[other][:3])
        }
        best, second = sorted([*scores.values(), 0, 0], reverse=True)[:2]
        home = entity
        if best >= 1 and best > 1.3 * second and not people[entity].fixed:
            home = into[entity] = max(scores, key=scores.__getitem__)
            members[home].append(entity)
        for word in {word for name in people[entity].names for word in name.words}:
            if home not in bearers[word] and len(bearers[word]) < _MOST_NAMESAKES:
                bearers[word].append(home)
    if into:
        ledger.merge(into)
