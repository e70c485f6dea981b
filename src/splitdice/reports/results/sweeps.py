"""The report of a sweep: one table, and a line for each answer over the first thing swept."""

from collections.abc import Iterator, Mapping
from math import isfinite

from splitdice.analysis.design.sweeps import Sweep
from splitdice.reports.charts import Line, LineChart
from splitdice.reports.results.report import How, Report, Tabulation, assigned, settings_line

_MOST_CHARTS = 8


def sweep_report(found: Sweep, how: How | None = None) -> Report:
    rules, heads = found._rules, len(found.over)
    method = getattr(next(filter(None, found.results)), "method", "solved")
    about = {name.replace("_", " ").capitalize(): _text(to) for name, to in (how or {}).items()}
    about |= settings_line(rules)
    if method == "simulated":
        about["Method"] = "simulated, so every figure is an estimate"
    shown = len(found.columns) - (None in found.results)
    rows = [[*map(str, row[:heads]), *row[heads:shown]] for row in found.cells]
    refusals = (
        f"At {assigned(dict(zip(found.over, row, strict=False)))}: {row[-1]}"
        for row, result in zip(found.cells, found.results, strict=True)
        if result is None
    )
    table = Tabulation("", found.columns[:shown], rows, found.chances, heads)
    records = [dict(zip(found.columns, row, strict=True)) for row in found.cells]
    return Report(
        f"{rules.title}: a sweep",
        about,
        [table, *refusals, *_charts(found)],
        lambda: {"game": rules.id, "method": method, "over": found.over, "rows": records},
        sheet=Tabulation("", found.columns, found.cells),
    )


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        return assigned(value)
    if isinstance(value, list | tuple):
        return " / ".join(map(str, value))
    return "" if value is None else str(value)


def _charts(sweep: Sweep) -> Iterator[LineChart]:
    """Over one thing, `sweep:chances` has every chance and each mean has a chart. Over several,
    each answer has a chart, with a line for each point of the other things."""
    rows, (across, *others) = list(sweep), sweep.over
    answers = [
        name
        for name in sweep.columns[len(sweep.over) :]
        if any(isinstance(row[name], int | float) for row in rows)
    ]
    chances = [name for name in answers if name in sweep.chances]
    together = {name: [name] for name in answers if others or name not in chances}
    if chances and not others:
        together = {"chances": chances} | together
    left_out = f"The first {_MOST_CHARTS} of {len(together)} charts"
    for place, (title, names) in enumerate(list(together.items())[:_MOST_CHARTS]):
        lines: dict[str, list[float | None]] = {}
        for name in names:
            for row in rows:
                label, value = ", ".join(f"{k} {row[k]}" for k in others) or name, row[name]
                is_drawn = value is not None and isfinite(value)
                lines.setdefault(label, []).append(float(value) if is_drawn else None)
        yield LineChart(
            id=f"sweep:{title}",
            title=title[0].upper() + title[1:],
            note=left_out if len(together) > _MOST_CHARTS and not place else "",
            axis=across,
            across=tuple(dict.fromkeys(row[across] for row in rows)),
            lines=tuple(Line(label, tuple(values)) for label, values in lines.items()),
            chances=names[0] in chances,
        )
