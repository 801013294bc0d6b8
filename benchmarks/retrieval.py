"""See whether rewriting helps a search find the chunks that are about a named entity.

python benchmarks/retrieval.py litbank/dev gum/dev

Each folder of annotated documents is one collection, cut as `--split` cuts it. The settings differ
in their edits: none, those of the whole rewrite, those of `--split`, and gold ones. One more has
each chunk's `entities` after its text. Each gold chain with a name is a query, by its commonest
name, and a chunk is relevant if the chain has a mention in it. A name that another document has
too is left out, since no chain says which of that one's chunks are relevant.
"""

import argparse
import re
import sqlite3
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import antecede
from antecede.core.pronouns import SPEAKERS, THIRD_PERSON
from antecede.core.resolution import Edit, apply
from antecede.evaluation.tables import Table, percent, render
from antecede.formats.annotated import Annotated, GoldMention
from antecede.formats.markup.reading import read_text
from antecede.formats.rows import read_annotated
from antecede.formats.splitting import split

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
SETTINGS = ("no rewrite", "whole rewrite", "--split", "--split, with entities", "gold")
_NAME = re.compile(r"(?:[Tt]he )?([A-Z][\w.'’&-]*(?: (?:(?:of|the|de|van|von) )*[A-Z][\w.'’&-]*)*)")
_POSSESSIVES = {"my", "your", "his", "its", "our", "their"}
_LONGEST_DESCRIPTION = 3  # words. Replacing a longer one would lose what it says.
_RECURRING = 3  # chunks

#: From chunks and queries, the numbers of each query's best chunks.
Search = Callable[[Sequence[str], Sequence[str], int], list[list[int]]]


class Query(NamedTuple):
    name: str
    relevant: set[int]


class Collection(NamedTuple):
    chunks: dict[str, list[str]]  # for each setting
    edits: Counter[str]  # how many each setting makes
    queries: list[Query]
    left_out: int  # names


def edited(source: str, start: int, end: int, edits: Sequence[Edit]) -> str:
    own = [Edit(e.start - start, e.end - start, e.text) for e in edits if start <= e.start < end]
    return apply(source[start:end], own)


def name_of(source: str, chain: Sequence[GoldMention]) -> str | None:
    """LitBank has no tags, so a name is a mention in capitals that no sentence's start explains."""
    names: Counter[str] = Counter()
    for mention in chain:
        match = _NAME.fullmatch(re.sub(r" ?['’]s$", "", source[mention.start : mention.end]))
        if match and (name := match[1]).lower() not in {*THIRD_PERSON, *SPEAKERS, "the"}:
            names[name] += bool(re.search(rf"[a-z,] {re.escape(name)}(?!\w)", source))
    return max(+names, key=lambda name: (names[name], len(name)), default=None)


def gold_edits(source: str, named: Sequence[tuple[str, Sequence[GoldMention]]]) -> list[Edit]:
    """The name in place of each pronoun and short mention that lacks it, inner ones first."""
    found = [(m, name) for name, chain in named for m in chain]
    edits: list[Edit] = []
    taken: set[int] = set()
    for mention, name in sorted(found, key=lambda pair: pair[0].end - pair[0].start):
        words, place = source[mention.start : mention.end], range(mention.start, mention.end)
        if (
            name not in words
            and len(words.split()) <= _LONGEST_DESCRIPTION
            and taken.isdisjoint(place)
        ):
            owns = words.lower() in _POSSESSIVES or words.endswith(("'s", "’s"))
            edits.append(Edit(mention.start, mention.end, name + "'s" * owns))
        taken.update(place)
    return sorted(edits, key=lambda edit: edit.start)


def collection(
    documents: Sequence[Annotated], pipeline: antecede.Pipeline, size: int, **options: Any
) -> Collection:
    chunks: dict[str, list[str]] = {setting: [] for setting in SETTINGS}
    counts, queries, left_out = Counter[str](), [], 0
    for document in documents:
        source, first = document.source, len(chunks["gold"])
        places = list(split(read_text(source), size))
        starts = [start for start, _ in places]
        chains = document.gold.chains.values()
        named = [(name, chain) for chain in chains if (name := name_of(source, chain))]
        for name, chain in named:
            pattern = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
            if any(other is not document and pattern.search(other.source) for other in documents):
                left_out += 1
            else:
                relevant = {first + bisect_right(starts, m.start) - 1 for m in chain}
                queries.append(Query(name, relevant))
        result = pipeline.resolve(source)
        rewrites = {
            "no rewrite": [],
            "whole rewrite": result.edits(**options),
            "gold": gold_edits(source, named),
        }
        for setting, own in rewrites.items():
            chunks[setting] += (edited(source, start, end, own) for start, end in places)
            counts[setting] += len(own)
        for excerpt in (result.excerpt(*place, **options) for place in places):
            for setting, beside in (("--split", ()), ("--split, with entities", excerpt.entities)):
                chunks[setting].append("\n".join([excerpt.text, *beside]))
                counts[setting] += len(excerpt.edits)
    return Collection(chunks, counts, queries, left_out)


def bm25(chunks: Sequence[str], queries: Sequence[str], count: int) -> list[list[int]]:
    """SQLite's. It gives only chunks that have one of the name's capitalised words."""
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE chunks USING fts5(text)")
        index.executemany("INSERT INTO chunks(rowid, text) VALUES (?, ?)", enumerate(chunks))
        best = "SELECT rowid FROM chunks(?) ORDER BY rank, rowid LIMIT ?"
        terms = (
            " OR ".join(f'"{w}"' for w in query.split() if w[0].isupper()) for query in queries
        )
        return [[row for (row,) in index.execute(best, (one, count))] for one in terms]


def by_embedding() -> Search:
    """The cosine of mean-pooled states. A chunk that a setting leaves alone is embedded once."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, model = AutoTokenizer.from_pretrained(EMBEDDER), AutoModel.from_pretrained(EMBEDDER)
    encode = partial(tokenizer, padding=True, truncation=True, max_length=256, return_tensors="pt")
    known: dict[str, torch.Tensor] = {}

    @torch.inference_mode()
    def vectors(texts: Sequence[str]) -> torch.Tensor:
        new = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
        for start in range(0, len(new), 32):
            batch = encode(some := new[start : start + 32])
            sums = (model(**batch).last_hidden_state * batch.attention_mask[..., None]).sum(1)
            known.update(zip(some, torch.nn.functional.normalize(sums), strict=True))
        return torch.stack([known[text] for text in texts])

    def search(chunks: Sequence[str], queries: Sequence[str], count: int) -> list[list[int]]:
        scores = vectors(queries) @ vectors(chunks).T  # [queries, chunks]
        return scores.argsort(descending=True, stable=True)[:, :count].tolist()

    return search


def figures(queries: Sequence[Query], found: Sequence[Sequence[int]]) -> list[float | None]:
    """Recall, and precision among the chunks returned. Each is a mean over the queries."""
    if not queries:
        return [None, None]
    hits = [(len(q.relevant & set(own)), q, own) for q, own in zip(queries, found, strict=True)]
    recall = mean(right / len(query.relevant) for right, query, _ in hits)
    precision = mean(right / max(1, len(own)) for right, _, own in hits)
    return [percent(recall, 1), percent(precision, 1)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--resolver", default="standard")
    parser.add_argument("--names", choices=["nearest", "full"], default="nearest")
    parser.add_argument("--replace", default="pronouns")
    parser.add_argument("--split", type=int, default=500, help="the most characters in a chunk")
    parser.add_argument("--top", type=int, default=10, help="chunks to return for a query")
    parser.add_argument("--documents", type=int, help="read only so many from each folder")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    pipeline = antecede.load(arguments.resolver, threads=arguments.threads)
    searches = {"BM25": bm25, "MiniLM": by_embedding()}
    columns = ["", "edits", *(f"{s} {m}" for s in searches for m in ("recall", "precision"))]
    for folder in arguments.folders:
        documents = list(read_annotated([folder]))[: arguments.documents]
        chunks, edits, queries, left_out = collection(
            documents, pipeline, arguments.split, names=arguments.names, replace=arguments.replace
        )
        if not queries:
            parser.error(f"{folder} has no annotated documents with named entities.")
        names = [query.name for query in queries]
        found = {
            setting: [search(texts, names, arguments.top) for search in searches.values()]
            for setting, texts in chunks.items()
        }
        print(
            f"{folder}: {len(documents)} documents, {len(chunks['gold'])} chunks, the best "
            f"{arguments.top} for each query, {left_out} names left out\n"
        )
        for least, which in ((1, "any chunk"), (_RECURRING, f"{_RECURRING} or more chunks")):
            kept = [n for n, query in enumerate(queries) if len(query.relevant) >= least]
            asked = [queries[n] for n in kept]
            rows = [
                [
                    setting,
                    edits[setting],
                    *(x for run in runs for x in figures(asked, [run[n] for n in kept])),
                ]
                for setting, runs in found.items()
            ]
            title = f"The {len(kept)} entities in {which}"
            print(render([Table("retrieval", title, columns, rows)], "markdown"), flush=True)


if __name__ == "__main__":
    main()
