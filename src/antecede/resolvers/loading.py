"""Open a model's folder as a resolver."""

from pathlib import Path

from antecede.resolvers.base import Resolver
from antecede.resolvers.constraints import Filter
from antecede.resolvers.knowledge.ranker import Ranker, score
from antecede.resolvers.knowledge.resolver import KnowledgeResolver
from antecede.resolvers.knowledge.sources import Sources
from antecede.resolvers.ranked.accurate import REASONER_FILE, AccurateResolver
from antecede.resolvers.ranked.fast import TreeScorer
from antecede.resolvers.ranked.resolver import LearnedResolver
from antecede.resolvers.ranked.standard import EncoderScorer
from antecede.resolvers.rules.baselines import RankingResolver
from antecede.resolvers.rules.mention_features import one_hot
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import MANIFEST, SHIPPED, ModelFolder, damaged, read_weights


def open_model(path: Path, filter: Filter, threads: int) -> Resolver:
    folder = ModelFolder.open(path)
    settings = folder.settings
    try:
        match settings["kind"]:
            case "accurate":
                architecture = Architecture.from_dict(settings["encoder"])
                encoder = Encoder(architecture, path / REASONER_FILE, threads)
                return AccurateResolver(_base(path, "standard", threads), encoder, settings)
            case "knowledge":
                ranker = Ranker(Sources.open(path, settings, threads), read_weights(path))
                sharpness = float(settings["sharpness"])
                return KnowledgeResolver(ranker, sharpness, _base(path, "fast", threads))
            case "baseline-ranker":
                return open_baseline_ranker(path, filter)
            case _:
                return open_learned(folder, threads)
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(path / MANIFEST) from error


def _base(path: Path, name: str, threads: int) -> LearnedResolver:
    """A user's folder has its own copy of the model under it, so no upgrade changes its answers."""
    return open_learned(
        ModelFolder.open((SHIPPED if path.parent == SHIPPED else path) / name), threads
    )


def open_baseline_ranker(path: Path, filter: Filter) -> RankingResolver:
    weights = read_weights(path)
    return RankingResolver(
        lambda mention, pronoun: score(weights, one_hot(mention, pronoun)), filter
    )


def open_learned(folder: ModelFolder, threads: int) -> LearnedResolver:
    settings = folder.settings
    if settings["kind"] == "fast":
        return LearnedResolver(TreeScorer(folder.path), settings)
    architecture = Architecture.from_dict(settings["encoder"])
    return LearnedResolver(EncoderScorer(folder.path, architecture, threads), settings)
