"""The words of a mention that can stand for its entity elsewhere."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from antecede.core.document import Phrase, Token
from antecede.core.mention import Kind, Label, Mention, Role, Tense
from antecede.core.pronouns import words
from antecede.english.agreement import is_personal_name, noun_traits
from antecede.english.dependencies import Parse
from antecede.english.grammar import predicate_parts
from antecede.english.names import read_name
from antecede.runtime.lexicon import look_up
from antecede.syntax.projection import is_coordination

_LONGEST_RESTRICTION, _LONGEST_OF_PHRASE = 7, 6  # words
_ENDS_A_CORE = ("IN", "TO", "W", "VBZ", "VBD", "VBP", ",", ":", "-LRB-")
_JOINTS = words("of the de da di du del der den la le van von bin ibn al el - . ' \" &")
_BREAKS = words(", ; : ( ) [ ] . ? ! — – -- ...")


def label_of(mention: Mention) -> Label:
    restriction = _restriction(mention) if mention.kind is not Kind.NAME else ()
    container = mention.container
    whole = container if container and mention.role is Role.CONJUNCT else mention
    copyable = (
        restriction is not None
        # "A passport or licence" is neither one of them nor both.
        and not (whole.members and any(token.lower in ("or", "nor") for token in whole.tokens))
        and (mention.kind is Kind.NAME or _is_full(mention))
    )
    verbs = [part.head for part in predicate_parts(mention.clause)] if mention.clause else []
    return Label(
        *(mention.start, mention.end, mention.tokens, mention.traits.plural is not False),
        *(mention.utterance, mention.quoted, restriction or (), copyable),
        whole.role is Role.SUBJECT,
        _tense(verbs, mention.sentence.tokens),
    )


def _tense(verbs: Sequence[Token], sentence: Sequence[Token]) -> Tense:
    """From the verbs of a clause, in order."""
    if sentence[-1].text == "?":
        return Tense.QUESTION
    tags = [verb.tag for verb in verbs if verb.tag.startswith(("VB", "MD"))]
    if tags[:1] == ["VB"] and sentence[0].tag in ("VB", "UH", "RB"):
        return Tense.IMPERATIVE
    return Tense.NONE if not tags else Tense.PAST if tags[0] == "VBD" else Tense.PRESENT


def label_within(
    parse: Parse,
    extent: Sequence[Token],
    anchor: Token,
    head: Token,
    utterance: int,
    *,
    named: bool,
    personal: bool,
) -> Label:
    """From the whole of a noun phrase, as the reader finds it, and its anchor."""
    first, joined = extent[0].position, anchor.tag == "CC" and not named
    last_noun = parse.children(head, "conj")[-1] if joined and parse.child(head, "conj") else anchor
    last_noun = max([last_noun, *parse.children(last_noun, "flat")]) if joined else last_noun
    end = _core_end(extent, max(last_noun.position, anchor.position) - first + 1, named=named)
    tokens, rest = (
        tuple(extent[:end]),
        list(takewhile(lambda t: t.text not in _BREAKS, extent[end:])),
    )
    plural = joined or max(head, anchor, key=lambda t: t.tag.startswith("NN")).tag in (
        "NNS",
        "NNPS",
    )
    verbs, subject = parse.verbs_above(head), head.relation.startswith("nsubj")
    # "England were bowled out."
    alone = named and subject and not parse.child(head, "conj")
    plural = plural or (alone and bool(verbs) and _is_plural(verbs[0]))
    label = Label(tokens[0].start, tokens[-1].end, tokens, plural, utterance, False)
    label = label._replace(subject=subject, tense=_tense(verbs, parse.tokens))
    if named:
        return bare_name(label, anchor) if personal else _name_alone(label, anchor)
    marks = sum(token.text == '"' for token in rest)
    copyable = (
        not marks % 2
        and not any(token.lower in ("or", "nor") for token in (*tokens, *parse.conjunctions(head)))
        and not (
            parse.child(head, "cop")
            and (said_of := parse.child(head, "nsubj"))
            and said_of.tag != "WP"
        )
        and (joined or anchor.tag.startswith("NN"))
    )
    plural = plural or noun_traits(anchor.lower, anchor.lemma, anchor.tag).plural is True
    return label._replace(
        plural=plural, restriction=tuple(rest[: _LONGEST_RESTRICTION + 1]), copyable=copyable
    )


def _is_plural(verb: Token) -> bool:
    return verb.tag == "VBP" or verb.lower == "were"


def _core_end(extent: Sequence[Token], end: int, *, named: bool) -> int:
    """Past a short "of" phrase, as in "the Bank of Ghana", and the rest of a name."""
    end = min(end, len(extent))
    if end < len(extent) and extent[end].lower == "of":
        phrase = list(takewhile(lambda t: not t.tag.startswith(_ENDS_A_CORE), extent[end + 1 :]))
        whole = phrase and phrase[-1].tag.startswith(("NN", "PRP", "CD"))
        end += len(phrase) + 1 if whole and len(phrase) < _LONGEST_OF_PHRASE else 0
    while named and end < len(extent) and extent[end].tag in ("NNP", "NNPS", "CD"):
        end += 1
    return end


def _name_alone(label: Label, anchor: Token) -> Label:
    """Cut "the Dutch dairy Brouwhof" and "Spain's Orvalo" down to the name."""
    before = label.tokens[: label.tokens.index(anchor)]
    cuts = [token for token in before if token.tag == "NN" and token.text.islower()]
    if before and before[-1].tag == "POS" and not look_up(anchor.lower).alone:  # "Baker's Dozen"
        cuts.append(before[-1])
    own = label.tokens[label.tokens.index(max(cuts)) + 1 :] if cuts else label.tokens
    return label._replace(start=own[0].start, tokens=own) if own[0].text[0].isalnum() else label


def bare_name(label: Label, head: Token) -> Label:
    """A person's name without what is said around it: "Boris" of "my dear Boris"."""
    tokens = label.tokens
    first = last = tokens.index(head)

    def step(at: int, by: int) -> int:
        """To the name's next word on that side, over any joints, or nowhere."""
        for near in range(at + by, len(tokens) if by > 0 else -1, by):
            token = tokens[near]
            proper = token.tag.startswith(("NN", "CD") if token.text[0].isupper() else "NNP")
            numbered = token.tag == "CD" and near == at + 1  # "Agent 47"
            if (proper or numbered) and token.text[0].isalnum():
                return near
            if token.lower not in _JOINTS:
                break
        return at

    while (near := step(first, -1)) != first:
        first = near
    while (near := step(last, 1)) != last:
        last = near
    own = tokens[first : last + 1]
    if tokens[0].tag in ("DT", "PRP$") and not is_personal_name(read_name(own)):
        own = tokens[: last + 1]  # "the bearded German", "her Master"
    return label._replace(start=own[0].start, end=own[-1].end, tokens=own)


def _is_full(mention: Mention) -> bool:
    """Said again, "some", "the other" or "a pilot" of "Ana is a pilot" would name nobody."""
    predicate = mention.role is Role.PREDICATE and not any(
        token.tag == "EX" for token in mention.sentence.tokens
    )
    return not predicate and (bool(mention.members) or mention.head.tag.startswith("NN"))


def _restriction(mention: Mention) -> tuple[Token, ...] | None:
    """What narrows a noun down, as in "patients with gout", or None if it is too long to repeat."""
    tokens = mention.sentence.tokens
    start = end = mention.tokens[-1].position + 1
    for modifier in _parts(mention.phrase, whole=bool(mention.members)):
        if modifier.end <= end or modifier.label == "POS":
            continue
        if tokens[max(end, modifier.start)].text in _BREAKS:  # "the pupils, who had passed"
            break
        if modifier.start > end:  # "Those pupils may leave who have passed."
            return None
        end = modifier.end
    while end > start and tokens[end - 1].text in _BREAKS:
        end -= 1
    found = tuple(tokens[start:end])
    marks = sum(token.text == '"' for token in found)
    if len(found) > _LONGEST_RESTRICTION or marks % 2 or any(t.text in _BREAKS for t in found):
        return None
    return found if any(token.text[0].isalnum() for token in found) else ()


def _parts(phrase: Phrase, *, whole: bool) -> Iterator[Phrase]:
    for child in phrase.children:
        if child.label == "NP" and child.head is phrase.head:
            yield from _parts(child, whole=whole)
        elif whole or not is_coordination(phrase):
            yield child
