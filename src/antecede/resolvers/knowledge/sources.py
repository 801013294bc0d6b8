"""All that the components consult, as a model's folder holds it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from antecede.core.errors import ModelError
from antecede.resolvers.knowledge.counts import PhraseCounts, TableCounts
from antecede.resolvers.knowledge.estimates import Estimates
from antecede.resolvers.knowledge.released import UncorrectedCounts
from antecede.resolvers.knowledge.tables import TABLES_FILE, Tables
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import SHIPPED, ModelFolder, damaged

LEXICONS_FILE, NGRAMS_FILE = "lexicons.json", "ngrams.sqlite"
SCALES_FILE = "scales.safetensors"  # for rounding the language model to int8
#: A manifest's `features`. The first release wrote none, which counts as 1.
FEATURES_VERSION = 3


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


def home_of(folder: Path, settings: Mapping[str, Any]) -> Path:
    """Where a model's tables and lexicons are. The two shipped models share theirs."""
    return ModelFolder.open(SHIPPED / "knowledge").path if settings.get("shares_tables") else folder


def base_of(folder: Path) -> Path:
    """A user's folder has its own copy of `fast`, so that no upgrade changes its answers."""
    return (SHIPPED if folder.parent == SHIPPED else folder) / "fast"


class Sources:
    """`version` is that of the features which the components are to give."""

    def __init__(
        self,
        tables: Tables,
        phrases: PhraseCounts | Estimates,
        lexicons: Lexicons,
        *,
        encoder: Encoder | None = None,
        version: int = FEATURES_VERSION,
    ) -> None:
        self.tables, self.phrases, self.lexicons = tables, phrases, lexicons
        self.encoder, self.version = encoder, version
        self._chains: dict[str, list[Sequence[str]]] = {}
        for chain in lexicons.chains:
            for slot in chain:
                self._chains.setdefault(slot, []).append(chain)

    @classmethod
    def open(cls, folder: Path, settings: Mapping[str, Any], threads: int) -> "Sources":
        if (version := settings.get("features", 1)) > FEATURES_VERSION:
            raise ModelError(f"{folder} was trained by a later antecede. Upgrade antecede.")
        home, encoder = home_of(folder, settings), None
        tables = Tables(home / TABLES_FILE)
        phrases: PhraseCounts | Estimates = TableCounts(tables)
        if settings["phrases"] == "ngrams":
            phrases = TableCounts(Tables(folder / NGRAMS_FILE))
        elif settings["phrases"] == "language-model":
            architecture = Architecture.from_dict(settings["encoder"])
            encoder = Encoder(architecture, folder / SCALES_FILE, threads)
            phrases = UncorrectedCounts(encoder) if version == 1 else Estimates(encoder)
        return cls(tables, phrases, Lexicons.open(home), encoder=encoder, version=version)

    def chain_mates(self, slot: str) -> set[str]:
        """The slots that share a narrative chain with this one."""
        if self._chains:
            return {other for chain in self._chains.get(slot, ()) for other in chain}
        return set(self.tables.row("mates", slot))
