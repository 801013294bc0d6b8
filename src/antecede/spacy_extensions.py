"""A result as extensions of spaCy's Doc, Span and Token.

They are kept in `doc.user_data` by character, as plain values that DocBin and worker processes can
carry. `doc.spans` would not do: merging tokens shifts its spans, and `Doc.from_docs` joins the
groups of unrelated documents.

spaCy moves an extension's key in `as_doc` and `from_docs`, but not its value, so a value holds
distances from the key. It also keeps keys that it has cut off, so the text is checked on reading.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any
from zlib import crc32

from spacy.tokens import Doc, Span, Token

from antecede.core.resolution import Resolution
from antecede.core.text import Span as Stretch

_REFERENT, _SPEAKER, _GROUPS = "antecede_referent", "antecede_speaker", "antecede_groups"
_RELEASED_REFERENTS = "antecede.referents"  # in a Doc that the first release saved


def register_extensions() -> None:
    extensions: list[tuple[Any, str, dict[str, Any]]] = [
        (Doc, "pronoun_links", {"default": None}),
        (Doc, "resolved_text", {"default": None}),
        (Doc, "antecede_chains", {"getter": partial(_groups, "chains")}),
        (Doc, "antecede_clusters", {"getter": partial(_groups, "clusters")}),
        (Doc, "antecede_quotes", {"getter": _quotes}),
        (Token, "referent", {"getter": _referent}),
        (Span, "quote_speaker", {"getter": _speaker}),
    ]
    for owner, name, definition in extensions:
        if not owner.has_extension(name):
            owner.set_extension(name, **definition)


def annotate(doc: Doc, result: Resolution) -> None:
    """This replaces what an earlier run left."""
    notes, source = _notes(doc), result.text
    notes.pop(_RELEASED_REFERENTS, None)
    for key in list(_keys(doc, _REFERENT, _SPEAKER, _GROUPS)):
        del notes[key]
    for link in result.links:
        if link.referents and (pronoun := _span(doc, link.pronoun.start, link.pronoun.text)):
            start, end = link.referents[0].start, max(r.end for r in link.referents)
            token = pronoun[0]
            note = (token.text, start - token.idx, source[start:end])
            notes["._.", _REFERENT, token.idx, None] = note
    for quote in result.quotes:
        if quote.speaker and (span := _span(doc, quote.quote.start, quote.quote.text)):
            note = (span.text, quote.speaker.start - span.start_char, quote.speaker.text)
            notes["._.", _SPEAKER, span.start_char, span.end_char] = note
    # With the checksum in its name, no piece of another document can take this key.
    name = f"{_GROUPS}_{crc32(source.encode(errors='replace'))}"
    notes["._.", name, 0, None] = {
        "chains": [_plain(chain) for chain in result.chains],
        "clusters": [_plain(cluster.mentions, cluster.kind) for cluster in result.clusters],
        "quotes": [_plain([quote.quote]) for quote in result.quotes],
    }


def _plain(stretches: Sequence[Stretch], label: str | None = None) -> list[tuple[int, str, str]]:
    return [(stretch.start, stretch.text, label or "") for stretch in stretches]


def _notes(doc: Doc) -> dict[Any, Any]:
    return doc.user_data  # Its keys are not only strings, whatever spaCy's types say.


def _keys(doc: Doc, *prefixes: str) -> Iterator[tuple[Any, ...]]:
    for key in _notes(doc):
        if isinstance(key, tuple) and key[:1] == ("._.",) and key[1].startswith(prefixes):
            yield key


def _span(doc: Doc, start: int, text: str, label: str = "") -> Span | None:
    """The tokens that hold this text, if it is at this place."""
    if start < 0:
        return None
    span = doc.char_span(start, start + len(text), label, alignment_mode="expand")
    return span if span and span.text.startswith(text, start - span.start_char) else None


def _target(doc: Doc, name: str, start: int, end: int | None, text: str) -> Span | None:
    own, distance, words = _notes(doc).get(("._.", name, start, end)) or (None, 0, "")
    return _span(doc, start + distance, words) if own == text else None


def _referent(token: Token) -> Span | None:
    """For a split antecedent, the span runs from the first referent to the last."""
    doc = token.doc
    # Only the whole Doc, where these offsets hold, still has its links.
    if _RELEASED_REFERENTS in doc.user_data and doc._.pronoun_links:
        place = doc.user_data[_RELEASED_REFERENTS].get(str(token.idx))
        return doc.char_span(place[0], place[1], alignment_mode="expand") if place else None
    return _target(doc, _REFERENT, token.idx, None, token.text)


def _speaker(quote: Span) -> Span | None:
    return _target(quote.doc, _SPEAKER, quote.start_char, quote.end_char, quote.text)


def _groups(kind: str, doc: Doc) -> list[list[Span]]:
    """A joined Doc has a note for each of its parts. A piece of one has the groups within it."""
    groups = []
    for key in sorted(_keys(doc, _GROUPS), key=lambda key: key[2]):
        for noted in _notes(doc)[key][kind]:
            found = (_span(doc, key[2] + start, text, label) for start, text, label in noted)
            spans = [span for span in found if span]
            if len(spans) >= min(2, len(noted)):
                groups.append(spans)
    return groups


def _quotes(doc: Doc) -> list[Span]:
    return [quote for (quote,) in _groups("quotes", doc)]
