"""What every resolver does: resolve a document, and choose among given candidates."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from antecede.core.mention import Kind, Mention, Passage, mentions_in
from antecede.core.question import Answer, Option, Question, Verdict
from antecede.core.text import Text
from antecede.english.entities import Entities
from antecede.english.options import with_stand_in

Read = Callable[[Text], Iterable[Passage]]


@dataclass(frozen=True, slots=True)
class Reading:
    """One pass through a text. `focus` is the offset of a pronoun that is known to refer."""

    text: Text
    passages: Iterable[Passage]
    focus: int | None = None
    entities: Entities = field(default_factory=Entities)


class Resolver(ABC):
    #: Whether it gains from spaCy's entity recogniser, which is a third of the parse's time.
    uses_named_entities = True

    @abstractmethod
    def resolve(self, reading: Reading) -> Iterator[Answer]:
        """Answer each third-person pronoun in turn. The passages are left as they are."""

    def prepare(self) -> None:  # noqa: B027
        """Fetch and convert whatever it could need later."""

    def choose(self, question: Question, read: Read) -> Verdict:
        """Resolve the text as usual, and see how each option fared for this pronoun."""
        question = with_stand_in(question)
        near: list[Mention] = []

        def watched() -> Iterator[Passage]:
            for passage in read(question.text):
                near.extend(_touching(question.options, [passage]))
                yield passage

        focus = question.pronoun[0]
        reading = Reading(question.text, watched(), focus=focus)
        answer = next((a for a in self.resolve(reading) if a.pronoun.start >= focus), None)
        if answer is None or answer.pronoun.start != focus:
            return Verdict([None] * len(question.options))
        mentions = (mention_for(option, near) for option in question.options)
        scores = [score_of(answer, mention, reading.entities) for mention in mentions]
        return Verdict(scores, notes=answer.notes)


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
