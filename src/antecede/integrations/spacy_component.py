"""The spaCy component. An entry point registers it, so `nlp.add_pipe("antecede")` just works."""

from collections.abc import Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from antecede.core.document import Document
from antecede.core.edit_options import DEFAULTS, EditKeywords, EditOptions, Names, Style, Unit
from antecede.core.errors import UsageError
from antecede.core.resolution import Resolution
from antecede.core.text import Text
from antecede.formats.annotated import Place
from antecede.integrations.shared import pipeline_for
from antecede.pipeline import DEFAULT_RESOLVER, cast_from, follows_entities, settled
from antecede.resolvers.constraints import Filter
from antecede.syntax.spacy_parser import read_doc

_CHAIN, _CLUSTER, _QUOTES = "antecede_chain_", "antecede_cluster_", "antecede_quotes"
_REFERENT, _SPEAKER = "antecede_referent", "antecede_speaker"
_RELEASED_REFERENTS = "antecede.referents"  # in a Doc that the first release saved


def _notes(doc: Doc) -> dict[Any, Any]:
    return doc.user_data  # Its keys are not only strings, whatever spaCy's types say.


def _note(doc: Doc, name: str, start: int, end: int | None, text: str, target: Place) -> None:
    """Note a stretch of the text on a token, or with an `end`, on a span.

    spaCy moves the keys of extensions in `as_doc` and `from_docs`, but not their values, so the
    value is a distance. It also keeps keys that it has cut off, so both texts are checked.
    """
    words = doc.char_span(*target, alignment_mode="expand")
    if words is not None:
        _notes(doc)["._.", name, start, end] = (text, words.start_char - start, words.text)


def _noted(doc: Doc, name: str, start: int, end: int | None, text: str) -> Span | None:
    own, distance, words = _notes(doc).get(("._.", name, start, end)) or (None, 0, "")
    if own != text or start + distance < 0:
        return None
    span = doc.char_span(start + distance, start + distance + len(words))
    return span if span is not None and span.text == words else None


def _referent(token: Token) -> Span | None:
    """For a split antecedent, the span runs from the first referent to the last."""
    doc = token.doc
    # Only the whole Doc, where these offsets hold, still has its links.
    if _RELEASED_REFERENTS in doc.user_data and doc._.pronoun_links:
        place = doc.user_data[_RELEASED_REFERENTS].get(str(token.idx))
        return doc.char_span(place[0], place[1], alignment_mode="expand") if place else None
    return _noted(doc, _REFERENT, token.idx, None, token.text)


def _speaker(quote: Span) -> Span | None:
    return _noted(quote.doc, _SPEAKER, quote.start_char, quote.end_char, quote.text)


def _register_extensions() -> None:
    # The values are plain lists and strings, which DocBin and worker processes can carry.
    for name in ("pronoun_links", "resolved_text"):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
    if not Token.has_extension("referent"):
        Token.set_extension("referent", getter=_referent)
    if not Span.has_extension("quote_speaker"):
        Span.set_extension("quote_speaker", getter=_speaker)


def _forget(doc: Doc) -> None:
    """Drop what an earlier run of the component left."""
    for key in list(notes := _notes(doc)):
        if key == _RELEASED_REFERENTS or (
            isinstance(key, tuple) and {_REFERENT, _SPEAKER} & {*key}
        ):
            del notes[key]
    for name in [name for name in doc.spans if name.startswith((_CHAIN, _CLUSTER))]:
        del doc.spans[name]


def _annotate(doc: Doc, result: Resolution) -> None:
    def words(span: Any, label: str | None = None) -> Any:
        return doc.char_span(span.start, span.end, label or 0, alignment_mode="expand")

    tokens = {token.idx: token.text for token in doc}
    for link in result.links:
        if link.referents and (start := link.pronoun.start) in tokens:
            place = (link.referents[0].start, max(r.end for r in link.referents))
            _note(doc, _REFERENT, start, None, tokens[start], place)
    for number, chain in enumerate(result.chains, 1):
        doc.spans[f"{_CHAIN}{number}"] = [words(mention) for mention in chain]
    for number, cluster in enumerate(result.clusters, 1):
        doc.spans[f"{_CLUSTER}{number}"] = [words(m, cluster.kind) for m in cluster.mentions]
    doc.spans[_QUOTES] = spans = [words(quote.quote) for quote in result.quotes]
    for quote, span in zip(result.quotes, spans, strict=True):
        if who := quote.speaker:
            _note(doc, _SPEAKER, span.start_char, span.end_char, span.text, (who.start, who.end))


class Component:
    _options: EditKeywords = {}  # noqa: RUF012  # for one that the first release pickled

    def __init__(
        self,
        resolver: str,
        filter: Filter | None,
        threads: int | None,
        min_probability: float | None,
        cast: str | None = None,
        options: EditOptions = DEFAULTS,
    ) -> None:
        self._settings = (resolver, filter, threads, cast_from(cast))
        self._min_probability, self._options = min_probability, options.keywords()
        settled(pipeline_for(*self._settings), options)  # A wrong name or option fails now.
        _register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        _register_extensions()
        pipeline = pipeline_for(*self._settings)
        if len(doc) and doc.has_annotation("DEP") and doc.has_annotation("TAG"):
            text = Text(doc.text)
            result = pipeline.resolve(Document(text, list(read_doc(doc, text, None))))
        elif not len(doc) or follows_entities(pipeline):  # The reader has a parse of its own.
            result = pipeline.resolve(doc.text)
        else:
            raise UsageError(
                "The antecede component needs a tagger and a parser before it. Add it to a "
                "pipeline that has them, such as spacy.load('en_core_web_sm')."
            )
        options: EditKeywords = {**self._options, "min_probability": self._min_probability}
        doc._.pronoun_links = [link.to_dict() for link in result.links]
        doc._.resolved_text = result.rewrite(**options)
        _forget(doc)
        _annotate(doc, result)
        return doc


@Language.factory(
    "antecede",
    default_config={
        "resolver": DEFAULT_RESOLVER,
        "filter": None,
        "threads": None,
        "cast": None,
        **DEFAULTS.keywords(),
        "replace": ",".join(DEFAULTS.targets),
    },
    requires=["token.tag", "token.dep", "token.head"],
    assigns=[
        "doc._.pronoun_links",
        "doc._.resolved_text",
        "token._.referent",
        "span._.quote_speaker",
        "doc.spans",
    ],
)
def make_component(
    nlp: Language,
    name: str,
    resolver: str,
    filter: Filter | None,
    threads: int | None,
    min_probability: float | None,
    first_in: Unit | None = DEFAULTS.first_in,
    replace: Sequence[str] | str = DEFAULTS.replace,
    style: Style = DEFAULTS.style,
    keep_quotes: bool = DEFAULTS.keep_quotes,
    names: Names = DEFAULTS.names,
    cast: str | None = None,
) -> Component:
    options = EditOptions(min_probability, first_in, replace, style, keep_quotes, names)
    return Component(resolver, filter, threads, min_probability, cast, options)
