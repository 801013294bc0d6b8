"""Hide what gave an answer away: the tag of a speech, or a name that comes again."""

import re
from collections.abc import Iterator
from random import Random

import numpy as np

from antecede.core.pronouns import PARADIGMS, Case, Family, words
from antecede.runtime.reader.layout import KINDS, OPENS_SPEECH, PENN_TAGS, RELATIONS
from antecede.runtime.reader.words import PARAGRAPH
from antecede.training.reader.examples.names import FirstNames, families
from antecede.training.reader.passages import Change, Passage

_SAYS = (
    r"(?:said|says|asked|cried|replied|answered|exclaimed|returned|added|continued|observed"
    r"|remarked|inquired|demanded|whispered|murmured|muttered|declared|repeated|suggested|shouted"
    r"|retorted|rejoined|explained|responded|protested|admitted|agreed|interrupted|called|urged)"
)
_NAME = r"(?:[A-Z]\w{1,3} \. )?(?:[A-Z]\w+ ){0,2}[A-Z]\w+"
_WHO = rf"(?P<who>he|she|I|{_NAME}|(?:the|his|her|my)(?: \w+){{1,2}}?)"
_TAGS = [
    re.compile(rf"{first} {second}(?: \w+ly)?(?= (?:[.,;:]|in|with|as|to) | \.$)")
    for first, second in ((f"(?P<verb>{_SAYS})", _WHO), (_WHO, f"(?P<verb>{_SAYS})"))
]
_CASES = {
    **dict.fromkeys(("nsubj", "nsubj:pass"), Case.SUBJECT),
    **dict.fromkeys(("obj", "iobj", "obl", "obl:agent"), Case.OBJECT),
    "nmod:poss": Case.DETERMINER,
}
_CLITICS = words("'s '")
_NEAR = 70  # words: how far back an author leaves the last mention of a pronoun's entity


def with_hidden_tags(passage: Passage, share: float, rng: Random) -> Passage:
    """Of the tags such as "said Lucy", this share becomes "she said" or goes."""
    spelled, labels, goes_by = passage.words, passage.labels, families(passage)
    changes, hidden, pronouns, done = list[Change](), set[int](), list[int](), 0
    for opening, after, tag in tagged_speeches(passage):
        speaker, end = labels["speaker"][opening], after + tag[0].count(" ") + 1
        if speaker < 0 or after < done or end == len(spelled) or rng.random() > share:
            continue
        telling = (labels["noun"] > 0) | (labels["quote"] <= 0) & (tag["who"] == "I")
        own = set(np.flatnonzero((labels["chain"] == speaker) & telling).tolist())
        within = {i for i in range(after, end) if labels["chain"][i] == speaker}
        if not within or not own - within - hidden or spelled[end] not in ".,;:":
            continue
        goes_on = end + 1 < len(spelled) and passage.gaps[end + 1] != PARAGRAPH
        resumes = goes_on and labels["quote"][end + 1] == OPENS_SPEECH
        named = tag["who"] not in ("he", "she", "I") and goes_by.get(speaker, Family.IT) < Family.IT
        if named and (rng.random() < 0.4 or (goes_on and not resumes)):
            pronoun = PARADIGMS[goes_by[speaker]][Case.SUBJECT]
            changes.append(Change(after, end - 1, pronoun, max(within)))
            changes.append(Change(end - 1, end, tag["verb"]))
            pronouns.append(max(within))
        elif resumes or not goes_on:
            if spelled[after - 2] == "," and spelled[end] == ".":
                changes.append(Change(after - 2, after - 1, ".", after - 2))
            changes.append(Change(after - 1, end + 2) if resumes else Change(after, end + 1))
        else:
            continue
        hidden |= within
        done = end + 2
    return _as_pronouns(passage, pronouns).edited(changes)


def tagged_speeches(passage: Passage) -> Iterator[tuple[int, int, re.Match[str]]]:
    """The first word of each speech that a tag follows, the tag's first word, and the tag."""
    quote = np.append(passage.labels["quote"], 0)
    for opening in np.flatnonzero(quote == OPENS_SPEECH).tolist():
        after = opening + 1 + int(np.argmax(quote[opening + 1 :] <= OPENS_SPEECH))
        following = " ".join(passage.words[after : after + 9])
        tag = _TAGS[0].match(following) or _TAGS[1].match(following)
        if tag and passage.gaps[after] != PARAGRAPH:
            yield opening, after, tag


def with_hidden_nouns(passage: Passage, names: FirstNames, rng: Random) -> Passage | None:
    """A few repeated nouns become pronouns, after WikiCREM (Kocijan et al., 2019).

    It needs the parse. Authors repeat a noun where a pronoun would mislead, so the result counts
    as altered.
    """
    spelled, labels, goes_by = passage.words, passage.labels, families(passage)
    nouns, changes = np.flatnonzero(labels["noun"] > 0).tolist(), list[Change]()
    last_hidden: dict[int, int] = {}
    for i in nouns:
        chain, start, end = (int(labels[name][i]) for name in ("chain", "start", "end"))
        earlier = [n for n in nouns if n < start and labels["chain"][n] == chain]
        mentions = np.flatnonzero(labels["chain"][: max(0, start)] == chain)
        owns = "".join(spelled[i + 1 : i + 2]) in _CLITICS and i + 1 < len(spelled)
        if (
            not earlier
            or spelled[i] not in (spelled[n] for n in earlier)
            or i - mentions[-1] > _NEAR
        ):
            continue
        if end > i + owns or i - start > 3 or (changes and start < changes[-1].end + 12):
            continue
        if i - last_hidden.get(chain, -_NEAR) < _NEAR or rng.random() < 0.4:
            continue
        heads = [n for n in range(start, i + 1) if not start <= labels["head"][n] <= i]
        case = _CASES.get(RELATIONS[labels["relation"][heads[0]]]) if len(heads) == 1 else None
        family = goes_by.get(chain, _family(passage, i, earlier[0], names))
        joined = any(
            labels["head"][n] in heads and spelled[n - 1] in ("and", "or", ",")
            for n in range(i + 1, min(i + 4, len(spelled)))
        )
        if case is None or family is None or joined or owns != (case is Case.DETERMINER):
            continue
        pronoun = PARADIGMS[family][case]
        opens = start == 0 or passage.gaps[start] == PARAGRAPH or spelled[start - 1] in '.?!"'
        changes.append(Change(start, i + 1 + owns, pronoun.title() if opens else pronoun, i))
        last_hidden[chain] = i
    if not changes:
        return None
    changed = _as_pronouns(passage, [change.heir for change in changes]).edited(changes)
    changed.altered = True
    return changed


def _family(passage: Passage, noun: int, first: int, names: FirstNames) -> Family | None:
    """The pronoun for an entity that has none, from this mention and its first."""
    labels, tag = passage.labels, PENN_TAGS[passage.labels["tag"][noun]]
    definite = passage.words[labels["start"][noun]].lower() == "the" or tag.startswith("NNP")
    if tag in ("NNS", "NNPS"):
        return Family.THEY if definite or labels["start"][noun] == noun else None
    if KINDS[labels["kind"][noun]] == "person":
        full = passage.words[max(first - 2, labels["start"][first]) : first + 1]
        return next((names.genders[word] for word in full if word in names.plain), None)
    return Family.IT if definite and KINDS[labels["kind"][noun]] != "time" else None


def _as_pronouns(passage: Passage, anchors: list[int]) -> Passage:
    changed = passage.cut(0, len(passage.words))
    for name, value in {"noun": 0, "asks_link": 1, "asks_name": 1, "tag": -1, "head": -1}.items():
        changed.labels[name][anchors] = value
    for name in ("start", "end"):
        changed.labels[name][anchors] = anchors
    return changed
