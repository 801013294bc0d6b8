"""Refuse a request that names another host.

A web page can point its own domain at 127.0.0.1, and the browser then lets it read our replies.
"""

import re
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Receive, Scope, Send

from antecede.service.models import failure


class KnownHosts:
    """Starlette's own check would not answer with an error row."""

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, {host.lower().strip("[]") for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            host = re.sub(r":\d*$", "", Headers(scope=scope).get("host", "")).lower().strip("[]")
            if host not in self._hosts:
                message = f"The host {host!r} is not allowed. Start the server with --allow-host."
                await failure(400, message)(scope, receive, send)
                return
        await self._app(scope, receive, send)
