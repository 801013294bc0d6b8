"""Everything that the shipped readers learn from, by name."""

from collections.abc import Mapping
from pathlib import Path

from antecede.runtime.reader.network import Network
from antecede.training.reader.answers import read_answers
from antecede.training.reader.examples.names import FirstNames
from antecede.training.reader.public_data import read_corpora, read_every_way, read_passages
from antecede.training.reader.raw_text import GENRES, Shelf, read_genre
from antecede.training.reader.sampling import Draw, Maker, excerpts, raw, stock, varied, whole


def labelled_sources(data: Path) -> dict[str, Draw]:
    """The public corpora."""
    names = _first_names(data)
    corpora = read_corpora(data, names)
    return {
        "gum": varied(excerpts(corpora["gum"]), names, swapped=0.15),
        "ewt": excerpts(corpora["ewt"]),
        "litbank": varied(excerpts(corpora["litbank"], paragraphs=True), names),
        "gap": varied(whole(corpora["gap"]), names),
        "twins": varied(whole(corpora["twins"]), names, swapped=0.5),
    }


def all_sources(data: Path, project: Path, teacher: Network | None) -> dict[str, Draw]:
    """`project` has the folders `passages` and `labels`. The teacher labels raw text."""
    names, sources = _first_names(data), labelled_sources(data)
    for folder in ("everyday", "targeted", "genres", "twins"):
        own = read_passages(project / "passages" / folder)
        sources[f"{folder} passages"] = varied(whole(own), names, swapped=0.4)
    files = sorted((project / "passages" / "unusual").glob("*.txt"))
    unusual = [passage for path in files for passage in read_every_way(path)]
    sources["unusual passages"] = varied(whole(unusual), names)
    shelves = {}
    for genre in (*GENRES, "web"):
        documents = read_genre(data, genre)
        answers = list(read_answers(project / "labels" / f"{genre}.jsonl", documents))
        shelves[genre] = Shelf(documents)
        sources[f"{genre} answers"] = varied(whole(answers), names)
        sources[f"raw {genre}"] = raw(shelves[genre])
    if teacher is not None:
        maker = Maker(teacher, names)
        sources["hidden tags"] = maker.hidden_tags(shelves["fiction"])
        sources["fiction in one gender"] = maker.one_gender(shelves["fiction"], tries=6)
        sources["wikipedia in one gender"] = maker.one_gender(shelves["wikipedia"], tries=120)
        sources |= {f"hidden nouns in {g}": maker.hidden_nouns(shelves[g]) for g in GENRES}
    return sources


def stocked(
    sources: Mapping[str, Draw], draws: Mapping[str, int], data: Path, threads: int
) -> dict[str, Draw]:
    """With so many `draws` made once and for all from each source that they name."""
    names = _first_names(data)
    stocks = {name: stock(sources[name], count, threads) for name, count in draws.items()}
    return {**sources, **{name: varied(whole(own), names) for name, own in stocks.items()}}


def _first_names(data: Path) -> FirstNames:
    return FirstNames.read(data / "lexicons" / "name_counts.tsv")
