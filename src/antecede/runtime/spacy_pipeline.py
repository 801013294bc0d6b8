"""Find spaCy's English pipeline, or fetch it. It is not on PyPI, so pip cannot bring it."""

import logging
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from antecede.core.errors import ModelError
from antecede.runtime.cache import cached

logger = logging.getLogger("antecede")
_NAME, _VERSION = "en_core_web_sm", "3.8.0"


def default_pipeline() -> str | Path:
    """What to give `spacy.load`: the installed package, or else the copy in our cache.

    >>> import spacy
    >>> spacy.load(default_pipeline()).meta["name"]
    'core_web_sm'
    """
    return _NAME if find_spec(_NAME) else cached(f"{_NAME}-{_VERSION}", _fetch) / "pipeline"


def _fetch(folder: Path) -> None:
    logger.info("Fetching spaCy's English pipeline, %s (13 MB). This happens once.", _NAME)
    routes: dict[str, Callable[[Path], None]] = {"spaCy's releases": _from_release}
    if client := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        routes = {"conda-forge": lambda prefix: _from_conda(client, prefix), **routes}
    failures = []
    for name, route in routes.items():
        logger.info("Downloading from %s ...", name)
        with tempfile.TemporaryDirectory() as scratch:
            try:
                route(Path(scratch, "prefix"))
            except Exception as error:  # HTTP, TLS and zip errors have no common base.
                failures.append(f"{name}: {error}")
                continue
            if found := next(Path(scratch).rglob(f"{_NAME}-{_VERSION}/config.cfg"), None):
                shutil.copytree(found.parent, folder / "pipeline")
                return
            failures.append(f"{name}: the package has no pipeline")
    raise ModelError(
        f"Could not fetch {_NAME} ({'; '.join(failures)}). Try again while online, or unzip "
        f"{_wheel()} and pass its folder {_NAME}/{_NAME}-{_VERSION} with --parser."
    )


def _from_conda(client: str, prefix: Path) -> None:
    command = [client, "create", "--yes", "--prefix", str(prefix), "--no-deps"]
    command += ["--override-channels", "--channel", "conda-forge"]
    command += [f"spacy-model-{_NAME}={_VERSION}"]
    run = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
    )
    if run.returncode:
        raise OSError(" ".join(run.stderr.split())[-200:] or f"status {run.returncode}")


def _wheel() -> str:
    from spacy.about import __download_url__

    return f"{__download_url__}/{_NAME}-{_VERSION}/{_NAME}-{_VERSION}-py3-none-any.whl"


def _from_release(prefix: Path) -> None:
    """A wheel is a zip file, whose members have checksums, so this needs no installer."""
    from io import BytesIO
    from urllib.request import urlopen
    from zipfile import ZipFile

    with urlopen(_wheel(), timeout=60) as response, ZipFile(BytesIO(response.read())) as wheel:
        wheel.extractall(prefix)
