"""The limit on a request's size."""

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send


class SizeLimit:
    """Stops reading a body once it is past the limit, whether or not it declared its length."""

    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app, self._limit = app, limit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        size = 0

        async def counted() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > self._limit:
                raise HTTPException(
                    413,
                    f"The limit is {self._limit:,} bytes. Split the text, or use `antecede batch`.",
                )
            return message

        await self._app(scope, counted, send)
