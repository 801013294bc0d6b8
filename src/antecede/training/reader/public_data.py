"""The passages and raw text that the shipped readers learn from, and those held out from them."""

import csv
import json
import lzma
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from antecede.evaluation.choice_sets import ChoiceExample, read_winobias
from antecede.formats.marked import read_marked
from antecede.formats.rows import read_annotated
from antecede.training import public_data
from antecede.training.reader.passages import Passage, from_chains, from_choice, from_marked
from antecede.training.reader.treebanks import from_annotated

Item = TypeVar("Item")
_LABEL_STYLES = ("{2}:", "[{0}:{1:02}] {2}:", "{2}:", "{0}:{1:02} {2}:")
_HELD_OUT, _DEVELOPMENT = 5, 0  # of every ten
_FORMS = {
    "m": ("he", "him", "his"),
    "f": ("she", "her", "her"),
    "one": ("it", "it", "its"),
    "many": ("they", "them", "their"),
}
_BLANK = re.compile(r"(?:\b(?:[Tt]he|[Aa]n?|[Hh]is|[Hh]er|[Mm]y|[Tt]heir) )?_(\s?['’]s\b)?")
_BEFORE_AN_OBJECT = re.compile(r"\b(to|for|with|of|on|in|at|from|by|about|made|gave|let|told)\s$")
_GENDERED = re.compile(r"\b(he|him|his|she|her|hers|himself|herself)\b", re.IGNORECASE)
_SECOND_CLAUSE = re.compile(
    r",? (?:because|since|so|but|although|though|as|after|until|when) (he|she|it|they)\b"
)


class Choice(NamedTuple):
    text: str
    offset: int  # of the pronoun
    right: str
    wrong: str


@dataclass(frozen=True, slots=True)
class FirstNames:
    genders: dict[str, str]  # "m" or "f", where it is clear
    common: dict[str, list[str]]  # by gender

    @classmethod
    def read(cls, path: Path) -> "FirstNames":
        names = cls({}, {"m": [], "f": []})
        for name, *counts in list(csv.reader(path.read_text().splitlines(), delimiter="\t"))[1:]:
            male, female = map(int, counts)
            if max(male, female) >= 0.85 * (male + female):
                names.genders[name] = "m" if male > female else "f"
                if max(male, female) >= max(40_000, 0.985 * (male + female)):
                    names.common[names.genders[name]].append(name)
        return names


@dataclass(frozen=True, slots=True)
class Sources:
    """Passages by source. A decoder is fitted on `held_out`, which no reader has seen."""

    training: dict[str, list[Passage]]
    held_out: dict[str, list[Passage]]
    development: dict[str, list[Passage]]
    names: FirstNames


def _tenths(items: Sequence[Item], *, without: Iterable[int]) -> list[Item]:
    return [item for i, item in enumerate(items) if i % 10 not in without]


def _marked(folder: Path) -> list[Passage]:
    files = sorted(folder.glob("*.txt"))
    found = (one for path in files for one in read_marked(path.read_text("utf-8"), path.name))
    return [from_marked(one) for one in found if one.anchors]


def _choices(examples: Iterable[ChoiceExample]) -> list[Choice]:
    return [
        Choice(e.text, e.pronoun[0], e.candidates[e.answer], e.candidates[e.answer - 1])
        for e in examples
    ]


def _with_pronouns(blanks: Iterable[Choice], names: FirstNames) -> Iterator[Choice]:
    """WinoGrande's blank becomes a pronoun, where one fits both options."""

    def sort(option: str) -> str:
        if option[0].isupper():
            return names.genders.get(option, "")
        return "many" if re.search(r"[^su]s$", option) else "one"

    for text, _, right, wrong in blanks:
        blank = _BLANK.search(text)
        if blank is None or not sort(right) or sort(right) != sort(wrong):
            continue
        before, after = text[: blank.start()], text[blank.end() :]
        if after[:1] in " .,":
            is_object = bool(_BEFORE_AN_OBJECT.search(before)) or after[:1] != " "
            pronoun = _FORMS[sort(right)][2 if blank[1] else is_object]
            pronoun = pronoun.title() if re.search(r"[.!?]\s+$", before) else pronoun
            yield Choice(before + pronoun + after, len(before), right, wrong)


def _gender_decides(choice: Choice, names: FirstNames, rng: random.Random) -> Iterator[Choice]:
    """One of two names changes gender, so that gender overrules what is plausible, or agrees."""
    text, offset, *pair = choice
    if all(name in names.genders for name in pair) and len(_GENDERED.findall(text)) == 1:
        genders = "fm" if re.match("she|her", text[offset:], re.IGNORECASE) else "mf"
        rng.shuffle(pair)
        right, wrong = (rng.choice(names.common[gender]) for gender in genders)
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
    twins += [swapped for twin in twins for swapped in _gender_decides(twin, names, rng)][::2]
    for path in sorted((data / "winobias").glob("*.dev")):
        twins += _choices(read_winobias(path))
    return _passages(twins)


def _gap(data: Path) -> list[Passage]:
    choices = []
    for row in public_data.gap_training(data):
        if True in row.coreferent:
            pair = [row.text[start:end] for start, end in row.names]
            right = row.coreferent.index(True)
            choices.append(Choice(row.text, row.pronoun[0], pair[right], pair[1 - right]))
    return _passages(choices, names_only=True)


def read_sources(data: Path, passages: Path | None) -> Sources:
    """`data` is the folder of public data, and `passages` has the project's own."""
    names = FirstNames.read(data / "lexicons" / "name_counts.tsv")
    gum = public_data.commercial(read_annotated([data / "gum" / "train"]))
    litbank = (data / "litbank" / "train.jsonl").read_text("utf-8").splitlines()
    everyday, targeted = (
        _marked(passages / n) if passages else [] for n in ("everyday", "targeted")
    )
    whole = {
        "gum": [from_annotated(document) for document in gum],
        "litbank": [from_chains(json.loads(line)) for line in litbank],
        "gap": _gap(data),
        "everyday": everyday,
        "targeted": targeted,
    }
    training = {name: _tenths(own, without=[_HELD_OUT]) for name, own in whole.items()}
    training["everyday"] = _tenths(everyday, without=[_HELD_OUT, _DEVELOPMENT])
    training["gum"] += [
        from_annotated(one, _LABEL_STYLES[i % 4] * (len(one.document.speakers) > 1))
        for i, one in enumerate(_tenths(gum, without=[_HELD_OUT]))
        if one.document
    ]
    training["ewt"] = [from_annotated(one) for one in read_annotated([data / "ewt"])]
    training["twins"] = _twins(data, names)
    development = {
        "gum": [from_annotated(one) for one in read_annotated([data / "gum" / "dev"])],
        "everyday": everyday[_DEVELOPMENT::10],
        "twins": twins_of(public_data.dpr_development(data)),
    }
    return Sources(
        training, {n: own[_HELD_OUT::10] for n, own in whole.items()}, development, names
    )


def read_texts(folder: Path) -> dict[str, list[str]]:
    """Raw documents by source: fiction-03.jsonl.xz belongs to "fiction"."""
    paths, texts = sorted(folder.glob("*.jsonl.xz")), dict[str, list[str]]()
    with ThreadPoolExecutor() as pool:
        contents = pool.map(lambda path: lzma.decompress(path.read_bytes()), paths)
        for path, content in zip(paths, contents, strict=True):
            own = texts.setdefault(re.split(r"[-.]", path.name)[0], [])
            own += (json.loads(line)["text"] for line in content.splitlines())
    return texts


def grafts(passages: Iterable[Passage], count: int) -> list[str]:
    """New hard sentences for a teacher to label: one's first clause, and another's second."""
    halves: dict[str, list[tuple[str, str]]] = {}
    for passage in passages:
        spaced = zip(passage.words, passage.gaps.tolist(), strict=True)
        text = "".join(" " * bool(gap) + word for word, gap in spaced).strip()
        if len(text) < 130 and (joint := _SECOND_CLAUSE.search(text)):
            halves.setdefault(joint[1], []).append((text[: joint.start()], text[joint.start() :]))
    rng, groups = random.Random(0), list(halves.values())
    chosen = rng.choices(groups, [len(group) for group in groups], k=count)
    return [rng.choice(group)[0] + rng.choice(group)[1] for group in chosen]
