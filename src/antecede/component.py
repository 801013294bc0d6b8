"""The spaCy component. An entry point registers it, so `nlp.add_pipe("antecede")` just works."""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from antecede.adapters import checked_markup, pipeline_for
from antecede.core.cast import Cast, Character
from antecede.core.document import Document
from antecede.core.edit_options import DEFAULTS, EditOptions, Names, Style, Unit
from antecede.core.errors import InputError, UsageError
from antecede.core.resolution import Resolution
from antecede.core.text import Text
from antecede.filtering.marks import Filter
from antecede.formats.markup.reading import Markup
from antecede.pipeline import DEFAULT_RESOLVER, Pipeline, cast_from, follows_entities, settled
from antecede.runtime.extras import from_extra
from antecede.syntax.spacy_parser import read_doc

with from_extra("spacy"):
    from spacy.language import Language
    from spacy.tokens import Doc

    from antecede.spacy_extensions import annotate, register_extensions

logger = logging.getLogger("antecede")
_CAST_FILE = "cast.json"


class Component:
    """It pickles as no more than its settings."""

    def __init__(
        self,
        resolver: str,
        filter: Filter | None,
        threads: int | None,
        cast: str | None,
        markup: Markup | None,
        options: EditOptions,
    ) -> None:
        self._loading, self._markup = (resolver, filter, threads), checked_markup(markup)
        self._cast: Cast | str | None = cast
        # In `spacy.load` the file may be gone, and `from_disk` brings the list. Otherwise the
        # first text raises this error.
        with suppress(InputError):
            self._cast = cast_from(cast)
        self._options = options
        register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        register_extensions()  # A worker process has none yet.
        result = self._resolve(pipeline_for(*self._loading, cast_from(self._cast)), doc)
        doc._.pronoun_links = [link.to_dict() for link in result.links]
        doc._.resolved_text = result.rewrite(**self._options.keywords())
        annotate(doc, result)
        return doc

    def _resolve(self, pipeline: Pipeline, doc: Doc) -> Resolution:
        # The reader has a parse of its own, and the host's would take markup for prose.
        if follows_entities(pipeline) or self._markup or not len(doc):
            return pipeline.resolve(doc.text, markup=self._markup)
        if not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
            raise UsageError(
                "The antecede component needs a tagger and a parser before it. Add it to a "
                "pipeline that has them, such as spacy.load('en_core_web_sm')."
            )
        text = Text(doc.text)
        return pipeline.resolve(Document(text, list(read_doc(doc, text, None))))

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        """The cast list. All else is in the pipeline's config."""
        cast = cast_from(self._cast)
        return json.dumps(cast and [character._asdict() for character in cast]).encode()

    def from_bytes(self, content: bytes, *, exclude: Sequence[str] = ()) -> Self:
        if (rows := json.loads(content)) is not None:
            self._cast = tuple(Character(**row | {"names": tuple(row["names"])}) for row in rows)
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, _CAST_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> Self:
        saved = Path(path, _CAST_FILE)  # 0.1.0 saved none.
        return self.from_bytes(saved.read_bytes()) if saved.exists() else self


@Language.factory(
    "antecede",
    default_config={
        "resolver": DEFAULT_RESOLVER,
        "filter": None,
        "threads": None,
        "cast": None,
        "markup": None,
        **DEFAULTS.keywords(),
        "replace": ",".join(DEFAULTS.targets),
    },
    assigns=[
        "doc._.pronoun_links",
        "doc._.resolved_text",
        "doc._.antecede_chains",
        "doc._.antecede_clusters",
        "doc._.antecede_quotes",
        "token._.referent",
        "span._.quote_speaker",
    ],
)
def make_component(
    nlp: Language,
    name: str,
    resolver: str,
    filter: Filter | None,
    threads: int | None,
    cast: str | None,
    markup: Markup | None,
    min_probability: float | None,
    first_in: Unit | None,
    replace: Sequence[str] | str,
    style: Style,
    keep_quotes: bool,
    names: Names,
    device: Literal["cpu"] = "cpu",  # Pipelines that 0.1.0 saved have it in their config.
) -> Component:
    # A wrong name or option fails now, as does a cast list for a resolver that takes none.
    pipeline = pipeline_for(resolver, filter, threads, None if cast is None else ())
    # The first release saved 0.5 whatever the resolver.
    if min_probability == 0.5 and settled(pipeline, DEFAULTS).min_probability is None:
        logger.warning("%s gives no probabilities, so min_probability is not used.", resolver)
        min_probability = None
    options = EditOptions(min_probability, first_in, replace, style, keep_quotes, names)
    return Component(resolver, filter, threads, cast, markup, settled(pipeline, options))
