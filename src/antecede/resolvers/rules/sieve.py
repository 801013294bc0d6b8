"""The multi-pass sieve of Lee et al. (2011): precise rules first, and pronouns last."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from antecede.core.mention import Kind, Mention, Passage, Utterance, mentions_in
from antecede.core.question import Answer
from antecede.english.entities import Entities
from antecede.english.names import initials, read_name
from antecede.filtering.marks import Filter
from antecede.resolvers.base import Discourse
from antecede.resolvers.rules.search import Order, SearchResolver, breadth_first

Cluster = list[Mention]
_PRONOUN_REACH = 3  # sentences
_NOUNS_KEPT = 300


def _words(mention: Mention) -> list[str]:
    return [token.lower for token in mention.tokens]


def _content(cluster: Cluster) -> set[str]:
    return {
        t.lower for m in cluster for t in m.tokens if t.tag.startswith(("NN", "JJ", "CD", "VB"))
    }


def _nested(one: Mention, other: Mention) -> bool:
    return one.sentence is other.sentence and (
        one.phrase.covers(other.phrase) or other.phrase.covers(one.phrase)
    )


def _exact_string(mention: Mention, other: Mention, own: Cluster, theirs: Cluster) -> bool:
    return _words(mention) == _words(other)


def _relaxed_string(mention: Mention, other: Mention, own: Cluster, theirs: Cluster) -> bool:
    one, two = ([t.lower for t in m.tokens if t.start <= m.head.start] for m in (mention, other))
    return one == two and Kind.GROUP not in (mention.kind, other.kind)


def _precise_construct(mention: Mention, other: Mention, own: Cluster, theirs: Cluster) -> bool:
    """An apposition, a predicate nominal or an acronym."""
    if mention.alias is other or other.alias is mention:
        return True
    acronym = mention.kind is other.kind is Kind.NAME and mention.head.text.isupper()
    return (
        acronym
        and len(other.tokens) > 1
        and mention.head.lower == initials(read_name(other.tokens))
    )


def _head_match(*, inclusion: bool, modifiers: bool) -> "Pass":
    def match(mention: Mention, other: Mention, own: Cluster, theirs: Cluster) -> bool:
        return (
            mention.head.lower == other.head.lower
            and Kind.GROUP not in (mention.kind, other.kind)
            and (not inclusion or _content(own) <= _content(theirs))
            and (not modifiers or _content([mention]) <= _content([other]))
        )

    return match


def _proper_head(mention: Mention, other: Mention, own: Cluster, theirs: Cluster) -> bool:
    """No new number, and no two different names before the head."""
    if not (mention.kind is other.kind is Kind.NAME and mention.head.lower == other.head.lower):
        return False
    one, two = _content([mention]), _content([other])
    return one <= two or (two <= one and not any(t.tag == "CD" for t in mention.tokens))


def _relaxed_head(mention: Mention, other: Mention, own: Cluster, theirs: Cluster) -> bool:
    alike = mention.kind is other.kind is Kind.NAME and mention.head.entity == other.head.entity
    return alike and bool(mention.head.entity) and _content(own) <= _content(theirs)


Pass = Callable[[Mention, Mention, Cluster, Cluster], bool]
_PASSES: Sequence[Pass] = (
    *(_exact_string, _relaxed_string, _precise_construct),
    _head_match(inclusion=True, modifiers=True),
    _head_match(inclusion=True, modifiers=False),
    _head_match(inclusion=False, modifiers=True),
    *(_proper_head, _relaxed_head),
)


def _cluster(nouns: list[Mention], earlier: Sequence[Mention], entities: Entities) -> None:
    """Run the passes over one passage's nouns, and enter each in its antecedent's entity."""
    by_entity: dict[object, Cluster] = {}
    clusters = {m: by_entity.setdefault(entities.of(m), []) for m in earlier}
    for mention in earlier:
        clusters[mention].append(mention)
    clusters |= {mention: [mention] for mention in nouns}
    candidates = _candidates(nouns, earlier)
    for rule in _PASSES:
        for mention in (m for m in nouns if clusters[m][0] is m):
            if mention.determiner in ("a", "an") and rule is not _precise_construct:
                continue
            own = clusters[mention]
            for other in candidates[mention]:
                theirs = clusters[other]
                apart = rule is _precise_construct or not _nested(mention, other)
                if theirs is not own and apart and rule(mention, other, own, theirs):
                    theirs += own
                    clusters |= dict.fromkeys(own, theirs)
                    break
    for mention in nouns:
        entities.meet(mention, entities.of(clusters[mention][0]), guess=False)


def _candidates(nouns: list[Mention], earlier: Sequence[Mention]) -> dict[Mention, list[Mention]]:
    """For each noun, nearest first, the earlier ones that share a word with it or could."""
    seen, candidates = [(m, set(_words(m))) for m in earlier], {}
    for mention in nouns:
        bare_plural = mention.head.tag == "NNS" and not mention.determiner
        candidates[mention] = [
            other
            for other, words in reversed(seen)
            if (mention.head.lower in words and not bare_plural)
            or mention.head.text.isupper()
            or mention.alias is other
            or other.alias is mention
        ]
        seen.append((mention, set(_words(mention))))
    return candidates


def _within(pronoun: Mention, utterance: Utterance) -> Iterator[Mention]:
    """Clause by clause from the pronoun's own outwards, and breadth first in each."""
    before = [m for m in utterance.mentions if m.head.start < pronoun.start]
    for node in pronoun.phrase.ancestors():
        if node.label.startswith("S"):
            yield from breadth_first(m for m in before if node.covers(m.phrase))


class SieveResolver(SearchResolver):
    def __init__(self, filter: Filter) -> None:
        order = Order(_within, lambda utterance: breadth_first(utterance.mentions))
        super().__init__(order, filter, reach=_PRONOUN_REACH)

    def resolve(self, discourse: Discourse) -> Iterator[Answer]:
        def clustered() -> Iterator[Passage]:
            earlier: deque[Mention] = deque(maxlen=_NOUNS_KEPT)
            for passage in discourse.passages:
                kinds = (Kind.NAME, Kind.DESCRIPTION, Kind.GROUP)
                nouns = [m for m in mentions_in([passage]) if m.kind in kinds]
                _cluster(nouns, earlier, discourse.entities)
                earlier.extend(nouns)
                yield passage

        return super().resolve(replace(discourse, passages=clustered()))
