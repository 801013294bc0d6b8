"""The API's routes."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from antecede import __version__
from antecede.jobs import choose_row, resolve_row
from antecede.pipeline import DEFAULT_CHOOSER, DEFAULT_RESOLVER, Pipeline, settled
from antecede.service.examples import with_examples
from antecede.service.limit import Limits
from antecede.service.models import Models, Settings, failure
from antecede.service.pages.routes import add_pages
from antecede.service.replies import Choice, Health, Resolution, replies
from antecede.service.schemas import ChooseRow, Explain, NamedResolver, ResolveRow, Rewriting


def create_app(settings: Settings) -> FastAPI:
    """The default resolver is loaded before this returns. The others load on first use."""
    models, default = Models(settings), settings.resolver or DEFAULT_RESOLVER
    chooser = settings.resolver or DEFAULT_CHOOSER
    models.pipeline(default).resolve("Ana said that she was ready.")

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        models.close()

    # FastAPI's own documentation pages load scripts from other hosts.
    app = FastAPI(
        title="antecede", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan
    )
    app.add_middleware(
        Limits, size=settings.max_bytes, seconds=settings.upload_seconds, refusal=failure
    )

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"][:2])
        hint = " Send one JSON object, as application/json." if len(first["loc"]) == 1 else ""
        return failure(422, f"{place}: {first['msg']}.{hint}")

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return failure(error.status_code, error.detail, headers=error.headers)

    @app.get("/healthz", response_description="The service is up.")
    async def health() -> Health:
        """Answers once the default resolver is ready, and goes on answering under load."""
        return Health(status="ok")

    @app.post("/v1/resolve", responses=replies(Resolution))
    async def resolve(
        body: ResolveRow,
        options: Rewriting,
        resolver: NamedResolver = None,
        explain: Explain = False,
    ) -> Response:
        """Resolve one row. The answer is the row that `antecede resolve --format jsonl` writes."""
        row = body.row(options.markup)

        def work(pipeline: Pipeline, progress: Callable[[float], None]) -> dict[str, Any]:
            editing = settled(pipeline, options.editing())
            return resolve_row(pipeline, row, explain, progress).to_dict(**editing.keywords())

        return await models.answer(resolver or body.resolver or default, row, work)

    @app.post("/v1/choose", responses=replies(Choice))
    async def choose(
        body: ChooseRow, resolver: NamedResolver = None, explain: Explain = False
    ) -> Response:
        """Choose among candidates. The answer is the row that `antecede choose` writes."""
        row = body.row()
        row = replace(row, meta=row.meta | {"pronoun": body.pronoun, "candidates": body.candidates})
        name = resolver or body.resolver or chooser
        return await models.answer(name, row, lambda p, _: choose_row(p, row, explain).to_dict())

    add_pages(app, models, default, chooser)
    describe = app.openapi
    app.openapi = lambda: with_examples(describe())  # type: ignore[method-assign]
    return app
