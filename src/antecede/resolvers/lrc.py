"""Left-Right Centering (Tetreault 2001), in the variant that moves fronted phrases to the end."""

from collections.abc import Iterable, Iterator

from antecede.english.grammar import is_fronted, main_clause
from antecede.mention import Mention, Role, Utterance
from antecede.resolvers.search import Order


def forward_centers(mentions: Iterable[Mention]) -> list[Mention]:
    """Rank a sentence's mentions: its last conjunct first, and within each, breadth first."""
    return sorted(mentions, key=_rank)


def _rank(mention: Mention) -> tuple[int, bool, int, int, bool]:
    # A possessor ranks just ahead of what it possesses.
    owned = mention.container if mention.role is Role.POSSESSOR else None
    ranked = owned or mention
    phrase = ranked.phrase
    return -main_clause(phrase).start, is_fronted(phrase), ranked.depth, phrase.start, not owned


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


LRC = Order(_within, lambda utterance: forward_centers(utterance.mentions))
