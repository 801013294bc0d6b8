"""What the adapters have in common: one pipeline for equal settings, and resolving with it."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, Unpack, get_args
from urllib.parse import urlsplit

from antecede.core.cast import Cast
from antecede.core.edit_options import EditKeywords, EditOptions
from antecede.core.errors import InputError, UsageError
from antecede.core.resolution import Excerpt, Resolution
from antecede.filtering.marks import Filter
from antecede.formats.endings import FORMATS
from antecede.formats.files import ending_of
from antecede.formats.markup.reading import Markup, markup_of
from antecede.pipeline import DEFAULT_RESOLVER, Pipeline, cast_from, load, settled

#: A loader may have taken the markup out already, and its document still has the file's name.
_SIGNS = {"markdown": "", "html": r"</[A-Za-z]|<(?i:p|br|html)\b", "srt": "-->", "vtt": "-->"}


@lru_cache(maxsize=4)
def pipeline_for(
    resolver: str | Path,
    filter: Filter | None,
    threads: int | None,
    cast: Cast | None = None,
) -> Pipeline:
    """Kept outside an adapter, which therefore pickles as no more than its settings."""
    return load(resolver, filter=filter, threads=threads, cast=cast)


def checked_markup(markup: Markup | None) -> Markup | None:
    if markup not in (None, *get_args(Markup)):
        raise UsageError(f"There is no markup {markup!r}. Use markdown, html, srt or vtt.")
    return markup


def _markup_from(source: object, text: str) -> Markup | None:
    """By the ending of a document's path or address.

    >>> [_markup_from("https://example.org/a.html?b", text) for text in ("<p>Hi</p>", "Hi")]
    ['html', None]
    """
    name = str(source)
    with suppress(ValueError):
        name = urlsplit(name).path if "://" in name else name
    markup = markup_of(FORMATS.get(ending_of(Path(name)), "text"))
    return markup if markup and re.search(_SIGNS[markup], text) else None


@contextmanager
def naming(document: str) -> Iterator[None]:
    """An error says which document it is about."""
    try:
        yield
    except (InputError, UsageError) as error:
        raise type(error)(f"{document}: {error}") from None


def chunk_metadata(metadata: Mapping[str, Any], excerpt: Excerpt) -> dict[str, Any]:
    added = {"original": excerpt.source.text, "entities": list(excerpt.entities)}
    if taken := sorted(added.keys() & metadata.keys()):
        raise InputError(f"Its metadata has {taken[0]!r}, which a chunk needs. Rename that key.")
    return {**metadata, **added}


class Adapter:
    """A wrong name, option or cast list fails here, before any document is read."""

    def __init__(
        self,
        resolver: str | Path = DEFAULT_RESOLVER,
        *,
        markup: Markup | Literal["text"] | None = None,
        filter: Filter | None = None,
        threads: int | None = None,
        cast: str | os.PathLike[str] | None = None,
        **options: Unpack[EditKeywords],
    ) -> None:
        self._loading = (resolver, filter, threads, cast_from(cast))
        self._markup = markup if markup == "text" else checked_markup(markup)
        self._options = settled(pipeline_for(*self._loading), EditOptions(**options)).keywords()

    def _resolve(self, text: str, source: object) -> Resolution:
        markup = markup_of(self._markup) if self._markup else _markup_from(source, text)
        return pipeline_for(*self._loading).resolve(text, markup=markup)
