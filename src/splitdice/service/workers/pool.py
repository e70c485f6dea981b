"""Analysis, run in other processes so that it can neither slow a table nor swell the server.

    reply = await service.workers.run(client, "package.module:function", rules, aim)

The function is named, not imported, so NumPy stays out of the server. Its arguments are pickled.
It returns anything that msgspec can encode, and `reply` is that JSON.
"""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Hashable
from contextlib import suppress

import msgspec

from splitdice import errors
from splitdice.errors import LimitError
from splitdice.service.refusals import RefusedError
from splitdice.service.workers.process import LENGTH, Job, Reply, framed

PROCESSES = 2
QUEUE = 32
SECONDS = 10.0
MEMORY_MB = 1024
IDLE_SECONDS = 900
ANALYSIS = ("numpy", "scipy.linalg", "scipy.sparse.linalg", "splitdice.analysis.solver.arcs")
_GRACE_SECONDS = 1.0
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Workers:
    def __init__(
        self,
        memory_mb: int = MEMORY_MB,
        preloaded: tuple[str, ...] = ANALYSIS,
        idle_seconds: float = IDLE_SECONDS,
    ) -> None:
        self._memory_mb = memory_mb
        self._workers = [
            _Worker([str(memory_mb), *preloaded], idle_seconds) for _ in range(PROCESSES)
        ]
        # The last used is used first, so a second process starts only when two jobs overlap.
        self._free: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        for worker in self._workers:
            self._free.put_nowait(worker)
        self._jobs: dict[Hashable, asyncio.Task[Reply]] = {}
        self._chores: set[asyncio.Task[None]] = set()

    async def run(
        self, client: Hashable, function: str, *args: object, seconds: float = SECONDS
    ) -> msgspec.Raw:
        """The function's result. A newer job from the same `client` cancels this one.

        An error from `splitdice.errors` that the function raises is raised here.
        """
        self.cancel(client)
        if len(self._jobs) >= QUEUE:
            raise RefusedError(
                "too-fast", "The server is busy with other analysis. Try again soon."
            )
        job = self._jobs[client] = asyncio.create_task(self._do(Job(function, args, seconds)))
        try:
            await asyncio.wait([job])
        finally:
            job.cancel()
            if self._jobs.get(client) is job:
                del self._jobs[client]
        if job.cancelled():
            raise RefusedError("superseded", "A newer request took this one's place.")
        return self._result(job.result())

    def cancel(self, client: Hashable) -> None:
        """Drop the client's job, if it has one. Whoever waits for it is told `superseded`."""
        if job := self._jobs.pop(client, None):
            job.cancel()

    def warm(self) -> None:
        """Start a process now, because a job is likely to follow."""
        if not any(worker.started for worker in self._workers):
            self._workers[-1].start()

    async def close(self) -> None:
        tasks = [*self._jobs.values(), *self._chores]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await asyncio.gather(*(worker.stop() for worker in self._workers))

    async def _do(self, job: Job) -> Reply:
        # A job just cancelled may free its process in a moment, which beats starting another.
        await asyncio.sleep(0)
        if self._chores:
            await asyncio.wait(self._chores, timeout=0.1)
        worker = await self._free.get()
        try:
            return await worker.do(job)
        finally:
            chore = asyncio.create_task(self._release(worker))
            self._chores.add(chore)
            chore.add_done_callback(self._chores.discard)

    async def _release(self, worker: "_Worker") -> None:
        await worker.settle()
        self._free.put_nowait(worker)

    def _result(self, reply: Reply) -> msgspec.Raw:
        match reply.outcome:
            case "done":
                return msgspec.Raw(reply.result)
            case "refused":
                error = getattr(errors, reply.error)(reply.message)
                vars(error).update(reply.details or {})
                raise error
            case "exhausted":
                raise LimitError(
                    f"That needs more than the server's budget of {self._memory_mb:,} MB. Make "
                    "it smaller, or work it out with the splitdice command."
                )
        raise RuntimeError(f"A worker's job failed:\n{reply.message}")


class _Worker:
    """One process, which is started when needed and does a job at a time."""

    def __init__(self, arguments: list[str], idle_seconds: float) -> None:
        self._arguments = arguments
        self._idle_seconds = idle_seconds
        self._process: asyncio.Task[Process] | None = None
        self._reply: asyncio.Task[Reply] | None = None
        self._retirement: asyncio.TimerHandle | None = None

    @property
    def started(self) -> bool:
        return self._process is not None

    def start(self) -> "asyncio.Task[Process]":
        if self._process is None or (self._process.done() and self._running() is None):
            self._process = asyncio.create_task(self._spawn())
        self._retire_after(self._idle_seconds)
        return self._process

    async def do(self, job: Job) -> Reply:
        starting = self.start()
        self._retire_after(None)
        process = await asyncio.shield(starting)
        assert process.stdin
        process.stdin.write(framed(job))
        self._reply = asyncio.create_task(_reply_from(process))
        try:
            return await asyncio.wait_for(asyncio.shield(self._reply), job.seconds)
        except TimeoutError:
            raise LimitError(
                f"That takes longer than the server's budget of {job.seconds:g} seconds. Make it "
                "smaller, or work it out with the splitdice command."
            ) from None

    async def settle(self) -> None:
        """Let an abandoned job finish if it soon does, which is quicker than a new process."""
        reply, self._reply = self._reply, None
        if reply:
            await asyncio.wait([reply], timeout=_GRACE_SECONDS)
            if not reply.done() or reply.result().outcome == "exhausted":
                await self.stop()
        if not self._idle_seconds:
            await self.stop()
        self._retire_after(self._idle_seconds or None)

    def _retire_after(self, seconds: float | None) -> None:
        if self._retirement:
            self._retirement.cancel()
        if seconds is not None:
            self._retirement = asyncio.get_running_loop().call_later(seconds, self._kill)

    async def stop(self) -> None:
        if self._process:
            await asyncio.wait([self._process])
        if process := self._running():
            self._kill()
            await process.wait()
        self._process = None

    def _running(self) -> Process | None:
        task = self._process
        if task is None or not task.done() or task.cancelled() or task.exception():
            return None
        return task.result() if task.result().returncode is None else None

    def _kill(self) -> None:
        if process := self._running():
            self._process = None
            with suppress(ProcessLookupError):
                process.kill()

    async def _spawn(self) -> Process:
        # -P keeps files in the folder that the server was started in from being imported.
        command = ("-P", "-m", "splitdice.service.workers.process", *self._arguments)
        process = await asyncio.create_subprocess_exec(
            sys.executable, *command, stdin=PIPE, stdout=PIPE, env=os.environ | _ONE_THREAD
        )
        if (await _reply_from(process)).outcome != "done":
            raise RuntimeError("A worker's process did not start.")
        return process


async def _reply_from(process: Process) -> Reply:
    assert process.stdout
    try:
        (size,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
        reply: Reply = pickle.loads(await process.stdout.readexactly(size))
    except asyncio.IncompleteReadError:
        # Native code that runs out of memory ends the process without a word.
        return Reply("exhausted")
    return reply
