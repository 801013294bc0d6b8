"""What a worker does with a shard of rows."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from antecede.catalogue import RESOLVERS
from antecede.core.cast import Character
from antecede.core.edit_options import DEFAULTS, EditOptions
from antecede.core.errors import InputError, ModelError
from antecede.filtering.marks import Filter
from antecede.formats.rows import Row, json_line
from antecede.jobs import chunk_rows, error_row, output_row, resolve_row
from antecede.pipeline import Pipeline, load
from antecede.runtime.checksums import CHECKSUMS, checksum, visible_files
from antecede.runtime.folder import MANIFEST, SHIPPED

_SOUND_TEXT = "Ana met Susan, and she said that it was ready."


@dataclass(frozen=True, slots=True)
class Settings:
    """All that a result depends on, besides its document."""

    resolver: str
    filter: Filter | None = None
    parser: str | None = None
    editing: EditOptions = DEFAULTS
    explain: bool = False
    cast: tuple[Character, ...] | None = None
    split: int | None = None  # the size of a chunk

    def record(self) -> dict[str, Any]:
        """As a batch folder stores them."""
        rows = [one if one.mentions else one[:2] for one in self.cast or ()]  # as folders have it
        cast = rows and hashlib.sha256(json_line({"cast": rows}).encode()).hexdigest()
        return {
            "resolver": self.resolver,
            "filter": self.filter,
            "parser": self.parser,
            **self.editing.keywords(),
            "replace": ",".join(self.editing.targets),
            "explain": self.explain,
            "cast": cast[:16] if cast else None,
            "split": self.split,
        }


def weights_digest(resolver: str) -> str:
    """Any resolver may use any shipped model, and their manifests have their files' checksums."""
    files = [SHIPPED / CHECKSUMS, *sorted(SHIPPED.glob(f"*/{MANIFEST}"))]
    if resolver not in RESOLVERS:
        files += visible_files(Path(resolver))
    return hashlib.sha256("".join(map(checksum, files)).encode()).hexdigest()[:16]


@lru_cache(maxsize=1)
def _pipeline(settings: Settings, weights: str, threads: int) -> Pipeline:
    """Each worker loads once."""
    if weights_digest(settings.resolver) != weights:
        raise ModelError(
            f"A worker has other weights for {settings.resolver}. "
            "Give every machine the same antecede and the same model."
        )
    return load(
        settings.resolver,
        filter=settings.filter,
        parser=settings.parser,
        threads=threads,
        cast=settings.cast,
    )


def resolve_shard(settings: Settings, weights: str, threads: int, rows: list[Row]) -> bytes:
    pipeline, lines = _pipeline(settings, weights, threads), []
    for row in rows:
        try:
            result = resolve_row(pipeline, row, settings.explain)
            if settings.split:
                answers = chunk_rows(row, result, settings.split, settings.editing)
            else:
                answers = [output_row(row, result.to_dict(**settings.editing.keywords()))]
            lines.append("".join(map(json_line, answers)))
        except ModelError:
            raise
        except InputError as error:
            lines.append(json_line(error_row(row, error)))
        except Exception as error:  # Even a fault of ours must not cost the other documents.
            _check_model(pipeline)
            lines.append(json_line(error_row(row, InputError(repr(error)))))
    return "".join(lines).encode()


def _check_model(pipeline: Pipeline) -> None:
    """A document is to blame only if a sound one does not fail too."""
    try:
        pipeline.prepare()
        pipeline.resolve(_SOUND_TEXT)
    except Exception as error:
        _pipeline.cache_clear()
        raise ModelError(
            f"The resolver {pipeline.name} fails on any text ({error!r:.200}). "
            "Mend it, and repeat the command: what is finished is kept."
        ) from None
