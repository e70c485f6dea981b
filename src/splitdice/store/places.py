"""Where a front end such as Discord shows a table, and which seat each of its users has."""

from typing import NamedTuple

from sqlalchemy import delete, insert, select, update

from splitdice.engine.state import Seat
from splitdice.store.database import Database
from splitdice.store.keys import check_table
from splitdice.store.schema import members, places


class Venue(NamedTuple):
    place: str
    table_id: str
    memo: str = ""
    """Whatever the front end must remember of the place, such as how much it has posted there."""


class Member(NamedTuple):
    person: str
    seat: Seat
    ping: bool = False
    """Whether they have asked to be told when it is their go."""
    advice: str | None = None
    """The aim for which they want advice, which is empty for the usual one."""


class Places:
    """One front end's places and members. They go when their table is deleted."""

    def __init__(self, database: Database, front_end: str) -> None:
        self._database = database
        self._front_end = front_end
        self._own = places.c.front_end == front_end
        self._listing = select(places.c.place, places.c.table_id, places.c.memo).where(self._own)

    def every(self) -> list[Venue]:
        with self._database.reading() as connection:
            return [Venue(*row) for row in connection.execute(self._listing)]

    def find(self, place: str) -> Venue | None:
        with self._database.reading() as connection:
            row = connection.execute(self._listing.where(places.c.place == place)).first()
        return Venue(*row) if row else None

    def bind(self, place: str, table_id: str, memo: str = "") -> None:
        """Show a table at a place, instead of any that was there."""
        with self._database.writing([table_id]) as connection:
            check_table(connection, table_id)
            connection.execute(delete(places).where(self._own, places.c.place == place))
            row = Venue(place, table_id, memo)._asdict()
            connection.execute(insert(places), row | {"front_end": self._front_end})

    def remember(self, place: str, memo: str) -> None:
        with self._database.writing() as connection:
            there = update(places).where(self._own, places.c.place == place)
            connection.execute(there.values(memo=memo))

    def unbind(self, place: str) -> None:
        with self._database.writing() as connection:
            connection.execute(delete(places).where(self._own, places.c.place == place))

    def members(self, table_id: str) -> dict[str, Member]:
        """By person."""
        query = select(*members.c[Member._fields]).where(
            members.c.table_id == table_id, members.c.front_end == self._front_end
        )
        with self._database.reading() as connection:
            return {row.person: Member(*row) for row in connection.execute(query)}

    def seat(self, table_id: str, member: Member) -> None:
        """Give a person a seat, instead of any that they had at that table."""
        row = {"table_id": table_id, "front_end": self._front_end, "person": member.person}
        with self._database.writing([table_id]) as connection:
            check_table(connection, table_id)
            connection.execute(delete(members).filter_by(**row))
            connection.execute(insert(members), row | member._asdict())
