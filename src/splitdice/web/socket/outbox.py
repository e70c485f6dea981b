"""What is waiting to go down one socket."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress

import msgspec
from msgspec.structs import replace
from starlette.types import Message

from splitdice import limits
from splitdice.engine.state import Seat
from splitdice.service.followers import Follower
from splitdice.service.refusals import RefusedError
from splitdice.store.keys import Grant
from splitdice.table.view import View
from splitdice.web.socket.messages import Closed, FromServer, HerePush, Hovered, HoverPush, ViewPush
from splitdice.web.socket.patches import patch_between

FINAL = 4000
"""The close code that tells a client not to connect again."""
TRY_AGAIN = 1013
_PEER_GONE = OSError, RuntimeError
"""The task that reads the socket hears of it too, and tidies up."""


def encoded(message: FromServer) -> str:
    return msgspec.json.encode(message).decode()


class Outbox(Follower):
    """It holds only the newest message of each topic, so a stalled reader costs almost nothing."""

    __slots__ = ("_patches", "_ready", "_send", "_sending", "_sent", "_waiting", "closed")

    def __init__(
        self, send: Callable[[Message], Awaitable[None]], grant: Grant, *, patches: bool = False
    ) -> None:
        super().__init__(grant)
        self.closed = False
        self._send = send
        self._patches = patches
        self._sent: View | None = None
        """The view that the next patch starts from."""
        self._ready: tuple[View, str] | None = None
        """A view that is expected next, and its patch."""
        self._waiting: dict[Hashable, FromServer | int] = {}
        """Messages, and last of all a close code."""
        self._sending: asyncio.Task[None] | None = None

    def view_expected(self, view: View) -> None:
        if self._sent and not self._sending:
            self._ready = view, encoded(patch_between(self._sent, view))

    def view_changed(self, view: View) -> None:
        overtaken = self._waiting.get("view")
        if isinstance(overtaken, ViewPush) and view.journal:
            older = [n for n in overtaken.view.journal if n.number < view.journal[0].number]
            view = replace(view, journal=(*older, *view.journal)[-limits.UNDO_DEPTH :])
        self.post("view", ViewPush(view))

    def dice_hovered(self, seat: Seat, dice: Hovered) -> None:
        self.post(("hover", seat), HoverPush(seat, dice))

    def company_changed(self, seats: tuple[Seat, ...]) -> None:
        if self._patches:
            self.post("here", HerePush(seats))

    def dismissed(self, reason: RefusedError | None) -> None:
        self._waiting.clear()
        if reason:
            self.post("closed", Closed(str(reason), reason.removed))
        self.post("close", FINAL if reason else TRY_AGAIN)
        self.closed = True

    def post(self, topic: Hashable, message: FromServer | int) -> None:
        if not self.closed:
            self._waiting[topic] = message
            if self._sending is None:
                self._sending = asyncio.create_task(self._drain())

    async def reply(self, message: FromServer) -> None:
        """It follows the pushes. Waiting for it makes a deaf client wait for itself."""
        if self._sending:
            await self._sending
        if not self.closed:
            with suppress(*_PEER_GONE):
                await self._send(self._frame(message))

    def abandon(self) -> None:
        self.closed = True
        if self._sending:
            self._sending.cancel()

    async def _drain(self) -> None:
        with suppress(*_PEER_GONE):
            while self._waiting:
                await self._send(self._frame(self._waiting.pop(next(iter(self._waiting)))))
        self._sending = None

    def _frame(self, message: FromServer | int) -> Message:
        if isinstance(message, int):
            return {"type": "websocket.close", "code": message}
        if self._patches and isinstance(message, ViewPush):
            return {"type": "websocket.send", "text": self._patch_to(message.view)}
        return {"type": "websocket.send", "text": encoded(message)}

    def _patch_to(self, view: View) -> str:
        before, ready = self._sent, self._ready
        self._sent, self._ready = view, None
        if ready and ready[0] is view:
            return ready[1]
        return encoded(patch_between(before, view) if before else ViewPush(view))
