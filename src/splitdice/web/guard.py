"""What every request passes first: the Host, Origin and rate checks. Replies get safe headers."""

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from splitdice.service.refusals import RefusedError
from splitdice.text import quoted
from splitdice.web.address import Address
from splitdice.web.quotas import Quotas, Rate
from splitdice.web.replies import refusal

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
    "font-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'; connect-src 'self'"
)
_HEADERS = [
    (b"referrer-policy", b"no-referrer"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


def client_of(scope: Scope) -> str:
    return str((scope.get("client") or [""])[0])


class Guard:
    def __init__(self, app: ASGIApp, address: Address, quotas: Quotas) -> None:
        self._app = app
        self._address = address
        self._requests = Rate(quotas.requests, "request")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        known = self._address.answers_to(host)
        if scope["type"] == "http":
            send = _with_headers(send, scope["path"], host if known else "")
        try:
            self._check(scope, host, known, headers.get("origin"))
        except RefusedError as error:
            if scope["type"] == "http":
                await refusal(error)(scope, receive, send)
            else:
                await send({"type": "websocket.close"})
        else:
            await self._app(scope, receive, send)

    def _check(self, scope: Scope, host: str, known: bool, origin: str | None) -> None:
        # A load balancer checks health under a name of its own, and the reply tells nothing.
        if not known and scope["path"] != "/health":
            raise RefusedError(
                "forbidden",
                f"This server does not answer to {quoted(host)}. If that is its name, start it "
                "with --public-url.",
            )
        if origin is not None and not self._address.is_own_origin(origin, host):
            raise RefusedError("forbidden", f"A page from {quoted(origin)} cannot use this server.")
        if scope["path"].startswith("/api/"):
            self._requests.spend(client_of(scope))


def _with_headers(send: Send, path: str, host: str) -> Send:
    # Older Safari does not count a page's own WebSocket as 'self'.
    policy = f"{_POLICY} ws://{host} wss://{host}" if host else _POLICY
    caching = b"no-store" if path.startswith(("/api/", "/health")) else b"no-cache"
    added = [*_HEADERS, (b"content-security-policy", policy.encode()), (b"cache-control", caching)]

    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message.get("headers", ()), *added]
        await send(message)

    return sending
