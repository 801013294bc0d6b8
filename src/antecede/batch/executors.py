"""Where shards run: local processes, or a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager

from antecede.errors import UsageError


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        if (parent := multiprocessing.parent_process()) is not None:
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def local_processes(workers: int) -> Iterator[tuple[Executor, int]]:
    """Give an executor and its number of workers. They are spawned: a fork after a load hangs."""
    others = set(multiprocessing.active_children())
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _serve_parent)
    try:
        yield pool, workers
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.terminate()  # One may be in the middle of a book.
        pool.shutdown(cancel_futures=True)


@contextmanager
def dask_cluster(address: str) -> Iterator[tuple[Executor, int]]:
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("--scheduler needs Dask. Install the `cluster` extra.") from None
    try:
        client = Client(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise UsageError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`."
        ) from error
    with client:
        yield client.get_executor(pure=False), max(2, sum(client.nthreads().values()))
