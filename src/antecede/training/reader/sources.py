"""Everything that the shipped readers learn from, by name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from antecede.training.reader.answers import read_answers
from antecede.training.reader.examples.names import FirstNames
from antecede.training.reader.passages import Passage
from antecede.training.reader.public_data import read_corpora, read_passages
from antecede.training.reader.raw_text import GENRES, Shelf, read_genre
from antecede.training.reader.sampling import (
    Draw,
    excerpts,
    hidden_nouns,
    hidden_tags,
    in_one_gender,
    raw,
    varied,
    whole,
)

Passages = Mapping[str, Sequence[Passage]]


@dataclass(frozen=True, slots=True)
class Material:
    names: FirstNames
    labelled: Passages
    shelves: Mapping[str, Shelf]  # by genre

    @classmethod
    def read(cls, data: Path, project: Path) -> "Material":
        """`data` is the folder of public data, and `project` has `passages` and `labels`."""
        names = FirstNames.read(data / "lexicons" / "name_counts.tsv")
        labelled, shelves = read_corpora(data, names), {}
        for folder in ("everyday", "targeted", "genres", "twins"):
            labelled[f"{folder} passages"] = read_passages(project / "passages" / folder)
        for genre in (*GENRES, "web"):
            documents = read_genre(data, genre)
            answers = read_answers(project / "labels" / f"{genre}.jsonl", documents)
            labelled[f"{genre} answers"], shelves[genre] = list(answers), Shelf(documents)
        return cls(names, labelled, shelves)

    def sources(self) -> dict[str, Draw]:
        names, labelled = self.names, self.labelled
        sources = {
            "gum": varied(excerpts(labelled["gum"]), names, swapped=0.15),
            "ewt": excerpts(labelled["ewt"]),
            "litbank": varied(excerpts(labelled["litbank"], paragraphs=True), names),
            "twins": varied(whole(labelled["twins"]), names, swapped=0.5),
        }
        for name in labelled.keys() - sources.keys():
            swapped = 0.4 if name.endswith("passages") else 0.25
            sources[name] = varied(whole(labelled[name]), names, swapped=swapped)
        return sources | {f"raw {genre}": raw(shelf) for genre, shelf in self.shelves.items()}

    def made_of(self, stretches: Passages) -> dict[str, Draw]:
        names, draws = self.names, {name: whole(own) for name, own in stretches.items()}
        return {
            "fiction in one gender": in_one_gender(draws["fiction with both genders"], names),
            "wikipedia in one gender": in_one_gender(draws["wikipedia with both genders"], names),
            "hidden tags": hidden_tags(draws["fiction with tags"]),
            "hidden nouns in fiction": hidden_nouns(draws["fiction with both genders"], names),
            "hidden nouns in wikipedia": hidden_nouns(draws["wikipedia with pronouns"], names),
            "hidden nouns in manuals": hidden_nouns(draws["manuals with pronouns"], names),
        }
