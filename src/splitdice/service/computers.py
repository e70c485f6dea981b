"""The computer's seats on a server. It thinks in a worker, and answers as any client would."""

import asyncio
import logging
import secrets
from contextlib import suppress

import msgspec

from splitdice.analysis.computer.answers import Reply
from splitdice.errors import (
    IllegalMoveError,
    NotFoundError,
    SplitdiceError,
    StaleMoveError,
    StorageError,
)
from splitdice.service.open_table import OpenTable
from splitdice.service.workers.pool import Workers
from splitdice.table.computers import Go, computer_prompt, has_begun

PAUSE_SECONDS = 0.6
"""The least between two of its answers, so that people can follow them."""
THINKING_SECONDS = 30
"""It needs about one, but a worker may have to start, and the machine may be busy."""
THINKING_MB = 3072
"""Address space. The solver's arrays and compiler reserve about twice what they use."""
_RETRY_SECONDS = 5
_log = logging.getLogger("splitdice")


class Computers:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._playing: dict[OpenTable, asyncio.Task[None]] = {}

    def notice(self, table: OpenTable) -> None:
        """Call it when a table is opened, and after each event."""
        if table not in self._playing and computer_prompt(table.story) and has_begun(table.story):
            self._workers.warm()
            self._playing[table] = asyncio.create_task(self._play(table))

    async def close(self) -> None:
        tasks = list(self._playing.values())
        for table, task in list(self._playing.items()):
            # An answer that is on its way to the disk is let finish.
            async with table.lock:
                task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _play(self, table: OpenTable) -> None:
        try:
            while not table.gone and computer_prompt(table.story):
                try:
                    await self._answer(table)
                except StorageError:
                    await asyncio.sleep(_RETRY_SECONDS)
        except NotFoundError:
            pass
        except Exception:
            _log.exception("The computer could not answer at table %s.", table.id)
        finally:
            del self._playing[table]

    async def _answer(self, table: OpenTable) -> None:
        async with table.lock:
            if not (prompt := computer_prompt(table.story)):
                return
            go = Go(table.story, prompt)
        liked, _ = await asyncio.gather(self._liked(table, go), asyncio.sleep(PAUSE_SECONDS))
        for answer, stamp in go.tries(liked):
            with suppress(IllegalMoveError):
                with suppress(StaleMoveError):
                    await table.submit(answer, stamp)
                return
        raise IllegalMoveError(f"No answer to {prompt.id} was taken.")

    async def _liked(self, table: OpenTable, go: Go) -> list[Reply]:
        """With the workers swamped it has no liking, since the table must not wait for ever."""
        if not go.needs_thought:
            return []
        try:
            question, seed = await table.consult(go.question), secrets.randbits(32)
            job = "splitdice.table.computers:think", question, seed, go.is_easy, True
            reply = await self._workers.run(table, *job, seconds=THINKING_SECONDS)
        except (SplitdiceError, RuntimeError):
            _log.exception("The computer answered without thought at table %s.", table.id)
            return []
        return msgspec.json.decode(reply, type=list[Reply])
