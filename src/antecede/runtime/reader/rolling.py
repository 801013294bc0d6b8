"""Hold the latest rows of a long matrix, without copying them at every step."""

import numpy as np

from antecede.runtime.checkpoint import Floats


class Rolling:
    """`rows` is a view, which the next `roll` may overwrite.

    >>> held = Rolling(np.array([[1.0], [2.0]]))
    >>> held.roll(1, np.array([[3.0], [4.0]]))
    >>> held.rows.ravel().tolist()
    [2.0, 3.0, 4.0]
    """

    def __init__(self, rows: Floats) -> None:
        self.rows, self._store, self._end = rows, rows[:0], 0

    def roll(self, dropped: int, fresh: Floats) -> None:
        """Drop the oldest rows, and add new ones."""
        kept = self.rows[dropped:]
        count = len(kept) + len(fresh)
        if not self._end or self._end + len(fresh) > len(self._store):
            if 1.5 * count > len(self._store):
                self._store = np.empty((2 * count, fresh.shape[1]), fresh.dtype)
            self._store[: len(kept)], self._end = kept, len(kept)
        self._end += len(fresh)
        self._store[self._end - len(fresh) : self._end] = fresh
        self.rows = self._store[self._end - count : self._end]
