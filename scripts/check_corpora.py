"""Check the readers, writers and metrics against public data. Needs the `dev` extra.

    python scripts/check_corpora.py DATA PENN

DATA has gum/, litbank/ and scorer-cases/. PENN is nltk_data's corpora/treebank/combined.
"""

import json
import sys
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path

from udapi.core.document import Document as UdapiDocument

import antecede
from antecede.evaluation.metrics.clusters import METRICS, cluster_scores
from antecede.formats.annotated import Annotated
from antecede.formats.conll2012 import read_conll2012
from antecede.formats.conll_writing import conll2012_lines, conllu_lines
from antecede.formats.conllu import read_conllu
from antecede.formats.rows import ReadOptions, files_under, read_annotated, read_rows

HOBBS = antecede.load("hobbs")


def loading(folder: Path) -> Iterator[str]:
    rows = [
        row
        for path in files_under([folder], ("conllu", "conll2012", "ptb"))
        for row in read_rows(path, ReadOptions())
    ]
    yield from (f"{row.place}: {row.error}" for row in rows if row.error)
    if not rows:
        yield f"{folder} has no documents"
    print(f"{folder.name}: read {len(rows)} documents")


def without_spaces(chains: Iterable[Iterable[str]]) -> list[list[str]]:
    return sorted(sorted("".join(words.split()) for words in chain) for chain in chains)


def wordings(annotated: Annotated) -> list[list[str]]:
    chains = annotated.gold.chains.values()
    return without_spaces([annotated.source[m.start : m.end] for m in chain] for chain in chains)


def writing(folder: Path) -> Iterator[str]:
    documents = list(read_annotated([folder]))
    for annotated in documents:
        document = annotated.document or HOBBS.parse(annotated.source)
        result = HOBBS.resolve(document)
        # The parts of a split antecedent are written too, so that SplitAnte can name them.
        chained = {span for chain in result.chains for span in chain}
        parts = {s for link in result.links if len(link.antecedents) > 1 for s in link.antecedents}
        chains = [*result.chains, *([span] for span in parts - chained)]
        ours = without_spaces([span.text for span in chain] for chain in chains)
        conllu = list(conllu_lines(annotated.id, 1, document, result))
        (first,) = read_conllu(conllu, "")
        (second,) = read_conll2012(conll2012_lines(annotated.id, document, result), "")
        udapi = UdapiDocument()
        udapi.from_conllu_string("\n".join(conllu) + "\n")
        theirs = without_spaces(
            ["".join(word.form for word in mention.words) for mention in entity.mentions]
            for entity in udapi.coref_entities
        )
        read = {"CoNLL-U": wordings(first), "CoNLL-2012": wordings(second), "udapi": theirs}
        yield from (
            f"{annotated.id}: {name} has other chains" for name in read if read[name] != ours
        )
    print(f"{folder}: wrote and read back {len(documents)} documents")


def clusters(path: Path) -> list[set[Hashable]]:
    """By word positions. As in the reference scorer, a repeated mention counts once."""
    lines = path.read_text(encoding="utf-8").splitlines()
    # Some cases have no column for the word, and the scorer reads only the last.
    padded = [
        f"d 0 0 w {line.split()[-1]}" if line.strip() and line[0] != "#" else line for line in lines
    ]
    (read,) = read_conll2012(padded, "")
    seen: set[Hashable] = set()
    chains = []
    for chain in read.gold.chains.values():
        places: set[Hashable] = {
            (len(read.source[: m.start].split()), len(read.source[: m.end].split())) for m in chain
        }
        chains.append(places - seen)
        seen |= places
    return [chain for chain in chains if chain]


def metrics(folder: Path) -> Iterator[str]:
    checked = 0
    for case in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
        pair = clusters(folder / case["key"]), clusters(folder / case["response"])
        for key, name in {"muc": "MUC", "bcub": "B-cubed", "ceafe": "CEAF-e"}.items():
            scores = cluster_scores(METRICS[name], [pair])._asdict()
            for measure, expected in case["expected"].get(key, {}).items():
                checked += 1
                if abs(scores[measure] - expected) > 1e-4:
                    yield f"{case['id']}: {name} {measure} is {scores[measure]}, not {expected}"
    print(f"{folder.name}: checked {checked} values")


def main(data: Path, penn: Path) -> int:
    faults = [
        *(fault for folder in (data / "gum", data / "litbank", penn) for fault in loading(folder)),
        *writing(data / "gum" / "dev"),
        *writing(data / "litbank" / "dev"),
        *metrics(data / "scorer-cases"),
    ]
    print("\n".join(faults) or "No faults.")
    return int(bool(faults))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(*map(Path, sys.argv[1:])))
