"""What the place of a pronoun asks of any words that replace it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from antecede.core.document import Token
from antecede.core.mention import Mention, Role
from antecede.core.pronouns import THIRD_PERSON, Case, form_of, words
from antecede.english.grammar import FINITE_TAGS, predicate_parts

_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does"}
_SPELLED_OUT = {"'re": "are", "'ve": "have", "'ll": "will"}
# With no passive, these can only follow "has".
_PERFECT_ONLY = words(
    "been got had come gone become arrived happened died fallen risen grown lived worked stayed "
    "left returned moved changed decided tried learned learnt agreed managed failed started "
    "stopped begun won slept"
)
_OBJECT_TAGS = ("DT", "PRP", "NN", "CD")
_NAMING = words("called named given considered elected appointed")


class Verb(NamedTuple):
    """A verb that changes with its subject: what it becomes after a singular, and otherwise."""

    start: int
    end: int
    singular: str
    otherwise: str = ""


class Slot(NamedTuple):
    start: int
    end: int
    possessive: bool
    singular_subject: bool
    fixed: bool  # no noun phrase can stand here
    opens_sentence: bool
    shouted: bool
    verbs: tuple[Verb, ...]
    utterance: int
    paragraph: int
    quoted: bool


def slot_of(pronoun: Mention) -> Slot:
    token, tokens = pronoun.head, pronoun.sentence.tokens
    before, after = tokens[: token.position], tokens[token.position + 1 :]
    form = form_of(token)
    return Slot(
        token.start,
        token.end,
        form.possessive,
        pronoun.role is Role.SUBJECT and not pronoun.traits.plural,
        form.case is Case.REFLEXIVE or _is_fixed(pronoun, before, after),
        token.text[0].isupper() and not (before and before[-1].text[-1].isalnum()),
        token.text.isupper(),
        tuple(_verbs(pronoun, after)),
        pronoun.utterance,
        pronoun.paragraph,
        pronoun.quoted,
    )


def _is_fixed(pronoun: Mention, before: Sequence[Token], after: Sequence[Token]) -> bool:
    behind, ahead = [t.lower for t in before[-3:]], [t.lower for t in after[:2]]
    for near in (behind[::-1], ahead):  # "he or she", "his/her"
        if len(near) > 1 and near[0] in ("or", "/") and near[1] in THIRD_PERSON:
            return True
    if ahead[:1] == ["who"] or (
        pronoun.role is not Role.SUBJECT and ahead[:1] in (["all"], ["both"])
    ):
        return True  # "he who hesitates", "I saw them both"
    if after and after[0].text == "-" and after[0].start == pronoun.end:
        return True  # "a she-wolf"
    # "It's late, isn't it?"
    verbs = [t for t in before[-3:] if t.lower != "n't"][-2:]
    tag = len(verbs) == 2 and verbs[0].text == "," and verbs[1].lemma in ("be", "do", "have")
    tag = tag or (len(verbs) == 2 and verbs[0].text == "," and verbs[1].tag == "MD")
    return tag and (ahead[:1] in (["?"], ["."]) or ahead == ["not", "?"])


def _verbs(pronoun: Mention, after: Sequence[Token]) -> Iterator[Verb]:
    they = pronoun.head.lower == "they"
    contracted = after[0] if after and after[0].start == pronoun.end else None
    if contracted is not None and (full := _spell_out(contracted, after[1:])):
        singular = _SINGULAR.get(full, full)
        yield Verb(
            contracted.start,
            contracted.end,
            _cased(f" {singular}", contracted),
            _cased(f" {full}", contracted),
        )
    if they and pronoun.role is Role.SUBJECT and pronoun.clause is not None:
        for part in predicate_parts(pronoun.clause):
            verb = part.head
            if part.label in FINITE_TAGS and verb is not contracted and (new := _singular(verb)):
                yield Verb(verb.start, verb.end, _cased(new, verb))


def _spell_out(clitic: Token, after: Sequence[Token]) -> str:
    rest = [t for t in after[:6] if not t.tag.startswith("RB") or t.lower == "better"]
    participle = bool(rest) and rest[0].tag in ("VBN", "VBD")
    if clitic.lower == "'d":
        return "had" if participle or (rest and rest[0].lower == "better") else "would"
    if clitic.lower == "'s":  # "She's taken the train", but "she's taken aback".
        if not participle or rest[0].lower in _NAMING:
            return "is"
        has_object = len(rest) > 1 and (
            rest[1].tag.startswith(_OBJECT_TAGS) or rest[1].lower == "that"
        )
        return "has" if has_object or rest[0].lower in _PERFECT_ONLY else "is"
    return _SPELLED_OUT.get(clitic.lower, "")


def _singular(verb: Token) -> str:
    if verb.lower in _SINGULAR or verb.tag != "VBP" or not verb.text.isalpha():
        return _SINGULAR.get(verb.lower, "")
    if verb.lower == "ai":  # "ain't"
        return ""
    from lemminflect import getInflection

    return str(next(iter(getInflection(verb.lower, "VBZ")), ""))


def _cased(word: str, like: Token) -> str:
    if like.text.isupper():
        return word.upper()
    return word.capitalize() if like.text[0].isupper() else word
