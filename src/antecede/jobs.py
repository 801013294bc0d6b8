"""Answer one input row with one output row. The commands, `batch` and the service share this."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from antecede.core.document import Document
from antecede.core.errors import InputError
from antecede.core.resolution import SCHEMA, Choice, Resolution
from antecede.formats.markup.reading import markup_of
from antecede.formats.rows import Row
from antecede.pipeline import Pipeline

_QUESTION_FIELDS = ("pronoun", "candidates")


def content_of(row: Row) -> str | Document:
    """A row's text, with its syntax if it came with any."""
    if row.error:
        raise InputError(row.error)
    return (row.annotated and row.annotated.document) or row.text


def document_of(pipeline: Pipeline, row: Row) -> Document:
    """A row with its own syntax or else ours, and with any speakers that its file names."""
    if not isinstance(content := content_of(row), str):
        return content
    document = pipeline.parse(content, markup=markup_of(row.format))
    return replace(document, speakers=row.annotated.speakers) if row.annotated else document


def resolve_row(
    pipeline: Pipeline, row: Row, explain: bool, progress: Callable[[float], None] | None = None
) -> Resolution:
    content, markup = content_of(row), markup_of(row.format)
    if row.annotated and row.annotated.speakers:
        content = document_of(pipeline, row)
    return pipeline.resolve(content, explain=explain, markup=markup, progress=progress)


def choose_row(pipeline: Pipeline, row: Row, explain: bool) -> Choice:
    content = content_of(row)
    if missing := [key for key in _QUESTION_FIELDS if key not in row.meta]:
        raise InputError(f"There is no {missing[0]!r} field. Give text, pronoun and candidates.")
    return pipeline.choose(content, row.meta["pronoun"], row.meta["candidates"], explain=explain)


def output_row(row: Row, fields: dict[str, Any]) -> dict[str, Any]:
    """Put the input's `id` and other keys with a result's fields."""
    read = _QUESTION_FIELDS if "choice" in fields else ()
    meta = {key: value for key, value in row.meta.items() if key not in read}
    return {"schema": SCHEMA, "id": row.id, **fields, **({"meta": meta} if meta else {})}


def error_row(row: Row, error: Exception) -> dict[str, Any]:
    return {"schema": SCHEMA, "id": row.id, "error": f"{row.place}: {error}"}
