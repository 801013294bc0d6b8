"""The one table from names and kinds of model to resolvers. Each family is imported on use."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from antecede.core.errors import ModelError, UsageError
from antecede.filtering.marks import Filter
from antecede.resolvers.base import Resolver
from antecede.resolvers.rules.baselines import CombinedResolver, RandomResolver, RankingResolver
from antecede.resolvers.rules.centering import CenteringResolver, bfp, cot
from antecede.resolvers.rules.hobbs import HOBBS
from antecede.resolvers.rules.lrc import LRC
from antecede.resolvers.rules.search import MOST_RECENT, SearchResolver
from antecede.resolvers.rules.sieve import SieveResolver
from antecede.runtime.folder import MANIFEST, SHIPPED, ModelFolder, damaged, read_weights
from antecede.syntax.parser import Parser
from antecede.syntax.spacy_parser import SpacyParser

#: The shipped models that parse, by the parser's name.
_READERS = {None: "fast", "reader": "standard"}


class Setup(NamedTuple):
    filter: Filter | None = None  # if one was asked for
    threads: int = 0  # or 0 for all


def _reader(folder: ModelFolder, setup: Setup) -> Resolver:
    from antecede.resolvers.decoder.resolver import open_reader

    return open_reader(folder, setup.threads)


def _learned(folder: ModelFolder, setup: Setup) -> Resolver:
    from antecede.resolvers.stored.loading import open_learned

    return open_learned(folder, setup.threads)


def _cascade(folder: ModelFolder, setup: Setup) -> Resolver:
    from antecede.resolvers.stored.loading import open_cascade

    return open_cascade(folder, setup.threads)


def _knowledge(folder: ModelFolder, setup: Setup) -> Resolver:
    from antecede.resolvers.decoder.resolver import open_reader
    from antecede.resolvers.knowledge.ranker import Ranker
    from antecede.resolvers.knowledge.resolver import KnowledgeResolver, rerank
    from antecede.resolvers.knowledge.sources import Sources, base_of
    from antecede.resolvers.stored import knowledge, loading

    path, settings, threads = folder.path, folder.settings, setup.threads
    sources = Sources.open(path, settings, threads)
    ranker = Ranker(sources, read_weights(path), float(settings["sharpness"]))
    if (base := ModelFolder.open(base_of(path))).settings["kind"] == "reader":
        reader = open_reader(base, threads)
        reader.review = partial(rerank, ranker, reader.parser)
        return KnowledgeResolver(ranker, reader)
    trees = loading.open_learned(base, threads)
    trees.review = partial(knowledge.rerank, ranker)
    return KnowledgeResolver(ranker, trees)


def _ranking(folder: ModelFolder, setup: Setup) -> RankingResolver:
    from antecede.resolvers.knowledge.ranker import score
    from antecede.resolvers.rules.mention_features import one_hot

    weights = read_weights(folder.path)
    return RankingResolver(
        lambda mention, pronoun: score(weights, one_hot(mention, pronoun)), setup.filter or "off"
    )


#: By a manifest's `kind`. "fast", "standard" and "accurate" are those of format 1.
KINDS: dict[str, Callable[[ModelFolder, Setup], Resolver]] = {
    "reader": _reader,
    "reader-with-reasoner": _reader,
    "fast": _learned,
    "standard": _learned,
    "accurate": _cascade,
    "knowledge": _knowledge,
    "baseline-ranker": _ranking,
}


def _model(path: Path, setup: Setup) -> Resolver:
    folder = ModelFolder.open(path)
    try:
        if (kind := folder.settings["kind"]) not in KINDS:
            raise ModelError(
                f"{path} holds a model of the unknown kind {kind!r}. "
                f"Upgrade antecede, or restore its {MANIFEST}."
            )
        return KINDS[kind](folder, setup)
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise damaged(path / MANIFEST) from error


def _combined(setup: Setup) -> Resolver:
    ranker = _ranking(ModelFolder.open(SHIPPED / "baseline-ranker"), setup)
    return CombinedResolver(ranker, setup.filter or "off")


RESOLVERS: dict[str, Callable[[Setup], Resolver]] = {
    **{n: partial(_model, SHIPPED / n) for n in ("standard", "accurate", "fast", "knowledge")},
    "knowledge-lm": partial(_model, SHIPPED / "knowledge-lm"),
    "hobbs": lambda setup: SearchResolver(HOBBS, setup.filter or "extended"),
    "lrc": lambda setup: SearchResolver(LRC, setup.filter or "extended"),
    "most-recent": lambda setup: SearchResolver(MOST_RECENT, setup.filter or "extended"),
    "bfp": lambda setup: CenteringResolver(bfp, setup.filter or "extended"),
    "cot": lambda setup: CenteringResolver(cot, setup.filter or "extended"),
    "random": lambda setup: RandomResolver(setup.filter or "off"),
    "sieve": lambda setup: SieveResolver(setup.filter or "off"),
    "baseline-ranker": partial(_model, SHIPPED / "baseline-ranker"),
    "combined": _combined,
}


def make_resolver(name: str, filter: Filter | None = None, threads: int = 0) -> Resolver:
    setup = Setup(filter, threads)
    if name in RESOLVERS:
        return RESOLVERS[name](setup)
    if name and os.path.isdir(name):
        return _model(Path(name), setup)
    raise UsageError(
        f"There is no resolver {name!r}. Use one of {', '.join(RESOLVERS)}, "
        "or a folder that `antecede train` wrote."
    )


def make_parser(name: str | None, *, entities: bool = True, threads: int = 0) -> Parser:
    """By default that of `fast`. "reader" is that of `standard`, and any other is spaCy's."""
    if name is not None and name not in _READERS:
        return SpacyParser(name, entities=entities)
    from antecede.runtime.reader.network import Network
    from antecede.syntax.reader_parser import ReaderParser

    network = Network.of(ModelFolder.open(SHIPPED / _READERS[name]), threads)
    return ReaderParser(network, entities=entities)
