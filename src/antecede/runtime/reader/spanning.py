"""The best dependency tree for a sentence's scores, after Chu and Liu, and Edmonds."""

import numpy as np

from antecede.runtime.checkpoint import Floats
from antecede.runtime.reader.layout import Ints

_NEVER = -1e9


def best_tree(scores: Floats) -> Ints:
    """`scores` is [dependent, head], where a word's own column is for being the one root.

    >>> best_tree(np.array([[0, 9, 1], [9, 0, 2], [0, 0, 5]], np.float32)).tolist()
    [1, 2, 2]
    """
    heads = scores.argmax(1)
    if np.count_nonzero(heads == np.arange(len(heads))) == 1 and not _cycle(heads):
        return np.asarray(heads)
    others = scores.astype(np.float64)
    np.fill_diagonal(others, _NEVER)
    root = int((scores.diagonal() - others.max(1)).argmax())
    others[root], others[root, root] = _NEVER, 0
    return _without_cycles(others)


def _cycle(heads: Ints) -> list[int]:
    above, seen = heads.tolist(), dict[int, int]()
    for start in range(len(above)):
        path, at = [], start
        while at not in seen:
            seen[at] = start
            path.append(at)
            at = above[at]
        if seen[at] == start and above[at] != at:
            return path[path.index(at) :]
    return []


def _without_cycles(scores: np.ndarray) -> Ints:
    """Shrink a cycle to one word, solve the smaller problem, and open the cycle again."""
    heads = np.asarray(scores.argmax(1))
    if not (cycle := _cycle(heads)):
        return heads
    rest = np.setdiff1d(np.arange(len(heads)), cycle)
    leaving = scores[cycle][:, rest] - scores[cycle, heads[cycle]][:, None]
    entering = scores[rest][:, cycle]
    smaller = np.full((len(rest) + 1, len(rest) + 1), _NEVER)
    smaller[:-1, :-1] = scores[rest][:, rest]
    smaller[-1, :-1], smaller[:-1, -1] = leaving.max(0), entering.max(1)
    *outside, exit = _without_cycles(smaller).tolist()
    for i, head in enumerate(outside):
        heads[rest[i]] = rest[head] if head < len(rest) else cycle[entering[i].argmax()]
    heads[cycle[leaving[:, exit].argmax()]] = rest[exit]
    return heads
