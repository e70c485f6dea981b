"""Uvicorn's HTTP connection, with the limits on a request's headers that httptools lacks."""

import asyncio
from typing import Any

import msgspec
from uvicorn.protocols.http.httptools_impl import STATUS_LINE, HttpToolsProtocol

from splitdice.service.refusals import Problem
from splitdice.web.replies import Refusal

HEADER_BYTES = 64 * 1024
HEADER_SECONDS = 10.0


class Connection(HttpToolsProtocol):
    _overhead = 0
    """Bytes since the last that were a body's, or that ended a request or its headers."""
    _in_body = False
    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._start_timer()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stop_timer()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        while data and not self.transport.is_closing() and self.transport.get_protocol() is self:
            room = HEADER_BYTES - self._overhead
            if not room:
                limit = f"A request's headers may be {HEADER_BYTES >> 10} KB."
                return self._refuse(431, Problem("too-large", limit))
            part, data = data[:room], data[room:]
            self._overhead += len(part)
            super().data_received(part)
        if self._overhead and not self._in_body:
            self._start_timer()

    def on_message_begin(self) -> None:
        self._overhead = max(self._overhead, 1)
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        self._overhead, self._in_body = 0, True
        self._stop_timer()
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._overhead = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._overhead, self._in_body = 0, False
        super().on_message_complete()

    def _start_timer(self) -> None:
        if self._timer is None:
            problem = Problem("unreadable", "The request's headers came too slowly.")
            self._timer = self.loop.call_later(HEADER_SECONDS, self._refuse, 408, problem)

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None

    def _refuse(self, status: int, problem: Problem) -> None:
        # A browser opens connections ahead of need, and would take a refusal for its next reply.
        if self._overhead and not self.transport.is_closing():
            body = msgspec.json.encode(Refusal(problem))
            head = b"content-type: application/json\r\nconnection: close\r\ncontent-length: %d"
            self.transport.write(STATUS_LINE[status] + head % len(body) + b"\r\n\r\n" + body)
        self.transport.close()
