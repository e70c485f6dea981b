"""Stamps tie an answer to the question it was given for, so that a stale one is noticed."""

from zlib import crc32

import msgspec

from splitdice.engine.prompts import AnyPrompt, Arrange, Choose, Keep, Throw
from splitdice.engine.state import Seat
from splitdice.table.story import Story


def prompt_stamp(story: Story, prompt: AnyPrompt) -> str:
    """It changes with the question or the seat's own moves, and with nobody else's."""
    about: object = None
    match prompt:
        case Throw():
            about = prompt.pool.counts, prompt.pool.sides, prompt.terms
        case Keep():
            about = prompt.dice, prompt.count, prompt.keeps * prompt.listed_only
        case Arrange():
            about = prompt.dice
        case Choose():
            about = [option.key for option in prompt.options]
    return _stamp(story.moves_made[prompt.seat], prompt.id, repr(prompt.stake), about)


def undo_stamp(story: Story, seat: Seat) -> str | None:
    """It changes with the move that `seat` would take back. None if there is no such move."""
    found = story.last_move(seat)
    return stamp_of_mover(story, found.seat) if found else None


def stamp_of_mover(story: Story, mover: Seat) -> str:
    return _stamp(story.moves_made[mover], mover)


def _stamp(moves: int, *about: object) -> str:
    return f"{moves}-{crc32(msgspec.json.encode(about)):08x}"
