"""Find spaCy's English pipeline, or fetch it. It is not on PyPI, so pip cannot bring it."""

import shutil
import tempfile
from importlib.util import find_spec
from pathlib import Path

from antecede.core.errors import ModelError
from antecede.runtime.cache import cached, is_cached
from antecede.runtime.downloads import announce_download
from antecede.runtime.extras import from_extra

_NAME = "en_core_web_sm"
_RELEASE = f"{_NAME}-3.8.0"
_CHANNEL = "https://conda.anaconda.org/conda-forge/noarch"
_PACKAGE = f"spacy-model-{_RELEASE}-pyhd8ed1ab_0.conda"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def default_pipeline() -> str | Path:
    """What to give `spacy.load`: the installed package, or else the copy in our cache.

    >>> import spacy
    >>> spacy.load(default_pipeline()).meta["name"]
    'core_web_sm'
    """
    return _NAME if find_spec(_NAME) else cached(_RELEASE, _fetch) / "pipeline"


def has_default_pipeline() -> bool:
    return bool(find_spec(_NAME)) or is_cached(_RELEASE)


def _fetch(folder: Path) -> None:
    with from_extra("spacy"):
        from conda_package_streaming.extract import extract
        from pooch import retrieve

    announce_download(f"spaCy's {_NAME}", 13)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        try:
            package = retrieve(f"{_CHANNEL}/{_PACKAGE}", _SHA256, _PACKAGE, scratch)
        except (OSError, ValueError) as error:  # The second is for another hash.
            raise ModelError(
                f"Could not download {_NAME} from conda-forge ({error}). Try again, or install it "
                f"with `python -m spacy download {_NAME}`."
            ) from error
        extract(package, scratch)
        shutil.move(Path(scratch, "site-packages", _NAME, _RELEASE), folder / "pipeline")
