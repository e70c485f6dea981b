"""The charts of a sweep: a line for each answer, over the first thing that was swept."""

from collections.abc import Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any

from splitdice.reports.charts import Chart, Line, LineChart
from splitdice.results import Headline, plain_data

if TYPE_CHECKING:
    from splitdice.analysis.design.sweeps import Sweep

_MOST_CHARTS = 8


def sweep_charts(sweep: "Sweep") -> list[Chart]:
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
    places = tuple(dict.fromkeys(row[across] for row in rows))
    method = getattr(next(filter(None, sweep.results)), "method", "solved")
    charts: list[Chart] = []
    for title, names in list(together.items())[:_MOST_CHARTS]:
        lines: dict[str, list[float | None]] = {}
        for name in names:
            for row in rows:
                label = ", ".join(f"{other} {row[other]}" for other in others) or name
                lines.setdefault(label, []).append(_drawable(row[name]))
        charts.append(
            LineChart(
                id=f"sweep:{title}",
                title=title[0].upper() + title[1:],
                strategy=f"By {across}" + ("; estimates" if method == "simulated" else ""),
                note=f"The first {_MOST_CHARTS} of {len(together)} charts"
                * (len(together) > _MOST_CHARTS and not charts),
                axis=across,
                across=places,
                lines=tuple(Line(label, tuple(values)) for label, values in lines.items()),
                chances=names[0] in chances,
            )
        )
    return charts


def headline_charts(headlines: Sequence[Headline]) -> list[Chart]:
    """For a result with no charts of its own: its chances, and its other numbers."""
    kinds = {"Chances": True, "Values": False}
    return [
        LineChart(
            id=title.lower(),
            title=title,
            strategy="",
            axis="",
            across=tuple(one.name for one in own),
            lines=(Line(title, tuple(_drawable(plain_data(one.value)) for one in own)),),
            chances=is_chance,
        )
        for title, is_chance in kinds.items()
        if (own := [one for one in headlines if one.is_chance == is_chance])
    ]


def _drawable(value: Any) -> float | None:
    return float(value) if value is not None and isfinite(value) else None
