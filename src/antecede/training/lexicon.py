"""Build the gender and animacy table from three public lexicons."""

import csv
import gzip
import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from antecede.core.atomic import replacing
from antecede.core.mention import Gender
from antecede.core.pronouns import words

_FEWEST_USES, _FEWEST_BEARERS = 12, 15
# The list of gendered words counts these as gendered. An occupation must not decide gender.
_OCCUPATIONS = words(
    "apostle archbishop archdeacon ayah ballerina baritone butler cleric cowboy deacon dean "
    "doorkeeper elector imam maid mannequin masseur midwife mover nanny priest soprano tenor "
    "vicar contralto samurai warlord excavator lackey groupie"
)
_MEN = words("man gentleman kinsman nobleman madman englishman frenchman irishman welshman")
_ALSO = {
    **dict.fromkeys(words("prince duke lad chap papa daddy grandpa bridegroom"), Gender.MASCULINE),
    **dict.fromkeys(words("mom mum mommy mummy mama grandma grandmother maiden"), Gender.FEMININE),
}


def build_lexicon(lexicons: Path, target: Path) -> None:
    alone, last = _usage(lexicons / "bergsma-lin-gender.gz")
    feminine = _given_names(lexicons / "name_counts.tsv")
    people = _people(lexicons / "gendered_words.json")
    with replacing(target) as partial, closing(sqlite3.connect(partial)) as table, table:
        table.execute("PRAGMA user_version = 1")
        table.execute(
            "CREATE TABLE words (word TEXT PRIMARY KEY, alone BLOB, last BLOB, feminine INT, "
            "person INT, gender INT) WITHOUT ROWID"
        )
        table.executemany(
            "INSERT INTO words VALUES (?, ?, ?, ?, ?, ?)",
            (
                (w, alone.get(w), last.get(w), feminine.get(w), w in people, people.get(w, 0))
                for w in sorted({*alone, *last, *feminine, *people})
            ),
        )


def _usage(path: Path) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """Percentages of he, she, it and they, for words alone and at the end of a phrase."""
    alone: dict[str, bytes] = {}
    last: dict[str, bytes] = {}
    with gzip.open(path, "rt", encoding="utf-8", errors="replace") as lines:
        for line in lines:
            phrase, _, listed = line.partition("\t")
            word = phrase.removeprefix("! ")
            if word.replace("-", "").isalpha():
                counts = [int(count) for count in listed.split()]
                if (total := sum(counts)) >= _FEWEST_USES:
                    shares = bytes(round(100 * count / total) for count in counts)
                    (alone if word == phrase else last).setdefault(word, shares)
    return alone, last


def _given_names(path: Path) -> dict[str, int]:
    with path.open(encoding="utf-8") as lines:
        rows = csv.DictReader(lines, delimiter="\t")
        counts = [(row["name"].lower(), int(row["male"]), int(row["female"])) for row in rows]
    return {name: round(100 * f / (m + f)) for name, m, f in counts if m + f >= _FEWEST_BEARERS}


def _people(path: Path) -> dict[str, Gender]:
    """Nouns for people, with a gender where most senses have it. The first counts twice."""
    senses = defaultdict[str, list[str]](list)
    for sense in json.loads(path.read_text(encoding="utf-8")):
        if "_" not in sense["word"]:
            first = sense.get("wordnet_senseno") == f"{sense['word']}.n.01"
            senses[sense["word"]] += [sense["gender"]] * (2 if first else 1)
    people = dict.fromkeys([*senses, "people", "person", "folk"], Gender.UNKNOWN)
    for word, genders in senses.items():
        if word not in _OCCUPATIONS and not _is_trade(word):
            for letter, gender in (("m", Gender.MASCULINE), ("f", Gender.FEMININE)):
                if 2 * genders.count(letter) > len(genders):
                    people[word] = gender
    return people | _ALSO


def _is_trade(word: str) -> bool:
    """As with "chairman", which is also said of women."""
    return word.endswith("man") and not word.endswith("woman") and word not in _MEN
