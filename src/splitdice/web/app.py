"""The shared table as one ASGI application."""

import logging
from functools import cache
from pathlib import Path

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, Router, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from splitdice.errors import SplitdiceError
from splitdice.text import quoted
from splitdice.web import pages
from splitdice.web.guard import Guard
from splitdice.web.openapi import description
from splitdice.web.refusals import RefusedError, json_reply, refusal
from splitdice.web.routes import advice, games, health, live, play, seats, sheets, tables
from splitdice.web.site import Site
from splitdice.web.workshop import routes as workshop

ENDPOINTS = [
    endpoint
    for module in (play, advice, seats, tables, games, sheets, workshop, health)
    for endpoint in module.endpoints
]
_log = logging.getLogger("splitdice")


def create_app(site: Site) -> ASGIApp:
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.site = site
    app.router.routes.append(Route("/api/openapi.json", _described))
    app.include_router(pages.router)
    app.include_router(workshop.router)
    # Only these are compressed: they hold no secret whose length could give it away.
    app.mount("/static", GZipMiddleware(StaticFiles(directory=Path(__file__).with_name("static"))))
    for kind in (SplitdiceError, HTTPException, Exception):
        app.add_exception_handler(kind, _refused)
    # Play goes round FastAPI's layers, which would cost each move time and each socket memory.
    paths = dict.fromkeys(endpoint.path for endpoint in ENDPOINTS)
    routes = [
        *(Route(path, _Resource(path)) for path in paths),
        WebSocketRoute(live.PATH, live.live),
    ]
    router = Router(routes, redirect_slashes=False, default=app, lifespan=lambda _: site.running())

    async def routed(scope: Scope, receive: Receive, send: Send) -> None:
        scope["app"] = app
        await router(scope, receive, send)

    return Guard(routed, site.address, site.quotas)


class _Resource:
    """All the endpoints of one path."""

    def __init__(self, path: str) -> None:
        self._by_method = {e.method: e for e in ENDPOINTS if e.path == path}
        if "GET" in self._by_method:
            self._by_method["HEAD"] = self._by_method["GET"]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        try:
            if request.method not in self._by_method:
                raise HTTPException(405, headers={"Allow": ", ".join(self._by_method)})
            response = await self._by_method[request.method].respond(request)
        except Exception as error:
            if not isinstance(error, SplitdiceError | HTTPException):
                _log.exception("%s %s failed.", request.method, quoted(scope["path"]))
            response = await _refused(request, error)
        await response(scope, receive, send)


def _described(_: Request) -> Response:
    return json_reply(_description())


@cache
def _description() -> object:
    return description(ENDPOINTS)


async def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, SplitdiceError):
        return refusal(error)
    path = quoted(request.scope["path"])
    if not isinstance(error, HTTPException):
        return refusal(RefusedError("internal", "The server hit a fault. Its log has the details."))
    if error.status_code == 405:
        message = f"{path} does not take {request.method}."
        return refusal(RefusedError("wrong-method", message, headers=error.headers))
    if error.status_code == 404:
        return refusal(RefusedError("not-found", f"There is nothing at {path}."))
    return refusal(RefusedError("unreadable", error.detail))
