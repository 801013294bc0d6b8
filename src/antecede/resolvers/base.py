"""What every resolver does: resolve a document, and choose among given candidates."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from antecede.core.cast import Cast
from antecede.core.document import Sentence
from antecede.core.findings import Finding, Findings, Quotation, Status, Weighed
from antecede.core.mention import Kind, Mention, Passage, mentions_in
from antecede.core.question import Answer, Option, Question, Verdict
from antecede.core.text import Text
from antecede.english.entities import Entities, referents_of
from antecede.english.mentions import read_passages
from antecede.english.quotations import speeches
from antecede.english.slots import slot_of
from antecede.resolvers.questions import with_stand_in
from antecede.syntax.parser import Parser

Read = Callable[[Text], Iterable[Passage]]


@dataclass(frozen=True, slots=True)
class Discourse:
    """One pass through a text. `focus` is the offset of a pronoun that is known to refer."""

    text: Text
    passages: Iterable[Passage]
    focus: int | None = None
    entities: Entities = field(default_factory=Entities)


@dataclass(frozen=True, slots=True)
class Request:
    """A text to resolve. The `sentences` are parsed only if the resolver reads them."""

    text: Text
    sentences: Iterable[Sentence] = ()
    mention_heads: Container[int] | None = None  # as in a Document
    speakers: Sequence[tuple[int, str]] = ()
    cast: Cast = ()
    explain: bool = False
    watch: Callable[[Passage], None] | None = None  # shown each passage once it is read
    progress: Callable[[int], None] = lambda _: None  # told the offset that has been reached


class Resolver(ABC):
    takes_a_cast = False
    parser: Parser | None = None  # its own, or the one that it was trained on
    #: Below this probability, a link is not rewritten unless the caller says so. None for a
    #: resolver that gives no probabilities.
    min_probability: float | None = None
    question_bar: float | None = None  # the same for a conversation's last turn, if it differs

    @abstractmethod
    def findings(self, request: Request) -> Findings: ...

    @abstractmethod
    def choose(self, question: Question, read: Read) -> Verdict: ...

    def prepare(self) -> None:  # noqa: B027
        """Fetch and convert whatever it could need later."""


class PronounResolver(Resolver):
    """One that follows only the third person, through another's parse."""

    @abstractmethod
    def resolve(self, discourse: Discourse) -> Iterator[Answer]:
        """Answer each third-person pronoun in turn. The passages are left as they are."""

    def findings(self, request: Request) -> Findings:
        def watched() -> Iterator[Passage]:
            for passage in read_passages(request.text, request.sentences, request.mention_heads):
                yield passage
                request.progress(passage[-1].sentence.tokens[-1].end)
                if request.watch is not None:
                    request.watch(passage)

        return findings_of(request, self.resolve(Discourse(request.text, watched())))

    def choose(self, question: Question, read: Read) -> Verdict:
        """Resolve the text as usual, and see how each option fared for this pronoun."""
        question = with_stand_in(question)
        near: list[Mention] = []

        def watched() -> Iterator[Passage]:
            for passage in read(question.text):
                near.extend(_touching(question.options, [passage]))
                yield passage

        focus = question.pronoun[0]
        discourse = Discourse(question.text, watched(), focus=focus)
        answer = next((a for a in self.resolve(discourse) if a.pronoun.start >= focus), None)
        if answer is None or answer.pronoun.start != focus:
            return Verdict([None] * len(question.options))
        mentions = (mention_for(option, near) for option in question.options)
        scores = [score_of(answer, mention, discourse.entities) for mention in mentions]
        return Verdict(scores, notes=answer.notes)


def findings_of(request: Request, answers: Iterable[Answer]) -> Findings:
    # Referents have to wait for the end: a name may come late.
    pending = [_finding(answer, request.explain) for answer in answers]
    pronouns = [
        replace(f, referents=referents_of(f.entity, f.slot.start)) if f.antecedents else f
        for f in pending
    ]
    entities = dict.fromkeys(f.entity for f in pending if f.entity.size > 1 or f.entity.parts)
    return Findings(pronouns, list(entities), list(map(Quotation, speeches(request.text))))


def _finding(answer: Answer, explain: bool) -> Finding:
    antecedent, mentions = answer.antecedent, tuple[Mention, ...]()
    status: Status = "nonreferential" if answer.nonreferential else "unresolved"
    if antecedent is not None:
        status = "resolved"
        mentions = antecedent.members if antecedent.kind is Kind.PAIR else (antecedent,)
    shown = answer.candidates if explain else ()
    return Finding(
        *(slot_of(answer.pronoun), answer.entity, (), answer.probability, status),
        [(mention.start, mention.end) for mention in mentions],
        [Weighed((c.mention.start, c.mention.end), c.score, c.ruled_out) for c in shown],
        answer.notes if explain else {},
    )


def locate(question: Question, read: Read) -> tuple[Mention | None, list[Mention | None]]:
    """The mentions of a question's pronoun and of its options, with nothing resolved."""
    question = with_stand_in(question)
    near = _touching([Option("", question.pronoun), *question.options], read(question.text))
    pronouns = (m for m in near if m.kind is Kind.PRONOUN and m.start == question.pronoun[0])
    return next(pronouns, None), [mention_for(option, near) for option in question.options]


def _touching(options: Sequence[Option], passages: Iterable[Passage]) -> list[Mention]:
    return [m for m in mentions_in(passages) if any(_overlap(option, m) for option in options)]


def _overlap(option: Option, mention: Mention) -> float:
    if option.place is None or mention.kind is Kind.PAIR:
        return 0
    start, end = option.place
    shared = min(end, mention.end) - max(start, mention.start)
    if shared <= 0:
        return 0
    headed = start < mention.head.end and mention.head.start < end
    return headed + shared / (max(end, mention.end) - min(start, mention.start))


def mention_for(option: Option, mentions: Sequence[Mention]) -> Mention | None:
    best = max(mentions, key=lambda mention: _overlap(option, mention), default=None)
    return best if best is not None and _overlap(option, best) else None


def score_of(answer: Answer, mention: Mention | None, entities: Entities) -> float | None:
    """The best score of that mention, or of any other of its entity."""
    if mention is None:
        return None
    entity = entities.of(mention)
    scores = [
        candidate.score
        for candidate in answer.candidates
        if candidate.score is not None
        and (
            candidate.mention is mention
            or (entity is not None and entities.of(candidate.mention) is entity)
        )
    ]
    return max(scores, default=None)
