"""The two pages, their files, and the requests that the front page makes."""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from typing import Annotated, Any

from fastapi import FastAPI, Query, Response
from fastapi.responses import HTMLResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from antecede.formats.rows import Row
from antecede.pipeline import Pipeline, settled
from antecede.report import parts
from antecede.report.section import section
from antecede.service.models import Models, json_response
from antecede.service.pages.changes import Reading, changes, read
from antecede.service.pages.menu import menu
from antecede.service.pages.twins import verdict
from antecede.service.schemas import EditingOptions, Name

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self' 'unsafe-inline'; "
    "script-src 'self'; connect-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}
_TYPES = {"css": "text/css", "js": "text/javascript"}
_KEPT = 4  # results, so that a change of options does not run the model again


class _Text(BaseModel):
    text: str
    resolver: Name | None = None


class _Twin(_Text):
    pronoun: str
    candidates: list[str] = Field(min_length=2, max_length=2)


def add_pages(app: FastAPI, models: Models, resolver: str, chooser: str) -> None:
    """`resolver` and `chooser` are the defaults of the two forms."""
    get, post = (partial(method, include_in_schema=False) for method in (app.get, app.post))
    assets = _assets()
    kept = OrderedDict[tuple[str, str], Reading]()  # Only the models' thread touches it.

    @get("/")
    async def front() -> Response:
        page = assets["front.html"]
        for name in ("key.html", "controls.html"):
            page = page.replace(f"<!-- {name} -->", parts.asset(name))
        return HTMLResponse(page, headers=_HEADERS)

    @get("/docs")
    async def docs() -> Response:
        return HTMLResponse(assets["docs.html"], headers=_HEADERS)

    @get("/page/files/{name}")
    async def file(name: str) -> Response:
        if name not in assets or not (kind := _TYPES.get(name.rpartition(".")[2])):
            raise HTTPException(404)
        return Response(assets[name], headers=_HEADERS, media_type=kind)

    @get("/page/resolvers")
    def resolvers() -> Response:
        entries = menu(resolver, models.missing)
        return json_response({"menu": entries, "resolve": resolver, "choose": chooser})

    @post("/page/resolve")
    async def resolve(body: _Text, options: Annotated[EditingOptions, Query()]) -> Response:
        key = (body.resolver or resolver, body.text)

        def work(pipeline: Pipeline, progress: Callable[[float], None]) -> dict[str, Any]:
            editing = settled(pipeline, options.editing())
            if key not in kept:
                kept[key] = read(pipeline, body.text, progress)
            kept.move_to_end(key)
            reading = kept[key]
            if len(kept) > _KEPT:
                kept.popitem(last=False)
            return {
                "view": section(reading.result),
                "pronouns": len(reading.result.links),
                **changes(reading, editing),
            }

        return await models.answer(key[0], Row("request"), work)

    @post("/page/choose")
    async def choose(body: _Twin) -> Response:
        return await models.answer(
            body.resolver or chooser,
            Row("request"),
            lambda pipeline, _: verdict(pipeline, body.text, body.pronoun, body.candidates),
        )


def _assets() -> dict[str, str]:
    own = files(__package__).joinpath("assets").iterdir()
    shared = {name: parts.asset(name) for name in (*parts.STYLES, *parts.SCRIPTS)}
    return shared | {path.name: path.read_text(encoding="utf-8") for path in own}
