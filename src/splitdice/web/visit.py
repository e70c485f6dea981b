"""A key's holder at a table: whose eyes they may borrow, and the moves they may make."""

from typing import NamedTuple

from splitdice.engine.facts import hears
from splitdice.engine.state import GM, Seat
from splitdice.errors import NotFoundError
from splitdice.store.keys import Grant, digest_of
from splitdice.table.log import Advice, Answer, Note, Undo
from splitdice.web.messages import AdviceMove, AnswerMove, Move, NoteMove, UndoMove
from splitdice.web.refusals import RefusedError
from splitdice.web.room import Room


class Visit(NamedTuple):
    room: Room
    grant: Grant

    async def seat(self, named: Seat | None) -> Seat:
        """The seat that a request speaks for. Call it before reading anything as that seat."""
        if named is None or named == self.grant.seat:
            return self.grant.seat
        if self.grant.role != "gm":
            raise RefusedError("forbidden", "Only the GM can look or answer for another seat.")
        self.check_seat(named)
        if self.is_kept_from_gm(named):
            name = self.room.story.state.name(named)
            await self.own_up(f"Looked at the table as {name}, secrets included.")
        return named

    def check_seat(self, seat: Seat) -> None:
        if seat not in self.room.story.state.seats:
            raise NotFoundError(f"Nobody is in seat {seat}.")

    def is_kept_from_gm(self, seat: Seat) -> bool:
        story = self.room.story
        return not hears(story.game.confidants(story.state, seat), GM)

    async def own_up(self, text: str) -> None:
        """Tell the table that its host has seen a secret, once between one move and the next."""
        moves = self.room.story.moves_made.total()
        key = f"look:{moves}:{digest_of(text)[:16]}"
        await self.room.submit(Note(key=key, seat=GM, text=text))

    async def make(self, move: Move, seat: Seat) -> None:
        """Make a move for `seat`, which `self.seat` has allowed."""
        own = self.grant.seat
        if objection := self.room.objection(self.grant):
            raise RefusedError("unauthorized", objection)
        if self.grant.role not in ("gm", "seat"):
            raise RefusedError("forbidden", "This link is for watching only.")
        # Requests are named seat by seat, so that nobody can use up another's name.
        key = f"{own}:{move.request}"
        match move:
            case AnswerMove():
                answer = Answer(
                    key=key, seat=seat, prompt=move.prompt, value=move.value, by_gm=seat != own
                )
                await self.room.submit(answer, move.stamp)
            case UndoMove():
                await self.room.submit(Undo(key=key, seat=seat), move.stamp)
            case NoteMove():
                await self.room.submit(Note(key=key, seat=own, text=move.text))
            case AdviceMove():
                if own != GM:
                    raise RefusedError("forbidden", "Only the GM can turn advice on or off.")
                await self.room.submit(Advice(key=key, allowed=move.allowed))
