"""What the place of a mention asks of any words that replace it."""

from collections.abc import Sequence

from antecede.core.document import Token
from antecede.core.findings import Slot, Verb
from antecede.core.mention import Kind, Mention, Role
from antecede.core.pronouns import SPEAKERS, THIRD_PERSON, words
from antecede.english.agreement import ANYONE, name_traits
from antecede.english.grammar import controller_of, predicate_parts
from antecede.english.verbs import verbs_of

_POSSESSIVES = words("his hers its their theirs my mine your yours")
_QUOTATION_MARKS = words("\" ' ` `` ''")
# What makes a set phrase of "you" or "me": "thank you", "see you", "dear me".
_SET_VERBS = words("thank bless mind excuse pardon dear trust believe")
_CLITICS = words("'s 're 've 'll 'd")
_FILLERS = {"you": words("know see"), "i": words("mean")}


def slot_of(mention: Mention) -> Slot:
    first, tokens = mention.tokens[0], mention.sentence.tokens
    before, after = tokens[: first.position], tokens[mention.tokens[-1].position + 1 :]
    verbs, fixed, word = tuple[Verb, ...](), False, mention.head.lower
    if mention.kind in (Kind.PRONOUN, Kind.SPEAKER):
        agreeing = verbs_of(mention)
        verbs, fixed = agreeing or (), agreeing is None or _is_fixed(mention, before, after)
    return Slot(
        mention.start,
        mention.end,
        word in _POSSESSIVES or (word == "her" and first.tag == "PRP$"),
        word,
        _subject_at(mention),
        tokens[-1].text == "?",
        fixed,
        not (before and before[-1].text[-1].isalnum()) and _is_capitalised(first, before),
        first.text.isupper() and first.text != "I",
        verbs,
        mention.utterance,
        mention.paragraph,
        mention.quoted,
    )


def _subject_at(mention: Mention) -> int:
    """A clause of speech may have two: "my sister she works"."""
    if mention.role is Role.SUBJECT:
        return mention.head.start
    subject = controller_of(mention.clause) if mention.clause else None
    return subject.head.start if subject else -1


def _is_capitalised(first: Token, before: Sequence[Token]) -> bool:
    return first.text[0].isupper() and (first.text != "I" or not before or before[-1].text != ",")


def _is_a_false_start(word: str, behind: Sequence[str], ahead: Sequence[str]) -> bool:
    """Speakers break off and begin again: "she she left", "it's it's blue", "No, it's."."""
    repeated = any(near[near[0] in _CLITICS] == word for near in (behind, ahead))
    return repeated or (ahead[0] in _CLITICS and ahead[1] in (",", "."))


def _is_fixed(pronoun: Mention, before: Sequence[Token], after: Sequence[Token]) -> bool:
    word = pronoun.head.lower
    behind, ahead = [t.lower for t in reversed(before[-3:])], [t.lower for t in after[:2]]
    behind, ahead = behind + [""] * 3, ahead + [""] * 2
    return (
        word.endswith(("self", "selves"))
        # "he or she", "his/her"
        or any(near[0] in ("or", "/") and near[1] in THIRD_PERSON for near in (behind, ahead))
        or ahead[0] == "who"  # "he who hesitates"
        or _is_quantified(pronoun, after)
        or (word == "their" and _has_anyone_for_subject(pronoun))  # "nobody lost their keys"
        or _is_a_false_start(word, behind, ahead)
        or (
            ahead[0] == "own" and not (after[1:] and after[1].tag[:2] in ("NN", "JJ"))
        )  # "on her own"
        or {behind[0], ahead[0]} <= _QUOTATION_MARKS  # the word "he"
        or _is_counted(before)
        or _is_in_a_tag_question(before, ahead)
        or (word == "her" and not _is_plain_her(pronoun))
        or (word == "it" and _identifies(pronoun))
        or (word in SPEAKERS and _is_set_phrase(pronoun, behind, ahead))
    )


def _is_quantified(pronoun: Mention, after: Sequence[Token]) -> bool:
    """As in "I saw them both" and "that ends it all", unlike "it took him all day"."""
    if pronoun.role is Role.SUBJECT or not after or after[0].lower not in ("all", "both"):
        return False
    return pronoun.head.lower not in ("him", "her", "me")


def _has_anyone_for_subject(pronoun: Mention) -> bool:
    subject = controller_of(pronoun.clause) if pronoun.clause else None
    return subject is not None and subject.head.lower in ANYONE


def _is_counted(before: Sequence[Token]) -> bool:
    """In "the three of them", names would make nonsense of the number."""
    tags = [token.tag for token in before[-3:]]
    return tags == ["DT", "CD", "IN"] and before[-1].lower == "of"


def _is_in_a_tag_question(before: Sequence[Token], ahead: list[str]) -> bool:
    """As in "It's late, isn't it?"."""
    verbs = [t for t in before[-3:] if t.lower != "n't"][-2:]
    if len(verbs) < 2 or verbs[0].text != ",":
        return False
    auxiliary = verbs[1].lemma in ("be", "do", "have") or verbs[1].tag == "MD"
    return auxiliary and (ahead[0] in ("?", ".") or ahead[:2] == ["not", "?"])


def _is_plain_her(her: Mention) -> bool:
    """Whether the tag and the tree agree on "lent her money" or "sold her home"."""
    relation = her.head.relation
    return not relation or (her.head.tag == "PRP$") == (relation in ("poss", "nmod:poss", "conj"))


def _identifies(it: Mention) -> bool:
    """In "The phone rang. It was Leo", and in "It's me", the phone is nobody."""
    if it.role is not Role.SUBJECT or it.clause is None or it.clause.head.lemma != "be":
        return False
    for part in predicate_parts(it.clause):
        head = part.head
        if "PRD" in part.function and part.label == "NP":
            if head.tag == "PRP" or head.entity == "PERSON":
                return (
                    it.sentence.tokens[part.end - 1].tag != "POS" and head.lower not in _POSSESSIVES
                )
            # "Ward saved the penalty. It was the best save of the match."
            definite = (
                it.sentence.tokens[part.start].lower == "the"
                or it.sentence.tokens[part.start].tag == "PRP$"
            )
            return (definite and it.clause.head.lower == "was") or (
                head.tag == "NNP" and bool(name_traits([head], head).gender)
            )
    return False


def _is_set_phrase(pronoun: Mention, behind: list[str], ahead: list[str]) -> bool:
    word, tokens = pronoun.head.lower, pronoun.sentence.tokens
    bare_verb = not behind[1].isalpha() or behind[1] in ("and", "so", "oh", "well", "ok", "but")
    return (
        (word in ("you", "me") and behind[0] in _SET_VERBS and bare_verb)
        or (word == "you" and behind[0] == "see" and bare_verb)
        or (ahead[0] in _FILLERS.get(word, ()) and not ahead[1].isalnum() and behind[0] != "do")
        or (word == "you" and ahead[0] in ("all", "both", "two", "three", "guys", "people", "lot"))
        or (word == "you" and ahead[0] in ("'re", "are") and ahead[1] == "welcome")
        or (word == "my" and ahead[0] in ("god", "goodness", "pleasure", "bad", "dear", "lord"))
        or pronoun.role is Role.APPOSITIVE
        # "Ana hurt myself", "Ana is late, aren't you?"
        or any(t.lower == ("yourself" if word[0] == "y" else "myself") for t in tokens)
        or any(
            t.lower == word and _is_in_a_tag_question(tokens[: t.position], [tokens[-1].text])
            for t in tokens[-2:]
        )
    )
