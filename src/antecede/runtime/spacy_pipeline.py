"""Find spaCy's English pipeline, or fetch it. It is not on PyPI, so pip cannot bring it."""

import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

from antecede.core.errors import ModelError
from antecede.runtime.cache import cached
from antecede.runtime.downloads import announce_download
from antecede.runtime.extras import from_extra

SMALL_PIPELINE = "en_core_web_sm"
_RELEASE = f"{SMALL_PIPELINE}-3.8.0"
_CHANNEL = "https://conda.anaconda.org/conda-forge/noarch"
_PACKAGE = f"spacy-model-{_RELEASE}-pyhd8ed1ab_0.conda"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def default_pipeline() -> str | Path:
    """What to give `spacy.load`: the installed package, or else the copy in our cache.

    >>> import spacy
    >>> spacy.load(default_pipeline()).meta["name"]
    'core_web_sm'
    """
    return SMALL_PIPELINE if find_spec(SMALL_PIPELINE) else cached(_RELEASE, _fetch) / "pipeline"


def _fetch(folder: Path) -> None:
    with from_extra("spacy"):
        from conda_package_streaming.extract import extract
        from pooch import retrieve

    announce_download(f"spaCy's {SMALL_PIPELINE}", 13)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        try:
            package = retrieve(f"{_CHANNEL}/{_PACKAGE}", _SHA256, _PACKAGE, scratch)
        except (OSError, ValueError) as error:  # The second is for another hash.
            raise ModelError(
                f"Could not download {SMALL_PIPELINE} from conda-forge ({error}). Try again, or "
                f"install it with `python -m spacy download {SMALL_PIPELINE}`."
            ) from error
        extract(package, scratch)
        shutil.move(Path(scratch, "site-packages", SMALL_PIPELINE, _RELEASE), folder / "pipeline")
