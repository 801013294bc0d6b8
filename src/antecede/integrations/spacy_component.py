"""The spaCy component. An entry point registers it, so `nlp.add_pipe("antecede")` just works."""

from functools import lru_cache
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span, Token

from antecede.core.document import Document
from antecede.core.errors import UsageError
from antecede.core.text import Text
from antecede.pipeline import DEFAULT_RESOLVER, Pipeline, load
from antecede.resolvers.constraints import Filter
from antecede.syntax.spacy_parser import read_doc

_REFERENTS, _CHAIN = "antecede.referents", "antecede_chain_"


def _referent(token: Token) -> Span | None:
    """For a split antecedent, the span runs from the first referent to the last."""
    place = token.doc.user_data.get(_REFERENTS, {}).get(str(token.idx))
    return token.doc.char_span(place[0], place[1], alignment_mode="expand") if place else None


def _register_extensions() -> None:
    # The values are plain lists and strings, which DocBin and worker processes can carry.
    for name in ("pronoun_links", "resolved_text"):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
    if not Token.has_extension("referent"):
        Token.set_extension("referent", getter=_referent)


@lru_cache(maxsize=4)
def _pipeline(resolver: str, filter: Filter | None, threads: int | None) -> Pipeline:
    """Kept outside the component, which therefore pickles as no more than its settings."""
    return load(resolver, filter=filter, threads=threads)


class Component:
    def __init__(
        self, resolver: str, filter: Filter | None, threads: int | None, min_probability: float
    ) -> None:
        self._settings, self._min_probability = (resolver, filter, threads), min_probability
        _pipeline(*self._settings)  # A wrong name fails now.
        _register_extensions()

    def __call__(self, doc: Doc) -> Doc:
        _register_extensions()
        if len(doc) and not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
            raise UsageError(
                "The antecede component needs a tagger and a parser before it. Add it to a "
                "pipeline that has them, such as spacy.load('en_core_web_sm')."
            )
        text = Text(doc.text)
        document = Document(text, list(read_doc(doc, text, None)) if len(doc) else [])
        result = _pipeline(*self._settings).resolve(document)
        doc._.pronoun_links = [link.to_dict() for link in result.links]
        doc._.resolved_text = result.rewrite(min_probability=self._min_probability)
        doc.user_data[_REFERENTS] = {
            str(link.pronoun.start): (link.referents[0].start, max(r.end for r in link.referents))
            for link in result.links
            if link.referents
        }
        for key in [key for key in doc.spans if key.startswith(_CHAIN)]:
            del doc.spans[key]
        for number, chain in enumerate(result.chains, 1):
            spans: list[Any] = [
                doc.char_span(s.start, s.end, alignment_mode="expand") for s in chain
            ]
            doc.spans[f"{_CHAIN}{number}"] = spans
        return doc


@Language.factory(
    "antecede",
    default_config={
        "resolver": DEFAULT_RESOLVER,
        "filter": None,
        "threads": None,
        "min_probability": 0.5,
    },
    requires=["token.tag", "token.dep", "token.head"],
    assigns=["doc._.pronoun_links", "doc._.resolved_text", "token._.referent", "doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    resolver: str,
    filter: Filter | None,
    threads: int | None,
    min_probability: float,
) -> Component:
    return Component(resolver, filter, threads, min_probability)
