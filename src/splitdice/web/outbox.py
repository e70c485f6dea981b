"""What is waiting to go down one socket."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress

import msgspec
from starlette.types import Message

from splitdice.store.keys import Grant
from splitdice.web.messages import Closed, FromServer

FINAL = 4000
"""The close code that tells a client not to connect again."""
TRY_AGAIN = 1013


def encoded(message: FromServer) -> str:
    return msgspec.json.encode(message).decode()


class Outbox:
    """It holds only the newest message of each topic, so a stalled reader costs almost nothing."""

    __slots__ = ("_send", "_sending", "_waiting", "closed", "grant")

    def __init__(self, send: Callable[[Message], Awaitable[None]], grant: Grant) -> None:
        self.grant = grant
        self.closed = False
        self._send = send
        self._waiting: dict[Hashable, Message] = {}
        self._sending: asyncio.Task[None] | None = None

    def is_behind(self, topic: Hashable) -> bool:
        return topic in self._waiting

    def post(self, topic: Hashable, text: str) -> None:
        self._queue(topic, {"type": "websocket.send", "text": text})

    def close(self, message: str | None) -> None:
        """Close for good with a message, or without one so that the client connects again."""
        self._waiting.clear()
        if message:
            self.post("closed", encoded(Closed(message)))
        self._queue("close", {"type": "websocket.close", "code": FINAL if message else TRY_AGAIN})
        self.closed = True

    async def flushed(self) -> None:
        if self._sending:
            await self._sending

    def abandon(self) -> None:
        self.closed = True
        if self._sending:
            self._sending.cancel()

    def _queue(self, topic: Hashable, message: Message) -> None:
        if not self.closed:
            self._waiting[topic] = message
            if self._sending is None:
                self._sending = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        # If the peer has gone, the task that reads its socket hears of it and tidies up.
        with suppress(OSError, RuntimeError):
            while self._waiting:
                await self._send(self._waiting.pop(next(iter(self._waiting))))
        self._sending = None
