"""A question as the ranker's schemas, and the test of agreement that goes with them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from antecede.core.mention import Fit, Mention
from antecede.core.pronouns import Family, form_of
from antecede.core.question import Option, Question
from antecede.english.agreement import agreement
from antecede.resolvers.base import Read, locate
from antecede.resolvers.knowledge.analysis import Participant, Schema, analyse
from antecede.resolvers.reasoner.scoring import as_written

#: What a clash in number, gender or animacy costs, as against the ranker's margin of 1.
CLASH = 5.0
_LIKELY_CLASH = 1.5  # "She" for Tom, who could be a woman with that surname.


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
    one, other = (_cost(family, candidate) for candidate in schema.candidates)
    return other - one


def _cost(family: Family, candidate: Participant) -> float:
    """Only the plainest clashes count: a dog may be "it", and a firm called Chase "they"."""
    traits = candidate.traits
    fit, reason = agreement(family, traits)
    if fit is not Fit.NO:
        return _LIKELY_CLASH if reason == "gender" else 0
    if family is Family.THEY:
        return CLASH if traits.gender and not candidate.named else 0
    return 0 if family is Family.IT and reason == "animacy" and not traits.gender else CLASH
