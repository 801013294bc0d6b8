"""What a sentence says happens, and to whom: its predicates with their deep arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from antecede.core.document import CLAUSES, Phrase, Sentence, Token
from antecede.core.mention import Mention, Role
from antecede.core.pronouns import words
from antecede.english.grammar import COPULAS, NEGATIONS, controller_of
from antecede.syntax.stems import lemma_of

_LINKING = COPULAS | words("appear feel get grow look smell sound taste")
_DENIALS = NEGATIONS | words("no hardly barely nothing")
_LESS = words("less fewer least")


@dataclass(frozen=True, slots=True, eq=False)
class Event:
    """A verb, or what a copula predicates. The subject of a passive counts as its object."""

    verb: Token
    word: Token  # the verb again, or "angry" in "was angry"
    name: str  # its lemma, with any particle: "pay_off"
    subject: Phrase | None
    objects: tuple[Phrase, ...]  # the direct ones first, then those of prepositions
    direct: Phrase | None
    clause: Phrase
    passive: bool
    negated: bool
    comparison: Literal["", "more", "less"]
    parts: tuple[Phrase, ...]  # the auxiliaries, the verb and all that follows

    @property
    def copular(self) -> bool:
        return self.word is not self.verb

    @property
    def adjectival(self) -> bool:
        return self.word.tag.startswith("JJ")


class Part(NamedTuple):
    """The part that a mention plays in an event: "s" for deep subject, "o" for any object."""

    event: Event
    role: Literal["s", "o"]
    nested: bool = False  # as "the neighbour" is in "the neighbour's bike"

    @property
    def slot(self) -> str:
        return f"{self.event.name}-{self.role}"


def events_in(sentence: Sentence) -> list[Event]:
    """A sentence's events, in the order of their verbs."""
    events, stack = [], [sentence.tree]
    while stack:
        node = stack.pop()
        stack += [child for child in node.children if child.children]
        if node.label in CLAUSES:
            subject = controller_of(node)
            events += [_event(verb, parts, node, subject) for verb, parts in _predicates(node)]
    return sorted(events, key=lambda event: event.verb.position)


def parts_of(mention: Mention, events: Sequence[Event]) -> list[Part]:
    """For "he tried to escape", try-s and escape-s. A nested mention has its container's."""
    holder: Mention | None = mention
    while holder is not None:
        nested = holder is not mention and mention.role not in (Role.CONJUNCT, Role.APPOSITIVE)
        parts = [
            Part(event, "s" if event.subject is holder.phrase else "o", nested)
            for event in events
            if event.subject is holder.phrase or holder.phrase in event.objects
        ]
        if parts:
            return parts
        holder = holder.container
    return []


def adjectives_of(mention: Mention) -> list[str]:
    before = (t for t in mention.tokens if t.position < mention.head.position and t.tag[:2] == "JJ")
    return [] if mention.members else [lemma_of(token.lower, token.tag) for token in before]


def _predicates(clause: Phrase) -> Iterator[tuple[Token, list[Phrase]]]:
    """Each main verb with its parts. Conjoined verbs share the auxiliaries above them."""
    stack: list[tuple[Phrase, list[Phrase]]] = [(c, []) for c in clause.children if c.label == "VP"]
    while stack:
        phrase, above = stack.pop()
        inner = [child for child in phrase.children if child.label == "VP"]
        parts = above + [child for child in phrase.children if child.label != "VP"]
        stack += [(child, parts) for child in inner]
        if not inner and phrase.head.tag.startswith(("VB", "MD")):
            yield phrase.head, parts


def _event(verb: Token, parts: list[Phrase], clause: Phrase, subject: Phrase | None) -> Event:
    after = [part for part in parts if part.start > verb.position]
    predicate = _complement(verb, after)
    word = predicate.head if predicate else verb
    near = [*parts, *(c for p in after if _modifies(p, predicate) for c in p.children)]
    direct = [p for p in after if p.label == "NP" and not p.function and p is not predicate]
    obliques = [
        (phrase.head.lower, noun)
        for phrase in near
        if phrase.label == "PP" and (noun := phrase.child("NP"))
    ]
    passive = verb.tag == "VBN" and any(
        part.start < verb.position and part.head.lemma in ("be", "get") for part in parts
    )
    if passive:
        agent = next((noun for preposition, noun in obliques if preposition == "by"), None)
        direct, subject = [*([subject] if subject else []), *direct], agent
    nested = [leaf for p in near if p.label in ("NP", "ADJP", "ADVP") for leaf in p.children]
    small = [phrase.head for phrase in (*near, *nested) if phrase.label not in ("S", "SBAR")]
    degrees = [t.lower for t in small if t.tag in ("JJR", "RBR") or t.lower in _LESS]
    lemma = lemma_of(word.lower, word.tag)
    particle = next((p.head.lower for p in after if p.head.tag == "RP"), "")
    return Event(
        verb,
        word,
        f"{lemma}_{particle}" if particle and not predicate else lemma,
        subject,
        (*direct, *(noun for _, noun in obliques if noun is not subject)),
        direct[0] if direct else None,
        clause,
        passive,
        any(token.lower in _DENIALS for token in small),
        "" if not degrees else "less" if _LESS.intersection(degrees) else "more",
        tuple(parts),
    )


def _complement(verb: Token, after: list[Phrase]) -> Phrase | None:
    if verb.lemma not in _LINKING:
        return None
    labels = ("ADJP", "JJ", "JJR", "JJS", *(("NP",) if verb.lemma in COPULAS else ()))
    fitting = (p for p in after if p.label in labels or ("PRD" in p.function and p.label != "PP"))
    return next((part for part in fitting if not part.head.tag.startswith("PRP")), None)


def _modifies(part: Phrase, predicate: Phrase | None) -> bool:
    """Whether to look inside it, as for "than Jill" in "prettier than Jill"."""
    return part is predicate or part.label in ("ADJP", "ADVP")
