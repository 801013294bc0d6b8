"""Left-Right Centering (Tetreault 2001), with two of his variants together.

LRC-F moves fronted phrases to the end of the ranking, and LRC-P moves pronouns to its front.
"""

from collections.abc import Iterable, Iterator

from antecede.core.mention import Kind, Mention, Role, Utterance
from antecede.english.grammar import is_fronted, main_clause
from antecede.resolvers.rules.search import Order


def forward_centers(mentions: Iterable[Mention]) -> list[Mention]:
    """Rank a sentence's mentions: its last conjunct first, and within each, breadth first."""
    return sorted(mentions, key=_rank)


def _rank(mention: Mention) -> tuple[int, bool, int, int, bool]:
    # A possessor ranks just ahead of what it possesses.
    owned = mention.container if mention.role is Role.POSSESSOR else None
    ranked = owned or mention
    phrase = ranked.phrase
    return -main_clause(phrase).start, is_fronted(phrase), ranked.depth, phrase.start, not owned


def _pronouns_first(mentions: Iterable[Mention]) -> list[Mention]:
    return sorted(mentions, key=lambda mention: mention.kind is not Kind.PRONOUN)


def _within(pronoun: Mention, utterance: Utterance) -> Iterator[Mention]:
    """Cf-partial, then the earlier conjuncts. A fronted pronoun is read after its main clause."""
    clause, fronted = main_clause(pronoun.phrase), is_fronted(pronoun.phrase)
    read = (
        mention
        for mention in utterance.mentions
        if mention.head.start < pronoun.start
        or (fronted and mention.clause is clause and mention.role is Role.SUBJECT)
    )
    return iter(forward_centers(read))


LRC_F = Order(_within, lambda utterance: forward_centers(utterance.mentions))
LRC = Order(
    lambda pronoun, utterance: _pronouns_first(LRC_F.within(pronoun, utterance)),
    lambda utterance: _pronouns_first(LRC_F.earlier(utterance)),
)
