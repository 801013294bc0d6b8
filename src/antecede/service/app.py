"""The routes. One thread runs the models, behind a short queue, so /healthz always answers."""

import asyncio
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from html import escape
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from starlette.exceptions import HTTPException

from antecede import __version__
from antecede.catalogue import RESOLVERS
from antecede.core.cast import Cast
from antecede.core.errors import AntecedeError, ModelError
from antecede.core.resolution import SCHEMA
from antecede.formats import html
from antecede.formats.rows import Row, json_line
from antecede.formats.tables.json_rows import TOO_DEEP, is_too_deep
from antecede.jobs import choose_row, output_row, resolve_row
from antecede.pipeline import DEFAULT_CHOOSER, DEFAULT_RESOLVER, Pipeline, load, settled
from antecede.resolvers.constraints import Filter
from antecede.runtime.onnx_graph import Device
from antecede.service.limit import Limits
from antecede.service.schemas import ERRORS, ChooseRow, Name, ResolveRow, Rewriting

_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; "
    "connect-src 'self'; img-src data:; frame-ancestors 'none'"
)
_RETRY = {"Retry-After": "2"}
_Work = Callable[[Pipeline, Callable[[float], None]], dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Settings:
    resolver: str | None = None  # for requests that name none; it may be a folder
    filter: Filter | None = None
    parser: str | None = None
    threads: int | None = None
    max_bytes: int = 1_000_000
    queue: int = 8
    upload_seconds: float = 30
    device: Device = "cpu"
    cast: Cast | None = None


def _json(content: dict[str, Any], status: int = 200, headers: Any = None) -> Response:
    return Response(json_line(content), status, headers, "application/json")


def _failure(status: int, message: str, identifier: Any = None, headers: Any = None) -> Response:
    return _json({"schema": SCHEMA, "id": identifier, "error": message}, status, headers)


def _page(name: str, **parts: str) -> Callable[[], Awaitable[HTMLResponse]]:
    page = files("antecede.service").joinpath(name).read_text(encoding="utf-8")
    for key, part in {"css": html.asset("report.css"), **parts}.items():
        page = page.replace(f"/*{key}*/", part)

    async def serve() -> HTMLResponse:
        return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY})

    return serve


class _Models:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._pipelines = settings, dict[str, Pipeline]()
        self._thread, self._waiting = ThreadPoolExecutor(1), 0

    def pipeline(self, name: str) -> Pipeline:
        if name not in self._pipelines:
            s = self._settings
            self._pipelines[name] = load(
                name,
                filter=s.filter,
                parser=s.parser,
                threads=s.threads,
                device=s.device,
                cast=s.cast,
            )
        return self._pipelines[name]

    async def answer(self, name: str, row: Row, work: _Work) -> Response:
        """If this is cancelled, its work leaves the queue, or stops at its next passage."""
        if is_too_deep({**row.meta, "id": row.id}):
            return _failure(422, TOO_DEEP)
        if self._waiting > self._settings.queue:
            return _failure(503, "The queue is full. Try again shortly.", row.id, _RETRY)
        unwanted = threading.Event()

        def progress(_: float) -> None:
            if unwanted.is_set():
                raise CancelledError

        def job() -> Response:
            return _json(output_row(row, work(self.pipeline(name), progress)))

        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(job))
        except ModelError as error:
            return _failure(503, str(error), row.id, _RETRY)
        except AntecedeError as error:
            return _failure(422, str(error), row.id)
        finally:
            unwanted.set()
            self._waiting -= 1

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)


def create_app(settings: Settings) -> FastAPI:
    """The default resolver is loaded before this returns. The others load on first use."""
    models, default = _Models(settings), settings.resolver or DEFAULT_RESOLVER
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
        Limits, size=settings.max_bytes, seconds=settings.upload_seconds, refusal=_failure
    )

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        place = ".".join(str(part) for part in first["loc"][:2])
        hint = " Send one JSON object, as application/json." if len(first["loc"]) == 1 else ""
        return _failure(422, f"{place}: {first['msg']}.{hint}")

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> Response:
        return _failure(error.status_code, error.detail, headers=error.headers)

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        """Answers once the default resolver is ready, and goes on answering under load."""
        return {"status": "ok"}

    async def resolving(
        body: ResolveRow, options: Rewriting, resolver: str | None, explain: bool, *, view: bool
    ) -> Response:
        row = body.row(options.markup)

        def work(pipeline: Pipeline, progress: Callable[[float], None]) -> dict[str, Any]:
            editing = settled(pipeline, options.editing())
            result = resolve_row(pipeline, row, explain, progress)
            fields = result.to_dict(**editing.keywords())
            return fields | (
                {"view": html.section(result, "", editing.min_probability or 0)} if view else {}
            )

        return await models.answer(resolver or body.resolver or default, row, work)

    @app.post("/v1/resolve", responses=ERRORS)
    async def resolve(
        body: ResolveRow, options: Rewriting, resolver: Name | None = None, explain: bool = False
    ) -> Response:
        """Resolve one row. The answer is the row that `antecede resolve --format jsonl` writes."""
        return await resolving(body, options, resolver, explain, view=False)

    @app.post("/page/resolve", include_in_schema=False)
    async def resolve_for_page(body: ResolveRow, options: Rewriting) -> Response:
        return await resolving(body, options, None, False, view=True)

    @app.post("/v1/choose", responses=ERRORS)
    async def choose(
        body: ChooseRow, resolver: Name | None = None, explain: bool = False
    ) -> Response:
        """Choose among candidates. The answer is the row that `antecede choose` writes."""
        row = body.row()
        row = replace(row, meta=row.meta | {"pronoun": body.pronoun, "candidates": body.candidates})
        name = resolver or body.resolver or settings.resolver or DEFAULT_CHOOSER
        return await models.answer(name, row, lambda p, _: choose_row(p, row, explain).to_dict())

    def choices(chosen: str) -> str:
        own = "" if chosen in RESOLVERS else f'<option value="" selected>{escape(chosen)}</option>'
        return own + "".join(
            f"<option{' selected' * (n == chosen)}>{n}</option>" for n in RESOLVERS
        )

    front = _page(
        "page.html",
        script=html.asset("report.js"),
        key=html.KEY,
        resolvers=choices(default),
        choosers=choices(settings.resolver or DEFAULT_CHOOSER),
    )
    app.get("/", include_in_schema=False)(front)
    app.get("/docs", include_in_schema=False)(_page("docs.html"))
    return app
