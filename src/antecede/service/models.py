"""One thread runs the models, behind a short queue, so /healthz always answers."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from fastapi import Response

from antecede.core.cast import Cast
from antecede.core.errors import AntecedeError, ModelError
from antecede.core.resolution import SCHEMA
from antecede.filtering.marks import Filter
from antecede.formats.rows import Row, json_line
from antecede.formats.tables.json_rows import TOO_DEEP, is_too_deep
from antecede.jobs import output_row
from antecede.pipeline import Pipeline, load
from antecede.runtime.downloads import no_downloads
from antecede.service.availability import missing_download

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
    cast: Cast | None = None
    hosts: tuple[str, ...] | None = None  # that a request may name, or None for any


def json_response(content: dict[str, Any], status: int = 200, headers: Any = None) -> Response:
    return Response(json_line(content), status, headers, "application/json")


def failure(status: int, message: str, identifier: Any = None, headers: Any = None) -> Response:
    return json_response({"schema": SCHEMA, "id": identifier, "error": message}, status, headers)


class Models:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._pipelines = settings, dict[str, Pipeline]()
        self._thread, self._waiting = ThreadPoolExecutor(1), 0

    def prepare(self, name: str) -> Pipeline:
        """Load a resolver with all its models, downloading those that are missing."""
        s = self._settings
        pipeline = load(name, filter=s.filter, parser=s.parser, threads=s.threads, cast=s.cast)
        pipeline.prepare()
        self._pipelines[name] = pipeline
        return pipeline

    def missing(self, name: str) -> str | None:
        """What to tell someone who asks for a resolver that needs a download."""
        return None if name in self._pipelines else missing_download(name)

    def _pipeline(self, name: str) -> Pipeline:
        if advice := self.missing(name):
            raise ModelError(advice)
        with no_downloads():  # What is there may yet prove damaged.
            return self._pipelines.get(name) or self.prepare(name)

    async def answer(self, name: str, row: Row, work: _Work) -> Response:
        """If this is cancelled, its work leaves the queue, or stops at its next passage."""
        if is_too_deep({**row.meta, "id": row.id}):
            return failure(422, TOO_DEEP)
        if self._waiting > self._settings.queue:
            return failure(503, "The queue is full. Try again shortly.", row.id, _RETRY)
        unwanted = threading.Event()

        def progress(_: float) -> None:
            if unwanted.is_set():
                raise CancelledError

        def job() -> Response:
            return json_response(output_row(row, work(self._pipeline(name), progress)))

        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._thread.submit(job))
        except ModelError as error:
            return failure(503, str(error), row.id)
        except AntecedeError as error:
            return failure(422, str(error), row.id)
        finally:
            unwanted.set()
            self._waiting -= 1

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
