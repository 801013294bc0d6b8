"""The labelled passages that the shipped readers learn from."""

import json
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from antecede.core.pronouns import PARADIGMS, Family
from antecede.evaluation.choice_sets import ChoiceExample, read_winobias
from antecede.formats.marked import read_marked
from antecede.formats.rows import read_annotated
from antecede.training import public_data
from antecede.training.reader.examples.names import FirstNames
from antecede.training.reader.passages import Passage, from_chains, from_choice, from_marked
from antecede.training.reader.treebanks import from_annotated

_LABEL_STYLES = ("{2}:", "[{0}:{1:02}] {2}:", "{2}:", "{0}:{1:02} {2}:")
_BLANK = re.compile(r"(?:\b(?:[Tt]he|[Aa]n?|[Hh]is|[Hh]er|[Mm]y|[Tt]heir) )?_(\s?['’]s\b)?")
_BEFORE_AN_OBJECT = re.compile(r"\b(to|for|with|of|on|in|at|from|by|about|made|gave|let|told)\s$")
_OPENS_A_PREDICATE = re.compile(
    r" (?!(?:as|because|since|so|and|but|to|in|on|at|for|with|over|instead|a|an|the)\b)"
)
_GENDERED = re.compile(r"\b(he|him|his|she|her|hers|himself|herself)\b", re.IGNORECASE)
_TWO_READINGS = re.compile(r"\{(\d)/(\d)\}")


class Choice(NamedTuple):
    text: str
    offset: int  # of the pronoun
    right: str
    wrong: str


def read_passages(folder: Path, *, development: bool = False) -> list[Passage]:
    """The project's own. Every tenth, from the first, is for development."""
    files = sorted(folder.glob("*.txt"))
    found = (one for path in files for one in read_marked(path.read_text("utf-8"), path.name))
    marked = enumerate(one for one in found if one.anchors)
    return [from_marked(one) for number, one in marked if (number % 10 == 0) == development]


def read_every_way(path: Path) -> list[Passage]:
    """`he{2/1}` may be either. Each passage comes twice with the first, and once with the other."""
    readings = (_TWO_READINGS.sub(rf"{{\{n}}}", path.read_text("utf-8")) for n in (1, 1, 2))
    return [from_marked(one) for content in readings for one in read_marked(content, path.name)]


def _choices(examples: Iterable[ChoiceExample]) -> list[Choice]:
    return [
        Choice(e.text, e.pronoun[0], e.candidates[e.answer], e.candidates[e.answer - 1])
        for e in examples
    ]


def _with_pronouns(blanks: Iterable[Choice], names: FirstNames) -> Iterator[Choice]:
    """WinoGrande's blank becomes a pronoun, where one fits both options."""

    def family_of(option: str) -> Family | None:
        if option[0].isupper():
            return names.genders.get(option)
        return Family.THEY if re.search(r"[^su]s$", option) else Family.IT

    for text, _, right, wrong in blanks:
        blank, family = _BLANK.search(text), family_of(right)
        if blank is None or family is None or family is not family_of(wrong):
            continue
        before, after = text[: blank.start()], text[blank.end() :]
        if after[:1] in " .,":
            is_object = bool(_BEFORE_AN_OBJECT.search(before)) or not _OPENS_A_PREDICATE.match(
                after
            )
            pronoun = PARADIGMS[family][2 if blank[1] else is_object]
            pronoun = pronoun.title() if re.search(r"[.!?]\s+$", before) else pronoun
            yield Choice(before + pronoun + after, len(before), right, wrong)


def _gender_decides(choice: Choice, names: FirstNames, rng: random.Random) -> Iterator[Choice]:
    """One of two names changes gender, so that gender overrules what is plausible, or agrees."""
    text, offset, *pair = choice
    if all(name in names.genders for name in pair) and len(_GENDERED.findall(text)) == 1:
        feminine = re.match("she|her", text[offset:], re.IGNORECASE)
        genders = (Family.SHE, Family.HE) if feminine else (Family.HE, Family.SHE)
        rng.shuffle(pair)
        right, wrong = (names.draw(gender, rng, rare=0) for gender in genders)
        new, old = {pair[0]: right, pair[1]: wrong}, re.compile(rf"\b({pair[0]}|{pair[1]})\b")
        before, after = (old.sub(lambda m: new[m[1]], t) for t in (text[:offset], text[offset:]))
        yield Choice(before + after, len(before), right, wrong)


def _passages(choices: Iterable[Choice], names_only: bool = False) -> list[Passage]:
    return [p for choice in choices if (p := from_choice(*choice, names_only=names_only))]


def twins_of(examples: Iterable[ChoiceExample]) -> list[Passage]:
    return _passages(_choices(examples))


def _twins(data: Path, names: FirstNames) -> list[Passage]:
    twins = _choices(public_data.dpr_training(data)) * 3
    twins += _with_pronouns(_choices(public_data.winogrande_training(data)), names)
    rng = random.Random(0)
    twins += [swapped for twin in twins for swapped in _gender_decides(twin, names, rng)][::4]
    for path in sorted((data / "winobias").glob("*.dev")):
        twins += _choices(read_winobias(path)) * 2
    return _passages(twins)


def _gap(data: Path) -> list[Passage]:
    choices = []
    for row in public_data.gap_training(data):
        if True in row.coreferent:
            pair = [row.text[start:end] for start, end in row.names]
            right = row.coreferent.index(True)
            choices.append(Choice(row.text, row.pronoun[0], pair[right], pair[1 - right]))
    return _passages(choices, names_only=True)


def _gum(data: Path) -> list[Passage]:
    """A transcript comes twice: as it is, and with its speakers' names written in."""
    gum = public_data.commercial(read_annotated([data / "gum" / "train"]))
    spoken = [one for one in gum if one.document and len(one.document.speakers) > 1]
    labelled = (from_annotated(one, _LABEL_STYLES[i % 4]) for i, one in enumerate(spoken))
    return [*map(from_annotated, gum), *labelled]


def read_corpora(data: Path, names: FirstNames) -> dict[str, list[Passage]]:
    """What people have labelled, by source. `data` is the folder of public data."""
    litbank = (data / "litbank" / "train.jsonl").read_text("utf-8").splitlines()
    return {
        "gum": _gum(data),
        "litbank": [from_chains(json.loads(line)) for line in litbank],
        "ewt": [from_annotated(one) for one in read_annotated([data / "ewt"])],
        "gap": _gap(data),
        "twins": _twins(data, names),
    }
