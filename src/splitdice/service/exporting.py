"""A table's export for a GM key, which leaves out what players wrote for themselves alone."""

from collections import Counter
from collections.abc import AsyncIterator, Iterator
from functools import partial
from typing import NamedTuple

from splitdice.engine.state import Seat
from splitdice.service.service import Service
from splitdice.service.visit import Visit
from splitdice.table.archive import ExportWriter
from splitdice.table.log import Event, erased
from splitdice.table.story import Story
from splitdice.text import counted

_LEFT_OUT = "(left out of the GM's export)"


class _Moment(NamedTuple):
    length: int
    erasures: int
    private: dict[int, Seat]
    left_out: list[str]

    @classmethod
    def of(cls, story: Story) -> "_Moment":
        private = story.journal.private_words()
        left_out = [
            f"The words of {counted(count, 'hidden note')} of {story.state.player(seat).name}'s."
            for seat, count in Counter(private.values()).items()
        ]
        return cls(story.length, len(story.erased), private, left_out)


async def export_table(service: Service, visit: Visit) -> AsyncIterator[bytes]:
    """The export, in parts that are read from the store as they are wanted."""
    table, storage = visit.table, service.storage
    await visit.own_up(table.story.state.seats, "Exported the table")

    def events(start: int, moment: _Moment) -> Iterator[Event]:
        for number, event in enumerate(storage.store.events(table.id, moment.length, start), start):
            yield erased(event, _LEFT_OUT) if number in moment.private else event

    async def each(moment: _Moment) -> AsyncIterator[bytes]:
        writer, start = ExportWriter(table.story.header), 0
        yield writer.opening()
        while True:
            parts = writer.parts(events(start, moment))
            while part := await storage.aside(partial(next, parts, b"")):
                yield part
                await storage.give_way()
            await table.refresh()
            if len(table.story.erased) == moment.erasures:
                break
            # A note was edited meanwhile, and its only words are now in a later event.
            start, moment = moment.length, await table.consult(partial(_Moment.of, table.story))
        yield writer.closing(moment.left_out)

    return each(await table.consult(partial(_Moment.of, table.story)))
