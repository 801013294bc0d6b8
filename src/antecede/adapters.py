"""What the adapters have in common: one pipeline for equal settings, and rewriting with it."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Unpack, get_args

from antecede.core.cast import Cast
from antecede.core.edit_options import EditKeywords, EditOptions
from antecede.core.errors import InputError, UsageError
from antecede.formats.markup.reading import Markup
from antecede.pipeline import DEFAULT_RESOLVER, Pipeline, cast_from, load, settled
from antecede.resolvers.constraints import Filter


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


class TextRewriter:
    """A wrong name, option or cast list fails here, before any document is read."""

    def __init__(
        self,
        resolver: str | Path = DEFAULT_RESOLVER,
        *,
        markup: Markup | None = None,
        filter: Filter | None = None,
        threads: int | None = None,
        cast: str | os.PathLike[str] | None = None,
        **options: Unpack[EditKeywords],
    ) -> None:
        self._loading = (resolver, filter, threads, cast_from(cast))
        self._markup = checked_markup(markup)
        self._options = settled(pipeline_for(*self._loading), EditOptions(**options))

    def _rewritten(self, text: str, name: str) -> str:
        try:
            result = pipeline_for(*self._loading).resolve(text, markup=self._markup)
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
        return result.rewrite(**self._options.keywords())
