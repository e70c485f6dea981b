"""The charts of each kind of answer."""

from typing import Any

from splitdice.errors import UnreadableError
from splitdice.reports.charting.rolls import odds_charts
from splitdice.reports.charting.stories import arc_charts, best_charts, simulation_charts
from splitdice.reports.charting.sweeps import headline_charts, sweep_charts
from splitdice.reports.charts import Chart
from splitdice.results import Result

__all__ = [
    "arc_charts",
    "best_charts",
    "charts_of",
    "odds_charts",
    "simulation_charts",
    "sweep_charts",
]


def charts_of(result: Result) -> list[Chart]:
    """A result's own charts, or else those of its headlines."""
    from splitdice.analysis.design.sweeps import Sweep
    from splitdice.analysis.roll.odds import Odds
    from splitdice.analysis.simulation.run import Simulation
    from splitdice.analysis.solver.arcs import Arc
    from splitdice.analysis.solver.best import Best

    makers: dict[type, Any] = {
        Odds: odds_charts,
        Arc: arc_charts,
        Best: best_charts,
        Simulation: simulation_charts,
    }
    charts: list[Chart] = []
    if isinstance(result, Sweep):
        charts = sweep_charts(result)
    elif type(result) in makers:
        charts = makers[type(result)](getattr(result, "_rules", None), result)
    if charts := charts or headline_charts(result._headlines()):
        return charts
    raise UnreadableError("This result has no numbers to draw.")
