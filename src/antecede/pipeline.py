"""`load` and `Pipeline`, and the one table from names to resolvers."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, get_args

from antecede.assembly import assemble
from antecede.document import Document, Sentence
from antecede.english.mentions import read_passages
from antecede.english.options import Place, pose
from antecede.errors import InputError, UsageError
from antecede.formats.markdown import hidden_parts
from antecede.mention import Passage
from antecede.parsing import Parser
from antecede.resolution import Choice, Resolution
from antecede.resolvers.base import Reading, Resolver
from antecede.resolvers.constraints import Filter
from antecede.resolvers.hobbs import HOBBS
from antecede.resolvers.lrc import LRC
from antecede.resolvers.search import MOST_RECENT, SearchResolver
from antecede.text import Text

DEFAULT_RESOLVER = "lrc"
DEFAULT_CHOOSER = "lrc"


class _Settings(NamedTuple):
    filter: Filter | None
    threads: int


RESOLVERS: dict[str, Callable[[_Settings], Resolver]] = {
    "hobbs": lambda s: SearchResolver(HOBBS, s.filter or "extended"),
    "lrc": lambda s: SearchResolver(LRC, s.filter or "extended"),
    "most-recent": lambda s: SearchResolver(MOST_RECENT, s.filter or "extended"),
}


class Pipeline:
    """A parser and a resolver. Get one from `load`, and keep it: models load on first use."""

    def __init__(self, name: str, resolver: Resolver, parser: Parser) -> None:
        self.name = name
        self._resolver, self._parser = resolver, parser

    def resolve(
        self,
        text: str | Document,
        *,
        explain: bool = False,
        markdown: bool = False,
        progress: Callable[[float], None] | None = None,
    ) -> Resolution:
        """Say what each third-person pronoun of a text refers to.

        With `markdown`, code and link targets are left out. `progress` is called now and then
        with the share of the text that has been read.

        >>> link = load("lrc").resolve("Mara sold the kiln because it had cracked.").links[0]
        >>> link.pronoun.text, link.referents[0].text
        ('it', 'the kiln')
        """
        sentences: Iterable[Sentence]
        if isinstance(text, Document):
            content, sentences = text.text, text.sentences
        else:
            content = Text(text, hidden_parts(text) if markdown else ())
            sentences = self._parser.parse(content)
        passages = read_passages(content, sentences)
        if progress is not None:
            passages = _reporting(passages, len(content.clean), progress)
        answers = self._resolver.resolve(Reading(content, passages, explain))
        return assemble(content, self.name, answers, explain=explain)

    def resolve_many(
        self, texts: Iterable[str], *, explain: bool = False, markdown: bool = False
    ) -> Iterator[Resolution]:
        """Resolve texts lazily and in order. No result depends on its neighbours.

        >>> [r.rewrite() for r in load("lrc").resolve_many(["Ana said she won.", "It rained."])]
        ['Ana said Ana won.', 'It rained.']
        """
        if isinstance(texts, str):
            raise InputError("resolve_many takes several texts. For one, call resolve.")
        return (self.resolve(text, explain=explain, markdown=markdown) for text in texts)

    def choose(
        self, text: str, pronoun: Place, candidates: Sequence[Place], *, explain: bool = False
    ) -> Choice:
        """Say which candidate a pronoun refers to. Each is its words, or its (start, end).

        >>> load("lrc").choose("Ana met Tom, and she waved.", (17, 20), ["Tom", "Ana"]).index
        1
        """
        question = pose(text, pronoun, candidates)
        verdict = self._resolver.choose(
            question, lambda content: read_passages(content, self._parser.parse(content))
        )
        scores = [None if score is None else round(score, 6) for score in verdict.scores]
        best = max((score for score in scores if score is not None), default=None)
        return Choice(
            self.name,
            scores.index(best) if best is not None and scores.count(best) == 1 else None,
            tuple(score or 0.0 for score in scores) if verdict.calibrated else None,
            tuple(option.words for option in question.options),
            {"scores": scores, "notes": dict(verdict.notes)} if explain else None,
        )

    def prepare(self) -> None:
        """Fetch and convert every model that this pipeline could need, so it can run offline."""
        _ = self._parser.nlp
        self._resolver.prepare()


def _reporting(
    passages: Iterable[Passage], length: int, progress: Callable[[float], None]
) -> Iterator[Passage]:
    for passage in passages:
        yield passage
        progress(passage[-1].sentence.tokens[-1].end / length)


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
    name, settings = os.fspath(resolver), _Settings(filter, threads or 0)
    if name in RESOLVERS:
        chosen = RESOLVERS[name](settings)
    else:
        raise UsageError(
            f"There is no resolver {name!r}. Use one of {', '.join(RESOLVERS)}, "
            "or a folder that `antecede train` wrote."
        )
    pipeline = parser if parser is None or isinstance(parser, str) else Path(parser)
    return Pipeline(name, chosen, Parser(pipeline, entities=chosen.uses_named_entities))
