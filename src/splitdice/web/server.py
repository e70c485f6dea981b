"""Listen on a port and run the application there."""

import asyncio
import errno
import gc
import logging
import os
import socket
import sys
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

import uvicorn

from splitdice.errors import SplitdiceError, UnreadableError
from splitdice.text import quoted
from splitdice.web.app import create_app
from splitdice.web.http.connection import Connection
from splitdice.web.quotas import MESSAGE_BYTES
from splitdice.web.site import Site


def listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, place = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, socket.SOCK_STREAM)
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


def serve(site: Site, listener: socket.socket, beside: AbstractAsyncContextManager[None]) -> None:
    """Run until interrupted. `beside` is entered once requests are being answered."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    config = uvicorn.Config(
        create_app(site),
        http=Connection,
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
    _allow_many_sockets()
    server = _Server(config, listener, beside)
    server.run([])
    if server.refusal:
        raise server.refusal


class _Server(uvicorn.Server):
    def __init__(
        self,
        config: uvicorn.Config,
        listener: socket.socket,
        beside: AbstractAsyncContextManager[None],
    ) -> None:
        super().__init__(config)
        self._listener = listener
        self._beside = beside
        self.refusal: SplitdiceError | None = None

    async def main_loop(self) -> None:
        # A search for garbage pauses every table. So young objects are searched a few at a time,
        # old ones seldom, and what has been imported never.
        gc.freeze()
        gc.set_threshold(700, 5, 1_000)
        accepting = asyncio.create_task(accept_for_ever(self._listener, self._connection))
        try:
            async with self._beside:
                await super().main_loop()
        except SplitdiceError as error:
            # It is raised once the server has shut down in good order.
            self.refusal = error
        finally:
            accepting.cancel()
            await asyncio.wait([accepting])
            self._listener.close()

    def _connection(self) -> Connection:
        return Connection(self.config, self.server_state, self.lifespan.state)


async def accept_for_ever(
    listener: socket.socket, protocol: Callable[[], asyncio.Protocol]
) -> None:
    """On Windows, asyncio's own server stops listening for good when one accept fails."""
    loop = asyncio.get_running_loop()
    listener.setblocking(False)
    while True:
        try:
            peer, _ = await loop.sock_accept(listener)
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            await loop.connect_accepted_socket(protocol, peer)
        except OSError:
            # The peer has gone already, or no file is free just now.
            await asyncio.sleep(0.01)


def _allow_many_sockets() -> None:
    """Each socket is an open file, and the usual soft limit is 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else hard
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
