"""Which tests run. Without `--everything`, none needs PyTorch, a browser or roberta-large."""

from pathlib import Path

HEAVY = [
    Path(__file__).parent / path
    for path in (
        "src/antecede/training/accurate.py",
        "src/antecede/training/optimiser.py",
        "src/antecede/training/reader",
        "src/antecede/training/reasoner.py",
        "src/antecede/training/transformer.py",
        "tests/pages",
        "tests/pytorch",
    )
]


def pytest_addoption(parser):
    parser.addoption("--everything", action="store_true", help="with the `dev` extra and Chromium")


def pytest_configure(config):
    if not (config.option.everything or config.option.markexpr):
        config.option.markexpr = "not slow"


def pytest_ignore_collect(collection_path, config):
    return True if collection_path in HEAVY and not config.option.everything else None
