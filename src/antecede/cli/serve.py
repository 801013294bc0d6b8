"""The command `serve`."""

import logging
import signal
import socket
from ipaddress import ip_address
from typing import Annotated

from typer import Option

from antecede.cli import options
from antecede.core.errors import UsageError
from antecede.pipeline import cast_from
from antecede.runtime.extras import from_extra

logger = logging.getLogger("antecede")
_GRACE_SECONDS = 3


def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, Option(help="The address to bind. There is no login.")] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, Option(help="A name that requests may give as Host, such as a proxy's.")
    ] = None,
    resolver: Annotated[
        str | None, Option(help="For requests that name none. By default, as for the commands.")
    ] = None,
    max_bytes: Annotated[int, Option(min=1, help="Larger requests get 413.")] = 1_000_000,
    queue: Annotated[int, Option(min=0, help="Requests that may wait. More get 503.")] = 8,
    upload_seconds: Annotated[float, Option(min=0.1, help="Slower bodies get 408.")] = 30,
    filter: options.Filter = None,
    threads: options.Threads = None,
    parser: options.Parser = None,
    cast: options.Cast = None,
) -> None:
    """Serve the HTTP API and a page to try it on."""
    with from_extra("serve"):
        import uvicorn

        from antecede.service.app import create_app
        from antecede.service.models import Settings

    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise UsageError(
            f"Cannot listen on {host}, port {port} ({error.strerror}). Choose another --port."
        ) from None
    address, port = listener.getsockname()[:2]
    hosts = None  # On a network, it may go by any name.
    if allow_host or ip_address(address).is_loopback:
        hosts = ("localhost", "127.0.0.1", "::1", host, address, *(allow_host or ()))
    limits = (max_bytes, queue, upload_seconds)
    app = create_app(Settings(resolver, filter, parser, threads, *limits, cast_from(cast), hosts))
    logger.info("Serving at http://%s:%d/", f"[{address}]" if ":" in address else address, port)
    # uvicorn raises the signal again once it has shut down. That must not wait for a thread.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=_GRACE_SECONDS)
    uvicorn.Server(config).run([listener])
