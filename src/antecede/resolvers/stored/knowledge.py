"""The ranker in open text, for a folder that has boosted trees under it."""

from antecede.core.mention import Kind
from antecede.resolvers.knowledge.analysis import Participant, analyse
from antecede.resolvers.knowledge.ranker import Ranker
from antecede.resolvers.stored.decoder import Ranking
from antecede.resolvers.stored.dispute import dispute_in


def rerank(ranker: Ranker, decision: Ranking) -> None:
    dispute, decision.notes["decided by"] = dispute_in(decision, rivals=2), "fast"
    if dispute is None or not dispute.local or any(n.kind is Kind.PAIR for n in dispute.nouns):
        return
    pronoun, nouns = dispute.pronoun, sorted(dispute.nouns, key=lambda noun: noun.head.start)
    if any(noun.end > pronoun.start or noun.clause is pronoun.clause for noun in nouns):
        return
    schema = analyse(*map(Participant.of, (pronoun, *nouns)))
    if schema.connective:
        lead, notes = ranker.weigh(schema)
        leads = [ranker.sharpness * lead * (noun is nouns[0]) for noun in dispute.nouns]
        dispute.share_out(dispute.log_probabilities() + leads)
        decision.notes.update({"decided by": "fast and the ranker", **notes})
