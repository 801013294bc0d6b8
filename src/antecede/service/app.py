"""The API's routes."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Annotated, Any

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from antecede import __version__
from antecede.jobs import choose_row, resolve_row
from antecede.pipeline import DEFAULT_CHOOSER, DEFAULT_RESOLVER, Pipeline, settled
from antecede.service.examples import with_examples
from antecede.service.hosts import KnownHosts
from antecede.service.limit import Limits
from antecede.service.models import Models, Settings, failure
from antecede.service.pages.routes import add_pages
from antecede.service.replies import Choice, Health, Resolution, replies
from antecede.service.schemas import ChooseOptions, ChooseRow, ResolveOptions, ResolveRow


def create_app(settings: Settings) -> FastAPI:
    """The default resolver is fetched and loaded now. The others load on first use, if there."""
    models, default = Models(settings), settings.resolver or DEFAULT_RESOLVER
    chooser = settings.resolver or DEFAULT_CHOOSER
    models.prepare(default).resolve("Ana said that she was ready.")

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
    if settings.hosts is not None:
        app.add_middleware(KnownHosts, hosts=settings.hosts)

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"][:2])
        if first["type"] == "extra_forbidden":
            return failure(422, f"{place}: There is no such option. /docs lists them.")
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
    async def resolve(body: ResolveRow, options: Annotated[ResolveOptions, Query()]) -> Response:
        """Resolve one row. The answer is the row that `antecede resolve --format jsonl` writes."""
        row = replace(body.row(ResolveOptions), format=options.markup or body.markup or "text")

        def work(pipeline: Pipeline, progress: Callable[[float], None]) -> dict[str, Any]:
            editing = settled(pipeline, options.editing())
            result = resolve_row(pipeline, row, options.explain, progress)
            return result.to_dict(**editing.keywords())

        return await models.answer(options.resolver or body.resolver or default, row, work)

    @app.post("/v1/choose", responses=replies(Choice))
    async def choose(body: ChooseRow, options: Annotated[ChooseOptions, Query()]) -> Response:
        """Choose among candidates. The answer is the row that `antecede choose` writes."""
        row = body.row(ChooseOptions)
        row = replace(row, meta=row.meta | {"pronoun": body.pronoun, "candidates": body.candidates})
        name, explain = options.resolver or body.resolver or chooser, options.explain
        return await models.answer(name, row, lambda p, _: choose_row(p, row, explain).to_dict())

    add_pages(app, models, default, chooser)
    describe = app.openapi
    app.openapi = lambda: with_examples(describe())  # type: ignore[method-assign]
    return app
