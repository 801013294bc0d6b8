"""Read the knowledge that users may plug in: n-gram counts, narrative schemas and MPQA."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from antecede.core.errors import InputError
from antecede.formats.files import open_text
from antecede.mining.counts import COUNTS_FILE, open_counts
from antecede.resolvers.knowledge.tables import save_tables
from antecede.syntax.stems import PASSED_OVER, stem_phrase

_CHAIN = re.compile(r"\[((?: \S+-[so])+) \] \(.*\)")
_POLARITIES = {"positive": 1, "negative": -1, "weakneg": -1, "neutral": 0, "both": 0}


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """The lines that are not blank, each with its place."""
    empty = True
    with open_text(path, None) as (stream, _):
        for number, line in enumerate(stream, 1):
            if line.strip():
                empty = False
                yield f"{path}, line {number}", line.strip()
    if empty:
        raise InputError(f"{path} is empty. Check the file.")


def read_schemas(path: Path) -> list[list[str]]:
    """Chambers and Jurafsky's file. Each bracketed line is one protagonist's chain."""
    chains = []
    for place, line in _lines(path):
        if match := _CHAIN.fullmatch(line):
            chains.append(match[1].split())
        elif not line.startswith(("*****", "score=", "Events:", "Scores:")):
            raise InputError(
                f"{place}: expected a chain such as [ hire-s pay-s ] ( firm 9.2 ). "
                "If it is the last line, the file is cut off: delete that line, or fetch it again."
            )
    if not chains:
        raise InputError(f"{path} has no chains. Give a file such as schemas-size12.")
    return chains


def read_mpqa(path: Path) -> dict[str, int]:
    lexicon = {}
    for place, line in _lines(path):
        fields = dict(field.split("=", 1) for field in line.split() if "=" in field)
        if "word1" not in fields or fields.get("priorpolarity") not in _POLARITIES:
            raise InputError(f"{place}: expected the MPQA lexicon's word1= and priorpolarity=.")
        kind = fields.get("pos1", "anypos")
        key = fields["word1"] if kind == "anypos" else f"{fields['word1']}/{kind}"
        lexicon[key] = _POLARITIES[fields["priorpolarity"]]
    return lexicon


def convert_ngrams(path: Path, target: Path) -> None:
    """From lines of words, a tab and a count. The file may be larger than memory."""

    def batches() -> Iterator[tuple[Counter[str], str]]:
        lines = _lines(path)
        while batch := list(islice(lines, 100_000)):
            counts = Counter[str]()
            for place, line in batch:
                phrase, _, count = line.rpartition("\t")
                if not (words := phrase.lower().split()) or not count.strip().isdecimal():
                    raise InputError(f"{place}: expected words, a tab and a count.")
                # "the knife was" and "knife was the" are counted within "knife was" already.
                if not PASSED_OVER.intersection((words[0], words[-1])):
                    head, *tail = stem_phrase(words)
                    counts[f"phrase\t{head}\t{' '.join(tail)}"] += int(count)
            yield counts, ""

    with (
        TemporaryDirectory(dir=target.parent) as folder,
        open_counts(Path(folder, COUNTS_FILE)) as counts,
    ):
        counts.add("phrases", path.name, "", batches())
        rows = counts.rows("phrase")
        save_tables(target, (("phrase", h, {"": sum(r.values())} | r) for h, r in rows))
