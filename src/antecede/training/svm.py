"""A linear SVM with no intercept. On differences of feature vectors it is Joachims' ranker."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

Reals = NDArray[np.float64]


def fit_svm(
    vectors: Sequence[Mapping[str, float]], cost: float, *, squared: bool = False
) -> dict[str, float]:
    """The smallest weights that give each vector a score of 1, with `cost` for each shortfall.

    With `squared`, the cost is for its square, which suits many weak features better.

    >>> fit_svm([{"a": 1, "b": -1, "c": 0}], cost=1)
    {'a': 0.5, 'b': -0.5}
    >>> fit_svm([{"a": 1, "b": -1}], cost=1, squared=True)
    {'a': 0.4, 'b': -0.4}
    """
    names = sorted({name for vector in vectors for name in vector})
    column = {name: index for index, name in enumerate(names)}
    matrix = csr_matrix(
        (
            [float(value) for vector in vectors for value in vector.values()],
            [column[name] for vector in vectors for name in vector],
            np.cumsum([0, *map(len, vectors)]),
        ),
        shape=(len(vectors), len(names)),
    )

    def dual(shares: Reals) -> tuple[float, Reals]:
        margins = matrix @ (matrix.T @ shares) + squared * shares / (2 * cost)
        return float((shares * (margins / 2 - 1)).sum()), margins - 1

    start, bounds = np.zeros(len(vectors)), [(0, None if squared else cost)] * len(vectors)
    shares = minimize(dual, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    weights = (round(float(weight), 5) for weight in matrix.T @ shares)
    return {name: weight for name, weight in zip(names, weights, strict=True) if weight}
