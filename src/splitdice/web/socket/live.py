"""The socket on which a table's changes are pushed."""

import asyncio
from contextlib import suppress
from typing import Any

from starlette.websockets import WebSocket, WebSocketDisconnect

from splitdice.errors import SplitdiceError, StorageError
from splitdice.service.refusals import RefusedError, problem_of
from splitdice.service.visit import Visit
from splitdice.web.guard import client_of
from splitdice.web.http.endpoints import decoded
from splitdice.web.quotas import Rate
from splitdice.web.site import site_of
from splitdice.web.socket.messages import (
    Closed,
    Done,
    FromClient,
    Hello,
    Hover,
    Ping,
    Pong,
    Refused,
)
from splitdice.web.socket.outbox import FINAL, TRY_AGAIN, Outbox, encoded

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
            elif admitted := await _admitted(socket):
                await _attend(socket, *admitted)
    finally:
        site.sockets[client] -= 1
        if not site.sockets[client]:
            del site.sockets[client]


async def _admitted(socket: WebSocket) -> tuple[Visit, Hello] | None:
    try:
        async with asyncio.timeout(_HELLO_SECONDS):
            hello = decoded(await _next_message(socket), Hello)
        visit = await site_of(socket).service.tables.enter(socket.path_params["table"], hello.key)
        if visit.grant.role == "invite":
            raise RefusedError("forbidden", "An invitation shows no play. Join the table first.")
    except TimeoutError:
        await socket.close(TRY_AGAIN, "No key came.")
    except StorageError:
        await socket.close(TRY_AGAIN, "The server cannot use its database just now.")
    except SplitdiceError as error:
        problem = problem_of(error)
        await socket.send_text(encoded(Closed(problem.message, problem.removed)))
        await socket.close(FINAL)
    else:
        return visit, hello
    return None


async def _attend(socket: WebSocket, visit: Visit, hello: Hello) -> None:
    outbox = Outbox(socket.send, visit.grant, patches=hello.patches)
    rate = Rate(site_of(socket).quotas.messages, "message")
    try:
        await visit.table.follow(outbox)
        while True:
            message = await _next_message(socket)
            if not outbox.closed and (reply := await _answer(visit, outbox, rate, message)):
                await outbox.reply(reply)
    finally:
        visit.table.followers.remove(outbox)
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
                visit.table.followers.hover(outbox, message.dice)
            return None
        await visit.act(message, await visit.seat(message.seat))
    except SplitdiceError as error:
        return Refused(request, problem_of(error))
    return Done(request)


async def _next_message(socket: WebSocket) -> str | bytes:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    return message.get("text") or message.get("bytes") or ""
