"""Which built-in resolvers can run with no download. No model is loaded to find out."""

import json
from typing import Any

from antecede.resolvers.knowledge.sources import SCALES_FILE
from antecede.resolvers.reasoner.scoring import REASONER_FILE
from antecede.runtime.encoder import Architecture, Encoder
from antecede.runtime.folder import MANIFEST, SHIPPED, ModelFolder
from antecede.runtime.reader.network import Network


def missing_download(name: str) -> str | None:
    """What to tell someone who asks for this resolver, if it lacks anything."""
    if _is_downloaded(name):
        return None
    return f"{name} is not on this server. Run `antecede download --resolver {name}` there."


def _is_downloaded(name: str) -> bool:
    folder = SHIPPED / name
    settings: dict[str, Any] = {}
    if folder.is_dir():
        settings = json.loads((folder / MANIFEST).read_bytes())
    if "encoder" in settings:
        adapters = folder / (SCALES_FILE if settings["kind"] == "knowledge" else REASONER_FILE)
        if not Encoder(Architecture.from_dict(settings["encoder"]), adapters, 0).is_downloaded():
            return False
    return "reader" not in settings or Network.of(ModelFolder(folder, settings), 0).is_downloaded()
