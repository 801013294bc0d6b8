"""Parse a text with spaCy, a few thousand characters at a time."""

import re
import threading
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from antecede.core.document import Sentence, Token
from antecede.core.errors import ModelError
from antecede.core.text import Text
from antecede.runtime.extras import from_extra
from antecede.runtime.lexicon import is_mostly_a_name
from antecede.runtime.spacy_pipeline import SMALL_PIPELINE, default_pipeline
from antecede.syntax.projection import project

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# spaCy needs some 4 KB of memory for each character that it holds.
_CHUNK = 5000
_PARAGRAPH = re.compile(r"[^\s][^\n]*")
_SENTENCE_END = re.compile(r"(?<![A-Z][a-z])(?<!Mrs)(?<![A-Z])[.!?][\"')]* (?=[\"'(]*[A-Z])")
# Its tokenizer takes quadratic time on a stretch without spaces.
_UNBROKEN = re.compile(r"(?<!\S)\S{100,}")
# It also leaves "Well--he's" or "it----" in one piece, and so hides the pronoun.
_DASH_EDGE = re.compile(r"(?<=[^\s—-])(?=--|—)|(?:(?<=--)|(?<=—))(?=[^\s—-])")
# So it does "👍🏽He", and any emoji that is newer than its tables.
_EMOJI = "\u20e3\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\U000e0020-\U000e007f"
_EMOJI_EDGE = re.compile(rf"(?<=[^\s{_EMOJI}])(?=[{_EMOJI}])|(?<=[{_EMOJI}])(?=[^\s{_EMOJI}])")


class SpacyParser:
    """Loads its pipeline on first use. `entities` says whether to run the entity recogniser."""

    def __init__(self, name: str | Path = SMALL_PIPELINE, *, entities: bool = True) -> None:
        self._name, self._entities = name, entities
        self._nlp: Language | None = None
        self._lock = threading.RLock()  # A memory zone is not safe to share.

    @property
    def nlp(self) -> "Language":
        with self._lock:
            if self._nlp is None:
                self._nlp = _load(self._name, self._entities)
            return self._nlp

    def parse(self, text: Text) -> Iterator[Sentence]:
        for batch in _batches(text.clean):
            nlp = self.nlp
            with self._lock, nlp.memory_zone():  # Without one, the vocabulary only grows.
                docs = nlp.pipe(_tokenise(nlp, text.clean[start:end]) for start, end in batch)
                sentences = [
                    sentence
                    for doc, (start, _) in zip(docs, batch, strict=True)
                    for sentence in read_doc(doc, text, start)
                ]
            yield from sentences

    def prepare(self) -> None:
        _ = self.nlp


def _load(name: str | Path, entities: bool) -> "Language":
    with from_extra("spacy"):
        import spacy

    name = default_pipeline() if name == SMALL_PIPELINE else name
    try:
        nlp = spacy.load(name, exclude=["senter"] if entities else ["senter", "ner"])
    except (OSError, ValueError) as error:
        raise ModelError(
            f"Could not load the spaCy pipeline {str(name)!r}. Name an installed English "
            "pipeline or its folder, or leave the parser option out."
        ) from error
    if nlp.lang != "en" or not {"tagger", "parser"} <= set(nlp.pipe_names):
        raise ModelError(
            f"The spaCy pipeline {str(name)!r} has no English tagger and parser. "
            "Use one such as en_core_web_sm."
        )
    return nlp


def _batches(clean: str) -> Iterator[list[tuple[int, int]]]:
    """Paragraphs, or parts of long ones, in groups of about one chunk."""
    batch: list[tuple[int, int]] = []
    for paragraph in _PARAGRAPH.finditer(clean):
        start, stop = paragraph.span()
        while start < stop:
            end = (
                stop if stop - start <= _CHUNK else _cut(clean, start + _CHUNK // 2, start + _CHUNK)
            )
            if batch and end - batch[0][0] > _CHUNK:
                yield batch
                batch = []
            batch.append((start, end))
            start = end
    if batch:
        yield batch


def _cut(clean: str, earliest: int, latest: int) -> int:
    ends = [match.end() for match in _SENTENCE_END.finditer(clean, earliest, latest)]
    return ends[-1] if ends else clean.rfind(" ", earliest, latest) + 1 or latest


def _tokenise(nlp: "Language", paragraph: str) -> "Doc":
    cuts = [i for m in _UNBROKEN.finditer(paragraph) for i in range(m.start() + 80, m.end(), 80)]
    edges = (*_DASH_EDGE.finditer(paragraph), *_EMOJI_EDGE.finditer(paragraph))
    cuts = sorted({*cuts, *(match.start() for match in edges)})
    if not cuts:
        return nlp.make_doc(paragraph)
    from spacy.tokens import Doc

    docs = [nlp.make_doc(paragraph[a:b]) for a, b in pairwise([0, *cuts, len(paragraph)])]
    tokens = [token for doc in docs for token in doc]
    return Doc(nlp.vocab, [t.text for t in tokens], [bool(t.whitespace_) for t in tokens])


def read_doc(doc: "Doc", text: Text, offset: int | None) -> Iterator[Sentence]:
    """Read a parse of the clean text from `offset` on, or with None, of the whole source."""
    strings, clean = doc.vocab.strings, text.clean
    rows = doc.to_array(["IDX", "LENGTH", "LEMMA", "TAG", "ENT_TYPE", "DEP"]).tolist()
    heads = [i + step for i, step in enumerate(doc.to_array("HEAD").astype("int64").tolist())]
    for sentence in doc.sents:
        places: dict[int, tuple[int, int, int]] = {}
        for i in range(sentence.start, sentence.end):
            start, end = rows[i][0], rows[i][0] + rows[i][1]
            if offset is None:
                start, end = text.clean_offset(start), text.clean_offset(end)
            else:
                start, end = start + offset, end + offset
            if clean[start:end].strip():
                places[i] = (len(places), start, end)
        tokens = []
        for i, (position, start, end) in places.items():
            word, (_, _, lemma, tag, entity, relation) = clean[start:end], rows[i]
            lower = word.lower()
            head = places[heads[i]][0] if heads[i] != i and heads[i] in places else -1
            tokens.append(
                Token(
                    *(position, start, end, word, lower, strings[lemma].lower() or lower),
                    *(strings[tag], strings[entity], head, strings[relation]),
                )
            )
        yield from project(mend_tags(tokens))


def mend_tags(tokens: list[Token]) -> Sequence[Token]:
    """Correct two slips of the tagger that would garble a rewrite."""
    for token, following in zip(tokens, [*(t.tag for t in tokens[1:]), ""], strict=False):
        if token.lower == "her" and (token.tag == "PRP$") != (token.relation == "poss"):
            owns = following.startswith(("NN", "JJ", "CD"))
            tokens[token.position] = token._replace(tag="PRP$" if owns else "PRP")
        elif token.tag == "NN" and token.text.istitle() and is_mostly_a_name(token.lower):
            before = tokens[token.position - 1].tag if token.position else ""
            if before not in ("DT", "JJ", "PRP$"):  # "Grace put down the pen."
                tokens[token.position] = token._replace(tag="NNP")
    return tokens
