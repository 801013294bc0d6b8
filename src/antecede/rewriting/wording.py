"""Say a mention a second time, in the middle of a sentence."""

import re
from collections.abc import Callable, Sequence

from antecede.core.document import Token
from antecede.core.findings import Slot
from antecede.core.mention import Entity, Label
from antecede.core.pronouns import SPEAKERS, is_third_person, words
from antecede.core.text import CODE, Text
from antecede.english.agreement import ANYONE
from antecede.english.names import is_variant, read_name

_QUANTIFIERS = ANYONE | words(
    "every each no any either neither none something anything everything nothing "
    "what which whose whatever whichever"
)
# These bind a pronoun in their own sentence only: "Few guests ate their soup."
_PLURAL_QUANTIFIERS = words("all most many few some several both")
_MADE_DEFINITE = {"a": "the", "an": "the", "another": "the other"} | dict.fromkeys(
    ("some", "several", "many", "both", "few"), "the"
)
_NATIONALITY = re.compile(
    r"(french|dutch|greek|swiss|thai|czech|welsh|irish|english|british|scottish|spanish|swedish"
    r"|danish|polish|turkish|finnish|jewish|german|roman|arab|muslim|.+(ese|[ie]an|can))$"
)
# Past one of these, someone else may be speaking.
_CHANGES_VOICE = re.compile(r"[\"\n]|: |(?<!\w)'|'(?!\w)")
_SAME_VOICE_REACH = 1000


def phrase_of(text: Text, label: Label, slot: Slot, inner: Callable[[Token], str]) -> str:
    """The words for a slot, or "" if none are safe. `inner` gives those for a pronoun in them."""
    if _must_stay(slot, label):
        return ""
    tokens, pieces = (*label.tokens, *label.restriction), []
    if len(tokens) > 2 and tokens[0].lower == "a" and tokens[1].lower in ("few", "certain"):
        tokens = (tokens[0]._replace(end=tokens[1].end), *tokens[2:])
    for i, token in enumerate(tokens):
        word = text.wording(token.start, token.end)
        opens = i == 0 or (tokens[i - 1].tag == "CC" and token.start < label.end)
        if is_third_person(token):
            # Moved elsewhere, a pronoun could be taken to mean someone else.
            word = inner(token) or ("the" if opens and token.tag == "PRP$" else "")
        elif token.lower in SPEAKERS and token.tag.startswith("PRP"):
            same = _is_one_voice(text.clean, *sorted((token.start, slot.start)))
            word = inner(token) or (_mid_sentence(token, word) if same else "")
        elif opens and token.lower in _MADE_DEFINITE and _determines(tokens, i):
            word = _MADE_DEFINITE[token.lower]
        elif i == 0:
            word = (
                word
                if _is_a_name(label, slot) or is_code(text, token)
                else _mid_sentence(token, word)
            )
            if token.tag == "CD" and token.text.isalpha() and _determines(tokens, i):
                word = f"the {word}"
        if not word:
            return ""
        pieces.append(f" {word}" if i and token.start > tokens[i - 1].end else word)
    return "".join(pieces)


def fullest_name(entity: Entity, label: Label) -> Label:
    """For "Marlow", the "Edith Marlow" of the same entity."""
    own = read_name(label.tokens)
    forms = {read_name(other.tokens): other for other in reversed(entity.names)}
    fuller = [name for name in forms if name.words and own.words and is_variant(own, name)]
    best = max(fuller, key=lambda name: (len(name.words), name == own), default=own)
    return forms[best] if own in forms and len(best.words) > len(own.words) else label


def is_code(text: Text, token: Token) -> bool:
    return token.text.startswith(CODE) and not text.is_plain(token.start, token.start + 1)


def _is_one_voice(clean: str, start: int, end: int) -> bool:
    """ "My brother" means someone else in another mouth."""
    return end - start < _SAME_VOICE_REACH and not _CHANGES_VOICE.search(clean, start, end)


def _determines(tokens: Sequence[Token], i: int) -> bool:
    """Say whether a noun follows, as in "some men", unlike "some of the men"."""
    return i + 1 < len(tokens) and tokens[i + 1].tag not in ("IN", "DT", "PRP$")


def _is_a_name(label: Label, slot: Slot) -> bool:
    """One word with no article, called "he" or "she", is a name whatever its tag: "Faith"."""
    return len(label.tokens) == 1 and slot.gendered and not label.plural


def _mid_sentence(token: Token, word: str) -> str:
    proper = token.tag.startswith("NNP") or token.entity == "NORP" or token.text == "I"
    opened = token.position == 0 or token.tag in ("DT", "PRP$")  # Else the capital is its own.
    if proper or (token.tag == "JJ" and _NATIONALITY.match(token.lower)):
        return word
    plain = word[1:] == word[1:].lower() and (opened or token.position < 3)
    return word.lower() if plain or token.tag == "DT" else word


def _must_stay(slot: Slot, label: Label) -> bool:
    first = label.tokens[0]
    return (
        not label.copyable
        # "Every pilot checks her plane" is not about every pilot's plane.
        or (first.lower in _QUANTIFIERS and not first.tag.startswith("NNP"))
        or (first.lower in _PLURAL_QUANTIFIERS and label.utterance == slot.utterance)
        or label.start <= slot.start < (label.restriction or label.tokens)[-1].end
        or (slot.singular_subject and label.plural)
        # "patients who take warfarin's doses"
        or (slot.possessive and bool(label.restriction) and not _ends_in_a_noun(label))
    )


def _ends_in_a_noun(label: Label) -> bool:
    """Only a short "of" phrase can carry the "'s" of the noun before it."""
    return label.restriction[0].lower == "of" or all(t.tag == "NNP" for t in label.restriction)
