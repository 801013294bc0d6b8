"""Turn a trained network into a model folder, with all that is fitted after the network."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from antecede.resolvers.reader.decoder import PRIORS
from antecede.resolvers.reader.resolver import ReaderResolver
from antecede.resolvers.reasoner.scoring import REASONER_FILE
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import ModelFolder
from antecede.runtime.reader.layout import Size
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.weights import (
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    load_weights,
    save_weights,
)
from antecede.training.public_data import dpr_development
from antecede.training.reader.decoding import Known, fit_blend, fit_decoder, fit_sharpness
from antecede.training.reader.passages import Passage
from antecede.training.reader.pruning import without_pruned
from antecede.training.reader.public_data import twins_of


def finish(
    shipped: ModelFolder,
    size: Size,
    weights: Path,
    unseen: Sequence[Passage],
    data: Path,
    output: Path,
) -> None:
    """It takes the other settings of `shipped`, and its reasoner if it has one."""
    output.mkdir(parents=True, exist_ok=True)
    save_weights(output / WEIGHTS_FILE, without_pruned(load_weights(weights), size))
    if not size.rank:
        shutil.copyfile(size.source.fetch() / TOKENIZER_FILE, output / TOKENIZER_FILE)
    settings = shipped.settings | {"reader": asdict(size), "decoder": PRIORS}
    network = Network(size, output, threads=0)
    resolver = ReaderResolver(network, settings)
    known = [Known(passage, resolver) for passage in unseen]
    settings["decoder"] = fit_decoder(known, PRIORS)
    if "blend" in settings:
        shutil.copyfile(shipped.path / REASONER_FILE, output / REASONER_FILE)
        encoder = Encoder(Architecture.from_dict(settings["encoder"]), output / REASONER_FILE, 0)
        twins = [Known(passage, resolver) for passage in twins_of(dpr_development(data))]
        settings["blend"] = fit_blend([*known, *twins], settings["decoder"], encoder)
    else:
        fitted = ReaderResolver(network, settings)
        settings["choice_sharpness"] = fit_sharpness(fitted, dpr_development(data))
    ModelFolder(output, settings).save()
