"""What the served page must know of a resolver before it asks for it. No model is loaded."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from antecede.catalogue import RESOLVERS
from antecede.resolvers.base import Resolver
from antecede.runtime.checkpoint import Source
from antecede.runtime.folder import MANIFEST, SHIPPED
from antecede.service.pages.wording import OWN_PURPOSE, PURPOSES


def menu(default: str) -> list[dict[str, Any]]:
    """A default that is a folder comes first, with no `name`: a request cannot name it."""
    own = [] if default in RESOLVERS else [("This server's", default, OWN_PURPOSE)]
    listed = [(group, *pair) for group, purposes in PURPOSES.items() for pair in purposes.items()]
    return [_entry(*entry) for entry in (*own, *listed)]


def _entry(group: str, name: str, purpose: str) -> dict[str, Any]:
    folder = SHIPPED / name if name in RESOLVERS else Path(name)
    settings = json.loads((folder / MANIFEST).read_bytes()) if folder.is_dir() else {}
    kind = settings.get("kind", "")
    return {
        "name": name if name in RESOLVERS else "",
        "label": folder.resolve().name,
        "group": group,
        "purpose": purpose,
        "probabilities": kind not in ("", "baseline-ranker"),
        "entities": kind.startswith("reader"),
        "min_probability": settings.get("min_probability", Resolver.min_probability),
        "megabytes": sum(s.megabytes for s in _sources(settings) if not s.is_fetched()),
    }


def _sources(settings: Mapping[str, Any]) -> Iterator[Source]:
    """The published encoders that a model is built on. A reader with no adapters is whole."""
    for part in (settings.get("reader"), settings.get("encoder")):
        if part and part.get("rank") != 0:
            yield Source(**part["source"])
