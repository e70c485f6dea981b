"""A round of a duel: two sides choose, roll and keep in secret, and both show at once."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from splitdice.dice.die import Dice, spelled
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt
from splitdice.engine.state import Roll, Seat, State
from splitdice.games.rolling import Rolling

# The same words at every step, since a step that is skipped would say something of the dice.
WAITING = "to choose in secret"
REVEALS = ("revealed",)


def secret_roll(game: Rolling[Any], state: State[Any], seat: Seat) -> Iterator[AnyPrompt]:
    """The throw and then the keep. A preview would have to know the other side's dice."""
    roll = state.rolls[seat]
    if roll is None:
        yield replace(game.throw(state, seat, "due"), waiting=WAITING)
    elif roll.keep is None:
        keep = game.keep(state, seat, roll, game.situation(state, seat))
        yield replace(keep, waiting=WAITING, blind=True)


def hold_keep(pad: Pad[Any], seat: Seat, keep: Dice) -> None:
    """A keep waits on the table, unscored, until the other side has one too."""
    pad.state = pad.state.with_roll(seat, replace(pad.state.rolls[seat] or Roll(keep), keep=keep))


def tell_ready(game: Rolling[Any], pad: Pad[Any], seat: Seat, keep: Dice) -> None:
    only = game.confidants(pad.state, seat)
    pad.tell("kept-in-secret", "{name} keeps {dice}.", seat, kind="keep", dice=keep, only=only)
    pad.tell("ready", "{name} is ready.", seat)


def reveal(pad: Pad[Any], number: int, results: dict[Seat, object]) -> None:
    """Show both sides' dice, each keep with what it comes to."""
    pad.tell("revealed", "Round {round} is revealed.", round=number)
    for seat, result in results.items():
        roll = pad.state.rolls[seat]
        assert roll
        # Told without its dice, which the roller's tally of faces has counted once already.
        pad.tell(
            "roll-shown", "{name} had rolled {faces}.", seat, kind="roll", faces=spelled(roll.dice)
        )
        wording = "{name} keeps {dice}: {details}."
        pad.tell("keep-shown", wording, seat, kind="keep", dice=roll.keep or (), details=result)
