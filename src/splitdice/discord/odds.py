"""A move's odds in a few lines. This loads NumPy, so only a worker process imports it."""

from splitdice.api.game import Game
from splitdice.api.odds import odds, rules_or_dice
from splitdice.reports.charts import BarChart
from splitdice.reports.results.odds import odds_report
from splitdice.reports.results.report import Figures
from splitdice.reports.results.texts import text_rows
from splitdice.rulebook.rules import Rules

_MOST_TOTALS = 100


def odds_lines(
    game: Rules | str, move: str | None, strategy: str, start: dict[str, int]
) -> list[str]:
    rules = rules_or_dice(game) if isinstance(game, str) else game
    found = odds(Game(rules), strategy, move=move, start=start)
    report = odds_report(found)
    lines = [report.title, *(f"{label}: {text}" for label, text in report.head.items())]
    for section in report.sections:
        for table in text_rows(section) if isinstance(section, BarChart | Figures) else ():
            told = ", ".join(f"{label} ({value})" for label, value, *_ in table.rows)
            if len(table.rows) > _MOST_TOTALS:
                told = f"from {table.rows[0][0]} to {table.rows[-1][0]}"
            lines.append(f"{table.title}: {told}")
    return [*lines, *found.read_as]
