"""Open the folders of format 1: boosted trees, and the first `standard` and `accurate`."""

from antecede.resolvers.reasoner.scoring import REASONER_FILE
from antecede.resolvers.stored.accurate import AccurateResolver
from antecede.resolvers.stored.fast import TreeScorer
from antecede.resolvers.stored.resolver import LearnedResolver
from antecede.resolvers.stored.standard import EncoderScorer
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import ModelFolder


def open_learned(folder: ModelFolder, threads: int) -> LearnedResolver:
    settings = folder.settings
    if settings["kind"] == "fast":
        return LearnedResolver(TreeScorer(folder.path), settings)
    architecture = Architecture.from_dict(settings["encoder"])
    return LearnedResolver(EncoderScorer(folder.path, architecture, threads), settings)


def open_cascade(folder: ModelFolder, threads: int) -> AccurateResolver:
    architecture = Architecture.from_dict(folder.settings["encoder"])
    encoder = Encoder(architecture, folder.path / REASONER_FILE, threads)
    base = open_learned(ModelFolder.open(folder.path / "standard"), threads)
    return AccurateResolver(base, encoder, folder.settings)
