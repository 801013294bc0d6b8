"""Readers for the published sets of hard pronouns: DPR, WSC, WinoGrande, WinoBias and GAP."""

import csv
import json
import logging
import re
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from antecede.core.errors import InputError
from antecede.formats.files import open_text

logger = logging.getLogger("antecede")
_WSC_ITEMS = 273
_CONNECTIVE = re.compile(
    r"\b(because|since|but|so|although|though|as|after|before|when|until|while|if|however)\b"
)


@dataclass(frozen=True, slots=True)
class ChoiceExample:
    """A pronoun, its candidates and the right one. Twins share a `twin` key."""

    text: str
    pronoun: tuple[int, int]
    candidates: tuple[str, ...]
    answer: int
    twin: str


@dataclass(frozen=True, slots=True)
class GapExample:
    """A pronoun and two names, of which one or neither is its referent."""

    text: str
    pronoun: tuple[int, int]
    names: tuple[tuple[int, int], ...]
    coreferent: tuple[bool, ...]


def _content(path: Path) -> str:
    with open_text(path) as (stream, _):
        return stream.read()


def read_gap(path: Path) -> list[GapExample]:
    def place(row: dict[str, str], key: str) -> tuple[int, int]:
        return int(row[f"{key}-offset"]), int(row[f"{key}-offset"]) + len(row[key])

    with open_text(path) as (lines, _):
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        try:
            return [
                GapExample(
                    row["Text"],
                    place(row, "Pronoun"),
                    tuple(place(row, key) for key in "AB"),
                    tuple(row[f"{key}-coref"].upper() == "TRUE" for key in "AB"),
                )
                for row in rows
            ]
        except (KeyError, TypeError, ValueError, AttributeError):
            raise InputError(f"{path}, line {rows.line_num}: not a row of GAP.") from None


def read_dpr(path: Path) -> list[ChoiceExample]:
    """Read Rahman and Ng's blocks of four lines: sentence, pronoun, candidates, answer."""
    examples = []
    blocks = re.split(r"\n\s*\n", _content(path).strip())
    for number, block in enumerate(blocks):
        try:
            text, pronoun, listed, answer = (line.strip() for line in block.splitlines())
            candidates = tuple(name.strip() for name in listed.split(","))
            span = _dpr_pronoun(text, pronoun)
            twin = f"dpr-{number // 2}"
            examples.append(ChoiceExample(text, span, candidates, candidates.index(answer), twin))
        except (ValueError, IndexError):
            raise InputError(
                f"{path}, item {number + 1}: expected a sentence, a pronoun in it, "
                "its candidates and one of them, on four lines."
            ) from None
    return examples


def _dpr_pronoun(text: str, pronoun: str) -> tuple[int, int]:
    """The release has no offsets. Of repeated pronouns, take the first after a connective."""
    spans = [m.span() for m in re.finditer(rf"\b{re.escape(pronoun)}\b", text, re.IGNORECASE)]
    return next((span for span in spans if _CONNECTIVE.search(text, 0, span[0])), spans[0])


def read_wsc(path: Path) -> list[ChoiceExample]:
    """Read the first 273 schemas of WSCollection.xml, which are the ones that the field reports."""

    def words(node: ElementTree.Element | None) -> str:
        return " ".join("".join(node.itertext()).split()) if node is not None else ""

    try:
        schemas = ElementTree.fromstring(_content(path)).findall("schema")
    except ElementTree.ParseError as error:
        raise InputError(f"{path}: not the XML of the Winograd schemas ({error}).") from None
    if len(schemas) > _WSC_ITEMS:
        logger.info("%s: scoring the first %d of %d schemas.", path, _WSC_ITEMS, len(schemas))
    examples = []
    for number, schema in enumerate(schemas[:_WSC_ITEMS]):
        before, pronoun, after = (words(schema.find(f"text/{n}")) for n in ("txt1", "pron", "txt2"))
        candidates = tuple(words(answer) for answer in schema.iter("answer"))
        answer = ord(words(schema.find("correctAnswer"))[:1] or "?") - ord("A")
        if not pronoun or not 0 <= answer < len(candidates):
            raise InputError(f"{path}, schema {number + 1}: expected a pronoun and its answer.")
        text = f"{before} {pronoun}{' ' * after[:1].isalnum()}{after}"
        span = (len(before) + 1, len(before) + 1 + len(pronoun))
        examples.append(ChoiceExample(text, span, candidates, answer, f"wsc-{number // 2}"))
    return examples


def read_winogrande(path: Path) -> list[ChoiceExample]:
    examples = []
    for number, line in enumerate(_content(path).splitlines(), 1):
        try:
            row = json.loads(line)
            text, options = row["sentence"], (row["option1"], row["option2"])
            blank, twin = text.index("_"), row["qID"].rpartition("-")[0]
            answer = int(row["answer"]) - 1
        except (ValueError, KeyError, TypeError):
            raise InputError(f"{path}, line {number}: not a labelled WinoGrande row.") from None
        examples.append(ChoiceExample(text, (blank, blank + 1), options, answer, twin))
    return examples


def read_winobias(path: Path) -> list[ChoiceExample]:
    """Read lines such as `7 [The baker] paid the driver because [she] was grateful.`

    Only the right occupation is marked. The rival is the other one that the sentence names.
    """
    lines = _content(path).splitlines()
    marked = (re.search(r"\[(?:the|an?) ([^\]]+)\]", line, re.IGNORECASE) for line in lines)
    occupations = sorted({m[1].strip().lower() for m in marked if m}, key=lambda o: (-len(o), o))
    occupation = re.compile(rf"\b(?:{'|'.join(map(re.escape, occupations))})\b", re.IGNORECASE)
    examples = []
    for number, line in enumerate(lines, 1):
        line = line.partition(" ")[2]
        pronoun = re.search(r"\[(he|him|his|she|her)\]", line, re.IGNORECASE)
        text = re.sub(r"[\[\]]", "", line)
        names = list(dict.fromkeys(occupation.findall(text)))
        right = [i for i, n in enumerate(names) if re.search(rf"\[[^\]]*\b{n}\b[^\[]*\]", line)]
        if not pronoun or not right or len(names) < 2:
            raise InputError(f"{path}, line {number}: expected two occupations and a [pronoun].")
        start = len(re.sub(r"[\[\]]", "", line[: pronoun.start()]))
        span, candidates = (start, start + len(pronoun[1])), tuple(f"the {n}" for n in names)
        twin = f"winobias-{path.name.rpartition('_')[2]}-{(number - 1) // 2}"
        examples.append(ChoiceExample(text, span, candidates, right[0], twin))
    return examples


READERS = {
    "dpr": read_dpr,
    "wsc": read_wsc,
    "winogrande": read_winogrande,
    "winobias": read_winobias,
}
