"""`load` and `Pipeline`: a parser and a resolver behind the public methods."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from functools import partial
from itertools import accumulate, starmap
from pathlib import Path
from typing import Any, Unpack, get_args, overload

from antecede.assembly import assemble
from antecede.catalogue import RESOLVERS, make_parser, make_resolver
from antecede.core.cast import Cast, Character, fitted, rules_out
from antecede.core.document import Document
from antecede.core.edit_options import EditKeywords, EditOptions
from antecede.core.errors import InputError, UsageError
from antecede.core.mention import Kind, Passage, mentions_in
from antecede.core.resolution import Choice, Excerpt, NounPhrase, Resolution
from antecede.core.text import Span, Text, is_missing
from antecede.english.mentions import passages_from, read_passages
from antecede.filtering.marks import Filter, mark_under
from antecede.filtering.published import attributes_of
from antecede.formats.cast_check import CastCheck
from antecede.formats.cast_list import read_cast
from antecede.formats.conversation import messages_of
from antecede.formats.markup.reading import Markup, read_text
from antecede.resolvers.base import Request, Resolver
from antecede.resolvers.questions import Place, pose
from antecede.runtime.garbage import collecting_seldom
from antecede.syntax.parser import Parser

DEFAULT_RESOLVER = "standard"
DEFAULT_CHOOSER = "accurate"


class Pipeline:
    """A parser and a resolver. Get one from `load`, and keep it: models load on first use."""

    def __init__(
        self, name: str, resolver: Resolver, parser: Parser, filter: Filter, cast: Cast = ()
    ) -> None:
        self.name, self._cast = name, cast
        self._resolver, self._parser, self._filter = resolver, parser, filter
        self._cast_check = CastCheck()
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
        markup: Markup | None = None,
        progress: Callable[[float], None] | None = None,
    ) -> Resolution:
        """Say what each third-person pronoun of a text refers to.

        With `markup`, only the prose is read. `progress`
        is called now and then with the share of the text that has been read.

        >>> link = load("lrc").resolve("Mara sold the kiln because it had cracked.").links[0]
        >>> link.pronoun.text, link.referents[0].text
        ('it', 'the kiln')
        """
        given = text if isinstance(text, Document) else None
        content = text.text if isinstance(text, Document) else read_text(text, markup)
        return self._resolve(Request(content, explain=explain), given, progress)

    @collecting_seldom()
    def _resolve(
        self,
        request: Request,
        given: Document | None,
        progress: Callable[[float], None] | None,
        turns: Sequence[tuple[int, str]] = (),
    ) -> Resolution:
        content, explain, show = request.text, request.explain, request.watch
        marks: list[tuple[Span, str]] = []

        def note_marks(passage: Passage) -> None:
            if show is not None:
                show(passage)
            for mention in mentions_in([passage]):
                if mark := mark_under(self._filter, mention):
                    marks.append((content.span(mention.start, mention.end), mark))

        resolver = self._resolver
        cast, too_common = fitted(self._cast, content.clean)
        request = replace(request, cast=cast, watch=note_marks if explain else show)
        if progress is not None:
            request = replace(request, progress=lambda at: progress(at / len(content.clean)))
        if given is not None:
            heads, speakers = given.mention_heads, given.speakers
            request = replace(
                request, sentences=given.sentences, mention_heads=heads, speakers=speakers
            )
        else:
            request = replace(request, sentences=self._parser.parse(content))
        findings = resolver.findings(request)
        least = (resolver.question_bar if turns else None) or resolver.min_probability
        self._cast_check.note(findings.unmatched, too_common)
        return assemble(
            content,
            self.name,
            findings,
            marks,
            min_probability=least,
            explain=explain,
            turns=turns,
            cast=self._cast,
        )

    @overload
    def resolve_many(
        self,
        texts: Iterable[str],
        *,
        explain: bool = ...,
        markup: Markup | None = ...,
    ) -> Iterator[Resolution]: ...

    @overload
    def resolve_many(
        self,
        texts: Iterable[str | float | None],
        *,
        explain: bool = ...,
        markup: Markup | None = ...,
    ) -> Iterator[Resolution | None]: ...

    def resolve_many(
        self,
        texts: Iterable[Any],
        *,
        explain: bool = False,
        markup: Markup | None = None,
    ) -> Iterator[Resolution | None]:
        """Resolve texts lazily and in order. A missing cell, such as None or NaN, gives None.

        >>> [r and r.rewrite() for r in load("lrc").resolve_many(["Ana said she won.", None])]
        ['Ana said Ana won.', None]
        """
        if isinstance(texts, str):
            raise InputError("resolve_many takes several texts. For one, call resolve.")
        if isinstance(texts, Mapping) or hasattr(texts, "columns"):  # It would give their keys.
            raise InputError('resolve_many takes one column, such as table["text"], not a table.')

        def one(position: int, text: Any) -> Resolution | None:
            if is_missing(text):
                return None
            try:
                return self.resolve(text, explain=explain, markup=markup)
            except InputError as error:
                raise InputError(f"texts[{position}]: {error}") from None

        def results(numbered: Iterable[tuple[int, Any]]) -> Iterator[Resolution | None]:
            with as_one_work(self):
                yield from starmap(one, numbered)

        return results(enumerate(texts))

    def last_turn(self, turns: Iterable[Any], **options: Unpack[EditKeywords]) -> Excerpt:
        """A conversation's last turn, edited to stand alone. Offsets count into that turn.

        Each turn is a string, a (role, text) pair or a message. `options` are those of `rewrite`.

        >>> load("lrc").last_turn(["Hello.", "How much does it cost?"]).unresolved
        (Span(start=14, end=16, text='it'),)
        """
        if follows_entities(self):
            options.setdefault("replace", ("pronouns", "descriptions"))
        messages = messages_of(turns)
        text = read_text("\n\n".join(message.text for message in messages))
        starts = list(accumulate((len(message.text) + 2 for message in messages[:-1]), initial=0))
        roles = [(text.clean_offset(at), m.role) for at, m in zip(starts, messages, strict=True)]
        result = self._resolve(Request(text, speakers=roles), None, None, turns=roles)
        return result.excerpt(starts[-1], len(text.source), **options)._on_its_own()

    def standalone(self, turns: Iterable[Any], **options: Unpack[EditKeywords]) -> str:
        """The text of `last_turn`.

        >>> load("lrc").standalone(["I like the Piccola.", "How much does it cost?"])
        'How much does the Piccola cost?'
        """
        return self.last_turn(turns, **options).text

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
        word = question.text.clean[slice(*question.pronoun)]
        barred = [rules_out(self._cast, option.words, word) for option in question.options]
        if any(barred):
            verdict = verdict.without(barred)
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
        self, text: str | Document, *, markup: Markup | None = None
    ) -> list[NounPhrase]:
        """List a text's noun phrases, other than pronouns, as the filter sees them.

        >>> [(p.span.text, p.mark) for p in load("lrc").noun_phrases("Carol is a pilot.")]
        [('Carol', None), ('a pilot', 'indefinite, predicate')]
        """
        content, passages = self._read(text, markup)
        return [
            NounPhrase(
                content.span(mention.start, mention.end),
                asdict(attributes_of(mention)),
                mark_under(self._filter, mention) or None,
            )
            for mention in mentions_in(passages)
            if mention.kind in (Kind.NAME, Kind.DESCRIPTION, Kind.GROUP)
        ]

    def parse(self, text: str, *, markup: Markup | None = None) -> Document:
        """Parse a text once, to pass in its place to the other methods of any pipeline.

        >>> load("hobbs").resolve(load("lrc").parse("Ana said she won.")).rewrite()
        'Ana said Ana won.'
        """
        content = read_text(text, markup)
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


def settled(pipeline: Pipeline, options: EditOptions) -> EditOptions:
    """The options with the resolver's own threshold, unless they have one. Those that it cannot
    follow are refused here, before any text is read.
    """
    if others := [target for target in options.targets if target != "pronouns"]:
        require_entities(pipeline, f"To replace {' and '.join(others)}")
    return replace(options, min_probability=options.threshold(pipeline._resolver.min_probability))


def as_one_work(pipeline: Pipeline) -> AbstractContextManager[None]:
    """Within this, a name of the cast list is missed only if none of the texts has it."""
    return pipeline._cast_check.at_the_end()


def follows_entities(pipeline: Pipeline) -> bool:
    """Say whether it has descriptions, speakers and kinds, and not only pronouns."""
    return pipeline._resolver.takes_a_cast


def require_entities(pipeline: Pipeline, purpose: str) -> None:
    if not follows_entities(pipeline):
        message = f"{pipeline.name} follows only pronouns. {purpose}, use standard or fast."
        raise UsageError(message)


def cast_from(cast: str | os.PathLike[str] | Cast | None) -> tuple[Character, ...] | None:
    """Read a cast list, unless it has been read."""
    if isinstance(cast, str | os.PathLike):
        return tuple(read_cast(Path(cast)))
    if cast is None:
        return None
    if isinstance(cast, tuple) and all(isinstance(one, Character) for one in cast):
        return cast
    raise UsageError(f"cast is {cast!r:.40}. Pass the path of a CSV file.")


def load(
    resolver: str | os.PathLike[str] = DEFAULT_RESOLVER,
    *,
    filter: Filter | None = None,
    parser: str | os.PathLike[str] | None = None,
    threads: int | None = None,
    cast: str | os.PathLike[str] | Cast | None = None,
) -> Pipeline:
    """Give the pipeline for a resolver's name, or for a folder that `antecede train` wrote.

    `filter` sets which noun phrases a rule-based resolver excludes. `parser` is "reader",
    for that of `standard`, or a spaCy pipeline's name or folder. `threads` limits the encoder,
    which by default uses every core. `cast` is a CSV file that says which names are one entity.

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
    if cast is not None and not chosen.takes_a_cast:
        raise UsageError(f"{name} takes no cast list. Use standard or fast.")
    # A path is a folder even if it is called "reader".
    wanted = parser if isinstance(parser, str) else parser and os.path.join(".", parser)
    syntax = None if wanted else chosen.parser
    syntax = syntax or make_parser(wanted or None, threads=threads or 0)
    characters = cast_from(cast)
    pipeline = Pipeline(name, chosen, syntax, filter or "extended", characters or ())
    anywhere = place if place in RESOLVERS else os.path.abspath(place)
    pipeline._recipe = partial(
        load,
        anywhere,
        filter=filter,
        parser=parser,
        threads=threads,
        cast=characters,
    )
    return pipeline
