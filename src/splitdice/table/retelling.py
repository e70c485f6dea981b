"""How facts are told of the characters that the computer plays."""

from collections.abc import Collection, Iterable, Iterator

from msgspec.structs import replace

from splitdice.engine.facts import TELLS, Fact
from splitdice.engine.machine import Position
from splitdice.engine.state import Seat


def is_veiled(position: Position, computers: Collection[Seat], seat: Seat) -> bool:
    """Whether a character's choices are kept from every seat until the reveal. Its keeper or the
    GM may be the very person whom it faces."""
    return _is_played(position, computers, seat) and position.game.is_sealed(position.state, seat)


def veiled(facts: Iterable[Fact], seat: Seat, reveals: Collection[str]) -> Iterator[Fact]:
    """Nobody hears a character's secrets from before the reveal."""
    is_revealed = False
    for fact in facts:
        is_revealed |= fact.what in reveals
        is_kept = fact.seat == seat and fact.only is not None and not is_revealed
        yield replace(fact, only=()) if is_kept else fact


def left_to_people(position: Position, computers: Collection[Seat], fact: Fact) -> Fact:
    """The computer writes no narration."""
    if TELLS in fact.wording and fact.seat and _is_played(position, computers, fact.seat):
        return replace(fact, wording=fact.wording.replace(TELLS, "{name} leaves it to you to tell"))
    return fact


def _is_played(position: Position, computers: Collection[Seat], seat: Seat) -> bool:
    return seat in computers or position.state.keeper(seat) in computers
