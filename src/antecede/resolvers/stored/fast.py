"""The scorer of a `fast` folder in format 1: boosted trees over a parse and a lexicon."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from antecede.core.errors import ModelError
from antecede.core.mention import Animacy, Fit, Kind, Passage
from antecede.core.pronouns import Family
from antecede.resolvers.base import Discourse
from antecede.resolvers.reasoner.scoring import Reals
from antecede.resolvers.stored.blocks import NOBODIES, Block, Blocks, scored_mentions
from antecede.resolvers.stored.features import COLUMN, MENTION_COLUMNS, PAIR_COLUMNS
from antecede.resolvers.stored.scorer import IMPOSSIBLE
from antecede.runtime.extras import from_extra
from antecede.runtime.folder import damaged

RANKER_FILE = "ranker.txt"
_CANDIDATES, _BLOCK_MENTIONS, _THING_PENALTY = 28, 200, 3.0
_AGREEMENT = list(PAIR_COLUMNS).index("agreement")


def read_blocks(passages: Iterable[Passage]) -> Iterator[Block]:
    blocks, parts, size = Blocks(every_noun=False, limit=_CANDIDATES), [], 0
    for passage in passages:
        for utterance in passage:
            parts.append((utterance, scored_mentions(utterance)))
            size += len(parts[-1][1])
            if size >= _BLOCK_MENTIONS:
                yield blocks.next(parts)
                parts, size = [], 0
    if size:
        yield blocks.next(parts)


def tree_features(block: Block) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """A row for each real score of the block, and the mask [anaphors, 2 + candidates] of those.

    The two nobodies are shown the nearest candidate that agrees, which is their main rival.
    """
    real = np.pad(block.candidates >= 0, ((0, 0), (NOBODIES, 0)), constant_values=True)
    described = block.table[:, : len(MENTION_COLUMNS)]
    others = np.concatenate([described[block.candidates], block.pairs], axis=2)
    fitting = (block.pairs[..., _AGREEMENT] == Fit.YES) & real[:, NOBODIES:]
    rival = others[np.arange(len(others)), fitting.argmax(1)][:, None]
    rival = np.where(fitting.any(1)[:, None, None], rival, -1)
    others = np.concatenate([rival.repeat(NOBODIES, axis=1), others], axis=1)
    rows, slots = np.nonzero(real)
    columns = [np.minimum(slots, NOBODIES)[:, None], described[block.anaphors[rows]], others[real]]
    return np.concatenate(columns, axis=1, dtype=np.float32), real


class TreeScorer:
    encodes = False

    def __init__(self, folder: Path) -> None:
        self._path = folder / RANKER_FILE

    @cached_property
    def _trees(self) -> Any:
        try:
            with from_extra("spacy"):
                import lightgbm
        except OSError as error:
            raise ModelError(
                f"LightGBM cannot start ({error}). It needs the system's OpenMP library: "
                "`apt install libgomp1` on Debian, or `brew install libomp` on macOS."
            ) from error

        try:
            model = self._path.read_text(encoding="utf-8")
            if "end of parameters" not in model:  # LightGBM aborts the process on a cut file.
                raise damaged(self._path)
            return lightgbm.Booster(model_str=model)
        except (OSError, ValueError, lightgbm.basic.LightGBMError) as error:
            raise damaged(self._path) from error

    def prepare(self) -> None:
        _ = self._trees

    def score(self, discourse: Discourse) -> Iterator[tuple[Block, Reals]]:
        for block in read_blocks(discourse.passages):
            features, real = tree_features(block)
            scores = np.full(real.shape, IMPOSSIBLE)
            if len(features):
                scores[real] = self._trees.predict(features, raw_score=True, num_threads=1)
            scores[:, NOBODIES:][_calls_a_thing_he_or_she(block)] -= _THING_PENALTY
            yield block, scores


def _calls_a_thing_he_or_she(block: Block) -> NDArray[np.bool_]:
    """The trees have seen too few texts with no named person, and would take "the gate" for one."""
    family = block.table[block.anaphors, COLUMN["family"]] - 1
    others = block.table[block.candidates]
    things = others[..., COLUMN["animacy"]] == Animacy.THING
    things &= others[..., COLUMN["kind"]] == Kind.DESCRIPTION
    return np.asarray(things & np.isin(family, (Family.HE, Family.SHE))[:, None])
