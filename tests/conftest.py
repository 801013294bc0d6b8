import functools
import subprocess
import sys

import pytest
from distributed import Client
from hypothesis import settings

import antecede
from antecede.cli.app import run

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def load():
    return functools.cache(antecede.load)


@pytest.fixture
def command(capsys, monkeypatch, load):
    """Run the command in this process. Gives its status, output and messages."""
    for module in ("resolve", "choose", "phrases", "evaluate"):
        monkeypatch.setattr(f"antecede.cli.{module}.load", load)

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return call


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """A real scheduler and two workers on loopback. Gives a client and the workers' processes."""
    folder = tmp_path_factory.mktemp("cluster")
    common = [
        "--scheduler-file",
        folder / "scheduler.json",
        "--host",
        "127.0.0.1",
        "--no-dashboard",
    ]
    common += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--memory-limit", "0"]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *role, *common], cwd=folder, stderr=subprocess.DEVNULL
        )
        for role in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with Client(scheduler_file=str(folder / "scheduler.json"), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTECEDE_CACHE", str(tmp_path))
    return tmp_path
