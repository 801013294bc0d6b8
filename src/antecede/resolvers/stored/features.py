"""What the learned scorers know of a mention and of a pair, as small whole numbers.

Stored models depend on the order and meaning of these columns: a change needs a new model format.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from antecede.core.mention import Fit, Kind, Mention, Role, Utterance
from antecede.core.pronouns import Family, form_of, words
from antecede.english.agreement import agreement
from antecede.english.binding import binding
from antecede.english.grammar import opener_of, subject_of
from antecede.english.names import read_name
from antecede.filtering.karttunen import extended_mark
from antecede.filtering.published import paper_mark
from antecede.resolvers.rules.hobbs import HOBBS
from antecede.runtime.lexicon import look_up

Ints = NDArray[np.int64]

#: Each column that describes a mention, and how many values it has.
MENTION_COLUMNS = {
    "kind": 7,
    "role": 8,
    "family": 5,
    "case": 6,
    "number": 3,
    "gender": 3,
    "animacy": 4,
    "sure": 2,
    "determiner": 6,
    "marks": 4,
    "expletive": 6,
    "quoted": 2,
    "depth": 10,
    "container": 9,
    "length": 6,
    "repeats": 8,
    "verb": 5,
    "entity": 6,
    "personal": 7,
    "main": 3,
    "place": 6,
    "modified": 3,
    "before": 12,
    "opener": 8,
    "after": 10,
}
PAIR_COLUMNS = {
    "mentions": 14,
    "sentences": 9,
    "paragraphs": 4,
    "characters": 12,
    "agreement": 3,
    "binding": 3,
    "wording": 4,
    "same_verb": 2,
    "same_role": 2,
    "fitting": 10,
    "fitting_nouns": 10,
    "hobbs": 8,
    "frequency": 6,
    "latest": 2,
    "same_quote": 2,
}
# These follow the mention's columns. They identify, and are only ever compared.
_KEYS = ("index", "utterance", "paragraph", "start", "word", "first_word", "verb_word", "fits")
COLUMN = {name: i for i, name in enumerate((*MENTION_COLUMNS, *_KEYS))}


def _numbered(*classes: str) -> dict[str, int]:
    return {word: i for i, listed in enumerate(classes, 1) for word in words(listed)}


_DETERMINERS = _numbered(
    "the", "a an another", "this that these those", "no every each any some all"
)
_EXPLETIVES = _numbered("weather", "time", "extraposition", "cleft", "idiom")
_ENTITIES = _numbered("PERSON", "ORG NORP", "GPE LOC FAC", "DATE TIME", "CARDINAL MONEY PERCENT")
_VERBS = _numbered(
    "say ask reply answer cry add continue exclaim whisper remark tell write explain",
    "be",
    "have",
    "think know feel believe want seem",
)
_BEFORE = _numbered("of", "by", "to", "with", "in on at", "for", "and but", ",", '"', "that", "as")
_OPENERS = _numbered(
    "because since as",
    "when while after before until",
    "that",
    "who which",
    "if",
    "although though",
    "so",
)
_AFTER = _numbered(
    "is was 's", "are were 're", ".", ",", "to", "who", "that which", "and", "has had"
)
_REMEMBERED_WORDS = 20_000


def _key(word: str) -> int:
    return crc32(word.encode())


class MentionTable:
    """Describes a text's mentions in turn, counting how often each head word has come up."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()
        self._count = 0

    def rows(self, mentions: Sequence[Mention]) -> Ints:
        if len(self._seen) > _REMEMBERED_WORDS:
            self._seen = Counter(dict(self._seen.most_common(_REMEMBERED_WORDS // 4)))
        rows = [self._row(mention, place) for place, mention in enumerate(mentions)]
        return np.array(rows, dtype=np.int64).reshape(-1, len(COLUMN))

    def _row(self, mention: Mention, place: int) -> tuple[int, ...]:
        head, traits, clause, tokens = mention.head, mention.traits, mention.clause, mention.tokens
        around = mention.sentence.tokens
        form = form_of(head) if mention.kind is Kind.PRONOUN else None
        word = first_word = head.lower
        personal = 0
        if form is not None:
            word = first_word = form.family.name
            fits = sum(
                3**f * (Fit.YES if f is form.family else _clash(f, form.family)) for f in Family
            )
        else:
            fits = sum(3**family * agreement(family, traits)[0] for family in Family)
            if usage := look_up(head.lower).alone:  # Never which of the two: that is a stereotype.
                personal = 1 + min(5, 6 * (usage.he + usage.she) // max(1, 100 - usage.they))
            if mention.kind is Kind.NAME:
                first_word = next(iter(read_name(tokens).words), word)
            elif mention.members:
                word = first_word = " ".join(member.head.lower for member in mention.members)
        repeats = self._seen[word]
        self._seen[word] += 1
        self._count += 1
        before, after = tokens[0].position - 1, tokens[-1].position + 1
        possessed = tokens[0].tag == "PRP$" or any(token.tag == "POS" for token in tokens)
        top = mention.sentence.tree
        return (
            mention.kind,
            mention.role,
            0 if form is None else 1 + form.family,
            0 if form is None else 1 + form.case,
            2 if traits.plural is None else traits.plural,
            traits.gender,
            traits.animacy,
            traits.sure,
            _DETERMINERS.get(mention.determiner, 5 if possessed and form is None else 0),
            _marked(mention),
            _EXPLETIVES.get(mention.expletive, 0),
            mention.quoted,
            min(mention.depth, 9),
            0 if mention.container is None else 1 + mention.container.role,
            min(len(tokens), 6) - 1,
            min(repeats.bit_length(), 7),
            _VERBS.get(clause.head.lemma, 0) if clause else 0,
            _ENTITIES.get(head.entity, 0),
            personal,
            0 if not clause or clause.head is not top.head else 1 + (subject_of(clause) is None),
            min(place, 5),
            2 if mention.alias else mention.phrase.end > after + (mention.role is Role.POSSESSOR),
            _BEFORE.get(around[before].lower, 0) if before >= 0 else 0,
            _OPENERS.get(opener_of(clause), 0) if clause else 0,
            _AFTER.get(around[after].lower, 0) if after < len(around) else 0,
            *(self._count, mention.utterance, mention.paragraph, head.start),
            *(_key(word), _key(first_word), _key(clause.head.lemma) if clause else 0, fits),
        )


def _clash(one: Family, other: Family) -> Fit:
    return Fit.DOUBTFUL if {one, other} == {Family.IT, Family.THEY} else Fit.NO


def agreement_of(anaphors: Ints, candidates: Ints) -> Ints:
    """The fit of candidates [..., columns] with anaphors that broadcast against them."""
    family, number = anaphors[..., COLUMN["family"]], COLUMN["number"]
    fit = candidates[..., COLUMN["fits"]] // 3 ** np.maximum(family - 1, 0) % 3
    clash = anaphors[..., number] + candidates[..., number] == 1
    return np.asarray(np.where(family > 0, fit, 2 * clash))


def pair_features(
    table: Ints,
    mentions: Sequence[Mention],
    utterances: dict[int, Utterance],
    anaphors: Ints,
    candidates: Ints,
) -> NDArray[np.uint8]:
    """Describe [anaphors, candidates, columns]. Candidates run from last to first; -1 pads them."""
    own, other, real = table[anaphors][:, None], table[candidates], candidates >= 0

    def gap(name: str) -> Ints:
        return own[..., COLUMN[name]] - other[..., COLUMN[name]]

    def bucket(values: Ints, *edges: int) -> Ints:
        return np.asarray(np.searchsorted(edges, values, side="right"))

    fit = agreement_of(own, other)
    fitting = real & (fit == Fit.YES) & (gap("index") > 0)
    nouns = fitting & (other[..., COLUMN["kind"]] != Kind.PRONOUN)
    word = other[..., COLUMN["word"]]
    alike = (word[:, :, None] == word[:, None, :]) & real[:, None, :]
    bound, hobbs = _syntax(mentions, utterances, anaphors, candidates, gap("utterance"), fit)
    columns: list[Any] = [
        bucket(gap("index"), -2, 0, 2, 3, 4, 5, 7, 10, 14, 20, 32, 48, 80),
        bucket(gap("utterance"), 1, 2, 3, 4, 6, 9, 14, 24),
        bucket(gap("paragraph"), 1, 2, 3),
        bucket(gap("start"), -30, 0, 12, 24, 40, 64, 100, 160, 260, 450, 900),
        fit,
        bound,
        (gap("word") == 0) + 2 * (gap("first_word") == 0),
        gap("verb_word") == 0,
        gap("role") == 0,
        bucket(fitting.cumsum(1) - fitting, 1, 2, 3, 4, 5, 7, 10, 14, 20),
        bucket(nouns.cumsum(1) - nouns, 1, 2, 3, 4, 5, 7, 10, 14, 20),
        hobbs,
        bucket(alike.sum(2), 2, 3, 4, 6, 9),
        alike.argmax(2) == np.arange(word.shape[1]),
        gap("quoted") == 0,
    ]
    return np.stack(columns, axis=2).astype(np.uint8)


def _syntax(
    mentions: Sequence[Mention],
    utterances: dict[int, Utterance],
    anaphors: Ints,
    candidates: Ints,
    distance: Ints,
    fit: Ints,
) -> tuple[Ints, Ints]:
    """For a pronoun's own sentence: binding, and the rank in Hobbs' order of those that agree."""
    bound, hobbs = np.zeros_like(candidates), np.zeros_like(candidates)
    local = (distance == 0) & (candidates >= 0)
    for row, index in enumerate(anaphors.tolist()):
        pronoun = mentions[index]
        if pronoun.kind is not Kind.PRONOUN or not (slots := np.flatnonzero(local[row]).tolist()):
            continue
        fitting = {}
        for slot in slots:
            candidate = mentions[candidates[row, slot]]
            bound[row, slot] = verdict = binding(pronoun, candidate)[0]
            if Fit.NO not in (verdict, fit[row, slot]):
                fitting[candidate] = slot
        if fitting:
            order = HOBBS.within(pronoun, utterances[pronoun.utterance])
            for rank, candidate in enumerate((m for m in order if m in fitting), 1):
                hobbs[row, fitting[candidate]] = min(rank, 7)
    return bound, hobbs


def one_hot(values: NDArray[Any], columns: dict[str, int]) -> NDArray[np.float32]:
    """Spread [..., columns] over [..., all their values]."""
    sizes = np.fromiter(columns.values(), dtype=np.int64)
    spread = np.zeros((*values.shape[:-1], sizes.sum()), dtype=np.float32)
    np.put_along_axis(spread, values[..., : len(sizes)] + (sizes.cumsum() - sizes), 1, axis=-1)
    return spread


def _marked(mention: Mention) -> int:
    """These models were trained without the filter's marks for bare nouns."""
    if mention.kind not in (Kind.NAME, Kind.DESCRIPTION):
        return 0
    return bool(paper_mark(mention)) + 2 * bool(extended_mark(mention))
