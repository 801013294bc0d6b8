"""Say a mention a second time, in the shortest words that still identify it."""

import re
from collections.abc import Callable, Sequence
from itertools import dropwhile

from antecede.core.document import Token
from antecede.core.findings import Slot
from antecede.core.mention import Entity, Label, Tense
from antecede.core.pronouns import SPEAKERS, is_third_person, words
from antecede.core.text import CODE, Text
from antecede.english.names import is_variant, read_name

_MADE_DEFINITE = {"a": "the", "an": "the", "another": "the other"} | dict.fromkeys(
    ("some", "several", "many", "both", "few", "numerous", "various", "multiple"), "the"
)
# In "a number of guests", the guests are what is meant.
_AMOUNTS = words("lot lots number couple plenty bunch variety range majority handful kinds types")
SHARES = words("percent cent half third thirds quarter quarters fifth fifths tenth tenths")
_NATIONALITY = re.compile(
    r"(french|dutch|greek|swiss|thai|czech|welsh|irish|english|british|scottish|spanish|swedish"
    r"|danish|polish|turkish|finnish|jewish|german|roman|arab|muslim|.+(ese|[ie]an|can))$"
)
_DETERMINERS = ("DT", "PDT", "PRP$", "POS")
_MOST_MODIFIERS, _LONGEST_RESTRICTION = 3, 5  # words


def is_name(label: Label) -> bool:
    core = _before_of(label.tokens)
    return core[-1].tag.startswith("NNP") or (core[-1].tag == "CD" and core[0].tag == "NNP")


def is_bare(label: Label) -> bool:
    """Whether it is a common noun with no determiner, as "rows" and "fresh bread" are."""
    core = _before_of(label.tokens)
    determined = any(t.tag in (*_DETERMINERS, "CD") or t.lower in _MADE_DEFINITE for t in core)
    return not determined and core[-1].tag in ("NN", "NNS")


def _before_of(tokens: Sequence[Token]) -> Sequence[Token]:
    return tokens[: next((i for i, t in enumerate(tokens) if i and t.lower == "of"), len(tokens))]


def forms_of(label: Label, slot: Slot) -> list[Sequence[Token]]:
    """The ways to say it again, the shortest first. None may say less than the text does."""
    tokens, core = label.tokens, _before_of(label.tokens)
    whole = (*tokens, *label.restriction)
    fits = len(label.restriction) <= _LONGEST_RESTRICTION and not (
        slot.possessive and whole != core
    )
    if is_name(label) or any(token.tag == "CC" for token in core):
        return [tokens] if not label.restriction or not is_bare(label) else [whole] * fits
    if core[-1].lower in _AMOUNTS and core != tokens:
        counted = tokens[len(core) + 1 :]
        article = () if counted[0].tag in _DETERMINERS else (core[0]._replace(lower="a", tag="DT"),)
        return (
            [(*article, *counted)]
            if core[0].lower in ("a", "the") and not label.restriction
            else []
        )
    if (
        is_bare(label) and _reading(label, slot) != "the"
    ):  # "Patients with gout" are not "patients".
        return [whole] * fits
    if is_bare(label) and label.tense is Tense.NONE:  # "Great tent." is "the tent".
        return [tuple(dropwhile(lambda token: not token.tag.startswith("NN"), core))]
    short = core if slot.possessive or len(tokens) > _MOST_MODIFIERS + 3 else tokens
    if len(core) > _MOST_MODIFIERS + 2 and core[0].tag == "DT":  # "the big old grey stone house"
        nouns = next(
            i for i in range(len(core) - 1, 0, -1) if i == 1 or core[i - 1].tag[:2] != "NN"
        )
        short = (core[0], *core[nouns:]) if core[nouns - 1].tag != "HYPH" else short
    return list(dict.fromkeys([short, *[whole] * fits]))


def _reading(label: Label, slot: Slot) -> str | None:
    """For a bare noun: "the" where it stands for particular things, "" where for a kind, and None
    where the grammar does not tell.
    """
    together = label.utterance == slot.utterance
    if (
        slot.asks
        or label.tense is Tense.QUESTION
        or (slot.word in ("he", "she", "him", "his", "her"))
    ):
        return ""
    if label.tense is Tense.NONE:  # "Lovely hotel.", and not the heading "Photosynthesis"
        return "the" if label.tokens[0].tag == "JJ" and not label.restriction else ""
    if label.subject:  # "Geese blocked the road. They hissed."
        return "the" if label.tense is Tense.PAST and label.plural else ""
    if label.tense is Tense.IMPERATIVE or (
        label.plural and (together or label.tense is Tense.PAST)
    ):
        return "the"  # "Select rows and delete them."
    return None if label.plural or together else ""


def phrase_of(
    text: Text, label: Label, tokens: Sequence[Token], slot: Slot, inner: Callable[[Token], str]
) -> str:
    """One of a label's forms in words, or "". `inner` gives those for a pronoun in it."""
    pieces, article = [], _reading(label, slot) if is_bare(label) else ""
    if article is None:
        return ""
    if len(tokens) > 2 and tokens[0].lower == "a" and tokens[1].lower in ("few", "certain"):
        tokens = (tokens[0]._replace(end=tokens[1].end), *tokens[2:])
    for i, token in enumerate(tokens):
        word = text.wording(token.start, token.end)
        opens = i == 0 or (tokens[i - 1].tag == "CC" and token.start < label.end)
        if is_third_person(token):
            # Moved elsewhere, a pronoun could be taken to mean someone else.
            word = inner(token) or ("the" if opens and token.tag == "PRP$" else "")
        elif token.lower in SPEAKERS and token.tag.startswith("PRP"):
            word = inner(token)
        elif opens and token.lower in _MADE_DEFINITE and _determines(tokens, i):
            word = _MADE_DEFINITE[token.lower]
        elif i == 0 and token.lower == "one" and _is_an_article(label):
            word = "the"
        elif i == 0 and not (_is_a_name(label, slot) or is_code(text, token)):
            titled = is_name(label) and token.tag == "JJ" and all(t.text.istitle() for t in tokens)
            word = word if titled else mid_sentence(text, token, word)
            if token.tag == "CD" and label.plural and not is_name(label) and _determines(tokens, i):
                article = "the"
        if not word:
            return ""
        pieces.append(f" {word}" if i and token.start > tokens[i - 1].end else word)
    return f"{article} {''.join(pieces)}".lstrip()


def fullest_name(entity: Entity, label: Label) -> Label:
    """For "Marlow", the "Edith Marlow" of the same entity."""
    own = read_name(label.tokens)
    forms = {read_name(other.tokens): other for other in reversed(entity.names)}
    fuller = [name for name in forms if name.words and own.words and is_variant(own, name)]
    best = max(fuller, key=lambda name: (len(name.words), name == own), default=own)
    return forms[best] if own in forms and len(best.words) > len(own.words) else label


def is_code(text: Text, token: Token) -> bool:
    return token.text.startswith(CODE) and not text.is_plain(token.start, token.start + 1)


def _is_an_article(label: Label) -> bool:
    """Of the "one" that opens it: as in "one boxer", unlike "one third" or "one of them"."""
    rest = _before_of(label.tokens)[1:]
    counts = any(t.tag in ("CD", "CC", "HYPH", "SYM") or t.lower in SHARES for t in rest)
    return bool(rest) and rest[-1].tag == "NN" and not counts


def _determines(tokens: Sequence[Token], i: int) -> bool:
    """Say whether a noun follows, as in "some men", unlike "some of the men"."""
    return i + 1 < len(tokens) and tokens[i + 1].tag not in ("IN", "DT", "PRP$")


def _is_a_name(label: Label, slot: Slot) -> bool:
    """One word with no article, called "he" or "she", is a name whatever its tag: "Faith"."""
    return len(label.tokens) == 1 and slot.word in ("he", "she", "him", "his", "her", "hers")


def mid_sentence(text: Text, token: Token, word: str) -> str:
    proper = token.tag.startswith("NNP") or token.entity == "NORP" or token.text == "I"
    if proper or (token.tag == "JJ" and _NATIONALITY.match(token.lower)):
        return word
    # After a word, as in "What is Lyme disease?", a capital is its own.
    follows = re.search(r"[^\W\d],? $", text.clean[max(0, token.start - 3) : token.start])
    opens = token.position == 0 or (token.position < 3 and not follows)
    plain = word[1:] == word[1:].lower() and (opens or token.tag == "PRP$")
    return word.lower() if plain or token.tag == "DT" else word
