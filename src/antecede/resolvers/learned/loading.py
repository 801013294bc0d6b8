"""Open a model's folder as a resolver."""

from pathlib import Path

from antecede.models.encoder import Architecture, Encoder
from antecede.models.folder import MANIFEST, SHIPPED, ModelFolder, damaged
from antecede.resolvers.base import Resolver
from antecede.resolvers.learned.accurate import REASONER_FILE, AccurateResolver
from antecede.resolvers.learned.fast import TreeScorer
from antecede.resolvers.learned.resolver import LearnedResolver
from antecede.resolvers.learned.standard import EncoderScorer


def open_model(path: Path, threads: int) -> Resolver:
    folder = ModelFolder.open(path)
    try:
        if folder.settings["kind"] != "accurate":
            return open_learned(folder, threads)
        # A user's folder has its own copy of `standard`, so that no upgrade changes its answers.
        base = SHIPPED / "standard" if path == SHIPPED / "accurate" else path / "standard"
        architecture = Architecture.from_dict(folder.settings["encoder"])
        encoder = Encoder(architecture, path / REASONER_FILE, threads)
        return AccurateResolver(
            open_learned(ModelFolder.open(base), threads), encoder, folder.settings
        )
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(path / MANIFEST) from error


def open_learned(folder: ModelFolder, threads: int) -> LearnedResolver:
    settings = folder.settings
    if settings["kind"] == "fast":
        return LearnedResolver(TreeScorer(folder.path), settings)
    architecture = Architecture.from_dict(settings["encoder"])
    return LearnedResolver(EncoderScorer(folder.path, architecture, threads), settings)
