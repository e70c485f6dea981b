"""Hands that ask nothing are redrawn as the story goes on, so that they show the next go."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeAlias

Redraw: TypeAlias = Callable[[], Coroutine[Any, Any, None]]


class IdleHands:
    """Each person's latest. A redraw is made once, and asks for another if it is still idle."""

    def __init__(self) -> None:
        self._waiting: dict[int, Redraw] = {}
        self._drawing: dict[int, asyncio.Task[None]] = {}

    def keep(self, person: int, redraw: Redraw) -> None:
        self._waiting[person] = redraw

    def drop(self, person: int) -> None:
        """What they have just asked for must not be drawn over."""
        self._waiting.pop(person, None)
        if (task := self._drawing.get(person)) and task is not asyncio.current_task():
            task.cancel()

    def wake(self) -> None:
        while self._waiting:
            person, redraw = self._waiting.popitem()
            self._drawing[person] = asyncio.create_task(redraw())

    def close(self) -> None:
        for person in (*self._waiting, *self._drawing):
            self.drop(person)
