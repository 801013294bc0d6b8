"""`load` and `Pipeline`, and the one table from names to resolvers."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, get_args, overload

from antecede.assembly import assemble
from antecede.core.document import Document
from antecede.core.errors import InputError, UsageError
from antecede.core.mention import Kind, Passage, mentions_in
from antecede.core.resolution import Choice, NounPhrase, Resolution
from antecede.core.text import Span, Text, is_missing
from antecede.english.mentions import passages_from, read_passages
from antecede.english.nonreferring import attributes_of
from antecede.english.options import Place, pose
from antecede.formats.markup.reading import Markup, chosen_markup, read_text
from antecede.resolvers.base import Reading, Resolver
from antecede.resolvers.constraints import Filter, mark_under
from antecede.resolvers.rules.baselines import CombinedResolver, RandomResolver
from antecede.resolvers.rules.centering import CenteringResolver, bfp, cot
from antecede.resolvers.rules.hobbs import HOBBS
from antecede.resolvers.rules.lrc import LRC
from antecede.resolvers.rules.search import MOST_RECENT, SearchResolver
from antecede.resolvers.rules.sieve import SieveResolver
from antecede.runtime.folder import SHIPPED
from antecede.syntax.parser import Parser
from antecede.syntax.spacy_parser import SpacyParser

DEFAULT_RESOLVER = "standard"
DEFAULT_CHOOSER = "accurate"


def _model(folder: Path, filter: Filter | None, threads: int) -> Resolver:
    from antecede.resolvers.loading import open_model

    return open_model(folder, filter or "off", threads)


def _combined(filter: Filter | None, _: int) -> Resolver:
    from antecede.resolvers.loading import open_baseline_ranker

    ranker = open_baseline_ranker(SHIPPED / "baseline-ranker", filter or "off")
    return CombinedResolver(ranker, filter or "off")


#: Each takes the filter, if one was asked for, and the number of threads, or 0 for all.
RESOLVERS: dict[str, Callable[[Filter | None, int], Resolver]] = {
    **{n: partial(_model, SHIPPED / n) for n in ("standard", "accurate", "fast", "knowledge")},
    "hobbs": lambda filter, _: SearchResolver(HOBBS, filter or "extended"),
    "lrc": lambda filter, _: SearchResolver(LRC, filter or "extended"),
    "most-recent": lambda filter, _: SearchResolver(MOST_RECENT, filter or "extended"),
    "bfp": lambda filter, _: CenteringResolver(bfp, filter or "extended"),
    "cot": lambda filter, _: CenteringResolver(cot, filter or "extended"),
    "random": lambda filter, _: RandomResolver(filter or "off"),
    "sieve": lambda filter, _: SieveResolver(filter or "off"),
    "baseline-ranker": partial(_model, SHIPPED / "baseline-ranker"),
    "combined": _combined,
}


def make_resolver(name: str, filter: Filter | None = None, threads: int = 0) -> Resolver:
    if name in RESOLVERS:
        return RESOLVERS[name](filter, threads)
    if name and os.path.isdir(name):
        return _model(Path(name), filter, threads)
    raise UsageError(
        f"There is no resolver {name!r}. Use one of {', '.join(RESOLVERS)}, "
        "or a folder that `antecede train` wrote."
    )


class Pipeline:
    """A parser and a resolver. Get one from `load`, and keep it: models load on first use."""

    def __init__(self, name: str, resolver: Resolver, parser: Parser, filter: Filter) -> None:
        self.name = name
        self._resolver, self._parser, self._filter = resolver, parser, filter
        self._recipe: Callable[[], Pipeline] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle as the call of `load` that gave this. The models load again on first use."""
        if self._recipe is None:
            raise UsageError("Only a pipeline from `load` can be pickled.")
        return self._recipe, (), {"name": self.name}

    def resolve(
        self,
        text: str | Document,
        *,
        explain: bool = False,
        markdown: bool = False,
        markup: Markup | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Resolution:
        """Say what each third-person pronoun of a text refers to.

        With `markup`, only the prose is read; `markdown=True` is `markup="markdown"`. `progress`
        is called now and then with the share of the text that has been read.

        >>> link = load("lrc").resolve("Mara sold the kiln because it had cracked.").links[0]
        >>> link.pronoun.text, link.referents[0].text
        ('it', 'the kiln')
        """
        content, passages = self._read(text, chosen_markup(markup, markdown))
        marks: list[tuple[Span, str]] = []

        def watched() -> Iterator[Passage]:
            for passage in passages:
                for mention in mentions_in([passage]):
                    if mark := mark_under(self._filter, mention):
                        marks.append((content.span(mention.start, mention.end), mark))
                yield passage
                if progress is not None:
                    progress(passage[-1].sentence.tokens[-1].end / len(content.clean))

        answers = self._resolver.resolve(Reading(content, watched()))
        return assemble(content, self.name, answers, marks, explain=explain)

    @overload
    def resolve_many(
        self,
        texts: Iterable[str],
        *,
        explain: bool = ...,
        markdown: bool = ...,
        markup: Markup | None = ...,
    ) -> Iterator[Resolution]: ...

    @overload
    def resolve_many(
        self,
        texts: Iterable[str | float | None],
        *,
        explain: bool = ...,
        markdown: bool = ...,
        markup: Markup | None = ...,
    ) -> Iterator[Resolution | None]: ...

    def resolve_many(
        self,
        texts: Iterable[Any],
        *,
        explain: bool = False,
        markdown: bool = False,
        markup: Markup | None = None,
    ) -> Iterator[Resolution | None]:
        """Resolve texts lazily and in order. A missing cell, such as None or NaN, gives None.

        >>> [r and r.rewrite() for r in load("lrc").resolve_many(["Ana said she won.", None])]
        ['Ana said Ana won.', None]
        """
        if isinstance(texts, str):
            raise InputError("resolve_many takes several texts. For one, call resolve.")

        def one(position: int, text: Any) -> Resolution | None:
            if is_missing(text):
                return None
            try:
                return self.resolve(text, explain=explain, markdown=markdown, markup=markup)
            except InputError as error:
                raise InputError(f"texts[{position}]: {error}") from None

        return (one(position, text) for position, text in enumerate(texts))

    def choose(
        self,
        text: str | Document,
        pronoun: Place,
        candidates: Sequence[Place],
        *,
        explain: bool = False,
    ) -> Choice:
        """Say which candidate a pronoun refers to. Each is its words, or its (start, end).

        >>> load("lrc").choose("Ana met Tom, and she waved.", (17, 20), ["Tom", "Ana"]).index
        1
        """
        question = pose(text.text if isinstance(text, Document) else text, pronoun, candidates)

        def read(content: Text) -> Iterator[Passage]:
            if isinstance(text, Document) and content is text.text:
                return read_passages(content, text.sentences)
            return passages_from(self._parser)(content)

        verdict = self._resolver.choose(question, read)
        scores = [None if score is None else round(score, 9) for score in verdict.scores]
        best = max((score for score in scores if score is not None), default=None)
        return Choice(
            self.name,
            scores.index(best) if best is not None and scores.count(best) == 1 else None,
            tuple(score or 0.0 for score in scores) if verdict.calibrated else None,
            tuple(option.words for option in question.options),
            {"scores": scores, "notes": dict(verdict.notes)} if explain else None,
        )

    def noun_phrases(
        self, text: str | Document, *, markdown: bool = False, markup: Markup | None = None
    ) -> list[NounPhrase]:
        """List a text's noun phrases, other than pronouns, as the filter sees them.

        >>> [(p.span.text, p.mark) for p in load("lrc").noun_phrases("Carol is a pilot.")]
        [('Carol', None), ('a pilot', 'indefinite, predicate')]
        """
        content, passages = self._read(text, chosen_markup(markup, markdown))
        return [
            NounPhrase(
                content.span(mention.start, mention.end),
                asdict(attributes_of(mention)),
                mark_under(self._filter, mention) or None,
            )
            for mention in mentions_in(passages)
            if mention.kind in (Kind.NAME, Kind.DESCRIPTION, Kind.GROUP)
        ]

    def parse(self, text: str, *, markdown: bool = False, markup: Markup | None = None) -> Document:
        """Parse a text once, to pass in its place to the other methods of any pipeline.

        >>> load("hobbs").resolve(load("lrc").parse("Ana said she won.")).rewrite()
        'Ana said Ana won.'
        """
        content = read_text(text, chosen_markup(markup, markdown))
        return Document(content, list(self._parser.parse(content)))

    def prepare(self) -> None:
        """Fetch and convert every model that this pipeline could need, so it can run offline."""
        self._parser.prepare()
        self._resolver.prepare()

    def _read(self, text: str | Document, markup: Markup | None) -> tuple[Text, Iterator[Passage]]:
        if isinstance(text, Document):
            return text.text, read_passages(text.text, text.sentences, text.mention_heads)
        content = read_text(text, markup)
        return content, passages_from(self._parser)(content)


def load(
    resolver: str | os.PathLike[str] = DEFAULT_RESOLVER,
    *,
    filter: Filter | None = None,
    parser: str | os.PathLike[str] | None = None,
    threads: int | None = None,
) -> Pipeline:
    """Give the pipeline for a resolver's name, or for a folder that `antecede train` wrote.

    `filter` sets which noun phrases a rule-based resolver excludes. `parser` is a spaCy
    pipeline's name or folder. `threads` limits the encoder, which by default uses every core.

    >>> load("hobbs", filter="paper").name
    'hobbs'
    """
    if filter is not None and filter not in get_args(Filter):
        raise UsageError(f"There is no filter {filter!r}. Use extended, paper or off.")
    if threads is not None and threads < 1:
        raise UsageError(f"threads is {threads}. Pass 1 or more.")
    name = os.fspath(resolver)
    # A path is a folder even if it is called "fast".
    place = name if isinstance(resolver, str) else os.path.join(".", name)
    chosen = make_resolver(place, filter, threads or 0)
    reader = SpacyParser(os.fspath(parser) if parser else None, entities=chosen.uses_named_entities)
    pipeline = Pipeline(name, chosen, reader, filter or "extended")
    anywhere = place if place in RESOLVERS else os.path.abspath(place)
    pipeline._recipe = partial(load, anywhere, filter=filter, parser=parser, threads=threads)
    return pipeline
