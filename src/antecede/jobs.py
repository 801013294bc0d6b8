"""Answer an input row. The commands, `batch` and the service share this."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from antecede.core.document import Document, Sentence
from antecede.core.edit_options import EditOptions
from antecede.core.errors import InputError
from antecede.core.resolution import SCHEMA, Choice, Resolution
from antecede.formats.endings import BOOKS
from antecede.formats.markup.reading import read_text
from antecede.formats.rows import Row
from antecede.formats.splitting import split
from antecede.pipeline import Pipeline
from antecede.resolvers.base import Request

_QUESTION_FIELDS = ("pronoun", "candidates")


def content_of(row: Row) -> str | Document:
    """A row's text, with its syntax if it came with any."""
    if row.error:
        raise InputError(row.error)
    return (row.annotated and row.annotated.document) or row.text


def _request_for(row: Row, explain: bool) -> tuple[Request, Document | None]:
    """With any speakers that the row's file names, and the row's own syntax if it has any."""
    if isinstance(content := content_of(row), Document):
        return Request(content.text, explain=explain), content
    speakers = row.annotated.speakers if row.annotated else ()
    text = read_text(content, row.markup)
    return Request(text, speakers=speakers, explain=explain), None


def resolve_row(
    pipeline: Pipeline, row: Row, explain: bool, progress: Callable[[float], None] | None = None
) -> Resolution:
    if row.annotated and row.annotated.speakers:
        return pipeline._resolve(*_request_for(row, explain), progress)
    return pipeline.resolve(content_of(row), explain=explain, markup=row.markup, progress=progress)


def resolve_with_parse(
    pipeline: Pipeline, row: Row, explain: bool, progress: Callable[[float], None] | None = None
) -> tuple[Resolution, Document]:
    """The sentences are kept as the resolver reads them, so that no network runs twice."""
    request, given = _request_for(row, explain)
    sentences: list[Sentence] = []
    request = replace(request, watch=lambda passage: sentences.extend(u.sentence for u in passage))
    result = pipeline._resolve(request, given, progress)
    return result, given or Document(request.text, sentences, speakers=request.speakers)


def choose_row(pipeline: Pipeline, row: Row, explain: bool) -> Choice:
    content = content_of(row)
    if missing := [key for key in _QUESTION_FIELDS if key not in row.meta]:
        raise InputError(f"There is no {missing[0]!r} field. Give text, pronoun and candidates.")
    return pipeline.choose(content, row.meta["pronoun"], row.meta["candidates"], explain=explain)


def output_row(row: Row, fields: dict[str, Any]) -> dict[str, Any]:
    """Put the input's `id` and other keys with a result's fields."""
    read = _QUESTION_FIELDS if "choice" in fields else ()
    meta = {key: value for key, value in row.meta.items() if key not in read}
    if row.format in BOOKS:  # Its offsets count into a text that the user has nowhere else.
        fields = {**fields, "original": row.text}
    return {"schema": SCHEMA, "id": row.id, **fields, **({"meta": meta} if meta else {})}


def chunk_rows(
    row: Row, result: Resolution, size: int, editing: EditOptions
) -> list[dict[str, Any]]:
    """Cut the original, and edit each chunk so that it stands alone. A blank text has none."""
    rows, options = [], editing.keywords()
    for number, (start, end) in enumerate(split(read_text(result.text, row.markup), size)):
        excerpt = result.excerpt(start, end, **options)
        rows.append(
            {
                "schema": SCHEMA,
                "id": row.id,
                "chunk": number,
                "start": start,
                "end": end,
                "original": excerpt.source.text,
                "text": excerpt.text,
                "entities": list(excerpt.entities),
                "meta": row.meta,
            }
        )
    return rows


def error_row(row: Row, error: Exception) -> dict[str, Any]:
    return {"schema": SCHEMA, "id": row.id, "error": f"{row.place}: {error}"}
