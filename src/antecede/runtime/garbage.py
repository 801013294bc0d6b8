"""Keep Python's garbage collector from walking a long text's mentions again and again."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS = 20_000  # between collections


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Of calls that overlap, only the first changes anything."""
    before = gc.get_threshold()
    if not 0 < before[0] < _ALLOCATIONS:
        yield
        return
    gc.set_threshold(_ALLOCATIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)
