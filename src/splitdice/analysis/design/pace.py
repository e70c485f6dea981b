"""About how long a game takes to play, quickly enough to follow a set-up screen."""

from msgspec import Struct

from splitdice.analysis.design.reach import seats_interact
from splitdice.analysis.simulation.run import can_end, simulate_stories
from splitdice.analysis.solver.general.match import is_made_alone
from splitdice.errors import SplitdiceError
from splitdice.games.catalogue import game_for
from splitdice.rulebook.rules import Rules
from splitdice.text import counted

_EFFORT = 250_000
_TOLD = 2.0, "two minutes a roll, with its telling"
_FOUGHT = 0.5, "half a minute a roll"
_FEW, _MOST = 0.1, 0.9


class PlayTime(Struct, frozen=True):
    rolls: int | None
    """Everyone's rolls in a game of mean length. None if the rules do not settle it."""
    minutes: int | None
    text: str
    assumption: str


def play_time(rules: Rules, players: int | None = None) -> PlayTime:
    """For the fewest players that the game takes, unless told otherwise.

    >>> from splitdice.games.catalogue import load_rules
    >>> play_time(load_rules("fight-the-machine"), 3).text
    'About 32 rolls, or 1 hour, for 3 players.'
    """
    game = game_for(rules)
    seats = max(game.min_players, min(players or 0, game.max_players))
    # Rolls that two make at once are not told one by one.
    minutes, pace = _FOUGHT if any(s.by == "both" for s in rules.move().steps) else _TOLD
    an_hour = f"An hour holds about {60 / minutes:.0f} rolls."
    if not can_end(game):
        return PlayTime(None, None, f"This game has no set ending. {an_hour}", f"At {pace}.")
    choices = f"The players' choices decide when this game ends. {an_hour}"
    unsettled = PlayTime(None, None, choices, f"At {pace}.")
    # Where characters do not affect each other, one story says how long all of them take.
    alone = [name for name in rules.moves if is_made_alone(rules, name)]
    apart = bool(alone) and not any(seats_interact(rules, rules.moves[name]) for name in alone)
    try:
        found = simulate_stories(
            rules, players=1 if apart else seats, move=alone or None, seed=0, effort=_EFFORT
        )
    except SplitdiceError:
        return unsettled
    shared = all(track.shared for track in rules.tracks.values() if track.endings)
    times = seats if apart and not shared else 1
    ending = {name: track.start for name, track in rules.tracks.items() if track.endings}
    if apart and all([*found.values[name]] == [start] for name, start in ending.items()):
        return unsettled
    steps = (step for name in alone for step in rules.moves[name].every_step)
    if found.never.value > _MOST and any(
        one.chosen or one.options for s in steps for one in s.inputs
    ):
        return unsettled
    usual = found.rolls.value if found.rolls and found.never.value < _FEW else found.ended_by(0.5)
    rolls, opening = _rough((usual or found.max_rolls) * times), "About" if usual else "More than"
    in_all, duration = _duration(rolls * minutes)
    length = f"{rolls:,} roll{'s' if rolls > 1 else ''}"
    in_turn = ", making each move in turn" if len(alone) > 1 else ""
    return PlayTime(
        rolls,
        in_all,
        f"{opening} {length}, or {duration}, for {counted(seats, 'player')}.",
        f"At {pace}, for players who keep the highest total{in_turn}.",
    )


def _rough(number: float) -> int:
    """To two significant digits."""
    return max(1, round(float(f"{number:.2g}")))


def _duration(minutes: float) -> tuple[int, str]:
    """A round number of minutes, and the same in words."""
    if minutes < 55:
        whole = max(1, round(minutes)) if minutes < 10 else 5 * round(minutes / 5)
        return whole, counted(whole, "minute")
    halves = round(minutes / 30) if minutes < 300 else 2 * _rough(minutes / 60)
    return 30 * halves, f"{halves // 2}½ hours" if halves % 2 else counted(halves // 2, "hour")
