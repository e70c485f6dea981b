"""One character's plain rolls, solved on a grid that is widened until more changes nothing."""

from contextlib import suppress
from math import isclose
from typing import NamedTuple, TypeVar

from splitdice.analysis.roll.playing import Playing
from splitdice.analysis.solver.arithmetic import Number, plain
from splitdice.analysis.solver.budgets import TooBigError, boundless
from splitdice.analysis.solver.earning import hoards, with_room
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.numerics.flows import Flow, flow_of
from splitdice.analysis.solver.numerics.optimum import optimum
from splitdice.analysis.solver.states.chains import Following
from splitdice.analysis.solver.states.choices import Choices, Choosing
from splitdice.analysis.solver.states.grid import Lattice
from splitdice.errors import LimitError
from splitdice.text import listed

NEGLIGIBLE = 1e-14
_FIRST_HORIZON = 32
_LAST_HORIZON = 8_192
_WIDEST_GRID = 100_000
_FIRST_ROOM = 2
_CHEAP_STEPS = 20_000
_CHEAP_STATES = 5_000
_SETTLED = 1e-7


class Totals(NamedTuple):
    """What stories come to. A mean is None if it is infinite."""

    endings: dict[str, Number]
    never: Number
    rolls: Number | None
    successes: Number | None

    @classmethod
    def of(cls, flow: Flow) -> "Totals":
        escapes = flow.beyond > NEGLIGIBLE
        never = flow.never + (flow.beyond if escapes else 0)
        unlimited = flow.successes is None or (escapes and flow.successes)
        return cls(
            {name: plain(chance) for name, chance in sorted(flow.endings.items())},
            plain(never),
            None if never or not flow.endings else plain(flow.rolls),
            None if unlimited else plain(flow.successes),
        )


class Optimised:
    """Best play for the match's aim."""

    def __init__(self, match: Match, playing: Playing, exact: bool, most: int | None) -> None:
        assert match.aim
        self._aim, self._exact, counted = match.aim, exact, match.aim.kind == "successes"
        self.surveyor = Choosing(playing, match.earnings, most, successes=counted)

    def solve(self, horizon: int) -> None:
        choices = Choices(self.surveyor, self.surveyor.survey(horizon))
        self.grid = _checked(choices.grid, self._exact)
        self.found = optimum(choices, self._aim, exact=self._exact)
        self.figures = [self.found.value(self.grid.start)]

    def holds_at(self, horizon: int) -> bool:
        """Solve again with a wider one, and say whether the answer is the same."""
        (one,) = self.figures
        self.solve(horizon)
        if self._aim.ending and len(self.grid.tracks) > 1:
            # Another track may end the story past the horizon, so bound that from above too.
            one = optimum(self.found.choices, self._aim, beyond=1).value(self.grid.start)
        (two,) = self.figures
        if one is None or two is None:
            return one is two
        return isclose(one, two, rel_tol=1e-11, abs_tol=1e-14)


class Followed:
    """The match's strategy."""

    def __init__(self, match: Match, playing: Playing, exact: bool, most: int | None) -> None:
        self.surveyor, self._exact = Following(playing, match.earnings, most), exact

    def solve(self, horizon: int) -> None:
        chain = self.surveyor.chain(horizon)
        self.grid = _checked(chain.grid, self._exact)
        self.found = flow_of(chain, exact=self._exact)
        endings, _, *means = Totals.of(self.found)
        self.figures = [*means, *endings.values()]

    def holds_at(self, horizon: int) -> bool:
        last = self.found
        self.solve(horizon)
        if (beyond := self.found.beyond) <= NEGLIGIBLE:
            return isclose(last.rolls, self.found.rolls, rel_tol=1e-11)
        # Passing the horizon is as good as never only if no other track could end the story later.
        could_end = len(self.grid.tracks) > 1 and any(self.grid.endings)
        return not could_end and isclose(last.beyond, beyond, rel_tol=1e-11)


OnAGrid = TypeVar("OnAGrid", Optimised, Followed)


def on_a_grid(
    match: Match, kind: type[OnAGrid], *, exact: bool = False, most_states: int | None = None
) -> OnAGrid:
    """Solve with ever more room for what is earned, until more changes nothing.

    A horizon would not do: a player who may spend a whole hoard has a roll for each size of it.
    """
    playing, earnings, room = match.playing, match.earnings, _FIRST_ROOM
    names = hoards(playing, earnings)
    roomy = with_room(playing, earnings, room) if names else playing
    last = _widened(kind(match, roomy, exact, most_states))
    if set(names).isdisjoint(last.grid.tracks):
        return last
    agreed = False
    with suppress(TooBigError):
        while (room := room + max(1, room // 2)) <= _LAST_HORIZON:
            found = _widened(kind(match, with_room(playing, earnings, room), exact, most_states))
            agreed, last = _are_alike(last.figures, found.figures), found
            # Some rule may wait for a far greater hoard, so look on while that is cheap.
            is_cheap = found.surveyor.steps < _CHEAP_STEPS and found.grid.size < _CHEAP_STATES
            if (agreed and not is_cheap) or found.grid.size > _WIDEST_GRID:
                break
    if agreed:
        return last
    raise TooBigError(
        f"What is earned can pile up without bound on {listed(names)}, and the answer depends on "
        "how far. Give that a max, earn less, or leave out any --exact."
    )


def _widened(story: OnAGrid) -> OnAGrid:
    """Solved out to a horizon, which doubles until that changes nothing, if any track has one."""
    story.solve(horizon := _FIRST_HORIZON)
    if not story.grid.cut_short:
        return story
    while (horizon := horizon * 2) <= _LAST_HORIZON:
        if story.holds_at(horizon):
            return story
        if story.grid.size > _WIDEST_GRID:
            break
    raise boundless(_cut_short(story.grid))


def _checked(grid: Lattice, exact: bool) -> Lattice:
    if exact and grid.cut_short:
        raise LimitError(
            f"An exact answer needs both a min and a max on the track {listed(_cut_short(grid))}. "
            "Give it both, or leave out --exact."
        )
    return grid


def _cut_short(grid: Lattice) -> list[str]:
    return [axis.name for axis in grid.axes if axis.cut_short]


def _are_alike(first: list[Number | None], second: list[Number | None]) -> bool:
    return len(first) == len(second) and all(
        isclose(one, two, rel_tol=_SETTLED, abs_tol=1e-12)
        if isinstance(one, float) and isinstance(two, float)
        else one == two
        for one, two in zip(first, second, strict=True)
    )
