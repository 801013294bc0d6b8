"""Resolvers that try candidates in a fixed order and take the first that fits."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from antecede.core.mention import Fit, Kind, Mention, Utterance
from antecede.core.question import Answer, Candidate
from antecede.english.binding import NOT_LOCAL
from antecede.english.entities import Entities
from antecede.filtering.marks import Filter
from antecede.resolvers.base import Discourse, PronounResolver
from antecede.resolvers.constraints import Constraints, binders_of

LOOK_BACK = 30  # sentences


@dataclass(frozen=True, slots=True)
class Order:
    """An algorithm's search: within the pronoun's own sentence, and through an earlier one.

    `within` gives what to try before the earlier sentences. The rest of the pronoun's sentence
    comes after them.
    """

    within: Callable[[Mention, Utterance], Iterable[Mention]]
    earlier: Callable[[Utterance], list[Mention]]


@dataclass(frozen=True, slots=True)
class Finding:
    """What a search found for a pronoun. It binds nothing, so another search may overrule it."""

    antecedent: Mention | None = None
    nonreferential: bool = False
    candidates: Sequence[Candidate] = ()
    notes: Mapping[str, str] = field(default_factory=dict)

    def accept(self, pronoun: Mention, entities: Entities) -> Answer:
        entity = entities.link(pronoun, self.antecedent)
        return Answer(
            pronoun, entity, self.antecedent, self.nonreferential, None, self.candidates, self.notes
        )


def breadth_first(mentions: Iterable[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: (mention.depth, mention.phrase.start))


def _to_the_left(pronoun: Mention, utterance: Utterance) -> Iterator[Mention]:
    return (m for m in reversed(utterance.mentions) if m.head.start < pronoun.start)


MOST_RECENT = Order(_to_the_left, lambda utterance: utterance.mentions[::-1])


class SearchResolver(PronounResolver):
    #: Whether `rank` is shown a whole sentence's candidates, and not just those up to a fit.
    exhaustive = False

    def __init__(self, order: Order, filter: Filter, reach: int = LOOK_BACK) -> None:
        self._order, self._filter, self._reach = order, filter, reach

    def resolve(self, discourse: Discourse) -> Iterator[Answer]:
        history: deque[list[Mention]] = deque(maxlen=LOOK_BACK)
        for utterance in chain.from_iterable(discourse.passages):
            for pronoun in introduce(utterance, discourse):
                finding = self.find(pronoun, utterance, history, discourse)
                yield finding.accept(pronoun, discourse.entities)
            history.appendleft(self._order.earlier(utterance))

    def find(
        self,
        pronoun: Mention,
        utterance: Utterance,
        history: Sequence[list[Mention]],
        discourse: Discourse,
    ) -> Finding:
        focus = pronoun.start == discourse.focus
        if pronoun.expletive and not focus:
            return Finding(nonreferential=True, notes={"expletive": pronoun.expletive})
        constraints = Constraints(pronoun, utterance.mentions, discourse.entities, self._filter)
        fitting: list[tuple[int, Mention]] = []
        rejected: list[Candidate] = []
        for distance, candidate in self._search(pronoun, utterance, history, discourse.entities):
            if fitting and not focus and min(d for d, _ in fitting) < distance:
                break
            fit, reason = constraints.judge(candidate)
            if fit is Fit.NO:
                rejected.append(Candidate(candidate, None, reason))
                continue
            doubt = _doubt(candidate, reason) if fit is Fit.DOUBTFUL else 0
            fitting.append((distance + doubt, candidate))
            if fit is Fit.YES and not focus and not self.exhaustive:
                break
        ranked = self.rank(pronoun, fitting)
        antecedent = ranked[0].mention if ranked else None
        return Finding(antecedent, candidates=[*ranked, *rejected])

    def rank(self, pronoun: Mention, fitting: list[tuple[int, Mention]]) -> list[Candidate]:
        """`fitting` is in the order of the search, with each candidate's distance."""
        nearest = sorted(fitting, key=lambda pair: pair[0])
        return [Candidate(mention, -float(rank)) for rank, (_, mention) in enumerate(nearest)]

    def _search(
        self,
        pronoun: Mention,
        utterance: Utterance,
        history: Sequence[list[Mention]],
        entities: Entities,
    ) -> Iterator[tuple[int, Mention]]:
        """Each candidate once, with its distance in sentences. Leftovers count as furthest."""
        # No search order covers reflexives, so their clause-mates come first.
        first = chain(
            binders_of(pronoun, utterance.mentions), self._order.within(pronoun, utterance)
        )
        pairs = (m for m in utterance.mentions if m.kind is Kind.PAIR)
        near = enumerate([chain(first, pairs), *islice(history, self._reach)])
        stages = chain(near, [(LOOK_BACK, utterance.mentions)])
        seen = {pronoun}
        for distance, mentions in stages:
            for mention in mentions:
                wanted = pronoun.traits.plural or mention.kind is not Kind.PAIR
                if wanted and mention not in seen and is_available(mention, entities):
                    seen.add(mention)
                    yield distance, mention


def _doubt(candidate: Mention, reason: str) -> int:
    """A doubtful candidate counts as lying this many sentences further back."""
    if reason == NOT_LOCAL:
        return 3
    # A name that we have never seen may well be a person's, but a bell is hardly "she".
    return 12 if reason == "animacy" and candidate.kind is not Kind.NAME else 2


def introduce(utterance: Utterance, discourse: Discourse) -> list[Mention]:
    """Enter a sentence's noun phrases in the entities, and give its pronouns."""
    for mention in utterance.mentions:
        if mention.kind not in (Kind.PRONOUN, Kind.PAIR, Kind.SPEAKER):
            discourse.entities.meet(mention)
    return [mention for mention in utterance.mentions if mention.kind is Kind.PRONOUN]


def is_available(mention: Mention, entities: Entities) -> bool:
    """Say whether a mention can be an antecedent yet. A pronoun can once it is resolved."""
    if mention.kind is Kind.PAIR:
        return all(is_available(member, entities) for member in mention.members)
    return mention.kind is not Kind.SPEAKER and (
        mention.kind is not Kind.PRONOUN or entities.of(mention) is not None
    )
