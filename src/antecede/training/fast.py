"""Fit the trees of `fast`, on the same loss as `standard`."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from antecede.core.atomic import replacing
from antecede.core.mention import Kind
from antecede.resolvers.reasoner.scoring import Reals
from antecede.resolvers.stored.blocks import NOBODIES
from antecede.resolvers.stored.fast import read_blocks, tree_features
from antecede.resolvers.stored.features import COLUMN
from antecede.runtime.extras import from_extra
from antecede.training.labels import Labelled, Mask, chain_starts, targets

with from_extra("spacy"):
    import lightgbm

logger = logging.getLogger("antecede")
_ROUNDS_BETWEEN_CHECKPOINTS, _FOCUS_WEIGHT = 60, 2.0
_PARAMETERS = {
    "learning_rate": 0.08,
    "num_leaves": 48,
    "min_data_in_leaf": 40,
    "lambda_l2": 10,
    "feature_fraction": 0.5,
    "deterministic": True,
    "force_row_wise": True,
    "verbosity": -1,
}


class _Objective:
    """The marginal likelihood of the right candidates, among all and among nouns alone."""

    def __init__(self, texts: Sequence[Labelled]) -> None:
        features, columns = [], []
        for labelled in texts:
            first = chain_starts(labelled)
            for block in read_blocks(labelled.passages):
                rows, real = tree_features(block)
                right, competing = targets(labelled, block, first)
                nouns = block.table[block.candidates, COLUMN["kind"]] != Kind.PRONOUN
                nouns = np.pad(nouns, ((0, 0), (NOBODIES, 0)))
                opens = np.zeros_like(real)
                opens[:, 0] = True
                focus = np.full_like(real, labelled.focus is not None)
                taught = competing & right.any(1, keepdims=True)
                features.append(rows[taught[real]])
                columns.append(np.stack([right, nouns, opens, focus])[:, taught])
        self.features = np.concatenate(features)
        self._right, self._nouns, opens, focus = np.concatenate(columns, axis=1)
        self._group, self._weights = opens.cumsum() - 1, np.where(focus, _FOCUS_WEIGHT, 1)

    def _shares(self, odds: Reals, mask: Mask) -> Reals:
        return np.asarray(
            odds * mask / (np.bincount(self._group, odds * mask) + 1e-30)[self._group]
        )

    def __call__(self, scores: Reals, _: Any) -> tuple[Reals, Reals]:
        odds, gradient, hessian = np.exp(scores), np.zeros_like(scores), np.zeros_like(scores)
        for competing in (np.ones_like(self._nouns), self._nouns):
            answerable = np.bincount(self._group, competing & self._right)[self._group] > 0
            shares = self._shares(odds, competing & answerable)
            gradient += shares - self._shares(odds, competing & self._right)
            hessian += shares * (1 - shares)
        return gradient * self._weights, (hessian + 1e-4) * self._weights

    def __deepcopy__(self, _: Any) -> "_Objective":  # LightGBM copies its parameters.
        return self


def fit_fast(
    texts: Sequence[Labelled], *, rounds: int, start: str | None, checkpoint: Path, threads: int
) -> str:
    """Add `rounds` trees to those of `start`, if any, and give the model in LightGBM's format."""
    objective = _Objective(texts)
    wanted = rounds + (lightgbm.Booster(model_str=start).num_trees() if start else 0)
    model = checkpoint.read_text(encoding="utf-8") if checkpoint.exists() else start
    booster = lightgbm.Booster(model_str=model) if model else None
    done = booster.num_trees() if booster else 0
    for first in range(done, wanted, _ROUNDS_BETWEEN_CHECKPOINTS):
        parameters = {**_PARAMETERS, "objective": objective, "num_threads": threads, "seed": first}
        rows = lightgbm.Dataset(objective.features, np.zeros(len(objective.features)))
        more = min(_ROUNDS_BETWEEN_CHECKPOINTS, wanted - first)
        booster = lightgbm.train(parameters, rows, more, init_model=booster)
        model = booster.model_to_string()
        with replacing(checkpoint) as partial:
            partial.write_text(model, encoding="utf-8")
        logger.info("Tree %d of %d", first + more, wanted)
    assert model is not None
    return model
