"""How each error is told over HTTP: a status, a code for programs, and a message for people."""

from collections.abc import Mapping

import msgspec
from starlette.responses import Response

from splitdice import errors
from splitdice.errors import SplitdiceError
from splitdice.table.view import View
from splitdice.text import printable
from splitdice.web.messages import Code, Problem, Refusal

STATUS: dict[Code, int] = {
    "unreadable": 400,
    "unauthorized": 401,
    "forbidden": 403,
    "not-found": 404,
    "wrong-method": 405,
    "stale": 409,
    "superseded": 409,
    "too-large": 413,
    "illegal": 422,
    "limit": 422,
    "too-fast": 429,
    "internal": 500,
    "storage": 503,
}
_CODES: dict[type[SplitdiceError], Code] = {
    errors.StaleMoveError: "stale",
    errors.IllegalMoveError: "illegal",
    errors.NotFoundError: "not-found",
    errors.LimitError: "limit",
}
_HEADERS: dict[Code, dict[str, str]] = {
    "unauthorized": {"WWW-Authenticate": "Bearer"},
    "storage": {"Retry-After": "2"},
}


class RefusedError(SplitdiceError):
    """A refusal that only the server makes, such as of a key or a rate."""

    def __init__(
        self,
        code: Code,
        message: str,
        view: View | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(message)
        self.code = code
        self.view = view
        self.headers = headers or {}


def problem_of(error: SplitdiceError) -> Problem:
    if isinstance(error, RefusedError):
        return Problem(error.code, printable(str(error)))
    if isinstance(error, errors.StorageError):
        # The cause names the database, which is the host's business. It is in the server's log.
        return Problem(
            "storage",
            "The server cannot use its database just now. Try again, and if this goes on, "
            "tell whoever runs the server.",
        )
    codes = (code for kind, code in _CODES.items() if isinstance(error, kind))
    return Problem(next(codes, "unreadable"), printable(str(error)))


def refusal(error: SplitdiceError) -> Response:
    problem = problem_of(error)
    view, headers = (error.view, error.headers) if isinstance(error, RefusedError) else (None, {})
    return json_reply(
        Refusal(problem, view), STATUS[problem.code], {**_HEADERS.get(problem.code, {}), **headers}
    )


def json_reply(
    reply: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(msgspec.json.encode(reply), status, headers, "application/json")
