"""Any result's report, as a notebook shows it."""

from collections.abc import Callable
from typing import Any

from splitdice.analysis.design.sweeps import Sweep
from splitdice.analysis.design.tuning import Tuning
from splitdice.analysis.roll.odds import Odds
from splitdice.analysis.simulation.run import Simulation
from splitdice.analysis.solver.advice import Advice
from splitdice.analysis.solver.arcs import Arc
from splitdice.analysis.solver.best import Best
from splitdice.api.stakes import StakesOdds
from splitdice.reports.results import best, design, odds, simulation, stakes, stories, sweeps
from splitdice.reports.results.notebook import report_html
from splitdice.reports.results.report import Report
from splitdice.results import Result

_REPORTS: dict[type, Callable[[Any], Report]] = {
    Odds: odds.odds_report,
    Arc: stories.arc_report,
    Best: best.best_report,
    Advice: design.advice_report,
    Tuning: design.tuning_report,
    Simulation: simulation.simulation_report,
    Sweep: sweeps.sweep_report,
    StakesOdds: lambda found: stakes.stakes_report(found._question),
}


def shown(result: Result, *, as_figure: bool) -> Any:
    """A Matplotlib figure, or else HTML."""
    report = _REPORTS[type(result)](result)
    if not as_figure:
        return report_html(report)
    from splitdice.reports.plots import page

    return page(report)
