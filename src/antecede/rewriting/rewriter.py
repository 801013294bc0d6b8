"""Put referents in the place of pronouns, and mend the grammar around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from antecede.core.document import Token
from antecede.core.mention import Label
from antecede.core.pronouns import SPEAKERS, is_third_person, words
from antecede.core.resolution import Edit, Unit
from antecede.core.text import CODE, Text
from antecede.english.agreement import ANYONE
from antecede.rewriting.slots import Slot

_QUANTIFIERS = ANYONE | words(
    "every each no any either neither none something anything everything nothing"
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
_DEEPEST_NESTING = 2


@dataclass(frozen=True, slots=True)
class Replacement:
    """A pronoun, and the words that could stand in its place."""

    slot: Slot
    referents: Sequence[Label]
    probability: float | None
    chain: int


class Rewriter:
    def __init__(self, text: Text, replacements: Sequence[Replacement]) -> None:
        self._text = text
        self._replacements = {r.slot.start: r for r in replacements}
        self._apostrophe = "’" if text.source.count("’") > text.source.count("'") else "'"

    def edits(self, min_probability: float, first_in: Unit | None) -> list[Edit]:
        changes: dict[int, tuple[int, str]] = {}
        done = set()
        for replacement in self._replacements.values():
            slot = replacement.slot
            unit = (
                replacement.chain,
                slot.paragraph if first_in == "paragraph" else slot.utterance,
            )
            if slot.fixed or (first_in and unit in done):
                continue
            if wording := self._wording(replacement, min_probability, 0):
                own = self._changes(replacement, wording)
                if all(self._text.is_plain(start, end) for start, (end, _) in own.items()):
                    done.add(unit)
                    changes |= own
        edits: list[Edit] = []
        for start, (end, new) in sorted(changes.items()):
            span = self._text.span(start, end)
            if new != span.text and (not edits or edits[-1].end <= span.start):
                edits.append(Edit(span.start, span.end, new))
        return edits

    def _changes(self, replacement: Replacement, wording: str) -> dict[int, tuple[int, str]]:
        slot, referents = replacement.slot, replacement.referents
        singular = len(referents) == 1 and not referents[0].plural
        if self._is_code(referents[0].tokens[0]):
            pass
        elif slot.shouted and not re.search("[&`]", wording):  # &EACUTE; is no entity.
            wording = wording.upper()
        elif slot.opens_sentence and not wording[1:2].isupper():  # "iPhones" stays as it is.
            wording = wording[0].upper() + wording[1:]
        changes = {slot.start: (slot.end, wording)}
        for verb in slot.verbs:
            if new := verb.singular if singular else verb.otherwise:
                changes[verb.start] = (verb.end, new)
        return changes

    def _is_code(self, token: Token) -> bool:
        return token.text.startswith(CODE) and not self._text.is_plain(token.start, token.start + 1)

    def _wording(self, replacement: Replacement, min_probability: float, depth: int) -> str:
        """The words for a pronoun, or "" if it has to stay."""
        slot, referents, probability = (
            replacement.slot,
            replacement.referents,
            replacement.probability,
        )
        if not referents or (probability is not None and probability < min_probability):
            return ""
        if any(_must_stay(slot, label) for label in referents):
            return ""
        parts = [self._phrase(label, min_probability, depth) for label in referents]
        wording = " and ".join(parts) if all(parts) else ""
        if not wording or not slot.possessive or wording.endswith(("'s", "’s")):
            return wording
        plural = referents[-1].tokens[-1].tag in ("NNS", "NNPS") and wording.endswith("s")
        return wording + self._apostrophe + ("" if plural else "s")

    def _phrase(self, label: Label, min_probability: float, depth: int) -> str:
        """A mention as it would be said a second time, in the middle of a sentence."""
        tokens = label.tokens
        if len(tokens) > 2 and tokens[0].lower == "a" and tokens[1].lower in ("few", "certain"):
            tokens = (tokens[0]._replace(end=tokens[1].end), *tokens[2:])
        pieces = []
        for i, token in enumerate(tokens):
            word = self._text.wording(token.start, token.end)
            opens = i == 0 or tokens[i - 1].tag == "CC"
            if is_third_person(token):
                inner = self._replacements.get(token.start)
                word = ""
                if inner is not None and depth < _DEEPEST_NESTING:
                    word = self._wording(inner, min_probability, depth + 1)
                # Moved elsewhere, a pronoun could be taken to mean someone else.
                if not word and not (opens and token.tag == "PRP$"):
                    return ""
                word = word or "the"
            elif opens and token.lower in _MADE_DEFINITE and _determines(tokens, i):
                word = _MADE_DEFINITE[token.lower]
            elif i == 0 and not self._is_code(token):
                word = _mid_sentence(token, word)
                if token.tag == "CD" and token.text.isalpha() and _determines(tokens, i):
                    word = f"the {word}"
            spaced = i > 0 and token.start > tokens[i - 1].end
            pieces.append(f" {word}" if spaced else word)
        return "".join(pieces)


def _determines(tokens: Sequence[Token], i: int) -> bool:
    """Say whether a noun follows, as in "some men", unlike "some of the men"."""
    return i + 1 < len(tokens) and tokens[i + 1].tag not in ("IN", "DT", "PRP$")


def _mid_sentence(token: Token, word: str) -> str:
    proper = token.tag.startswith("NNP") or token.entity == "NORP" or token.text == "I"
    if proper or (token.tag == "JJ" and _NATIONALITY.match(token.lower)):
        return word
    return word.lower() if word[1:] == word[1:].lower() or token.tag == "DT" else word


def _must_stay(slot: Slot, label: Label) -> bool:
    first = label.tokens[0]
    if first.lower in _QUANTIFIERS and not first.tag.startswith("NNP"):
        return True  # "Every pilot checks her plane" is not about every pilot's plane.
    if first.lower in _PLURAL_QUANTIFIERS and label.utterance == slot.utterance:
        return True
    if label.start <= slot.start < label.end or (slot.singular_subject and label.plural):
        return True
    # "My brother" means someone else in another mouth.
    speaker = any(t.lower in SPEAKERS and t.tag.startswith("PRP") for t in label.tokens)
    return (
        speaker
        and (label.quoted or slot.quoted)
        and (label.quoted != slot.quoted or slot.utterance - label.utterance > 1)
    )
