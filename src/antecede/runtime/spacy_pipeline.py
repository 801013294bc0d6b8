"""Find spaCy's English pipeline, or fetch it. It is not on PyPI, so pip cannot bring it."""

import logging
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from antecede.core.errors import ModelError
from antecede.runtime.cache import cached

logger = logging.getLogger("antecede")
_NAME, _VERSION = "en_core_web_sm", "3.8.0"


def default_pipeline() -> str | Path:
    """What to give `spacy.load`: the installed package, or else the copy in our cache."""
    return _NAME if find_spec(_NAME) else cached(f"{_NAME}-{_VERSION}", _fetch) / "pipeline"


def _fetch(folder: Path) -> None:
    logger.info("Fetching spaCy's English pipeline, %s (13 MB). This happens once.", _NAME)
    failures = []
    with tempfile.TemporaryDirectory() as scratch:
        for route, command in _commands(Path(scratch, "prefix")).items():
            logger.info("Downloading with %s ...", route)
            run = subprocess.run(command, capture_output=True, text=True, errors="replace")
            found = next(Path(scratch).rglob(f"{_NAME}-{_VERSION}/config.cfg"), None)
            if run.returncode == 0 and found:
                shutil.copytree(found.parent, folder / "pipeline")
                return
            failures.append(f"{route} ended with status {run.returncode}")
    raise ModelError(
        f"Could not fetch {_NAME} ({'; '.join(failures)}). While online, run "
        f"`python -m spacy download {_NAME}`, or pass a pipeline's folder with --parser."
    )


def _commands(prefix: Path) -> dict[str, list[str]]:
    commands = {}
    if client := next(filter(shutil.which, ("micromamba", "mamba", "conda")), None):
        commands[client] = [
            *(shutil.which(client) or client, "create", "--yes", "--prefix", str(prefix)),
            *("--no-deps", "--override-channels", "--channel", "conda-forge"),
            f"spacy-model-{_NAME}={_VERSION}",
        ]
    commands["spaCy"] = [
        *(sys.executable, "-m", "spacy", "download", f"{_NAME}-{_VERSION}", "--direct"),
        *("--no-deps", "--target", str(prefix)),
    ]
    return commands
