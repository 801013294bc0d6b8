"""The limits on a request: its size, the time that it takes to arrive, and its client's life."""

import asyncio
from collections.abc import Callable

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class _Refused(Exception):
    """Its arguments are a status and a message."""


class Limits:
    """Reads a body whole, whether or not it declared its length, before any route sees it."""

    def __init__(
        self, app: ASGIApp, size: int, seconds: float, refusal: Callable[[int, str], Response]
    ) -> None:
        self._app, self._size, self._seconds, self._refusal = app, size, seconds, refusal

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        answering = False

        async def watched(message: Message) -> None:
            nonlocal answering
            answering = True
            await send(message)

        try:
            if (body := await self._body(receive)) is not None:
                await self._while_wanted(scope, body, receive, watched, lambda: answering)
        except _Refused as refused:
            response = self._refusal(*refused.args)
            if response.status_code == 408:
                response.headers["Connection"] = "close"
            await response(scope, receive, send)
        except asyncio.CancelledError:  # The server's time for shutting down is up.
            if answering:
                raise
            await self._refusal(503, "The server is shutting down.")(scope, receive, send)

    async def _body(self, receive: Receive) -> bytes | None:
        """None if the client has gone."""
        body, more = bytearray(), True
        try:
            async with asyncio.timeout(self._seconds):
                while more:
                    if (message := await receive())["type"] == "http.disconnect":
                        return None
                    body += message.get("body", b"")
                    more = message.get("more_body", False)
                    if len(body) > self._size:
                        fix = "Split the text, or use `antecede batch`."
                        raise _Refused(413, f"The limit is {self._size:,} bytes. {fix}")
        except TimeoutError:
            late = f"The body did not arrive within {self._seconds:g} seconds."
            raise _Refused(408, f"{late} Check its Content-Length.") from None
        return bytes(body)

    async def _while_wanted(
        self, scope: Scope, body: bytes, receive: Receive, send: Send, answering: Callable[[], bool]
    ) -> None:
        unread = [{"type": "http.request", "body": body}]
        gone = asyncio.ensure_future(receive())  # After the body, that is all there is to hear.

        async def replayed() -> Message:
            return unread.pop() if unread else await asyncio.shield(gone)

        work = asyncio.ensure_future(self._app(scope, replayed, send))
        try:
            await asyncio.wait((work, gone), return_when=asyncio.FIRST_COMPLETED)
            if work.done() or answering():
                await work
        finally:
            work.cancel()
            gone.cancel()
