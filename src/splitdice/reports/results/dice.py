"""The report of plain dice. It needs no rules, whose import takes far longer than these odds."""

from fractions import Fraction

from splitdice.dice.notation.odds import notes_of, weights_of
from splitdice.dice.notation.tree import Formula
from splitdice.reports.figures import decimal_text, without_tails
from splitdice.reports.results.report import Figures, Report, bars


def dice_report(title: str, formula: Formula, *, whole: bool) -> Report:
    """What `odds_report` shows of dice that have no colour and leave nothing to choose."""
    weights = weights_of(formula)
    every = sum(weights.values())
    chances = {total: Fraction(ways, every) for total, ways in weights.items()}
    mean = Fraction(sum(total * ways for total, ways in weights.items()), every)
    shown, note = chances if whole else without_tails(chances), f"Mean {decimal_text(mean)}"
    totals = bars("totals", "Total", "Total", shown, numeric=True, note=note)
    figures = Figures("In all", {"Mean total": mean})
    return Report(f"{title}: one roll", {}, [totals, figures, *notes_of(formula)])
