"""Short vectors for slots and nouns, so that a rare word can borrow from similar ones."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.linalg import svds

from antecede.resolvers.knowledge.tables import VECTOR_SCALE
from antecede.resolvers.reasoner.scoring import Reals

_WIDTH, _FEWEST, _SMOOTHING = 48, 20, 0.75
Vectors = dict[str, Reals]


def factorise(table: Mapping[str, Mapping[str, int]]) -> tuple[Vectors, Vectors]:
    """Unit vectors for heads and for tails, by an SVD of the positive PMI (Levy et al. 2015)."""
    heads = [head for head, row in table.items() if row[""] >= _FEWEST]
    tails: dict[str, int] = {}
    cells = [
        (count, index, tails.setdefault(tail, len(tails)))
        for index, head in enumerate(heads)
        for tail, count in table[head].items()
        if tail
    ]
    if min(len(heads), len(tails)) <= _WIDTH:
        return {}, {}
    counts, rows, columns = np.array(cells).T
    context = np.bincount(columns, counts) ** _SMOOTHING
    ratios = counts / np.bincount(rows, counts)[rows] / (context / context.sum())[columns]
    matrix = coo_matrix((np.log(ratios).clip(min=0), (rows, columns))).tocsr()
    left, sizes, right = svds(matrix, _WIDTH, random_state=0)
    scaled = (side * sizes**0.5 for side in (left, right.T))
    one, other = (m / (np.linalg.norm(m, axis=1, keepdims=True) + 1e-9) for m in scaled)
    return dict(zip(heads, one, strict=True)), dict(zip(tails, other, strict=True))


def centred(vectors: Vectors, weights: Mapping[str, float]) -> Vectors:
    """Less their weighted mean, so that what is true of any event counts for nothing."""
    shares = [weights.get(slot, 0) ** _SMOOTHING for slot in vectors]
    mean = np.average(list(vectors.values()), axis=0, weights=shares) if any(shares) else 0
    return {slot: vector - mean for slot, vector in vectors.items()}


def rounded(vector: Reals) -> dict[str, list[int]]:
    return {"": np.rint(vector * VECTOR_SCALE).astype(int).tolist()}
