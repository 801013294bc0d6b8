import functools

import pytest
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
