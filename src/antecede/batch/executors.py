"""Where shards run: local processes, or a Dask cluster."""

import gc
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from antecede.core.errors import AntecedeError, UsageError
from antecede.runtime.sessions import available_cores

logger = logging.getLogger("antecede")
_MOST_ON_WINDOWS = 61  # A process pool there refuses more.


class Pool(NamedTuple):
    executor: Executor
    workers: int
    on_delay: Callable[[], None] = lambda: None


@contextmanager
def open_pool(workers: int | None, scheduler: str | None) -> Iterator[Pool]:
    if workers and scheduler:
        raise UsageError("Give --workers or --scheduler, not both: a cluster has its own workers.")
    chosen = dask_cluster(scheduler) if scheduler else local_processes(workers or available_cores())
    try:
        with chosen as pool:
            yield pool
    except (BrokenExecutor, CancelledError):
        raise AntecedeError(
            "A worker or the scheduler died, perhaps for lack of memory. "
            "What is finished is kept: repeat the command, with fewer workers if need be."
        ) from None


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)  # Trees are many small objects, and the default spends a third here.

    def watch() -> None:
        if (parent := multiprocessing.parent_process()) is not None:
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def local_processes(workers: int) -> Iterator[Pool]:
    """The workers are spawned: a fork after a load hangs."""
    workers = min(workers, _MOST_ON_WINDOWS) if sys.platform == "win32" else workers
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _serve_parent)
    try:
        yield Pool(pool, workers)
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()  # One may be in the middle of a book.
        pool.shutdown(cancel_futures=True)


@contextmanager
def dask_cluster(address: str) -> Iterator[Pool]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError("--scheduler needs Dask. Install the `cluster` extra.") from None
    try:
        client = Client(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`."
        ) from error
    idle = False

    def say_if_idle() -> None:
        nonlocal idle
        was_idle, idle = idle, not client.nthreads()
        if idle and not was_idle:
            logger.warning("Waiting for workers. Start one with `dask worker %s`.", address)

    with client:
        say_if_idle()
        threads = max(2, sum(client.nthreads().values()))
        try:
            yield Pool(client.get_executor(pure=False), threads, say_if_idle)
        except KilledWorker as error:
            raise BrokenExecutor from error
