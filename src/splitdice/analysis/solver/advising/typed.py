"""The decision that some typed dice pose, away from a table."""

from splitdice.analysis.roll.playing import Playing
from splitdice.dice.typed import read_roll
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.resolve import Situation, situation
from splitdice.text import counted


def typed_decision(playing: Playing, dice: str | None, rerolls: int = 0) -> Decision:
    """Without dice it is the inputs."""
    tactics, values = playing.cycle[0], playing.start
    now = situation(playing.rules, tactics.move, values, tactics.wishes(values), rerolls)
    check_rerolls(now, rerolls)
    if dice is None:
        if not tactics.open_inputs:
            raise UnreadableError(f"Give the dice on the table, which are {now.pool}, with --dice.")
        given = tuple(name for name, _ in tactics.inputs)
        return Decision("inputs", now, fixed=given)
    rolled = read_roll(dice, now.pool)
    return Decision("reroll" if now.reroll_offer(rolled) else "keep", now, rolled)


def check_rerolls(now: Situation, made: int) -> None:
    if not 0 <= made <= (most := now.most_rerolls):
        raise IllegalMoveError(f"{now.move.title} allows {counted(most, 'reroll')}, not {made}.")
