"""The story that arcs follow: one character, from given track values, rolling until it ends."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from splitdice import limits
from splitdice.analysis.budgets import TooBigError
from splitdice.analysis.solver.grid import Grid
from splitdice.errors import IllegalMoveError, LimitError, NotFoundError, UnreadableError
from splitdice.games.catalogue import game_for
from splitdice.mechanics.tracking import Values, ending_at, start_values, track_label
from splitdice.rulebook.rules import Rules
from splitdice.text import folded, listed, quoted, unknown, whole_number

T = TypeVar("T")

FIRST_HORIZON = 32
_LAST_HORIZON = 8_192
_LEFT_OUT = {
    "traitor": "This leaves out assaults, and stops when the prisoner breaks.",
    "supply": "This is for a character who spends no dice. Use simulate for one who does.",
}


def check_solo(rules: Rules) -> None:
    """Refuse a game whose story is more than its scoring, and say which command answers it."""
    if game_for(rules).solo_arc:
        return
    if rules.flow == "stakes":
        problem = "is one roll against targets. Use stakes, as in `stakes 5+ 8-`, for its odds"
    elif rules.procedure != "plain":
        problem = (
            f"uses the {rules.procedure} procedure, in which players affect each other. "
            "Use simulate to estimate its stories, or set procedure=plain to solve it without"
        )
    elif rules.flow in ("duel", "worlds"):
        problem = "has players who affect each other. Use simulate to estimate its stories"
    else:
        problem = (
            "has no story that the scoring alone carries to an ending. Use odds for one roll, "
            "or simulate for many"
        )
    raise IllegalMoveError(f"{rules.title} {problem}.")


def left_out(rules: Rules) -> str:
    """What the game's flow adds to a story that the solver does not follow."""
    return _LEFT_OUT.get(rules.flow, "")


def read_start(texts: Iterable[str]) -> dict[str, int]:
    """
    >>> read_start(["red=3, blue=4", "doom = -1"])
    {'red': 3, 'blue': 4, 'doom': -1}
    """
    start = {}
    for part in filter(str.strip, ",".join(texts).split(",")):
        name, _, number = part.rpartition("=")
        value = whole_number(number)
        if value is None or not name.strip():
            raise UnreadableError(
                f"Write a start as TRACK=NUMBER, such as red=3,blue=4, not {quoted(part.strip())}."
            )
        start[name.strip()] = value
    return start


def starting(rules: Rules, start: Mapping[str, int] | None = None) -> Values:
    """Every track's value, given some by key or label. The story must not be over there."""
    at = dict(zip(rules.tracks, start_values(rules), strict=True))
    keys = {folded(track_label(rules, name)): name for name in rules.tracks}
    keys |= {folded(name): name for name in rules.tracks}
    for given, value in (start or {}).items():
        name = keys.get(folded(given))
        if name is None:
            raise NotFoundError(unknown("track", given, rules.tracks))
        track = rules.tracks[name]
        low = -limits.NUMBER if track.min is None else track.min
        high = limits.NUMBER if track.max is None else track.max
        if not isinstance(value, int) or not low <= value <= high:
            raise IllegalMoveError(
                f"The track {name} cannot be at {quoted(value)}. "
                f"Use a whole number from {low:,} to {high:,}."
            )
        at[name] = value
    values = tuple(at.values())
    if ending := ending_at(rules, values):
        raise IllegalMoveError(
            f"The story has already reached the ending {quoted(ending)} there. Start short of it."
        )
    return values


def position_text(rules: Rules, values: Mapping[str, int]) -> str:
    """Track values in words: `Defiance 3, Attachment 4`."""
    return ", ".join(f"{track_label(rules, name)} {value}" for name, value in values.items())


def widened(
    grid: Grid, solve: Callable[[Grid], T], agree: Callable[[T, T], bool], *, exact: bool
) -> T:
    """Solve a grid with a boundless track, moving its horizon out until that changes nothing."""
    names = listed([axis.name for axis in grid.axes if axis.cut_short])
    if exact:
        raise LimitError(
            f"An exact answer needs both a min and a max on the track {names}. "
            "Give it both, or leave out --exact."
        )
    last = solve(grid)
    for wider in _wider(grid):
        result = solve(wider)
        if agree(last, result):
            return result
        last = result
    raise TooBigError(
        f"The track {names} can run on without bound, and the answer depends on how far. "
        "Give it both a min and a max, or estimate with simulate."
    )


def _wider(grid: Grid) -> Iterator[Grid]:
    horizon = FIRST_HORIZON
    while (horizon := horizon * 2) <= _LAST_HORIZON:
        wider = Grid(grid.rules, grid.tracks, grid.moves, grid.origin, horizon)
        yield wider
        if wider.size > 100_000:
            return
