"""What the served page must know of a resolver before it asks for it. No model is loaded."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from antecede.catalogue import RESOLVERS
from antecede.resolvers.knowledge.sources import base_of
from antecede.runtime.folder import MANIFEST, SHIPPED
from antecede.service.pages.wording import OWN_PURPOSE, PURPOSES


def menu(default: str, missing: Callable[[str], str | None]) -> list[dict[str, Any]]:
    """A default that is a folder comes first, with no `name`: a request cannot name it."""
    own = [] if default in RESOLVERS else [("This server's", default, OWN_PURPOSE)]
    listed = [(group, *pair) for group, purposes in PURPOSES.items() for pair in purposes.items()]
    return [_entry(*entry) | {"missing": missing(entry[1])} for entry in (*own, *listed)]


def _entry(group: str, name: str, purpose: str) -> dict[str, Any]:
    folder = SHIPPED / name if name in RESOLVERS else Path(name)
    settings = json.loads((folder / MANIFEST).read_bytes()) if folder.is_dir() else {}
    if settings.get("kind") == "knowledge":
        settings = json.loads((base_of(folder) / MANIFEST).read_bytes())
    kind = settings.get("kind", "")
    probabilities = kind not in ("", "baseline-ranker")
    least = settings.get("min_probability", 0.5)  # Format 1 stores none.
    return {
        "name": name if name in RESOLVERS else "",
        "label": folder.resolve().name,
        "group": group,
        "purpose": purpose,
        "probabilities": probabilities,
        "entities": kind.startswith("reader"),
        "min_probability": least if probabilities else None,
    }
