"""Run an ONNX graph on one input at a time, or on a long text's inputs side by side."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from pathlib import Path
from typing import Any

from antecede.core.errors import ModelError
from antecede.runtime.checkpoint import Floats
from antecede.runtime.onnx_graph import open_session

Feed = Mapping[str, Any]
_MOST_LANES = 4  # The decoder, on one thread, cannot take more.


def available_cores() -> int:
    """Within the process's affinity and its container's CPU quota."""
    from loky import cpu_count

    return int(cpu_count())


class Sessions:
    """`graph` gives the graph's file, on first use. Inputs are never batched: in int8, a row
    would depend on its batch.
    """

    def __init__(self, graph: Callable[[], Path], threads: int) -> None:
        self._graph, self._threads = graph, threads
        # By process and threads. A fork loses a session's threads, and would hang in deleting it.
        self._sessions: dict[tuple[int, int], Any] = {}
        self._lock = threading.Lock()

    def run(self, feed: Feed) -> list[Floats]:
        return self._run(self._threads or available_cores(), feed)

    def run_each(self, feeds: Iterable[Feed]) -> Iterator[list[Floats]]:
        """What `run` gives for each feed, in order, reading a few ahead.

        They run side by side on a thread each, while the caller works on. That is faster than
        sharing the threads within one, unless there are too few to keep every lane busy.
        """
        lanes = min(self._threads or available_cores(), _MOST_LANES)
        rest = iter(feeds)
        first = list(islice(rest, 2 * lanes))
        if lanes == 1 or len(first) < 2 * lanes:
            yield from map(self.run, chain(first, rest))
            return
        with ThreadPoolExecutor(lanes) as pool:
            running = deque(pool.submit(self._run, 1, feed) for feed in first)
            for feed in rest:
                running.append(pool.submit(self._run, 1, feed))
                yield running.popleft().result()
            yield from (job.result() for job in running)

    def _run(self, threads: int, feed: Feed) -> list[Floats]:
        key = (os.getpid(), threads)
        with self._lock:
            if key not in self._sessions:
                self._sessions[key] = self._open(threads)
        return list(self._sessions[key].run(None, feed))

    def _open(self, threads: int) -> Any:
        graph = self._graph()
        try:
            return open_session(graph, threads)
        except Exception as error:  # ONNX Runtime's errors have no common base.
            raise ModelError(f"ONNX Runtime could not load {graph}: {error}") from error
