"""The shared table as one ASGI application."""

from functools import cache
from pathlib import Path

from fastapi import FastAPI
from starlette.exceptions import HTTPException
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from splitdice.errors import SplitdiceError
from splitdice.text import quoted
from splitdice.web import pages
from splitdice.web.endpoints import Endpoint
from splitdice.web.guard import Guard
from splitdice.web.openapi import description
from splitdice.web.refusals import RefusedError, json_reply, refusal
from splitdice.web.routes import games, health, live, play, seats, tables
from splitdice.web.site import Site

ENDPOINTS = [
    endpoint for module in (play, seats, tables, games, health) for endpoint in module.endpoints
]


def create_app(site: Site) -> ASGIApp:
    app = FastAPI(openapi_url=None, redirect_slashes=False, lifespan=lambda _: site.running())
    app.state.site = site
    app.router.routes.append(WebSocketRoute(live.PATH, live.live))
    for path in dict.fromkeys(endpoint.path for endpoint in ENDPOINTS):
        app.router.routes.append(_route(path, [e for e in ENDPOINTS if e.path == path]))
    app.router.routes.append(Route("/api/openapi.json", _described))
    app.include_router(pages.router)
    # Only these are compressed: they hold no secret whose length could give it away.
    app.mount("/static", GZipMiddleware(StaticFiles(directory=Path(__file__).with_name("static"))))
    for kind in (SplitdiceError, HTTPException, Exception):
        app.add_exception_handler(kind, _refused)
    return Guard(app, site.address, site.quotas)


def _route(path: str, endpoints: list[Endpoint]) -> Route:
    """One route for all of a path's methods, so that a wrong method is told all the right ones."""
    by_method = {endpoint.method: endpoint for endpoint in endpoints}

    async def respond(request: Request) -> Response:
        return await by_method["GET" if request.method == "HEAD" else request.method].respond(
            request
        )

    return Route(path, respond, methods=list(by_method))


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
