"""What each node of a graph is worth, and what best play does there."""

import numpy as np

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.general import levels
from splitdice.analysis.solver.general.forms import HIGH, MIXED, MOVED, SUCCEEDED
from splitdice.analysis.solver.general.graph import Graph
from splitdice.analysis.solver.general.levels import Play
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.steps.mixing import Floats

TIE = 1e-10
"""The share of a value within which two options are worth the same."""
_NOTHING = 1e-14


def gains_of(match: Match) -> Floats:
    """What an edge adds to the aim's value, by its tally."""
    bit = {"rolls": MOVED, "successes": SUCCEEDED}.get(match.aim.measure if match.aim else "", 0)
    return np.array([bool(tally & bit) for tally in range(4)], float)


def best_play(graph: Graph) -> Play:
    forms, gains = graph.forms, gains_of(graph.forms.match)
    prizes = np.array([one.outcome.prize if one.outcome else 0 for one in forms.forms], float)
    if forms.match.aim is None:
        return Play(prizes[graph.form_of], np.zeros(graph.size, np.int32))
    is_big = len(graph.targets) > budgets.COMPILED_WAYS and MIXED not in graph.paths.kinds.all
    play = _swept(graph, prizes, gains) if is_big else None
    play = play or levels.solve(graph, prizes[graph.form_of], gains)
    if (loss := prizes.min()) < 0:
        # Gains and losses that cancel leave only rounding.
        play.values[abs(play.values) < _NOTHING * -loss] = 0
    return play


def _swept(graph: Graph, prizes: Floats, gains: Floats) -> Play | None:
    """Values that only rise from 0 are right in the limit. Where some ends are worth less than
    going on for ever, they must come to the same from below and from above."""
    from splitdice.analysis.solver.general import sweeps

    low, high = min(float(prizes.min()), 0.0), max(float(prizes.max()), 0.0)
    rising = sweeps.settled(graph, prizes, gains, low)
    if not (low and rising):
        return rising
    falling = sweeps.settled(graph, prizes, gains, high)
    if falling is None or abs(rising.values - falling.values).max() > TIE * (high - low):
        return None
    rising.picks = np.where(graph.kinds == HIGH, rising.picks, falling.picks)
    return rising
