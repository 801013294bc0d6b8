"""All that the components consult, as a model's folder holds it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from antecede.resolvers.knowledge.counts import EstimatedCounts, PhraseCounts, TableCounts
from antecede.resolvers.knowledge.tables import TABLES_FILE, Tables
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import damaged

LEXICONS_FILE, NGRAMS_FILE = "lexicons.json", "ngrams.sqlite"
SCALES_FILE = "scales.safetensors"  # for rounding the language model to int8


@dataclass(frozen=True, slots=True)
class Lexicons:
    #: A verb's FrameNet roles, for its subject and its object.
    roles: Mapping[str, Sequence[str]]
    #: 1 or -1, for a word or for a word and its class, as in "fine/adj".
    polarity: Mapping[str, int]
    #: The weights of the classifier of polarity.
    sentiment: Mapping[str, float]
    #: A user's narrative chains, which replace the induced ones.
    chains: Sequence[Sequence[str]] = ()

    @classmethod
    def open(cls, folder: Path) -> "Lexicons":
        try:
            return cls(**json.loads((folder / LEXICONS_FILE).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise damaged(folder / LEXICONS_FILE) from error


class Sources:
    def __init__(self, tables: Tables, phrases: PhraseCounts, lexicons: Lexicons) -> None:
        self.tables, self.phrases, self.lexicons = tables, phrases, lexicons
        self._chains: dict[str, list[Sequence[str]]] = {}
        for chain in lexicons.chains:
            for slot in chain:
                self._chains.setdefault(slot, []).append(chain)

    @classmethod
    def open(cls, folder: Path, settings: Mapping[str, Any], threads: int) -> "Sources":
        tables = Tables(folder / TABLES_FILE)
        phrases: PhraseCounts = TableCounts(tables)
        if settings["phrases"] == "ngrams":
            phrases = TableCounts(Tables(folder / NGRAMS_FILE))
        elif settings["phrases"] == "language-model":
            architecture = Architecture.from_dict(settings["encoder"])
            phrases = EstimatedCounts(Encoder(architecture, folder / SCALES_FILE, threads))
        return cls(tables, phrases, Lexicons.open(folder))

    def chain_mates(self, slot: str) -> set[str]:
        """The slots that share a narrative chain with this one."""
        if self._chains:
            return {other for chain in self._chains.get(slot, ()) for other in chain}
        return set(self.tables.row("mates", slot))
