"""`knowledge`: the ranker on given candidates, and over `fast`'s best two in open text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from antecede.core.mention import Fit, Kind, Mention
from antecede.core.pronouns import Family, form_of
from antecede.core.question import Answer, Option, Question, Verdict
from antecede.english.agreement import agreement
from antecede.resolvers.base import Discourse, PronounResolver, Read, locate
from antecede.resolvers.knowledge.analysis import Participant, Schema, analyse
from antecede.resolvers.knowledge.ranker import Ranker
from antecede.resolvers.reasoner.scoring import as_written, softmax
from antecede.resolvers.stored.decoder import Ranking
from antecede.resolvers.stored.dispute import dispute_in
from antecede.resolvers.stored.resolver import LearnedResolver

#: What a clash in number, gender or animacy costs, as against the ranker's margin of 1.
CLASH = 5.0


def schemas_of(question: Question, read: Read) -> Iterator[tuple[int, int, Schema]]:
    """Each pair of options, by their indices. The caller's order of them makes no difference."""
    pronoun, mentions = locate(question, read)
    if pronoun is None:
        return
    options = question.options
    order = sorted(range(len(options)), key=lambda i: (options[i].place or (), options[i].words))
    candidates = [
        replace(_participant(option, mention), name=as_written(question.text.clean, option))
        for option, mention in zip(options, mentions, strict=True)
    ]
    own = Participant.of(pronoun)
    for i, j in combinations(order, 2):
        yield i, j, analyse(own, candidates[i], candidates[j])
        if options[i].place is None and options[j].place is None:  # Neither comes first.
            yield j, i, analyse(own, candidates[j], candidates[i])


def _participant(option: Option, mention: Mention | None) -> Participant:
    """A faulty parse may bury the option in a longer phrase, as Bo is in "gave [Bo money]"."""
    if mention is None or option.place is None:
        return Participant.unparsed(option.words)
    parsed = Participant.of(mention)
    if option.place[0] <= mention.head.start < option.place[1]:
        return parsed
    return replace(Participant.unparsed(option.words), parts=parsed.parts, mention=mention)


def clash_lead(schema: Schema) -> float:
    """The paper's sentences need no test of agreement, but users' do."""
    assert schema.pronoun.mention is not None
    family = form_of(schema.pronoun.mention.head).family
    one, other = (_clashes(family, candidate) for candidate in schema.candidates)
    return CLASH * (other - one)


def _clashes(family: Family, candidate: Participant) -> bool:
    """Only the plainest clashes count: a dog may be "it", and a firm called Chase "they"."""
    traits = candidate.traits
    fit, reason = agreement(family, traits)
    if family is Family.THEY:
        return fit is Fit.NO and bool(traits.gender) and not candidate.named
    return fit is Fit.NO and (reason != "animacy" or family is not Family.IT or bool(traits.gender))


class KnowledgeResolver(PronounResolver):
    def __init__(self, ranker: Ranker, sharpness: float, base: LearnedResolver) -> None:
        self.ranker, self._sharpness, self._base = ranker, sharpness, base
        self.min_probability = base.min_probability

    def prepare(self) -> None:
        if self.ranker.sources.encoder is not None:
            _ = self.ranker.sources.encoder.folder

    def resolve(self, discourse: Discourse) -> Iterator[Answer]:
        return self._base.decode(discourse, self._base.scorer.score(discourse), self._review)

    def _review(self, decision: Ranking) -> None:
        """Only a sentence like the paper's is reranked: two nouns, a connective, the pronoun."""
        dispute, decision.notes["decided by"] = dispute_in(decision, rivals=2), "fast"
        if dispute is None or not dispute.local or any(n.kind is Kind.PAIR for n in dispute.nouns):
            return
        pronoun, nouns = dispute.pronoun, sorted(dispute.nouns, key=lambda noun: noun.head.start)
        if any(noun.end > pronoun.start or noun.clause is pronoun.clause for noun in nouns):
            return
        schema = analyse(*map(Participant.of, (pronoun, *nouns)))
        if schema.connective:
            lead, notes = self.ranker.weigh(schema)
            leads = [self._sharpness * lead * (noun is nouns[0]) for noun in dispute.nouns]
            dispute.share_out(dispute.log_probabilities() + leads)
            decision.notes.update({"decided by": "fast and the ranker", **notes})

    def choose(self, question: Question, read: Read) -> Verdict:
        """With more than two candidates, each gets its mean lead over the others."""
        scores = np.zeros(len(question.options))
        notes: dict[frozenset[int], dict[str, str]] = {}
        for i, j, schema in schemas_of(question, read):
            lead, said = self.ranker.weigh(schema)
            if clash := clash_lead(schema):
                said["agreement"] = f"{schema.candidates[clash > 0].words} does not agree"
            scores[[i, j]] += np.array([1, -1]) * (lead + clash) / len(scores)
            notes[frozenset((i, j))] = said
        best: Sequence[int] = np.argsort(-scores, kind="stable")[:2].tolist()
        shares = softmax(self._sharpness * scores).tolist()
        return Verdict(shares, calibrated=True, notes=notes.get(frozenset(best), {}))
