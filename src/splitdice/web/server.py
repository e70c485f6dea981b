"""Listen on a port and run the application there."""

import errno
import gc
import logging
import os
import socket
import sys
from collections.abc import Callable

import uvicorn

from splitdice.errors import UnreadableError
from splitdice.text import quoted
from splitdice.web.app import create_app
from splitdice.web.quotas import MESSAGE_BYTES
from splitdice.web.site import Site


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        # asyncio turns off Nagle's delay only on sockets that name their protocol.
        listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    except (OSError, UnicodeError):
        raise UnreadableError(f"{quoted(host)} is not an address. Check --host.") from None
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind(place)
        listener.listen(2048)
    except OSError as error:
        listener.close()
        if error.errno == errno.EADDRINUSE:
            raise UnreadableError(
                f"Port {port} is in use, perhaps by another `splitdice serve`. Stop that, or "
                "pick another port with --port."
            ) from None
        raise UnreadableError(
            f"The server cannot listen on {quoted(host)}, port {port}: {error.strerror}. "
            "Check --host and --port."
        ) from None
    return listener


def serve(site: Site, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Run until interrupted. `ready` is called once requests are being answered."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    config = uvicorn.Config(
        create_app(site),
        ws="websockets-sansio",
        ws_max_size=MESSAGE_BYTES,
        # A compressor for each socket would cost more memory than all else together.
        ws_per_message_deflate=False,
        lifespan="on",
        log_config=None,
        access_log=False,
        server_header=False,
        proxy_headers=site.address.public_url is not None,
        # Players pause between moves, and a proxy keeps its idle connections for a minute.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=3,
    )

    class Server(uvicorn.Server):
        async def startup(self, sockets: list[socket.socket] | None = None) -> None:
            await super().startup(sockets)
            if self.started:
                _tune_process()
                ready()

    Server(config).run([listener])


def _tune_process() -> None:
    # A thread that replays a long table must hand the interpreter back to moves promptly.
    sys.setswitchinterval(0.001)
    # What start-up made lives for good, and the collector's pauses need not go over it.
    gc.collect()
    gc.freeze()
    # A move frees about as much as it makes, so the usual thresholds let young objects pile up
    # into pauses of many milliseconds. These take them a move at a time, and keep full passes rare.
    gc.set_threshold(50, 0, 50_000)
    if sys.platform != "win32":
        import resource

        # Each socket is an open file, and the usual soft limit is 256 or 1,024.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else hard
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
