"""The socket on which a table's changes are pushed."""

import asyncio
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from splitdice.errors import SplitdiceError, StorageError
from splitdice.web.endpoints import decoded
from splitdice.web.guard import client_of
from splitdice.web.messages import Closed, Done, FromClient, Hello, Hover, Ping, Pong, Refused
from splitdice.web.outbox import FINAL, TRY_AGAIN, Outbox, encoded
from splitdice.web.quotas import Rate
from splitdice.web.refusals import RefusedError, problem_of
from splitdice.web.site import site_of
from splitdice.web.visit import Visit

PATH = "/api/tables/{table}/live"
_HELLO_SECONDS = 10
_FROM_CLIENT: Any = FromClient


async def live(socket: WebSocket) -> None:
    site, client = site_of(socket), client_of(socket.scope)
    site.sockets[client] += 1
    try:
        with suppress(WebSocketDisconnect):
            await socket.accept()
            if 0 < site.quotas.sockets < site.sockets[client]:
                reason = f"The limit is {site.quotas.sockets} sockets from one address."
                await socket.close(TRY_AGAIN, reason)
            elif visit := await _admitted(socket):
                await _attend(socket, visit)
    finally:
        site.sockets[client] -= 1
        if not site.sockets[client]:
            del site.sockets[client]


async def _admitted(socket: WebSocket) -> Visit | None:
    try:
        async with asyncio.timeout(_HELLO_SECONDS):
            hello = decoded(await _next_message(socket), Hello)
        visit = Visit(*await site_of(socket).rooms.enter(socket.path_params["table"], hello.key))
        if visit.grant.role == "invite":
            raise RefusedError("forbidden", "An invitation shows no play. Join the table first.")
    except TimeoutError:
        await socket.close(TRY_AGAIN, "No key came.")
    except StorageError:
        await socket.close(TRY_AGAIN, "The server cannot use its database just now.")
    except SplitdiceError as error:
        await socket.send_text(encoded(Closed(problem_of(error).message)))
        await socket.close(FINAL)
    else:
        return visit
    return None


async def _attend(socket: WebSocket, visit: Visit) -> None:
    outbox, audience = Outbox(socket.send, visit.grant), visit.room.audience
    rate = Rate(site_of(socket).quotas.messages, "message")
    try:
        audience.add(outbox)
        audience.dismiss(visit.room.objection)
        while True:
            message = await _next_message(socket)
            if not outbox.closed and (reply := await _answer(visit, outbox, rate, message)):
                outbox.post("reply", encoded(reply))
                # Reading no further until the reply is out makes a deaf client wait for itself.
                await outbox.flushed()
    finally:
        audience.remove(outbox)
        outbox.abandon()


async def _answer(
    visit: Visit, outbox: Outbox, rate: Rate, text: str | bytes
) -> Pong | Done | Refused | None:
    request = ""
    try:
        try:
            message = decoded(text, _FROM_CLIENT)
            request = getattr(message, "request", "")
        finally:
            rate.spend()
        if isinstance(message, Ping):
            return Pong()
        if isinstance(message, Hover):
            if visit.grant.role != "watch":
                visit.room.audience.hover(outbox, message.dice)
            return None
        await visit.make(message, await visit.seat(message.seat))
    except SplitdiceError as error:
        return Refused(request, problem_of(error))
    return Done(request)


async def _next_message(socket: WebSocket) -> str | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or message.get("bytes") or ""
