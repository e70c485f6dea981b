"""From a match to its solution, by whichever method suits it."""

from contextlib import suppress
from typing import TYPE_CHECKING

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.grids import OnAGrid, on_a_grid
from splitdice.analysis.solver.solo import check_solvable
from splitdice.errors import LimitError

if TYPE_CHECKING:
    from splitdice.analysis.solver.general.solution import Solution

_WAYS_A_STATE = 10
_WAYS_OFF_THE_GRID = 5_000_000
_WAYS_ON_A_CROWDED_GRID = 80_000_000


def solved(
    match: Match, kind: type[OnAGrid], *, exact: bool, most_states: int | None
) -> "OnAGrid | Solution":
    """A grid of every value of the tracks is the quickest for one character's plain rolls. Where it
    would be too big, few of its positions or transitions may be reachable."""
    check_solvable(match.playing, players=match.players)
    if not match.is_plain:
        return explored(match, most_states and most_states * _WAYS_A_STATE)
    try:
        return on_a_grid(match, kind, exact=exact, most_states=most_states)
    except budgets.TooManyStatesError as refusal:
        # Moves that read no track come to nearly all of the grid.
        if most_states is None and any(one.tracks_read for one in match.playing.cycle):
            is_crowded = refusal.what in ("transitions", "comparisons")
            with suppress(LimitError):
                return explored(
                    match, _WAYS_ON_A_CROWDED_GRID if is_crowded else _WAYS_OFF_THE_GRID
                )
        raise


def explored(match: Match, most: int | None = None) -> "Solution":
    from splitdice.analysis.solver.general.solution import solve

    return solve(match, most=most)
