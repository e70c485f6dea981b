"""The reports of advice, of tuning and of findings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from splitdice.dice.die import spelled
from splitdice.mechanics.tracking import effect_text
from splitdice.reports.charts import Line, LineChart
from splitdice.reports.figures import Cell
from splitdice.reports.results.report import How, Report, Tabulation, settings_line
from splitdice.reports.results.stories import about, arc_sections, cautions, finite
from splitdice.text import percent

if TYPE_CHECKING:
    from splitdice.analysis.design.finding import Finding
    from splitdice.analysis.design.tuning import Tuning
    from splitdice.analysis.solver.advice import Advice

_CHANCES = ("Chance", "Success")


def advice_report(advice: "Advice", how: How | None = None) -> Report:
    rules, options = advice._rules, advice.options
    keeps = advice.about == "keep" and all(one.answer == spelled(one.keep) for one in options)
    settled = any(option.total is not None for option in options)
    rows: list[list[Cell]] = []
    for option in options:
        ending = f"; ends: {option.ending}" if option.ending else ""
        result = [
            f"{option.total} {option.band or ''}".strip(),
            effect_text(rules, option.effect) + ending,
        ]
        details = (["", ""] if option.total is None else result) if settled else []
        label = option.label.partition(" (")[0] if keeps else option.label
        figure = option.success if advice.by_success else finite(option.worth)
        verdict = "yes" if option.best else ""
        if option.odds and option.odds < 1:
            verdict = f"{percent(option.odds, 1)} of the time"
        rows.append([label, *details, figure, verdict])
    subject = "keep" if keeps else "choice"
    measure = "Success" if advice.by_success else advice.measure.capitalize()
    columns = [subject.title(), *(["Total", "Effect"] if settled else []), measure, "Best"]
    table = Tabulation(f"What each {subject} is worth", columns, rows, _CHANCES)
    return Report(
        f"{rules.title}: {spelled(advice.dice) or 'before the roll'}",
        about(rules, f"best:{advice.aim}", advice.start, advice.note, how),
        [*cautions(rules, f"best:{advice.aim}", how), advice.text, table, _pictured(table, -2)],
        advice._exact_dict,
    )


def tuning_report(tuning: "Tuning", how: How | None = None) -> Report:
    rules, arc, is_length = tuning._rules, tuning.arc, tuning.aim == "rolls"
    aim = f"{tuning.aim.replace(':', ' ', 1)} at about {100 * tuning.wanted:g}%"
    columns = [tuning.setting or "Furthest ending", "Mean rolls" if is_length else "Chance"]
    table = Tabulation("Nearby", columns, tuning.nearby, _CHANCES)
    head = {"Strategy": (how or {}).get("strategy"), "Moves": (how or {}).get("move")}
    told = [*arc_sections(arc), *cautions(rules, arc.strategy, how)] if arc else []
    advice = "Make that change in the file." if tuning.changes else ""
    if tuning.setting:
        advice = f"Use --set {tuning.setting}={tuning.goal}."
    return Report(
        f"{rules.title}: {f'stories of about {tuning.wanted:,g} rolls' if is_length else aim}",
        about(rules, arc.strategy, {}, arc.note, how) if arc else head | settings_line(rules),
        [
            f"{tuning.text} {advice}",
            table,
            _pictured(table, 1),
            *told,
        ],
        tuning.to_dict,
    )


def findings_report(found: "Sequence[Finding]", title: str, name: str) -> Report:
    return Report(
        f"{name} is valid: {title}.",
        {},
        [[finding.text for finding in found] or "Nothing in it looks amiss."],
        lambda: {"valid": True, "title": title, "findings": list(map(vars, found))},
    )


def _pictured(table: Tabulation, column: int) -> LineChart:
    name, cells = table.columns[column], [row[column] for row in table.rows]
    values = tuple(None if isinstance(n, str | None) else float(n) for n in cells)
    return LineChart(
        id="values",
        title=table.title,
        axis=table.columns[0],
        across=tuple(row[0] if isinstance(row[0], int) else str(row[0]) for row in table.rows),
        lines=(Line(name, values),),
        chances=name in table.percents,
    )
