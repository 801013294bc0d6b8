"""Turn a trained network into a model's settings, with all that is fitted after the network."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from antecede.formats.rows import read_annotated
from antecede.resolvers.decoder.resolver import ReaderResolver
from antecede.resolvers.decoder.second_opinion import SecondOpinion
from antecede.resolvers.decoder.weights import FEATURES_VERSION, PRIORS
from antecede.resolvers.reasoner.scoring import REASONER_FILE
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import NEWEST_FORMAT, SHIPPED, ModelFolder
from antecede.runtime.reader.network import Network
from antecede.runtime.reader.weights import copy_network
from antecede.training.public_data import commercial, dpr_development
from antecede.training.reader.answers import read_answers
from antecede.training.reader.calibration import calibrate
from antecede.training.reader.decoder_weights import fit_blend, fit_sharpness, fit_weights
from antecede.training.reader.known import Known, known_texts
from antecede.training.reader.passages import Passage, from_chains
from antecede.training.reader.public_data import read_passages, twins_of
from antecede.training.reader.raw_text import GENRES, read_genre
from antecede.training.reader.stages import Folders, Trained
from antecede.training.reader.treebanks import from_annotated

# At the usual share, the small reader's edits are wrong more often than those of `standard`.
_OWN_SETTINGS = {"fast": {"right_edits": 0.955}}


def unseen_passages(data: Path, project: Path, novels: Path) -> dict[str, list[Passage]]:
    """By genre, the labelled text that no shipped network has learned from."""
    gum = commercial(read_annotated([data / "gum" / "dev"]))
    own = (project / "passages" / folder for folder in ("everyday", "genres"))
    unseen = {
        "gum": list(map(from_annotated, gum)),
        "litbank": [from_chains(json.loads(row)) for row in novels.read_bytes().splitlines()],
        "passages": [p for folder in own for p in read_passages(folder, development=True)],
    }
    for genre in GENRES:
        answers = project / "labels" / "held-out" / f"{genre}.jsonl"
        unseen[genre] = list(read_answers(answers, read_genre(data, genre)))
    return unseen


def fitted_settings(
    name: str, network: Network, texts: Sequence[Known], data: Path
) -> dict[str, Any]:
    unfitted = {"min_probability": 1, **_OWN_SETTINGS.get(name, {})}
    settings = calibrate(texts, {"decoder": fit_weights(texts, PRIORS), **unfitted})
    resolver = ReaderResolver(network, settings | {"choice_sharpness": 1})
    sharpness = fit_sharpness(resolver, dpr_development(data))
    return {"features": FEATURES_VERSION, **settings, "choice_sharpness": sharpness}


def ship(name: str, trained: Trained, folders: Folders, novels: Path, threads: int) -> None:
    """Make a finished run's network a shipped model. `accurate` has that of `standard`."""
    size, folder, data = trained.size, SHIPPED / name, folders.data
    copy_network(trained.folder, folder)
    network = Network(size, folder, threads=1)
    texts = known_texts(unseen_passages(data, folders.project, novels), network, threads)
    settings = {"format": NEWEST_FORMAT, "kind": "reader", "reader": asdict(size)}
    settings |= {"words_read": trained.words}
    settings |= fitted_settings(name, network, texts, data)
    ModelFolder(folder, settings).save()
    if name == "standard":
        accurate = ModelFolder.open(SHIPPED / "accurate")
        own = {key: accurate.settings[key] for key in ("kind", "network", "encoder", "sharpness")}
        architecture = Architecture.from_dict(own["encoder"])
        encoder = Encoder(architecture, accurate.path / REASONER_FILE, threads)
        hard = known_texts({"": twins_of(dpr_development(data))}, network, threads)
        settings = settings_with_reasoner(settings | own, texts, hard, encoder)
        ModelFolder(accurate.path, settings).save()


def settings_with_reasoner(
    settings: Mapping[str, Any], texts: Sequence[Known], hard: Sequence[Known], encoder: Encoder
) -> dict[str, Any]:
    """A reader's settings, with the reasoner blended in. The `hard` sentences help to fit that."""
    blended = {**settings, "blend": fit_blend([*texts, *hard], settings["decoder"], encoder)}
    return calibrate(texts, blended, SecondOpinion(encoder, blended).review)
