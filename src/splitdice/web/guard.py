"""What every request passes first: the Host, Origin and rate checks. Replies get safe headers."""

import asyncio
import ipaddress
from contextlib import suppress

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from splitdice.service.refusals import RefusedError
from splitdice.text import quoted
from splitdice.web.address import Address
from splitdice.web.quotas import Quotas, Rate
from splitdice.web.replies import refusal

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    b"font-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; "
    b"frame-ancestors 'none'; connect-src 'self'"
)
_HEADERS = [
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
]
_LINGER_SECONDS = 10


def client_of(scope: Scope) -> str:
    """Whom limits count a request against. It never grants anything: only keys do."""
    client = str((scope.get("client") or [""])[0])
    if ":" in client:
        with suppress(ValueError):
            number = ipaddress.IPv6Address(client)
            # A household has a whole /64 to pick from.
            return str(number.ipv4_mapped or ipaddress.IPv6Network((int(number), 64), strict=False))
    return client


class Guard:
    def __init__(self, app: ASGIApp, address: Address, quotas: Quotas) -> None:
        self._app = app
        self._address = address
        self._requests = Rate(quotas.requests, "request")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        # One proxy passes a sub-path on and another takes it off, so it may be there or not.
        root = self._address.root
        if root and f"{scope['path']}/".startswith(f"{root}/"):
            scope["path"] = scope["path"].removeprefix(root) or "/"
        headers = dict(scope["headers"])
        host = headers.get(b"host", b"").decode("latin-1")
        known = self._address.answers_to(host)
        if scope["type"] == "http":
            exchange = _Exchange(receive, send, headers, scope["path"], known)
            receive, send = exchange.receive, exchange.send
        try:
            self._check(scope, host, known, headers.get(b"origin"))
        except RefusedError as error:
            if scope["type"] == "http":
                await refusal(error)(scope, receive, send)
            else:
                await send({"type": "websocket.close"})
        else:
            await self._app(scope, receive, send)

    def _check(self, scope: Scope, host: str, known: bool, origin: bytes | None) -> None:
        # A load balancer checks health under a name of its own, and the reply tells nothing.
        if not known and scope["path"] != "/health":
            raise RefusedError(
                "forbidden",
                f"This server does not answer to {quoted(host)}. If that is its name, start it "
                "with --public-url.",
            )
        if origin is not None:
            page = origin.decode("latin-1")
            if not self._address.is_own_origin(page, host):
                raise RefusedError(
                    "forbidden", f"A page from {quoted(page)} cannot use this server."
                )
        if scope["path"].startswith("/api/"):
            self._requests.spend(client_of(scope))


class _Exchange:
    """One request and its reply.

    To close a connection with a body unread would reset it, and a proxy would then report a 502
    in place of the reply. So the reply goes out first, and the rest of the body is thrown away.
    """

    __slots__ = ("_added", "_receive", "_send", "_unread")

    def __init__(
        self, receive: Receive, send: Send, headers: dict[bytes, bytes], path: str, known: bool
    ) -> None:
        self._receive, self._send = receive, send
        self._unread = headers.get(b"content-length", b"0") != b"0" or (
            b"transfer-encoding" in headers
        )
        # Older Safari does not count a page's own WebSocket as 'self'.
        sockets = b" ws://%s wss://%s" % (headers[b"host"], headers[b"host"]) if known else b""
        caching = b"no-store" if path.startswith(("/api/", "/health")) else b"no-cache"
        self._added = [(b"content-security-policy", _POLICY + sockets), (b"cache-control", caching)]

    async def receive(self) -> Message:
        message = await self._receive()
        self._unread = message.get("more_body", False)
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            closing = [(b"connection", b"close")] if self._unread else []
            message["headers"] = [*message.get("headers", ()), *_HEADERS, *self._added, *closing]
        elif self._unread and not message.get("more_body"):
            await self._send({**message, "more_body": True})
            with suppress(TimeoutError):
                async with asyncio.timeout(_LINGER_SECONDS):
                    while self._unread:
                        await self.receive()
            message = {"type": "http.response.body"}
        await self._send(message)
