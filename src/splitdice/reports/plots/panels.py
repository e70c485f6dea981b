"""Each kind of chart, drawn. Every colour is backed by a label, a letter or a hatch."""

from textwrap import fill
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import SubFigure
from matplotlib.patches import Patch

from splitdice.reports.charts import BarChart, Chart, LineChart, LoyaltyChart, MapChart, Tone
from splitdice.reports.figures import decimal_text
from splitdice.text import percent, printable

_COLOURS: dict[Tone, str] = {
    "red": "#c9342c",
    "blue": "#2563c9",
    "good": "#2f8a55",
    "neutral": "#8d8779",
    "muted": "#cfcabd",
}
_NAMED: dict[str, str] = {"red": _COLOURS["red"], "blue": _COLOURS["blue"]}
_OTHERS = ("#2f8a55", "#d98a1f", "#7a4fb0", "#24211b", "#1b9aaa", "#b0508a", "#8d8779", "#7d5a2b")
_MOVES = ("#d98a1f", "#1b9aaa", "#7a4fb0", "#6fa82f", "#b0508a", "#24211b")
"""For a map's choices that lean to neither red nor blue."""
_HATCHES: dict[Tone, str] = {"good": "//"}
INK, _FAINT = "#24211b", "#5d584c"
_MARKERS = "osD^vPX"
_MOST_IN_A_LEGEND = 12
_LABELLED_BARS = 16


def height(chart: Chart) -> float:
    return _plot_height(chart) + 0.2 * _title(chart).count("\n")


def _title(chart: Chart) -> str:
    return _short(chart.title, 80 if isinstance(chart, MapChart) else 50, lines=4)


def _plot_height(chart: Chart) -> float:
    match chart:
        case BarChart():
            return 4.0 if chart.numeric else max(2.6, 1.4 + 0.4 * len(chart.bars))
        case LineChart():
            bars = len(chart.across) * (1 + len(chart.lines))
            return 4.0 if _is_numeric(chart) else min(14, max(2.8, 1.4 + 0.2 * bars))
        case LoyaltyChart():
            return 1.6 + 0.32 * len(chart.rows)
        case MapChart():
            return max(2.4 + 0.3 * len(chart.down), 1.6 + 0.42 * len(chart.legend))


def draw(panel: SubFigure, chart: Chart) -> None:
    match chart:
        case BarChart():
            axes = panel.subplots()
            (_columns if chart.numeric else _bars)(axes, chart)
        case LineChart():
            axes = _lines(panel, chart)
        case LoyaltyChart():
            axes = _loyalty(panel, chart)
        case MapChart():
            axes = _map(panel, chart)
    lines = [fill(printable(line), 62) for line in (chart.strategy, chart.note) if line]
    below = "\n".join(lines)
    axes.annotate(
        below, (0, 1), (0, 6), "axes fraction", "offset points", color=_FAINT, size=9, va="bottom"
    )
    pad = 11 + 11 * (below.count("\n") + 1)
    axes.set_title(_title(chart), loc="left", weight="bold", size=12, pad=pad)


def _columns(axes: Axes, chart: BarChart) -> None:
    bars, places = chart.bars, range(len(chart.bars))
    marks = axes.bar(
        places,
        [float(bar.chance) for bar in bars],
        width=0.85,
        color=[_COLOURS[bar.tone] for bar in bars],
        hatch=[_HATCHES.get(bar.tone, "") for bar in bars],
        edgecolor="white",
        linewidth=0,
    )
    if len(bars) <= _LABELLED_BARS:
        labels = [percent(bar.chance, 1).rstrip("%") for bar in bars]
        axes.bar_label(marks, labels, padding=2, size=8)
    step = -(-len(bars) * (max(len(bar.label) for bar in bars) + 2) // 56)
    axes.set_xticks(places[::step], [bar.label for bar in bars[::step]])
    axes.set_xlim(min(-0.7, len(bars) / 2 - 3), max(len(bars) - 0.3, len(bars) / 2 + 2))
    axes.set_xlabel(_short(chart.axis, 60))
    axes.set_ylabel("Chance")
    axes.yaxis.set_major_formatter(_percent_tick)
    axes.grid(axis="y")
    axes.margins(y=0.12)
    axes.set_yticks([tick for tick in axes.get_yticks() if tick <= min(1.001, axes.get_ylim()[1])])
    if any(bar.tone == "good" for bar in bars):
        key = Patch(facecolor=_COLOURS["good"], hatch="//", edgecolor="white", label="success")
        axes.legend(handles=[key], frameon=False, loc="lower right", bbox_to_anchor=(1, 0.99))


def _bars(axes: Axes, chart: BarChart) -> None:
    ends = []
    for place, bar in enumerate(chart.bars):
        chance = float(bar.chance)
        axes.barh(place, chance, height=0.65, color=_COLOURS[bar.tone])
        low, high = bar.interval or (chance, chance)
        if bar.interval:
            axes.plot([low, high], [place, place], "|-", color=INK, linewidth=1)
        axes.annotate(
            percent(bar.chance, 1), (high, place), (5, 0), "data", "offset points", va="center"
        )
        ends.append(high)
    axes.set_yticks(range(len(ends)), [_short(bar.label, 20, lines=2) for bar in chart.bars])
    margin = 0.5 + max(0, 4 - len(ends)) / 2
    axes.set_ylim(len(ends) - 1 + margin, -margin)
    axes.set_xlim(0, 1.2 * max(ends))
    estimated = any(bar.interval for bar in chart.bars)
    axes.set_xlabel("Chance, with its 95% interval" if estimated else "Chance")
    _percent_axis(axes)


def _percent_tick(chance: float, _place: float) -> str:
    return f"{100 * chance:.6g}%"


def _percent_axis(axes: Axes) -> None:
    axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(1.001, axes.get_xlim()[1])])
    axes.xaxis.set_major_formatter(_percent_tick)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x")


def _is_numeric(chart: LineChart) -> bool:
    return all(isinstance(place, int) for place in chart.across)


def _lines(panel: SubFigure, chart: LineChart) -> Axes:
    axes, numeric, marks = panel.subplots(), _is_numeric(chart), list[Any]()
    for place, line in enumerate(chart.lines):
        values, marker = np.array(line.values, float), _MARKERS[place % len(_MARKERS)]
        colour = _NAMED.get(line.label) or _OTHERS[place % len(_OTHERS)]
        style: dict[str, Any] = {"marker": marker, "color": colour}
        if numeric:
            order = np.argsort(chart.across)
            places = np.array(chart.across)[order]
            marks += axes.plot(places, values[order], markevery=1 + len(order) // 25, ms=4, **style)
        else:
            thickness = 0.8 / len(chart.lines)
            rows = np.arange(len(values)) - 0.4 + thickness * (place + 0.5)
            marks.append(
                bars := axes.barh(rows, np.nan_to_num(values), 0.9 * thickness, color=colour)
            )
            text = percent if chart.chances else decimal_text
            labels = ["none" if value is None else text(value) for value in line.values]
            axes.bar_label(bars, labels, padding=3, size=8)
            axes.margins(x=0.2)
    if numeric:
        axes.set_xlabel(_short(chart.axis, 60))
        axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    else:
        labels = [_short(str(word), 24, lines=2) for word in chart.across]
        axes.set_yticks(range(len(labels)), labels)
        axes.set_ylim(len(labels) - 0.5, -0.5)
    if chart.chances:
        (axes.yaxis if numeric else axes.xaxis).set_major_formatter(_percent_tick)
    axes.grid(True)
    if len(marks) > 1 or chart.lines[0].label.casefold() != chart.title.casefold():
        # A label that starts with an underscore would be hidden.
        labels = [f" {_short(line.label, 22, lines=2)}" for line in chart.lines]
        shown = slice(_MOST_IN_A_LEGEND)
        more = f"{_MOST_IN_A_LEGEND} of {len(marks)}" if len(marks) > _MOST_IN_A_LEGEND else None
        axes.legend(
            marks[shown], labels[shown], title=more, frameon=False, loc=(1.02, 0), fontsize=9
        )
    return axes


def _loyalty(panel: SubFigure, chart: LoyaltyChart) -> Axes:
    rows, places = chart.rows, range(len(chart.rows))
    chances = [row.success for row in rows if row.success is not None]
    *gains, drift = panel.subplots(1, 3 if chances else 2, sharey=True)
    if chances:
        marks = gains[0].barh(places, chances, height=0.65, color=_COLOURS["good"])
        gains[0].bar_label(marks, [percent(chance, 1) for chance in chances], padding=4)
        gains[0].set(xlabel="Success", xlim=(0, 1.25))
        _percent_axis(gains[0])
    marks = gains[-1].barh(places, [row.mean for row in rows], 0.65, color=_COLOURS["neutral"])
    gains[-1].bar_label(marks, fmt="{:.2f}", padding=4)
    gains[-1].set_xlabel(chart.mean_label)
    gains[-1].margins(x=0.2)
    colours = [_COLOURS["blue" if row.drift > 0 else "red"] for row in rows]
    marks = drift.barh(places, [row.drift for row in rows], height=0.65, color=colours)
    drift.bar_label(marks, [f"{row.drift:+.2f}" if row.drift else "0" for row in rows], padding=4)
    reach = 1.55 * max(0.1, *(abs(row.drift) for row in rows))
    red, blue = (
        name if name.casefold() == colour else f"{_short(name, 16)} ({colour})"
        for name, colour in ((chart.red, "red"), (chart.blue, "blue"))
    )
    sides = f"← {red}     {blue} →"
    drift.set(xlim=(-reach, reach), xlabel=f"{chart.drift_label}\n{sides}")
    drift.axvline(0, color=INK, linewidth=0.8)
    drift.spines["left"].set_visible(False)
    for axes in (*gains, drift):
        axes.tick_params(axis="y", length=0)
        axes.grid(True, axis="x")
    first: Axes = gains[0]
    first.set_yticks(places, [row.strategy for row in rows])
    first.invert_yaxis()
    for label, row in zip(first.get_yticklabels(), rows, strict=True):
        label.set_fontweight("bold" if row.chosen else "normal")
    return first


def _map(panel: SubFigure, chart: MapChart) -> Axes:
    halves = panel.add_gridspec(1, 2, width_ratios=(2.2, 1))
    axes, beside = panel.add_subplot(halves[0]), panel.add_subplot(halves[1])
    shades: list[Any] = []
    for place, key in enumerate(chart.legend):
        pair = key.symbol[:2] in ("RR", "BB")
        alike = [other for other in chart.legend[:place] if other.tone == key.tone]
        earlier = sum((other.symbol[:2] in ("RR", "BB")) == pair for other in alike)
        strength = (0.62, 0.48)[earlier % 2] if pair else (0.3, 0.14, 0.42)[earlier % 3]
        colour = _COLOURS[key.tone]
        if key.tone == "neutral":
            colour, strength = _MOVES[len(alike) % len(_MOVES)], 0.45
        shades.append(tuple(1 - strength * (1 - part) for part in to_rgb(colour)))
    colours = np.array([[shades[cell.key] for cell in row] for row in chart.cells])
    edges = (np.arange(count + 1) - 0.5 for count in colours.shape[1::-1])
    axes.pcolormesh(*edges, colours, edgecolors="white", linewidth=1)
    size = 9 if len(chart.across) <= 18 else 7.5
    for down, row in enumerate(chart.cells):
        for across, cell in enumerate(row):
            symbol = chart.legend[cell.key].symbol + ("*" if cell.sacrifice else "")
            axes.text(across, down, symbol, ha="center", va="center_baseline", size=size)
    labels = [str(value) for value in chart.across]
    step = -(-len(labels) * (max(map(len, labels)) + 1) // 80)
    axes.set_xticks(range(0, len(labels), step), labels[::step])
    axes.set_yticks(range(len(chart.down)), [str(value) for value in chart.down])
    axes.set(xlabel=_short(chart.across_label, 60), ylabel=_short(chart.down_label, 30))
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    keys = [
        Patch(facecolor=shade, label=f"{key.symbol}  {_short(key.text, 34, lines=3)}")
        for key, shade in zip(chart.legend, shades, strict=True)
    ]
    if any(cell.sacrifice for row in chart.cells for cell in row):
        keys.append(Patch(facecolor="none", label="*  on some rolls, pass over a success"))
    beside.legend(handles=keys, loc="upper left", frameon=False, borderaxespad=0, labelspacing=0.8)
    beside.set_axis_off()
    return axes


def _short(text: str, width: int, lines: int = 1) -> str:
    """`text` wrapped to fit. The middle gives way, since joint endings differ only at an end."""
    text, kept = printable(text), len(text) // 2
    wrapped = fill(text, width)
    while wrapped.count("\n") >= lines:
        kept = min(kept, width * lines // 2) - 1
        wrapped = fill(f"{text[:kept]}…{text[-kept:]}", width)
    return wrapped
