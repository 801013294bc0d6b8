"""The verbs that must change when a noun phrase takes a pronoun's place as their subject."""

import re
from collections.abc import Iterator, Sequence

from antecede.core.document import Token
from antecede.core.findings import Verb
from antecede.core.mention import Mention, Role
from antecede.core.pronouns import words
from antecede.english.grammar import FINITE_TAGS, predicate_parts

_SINGULAR = {"are": "is", "am": "is", "were": "was", "have": "has", "do": "does"}
_SPELLED_OUT = {"'re": "are", "'ve": "have", "'ll": "will", "'m": "am"}
_CLITICS = {"'s", "'d", *_SPELLED_OUT}
# With no passive, these can only follow "has".
_PERFECT_ONLY = words(
    "been got had come gone become arrived happened died fallen risen grown lived worked stayed "
    "left returned moved changed decided tried learned learnt agreed managed failed started "
    "stopped begun won slept"
)
_OBJECT_TAGS = ("DT", "PRP", "NN", "CD")
_NAMING = words("called named given considered elected appointed")
# Their participles are spelled like their infinitives, so "she'd cut it" can be "had" or "would".
_ONE_FORM = words(
    "become bet bid broadcast burst cast come cost cut fit forecast hit hurt let overcome put quit "
    "read rid run set shed shut slit split spread thrust upset wed wet"
)


def verbs_of(pronoun: Mention) -> tuple[Verb, ...] | None:
    """None where the grammar is in doubt, so that the pronoun had better stay."""
    tokens, at = pronoun.sentence.tokens, pronoun.head.position
    after, verbs = tokens[at + 1 :], []
    clitic = after[0] if after and after[0].start == pronoun.end else None
    if clitic is not None and clitic.lower in _CLITICS:
        if _is_misspelt(pronoun, clitic, after[1:]):
            return None
        if full := _spell_out(clitic, after[1:]):
            forms = (_cased(f" {form}", clitic) for form in (_SINGULAR.get(full, full), full))
            verbs.append(Verb(clitic.start, clitic.end, *forms))
    if pronoun.head.lower in ("they", "i", "you") and pronoun.role is Role.SUBJECT:
        for verb in _agreeing(pronoun):
            if verb.lower == "ai" or not verb.tag.startswith(("VB", "MD")):
                return None
            if verb is not clitic and (new := _singular(verb)):
                verbs.append(Verb(verb.start, verb.end, _cased(new, verb)))
    elif pronoun.head.lower in ("they", "i") and pronoun.role is not Role.CONJUNCT:
        return None  # It is a subject, but the parse has not found of what.
    return tuple(verbs)


def _agreeing(subject: Mention) -> Iterator[Token]:
    """Its finite verbs: before it in a question, and in each of several joined predicates."""
    tokens, at, clause = subject.sentence.tokens, subject.head.position, subject.clause
    parts = list(predicate_parts(clause)) if clause else []
    before = [t for t in tokens[max(0, at - 2) : at] if t.lower != "n't"][-1:]
    finite = [part.head for part in parts if part.label in FINITE_TAGS]
    if clause and before and before[0].tag in FINITE_TAGS and before[0].position >= clause.start:
        finite = [*before, *(verb for verb in finite if verb.position > clause.head.position)]
    yield from dict.fromkeys(finite)
    main = clause.head if clause else None
    if main is not None and main.tag == "VBP" and finite[:1] == [main]:
        # In "They bake, pack and deliver", a tagger may not see that the later verbs are finite.
        for token in tokens[main.position + 1 :]:
            helped = any(
                t.head == token.position and t.relation[:3] in ("aux", "nsu", "cop", "mar")
                for t in tokens
            )
            joined = token.head == main.position and token.relation == "conj"
            if joined and not helped and token.tag in ("VB", "NN"):
                yield token._replace(tag="VBP") if token.tag == "VB" else token


def _is_misspelt(pronoun: Mention, clitic: Token, rest: Sequence[Token]) -> bool:
    """ "It's" for "its" or "they're" for "their": what follows is a noun, and no predicate."""
    if pronoun.role is not Role.SUBJECT or not clitic.tag.startswith(("VB", "MD")):
        return True
    tokens, at = pronoun.sentence.tokens, pronoun.head.position
    tags = [token.tag for token in rest[:4] if token.tag != "JJ"] + [""] * 2
    if (
        pronoun.head.lower + clitic.lower not in ("it's", "they're", "you're")
        or tags[0][:2] != "NN"
    ):
        return False
    governed = at > 0 and tokens[at - 1].lower in ("of", "to", "in", "on", "with", "from", "at")
    return governed or tags[1] in FINITE_TAGS or (clitic.lower == "'re" and tags[0] == "NN")


def _spell_out(clitic: Token, after: Sequence[Token]) -> str:
    """The full verb, or "" where the clitic could be either of two and so stays as it is."""
    rest = [t for t in after[:6] if not t.tag.startswith("RB") or t.lower == "better"]
    participle = bool(rest) and rest[0].tag in ("VBN", "VBD")
    if clitic.lower == "'d":
        if rest and rest[0].lower in _ONE_FORM:
            return ""
        return "had" if participle or (rest and rest[0].lower == "better") else "would"
    if clitic.lower == "'s":  # "She's taken the train", but "she's taken aback".
        if not participle or rest[0].lower in _NAMING:
            return "is"
        has_object = len(rest) > 1 and (
            rest[1].tag.startswith(_OBJECT_TAGS) or rest[1].lower == "that"
        )
        if clitic.relation == "aux:pass":
            return "" if has_object or rest[0].lower in _PERFECT_ONLY else "is"
        if has_object or rest[0].lower in _PERFECT_ONLY:
            return "has"
        return "" if clitic.relation == "aux" else "is"
    return _SPELLED_OUT[clitic.lower]


def _singular(verb: Token) -> str:
    word = verb.lower
    if (
        word in _SINGULAR
        or verb.tag != "VBP"
        or not word.isalpha()
        or word in ("is", "has", "does")
    ):
        return _SINGULAR.get(word, "")
    if re.search(r"(s|sh|ch|x|z|[^o]o)$", word):
        return f"{word}es"
    return re.sub(r"(?<=[^aeiou])y$", "ie", word) + "s"


def _cased(word: str, like: Token) -> str:
    if like.text.isupper():
        return word.upper()
    return word.capitalize() if like.text[0].isupper() else word
