"""Open the folders of `fast`, and of the first release's `standard` and `accurate`."""

from antecede.resolvers.reasoner.scoring import REASONER_FILE
from antecede.resolvers.stored.accurate import AccurateResolver
from antecede.resolvers.stored.fast import TreeScorer
from antecede.resolvers.stored.resolver import LearnedResolver
from antecede.resolvers.stored.standard import EncoderScorer
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import SHIPPED, ModelFolder


def open_learned(folder: ModelFolder, threads: int) -> LearnedResolver:
    settings = folder.settings
    if settings["kind"] == "fast":
        return LearnedResolver(TreeScorer(folder.path), settings)
    architecture = Architecture.from_dict(settings["encoder"])
    return LearnedResolver(EncoderScorer(folder.path, architecture, threads), settings)


def open_base(folder: ModelFolder, name: str, threads: int) -> LearnedResolver:
    """A user's folder has its own copy of the model under it, so no upgrade changes its answers."""
    parent = SHIPPED if folder.path.parent == SHIPPED else folder.path
    return open_learned(ModelFolder.open(parent / name), threads)


def open_cascade(folder: ModelFolder, threads: int) -> AccurateResolver:
    architecture = Architecture.from_dict(folder.settings["encoder"])
    encoder = Encoder(architecture, folder.path / REASONER_FILE, threads)
    return AccurateResolver(open_base(folder, "standard", threads), encoder, folder.settings)
