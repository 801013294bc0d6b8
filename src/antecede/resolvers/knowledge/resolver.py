"""`knowledge`: the ranker on given candidates, and over `fast`'s best two in open text."""

from collections.abc import Sequence

import numpy as np

from antecede.core.findings import Findings
from antecede.core.question import Question, Verdict
from antecede.english.mentions import passages_from
from antecede.resolvers.base import Read, Request, Resolver
from antecede.resolvers.decoder.linking import Choice
from antecede.resolvers.decoder.markables import Markables
from antecede.resolvers.decoder.second_opinion import cloze_of, in_sentence, rivals_in, share_out
from antecede.resolvers.knowledge.choosing import clash_lead, schemas_of
from antecede.resolvers.knowledge.ranker import Ranker
from antecede.resolvers.questions import pose
from antecede.resolvers.reasoner.scoring import softmax
from antecede.syntax.parser import Parser


class KnowledgeResolver(Resolver):
    """`base` resolves open text, and consults the ranker as it goes."""

    def __init__(self, ranker: Ranker, base: Resolver) -> None:
        self.ranker, self._base, self.parser = ranker, base, base.parser
        self.min_probability, self.question_bar = base.min_probability, base.question_bar
        self.takes_a_cast = base.takes_a_cast

    def prepare(self) -> None:
        self._base.prepare()
        if self.ranker.sources.encoder is not None:
            _ = self.ranker.sources.encoder.folder

    def findings(self, request: Request) -> Findings:
        return self._base.findings(request)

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
        shares = softmax(self.ranker.sharpness * scores).tolist()
        return Verdict(shares, calibrated=True, notes=notes.get(frozenset(best), {}))


def rerank(ranker: Ranker, parser: Parser, markables: Markables, choice: Choice) -> None:
    """Only a sentence like the paper's is reranked: two nouns, a connective, the pronoun."""
    pronoun, rivals = markables[choice.number], rivals_in(markables, choice)
    choice.notes["decided by"] = "fast"
    if not rivals or not in_sentence(pronoun, rivals):
        return
    places = [noun.place for _, noun in rivals]
    if any(end > pronoun.at for _, end in places) or min(places)[1] > max(places)[0]:
        return
    cloze = cloze_of(markables.text.clean, pronoun, rivals)
    offset = pronoun.at - len(cloze.before)
    own, *candidates = ((start - offset, end - offset) for start, end in (pronoun.place, *places))
    question = pose(cloze.before + pronoun.head.text + cloze.after, own, candidates)
    for first, _, schema in schemas_of(question, passages_from(parser)):
        if schema.connective:
            lead, notes = ranker.weigh(schema)
            scores = np.array([candidate.score for candidate, _ in rivals])
            scores[first] += ranker.sharpness * lead
            share_out(choice, rivals, scores)
            choice.notes.update({"decided by": "fast and the ranker", **notes})
