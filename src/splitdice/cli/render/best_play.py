"""The report of `arc --best`: the value, and the policy as sentences or as a map."""

from collections.abc import Iterator
from dataclasses import asdict
from string import ascii_lowercase

from splitdice.analysis import budgets
from splitdice.analysis.solver.best import Best
from splitdice.analysis.solver.policy import PolicyMap
from splitdice.analysis.solver.solo import position_text
from splitdice.cli.render import stories
from splitdice.cli.render.results import Figures, Grid, Report, Section
from splitdice.reports.figures import Cell
from splitdice.rulebook.rules import Rules

_MAP_SIDE = 15
_ORDER_SHOWN = 12
_MEASURES = {"longest": "Mean rolls", "shortest": "Mean rolls", "successes": "Mean successes"}
_INFINITE = {
    "longest": "The player has a chance of making the story go on for ever.",
    "shortest": "However the player keeps, the story may never end.",
    "successes": "The player has a chance of going on for ever, and succeeding as they do.",
}


def best_report(rules: Rules, best: Best, *, as_csv: bool) -> Report:
    measure = _MEASURES.get(best.aim, "Chance")
    chances = ["Chance"] if measure == "Chance" else []
    order, summary = best.policy.order(), best.policy.summary()
    value = Figures("Value", {measure: _finite(best.value)}, chances)
    sections: list[Section] = [value]
    if best.value is None:
        sections.append(_INFINITE[best.aim])
    rows = [[one.text, _finite(one.worth)] for one in order[:_ORDER_SHOWN]]
    title = "On this roll, keep the first of these on offer"
    sections.append(Grid(title, ["Keep", measure], rows, chances))
    if summary:
        sections.append(Figures("As the story goes on", dict(_split(line) for line in summary)))
    elif chart := best.policy.map(_MAP_SIDE):
        sections += _map_sections(rules, chart)
    chart = best.policy.map()
    return Report(
        f"{rules.title}: best play",
        stories.about(rules, stories.best_play_text(rules, best.aim), best.start),
        sections,
        {
            "game": rules.id,
            "method": best.method,
            "aim": best.aim,
            "strategy": f"best:{best.aim}",
            "from": best.start,
            "value": best.value,
            "order": [one._asdict() for one in order],
            "summary": summary,
            "map": chart
            and asdict(chart)
            | {"across": chart.across._asdict(), "down": chart.down and chart.down._asdict()},
        },
        [value, _every_position(rules, best, measure)] if as_csv else None,
    )


def _finite(value: Cell) -> Cell:
    return "infinite" if value is None else value


def _split(line: str) -> tuple[str, str]:
    place, _, order = line.partition(": ")
    return place, order


def _map_sections(rules: Rules, chart: PolicyMap) -> Iterator[Section]:
    cells = [
        list(zip(*row, strict=True))
        for row in zip(chart.first, chart.indifferent, chart.sacrifice, strict=True)
    ]
    moves = sorted({move for row in cells for move, indifferent, _ in row if not indifferent})
    marks = {move: _mark(place) for place, move in enumerate(moves)}
    heads = chart.down.values if chart.down else ("",)
    rows = [
        [str(head), *("." if level else marks[move] + "*" * costly for move, level, costly in row)]
        for head, row in zip(heads, cells, strict=True)
    ]
    title = f"The keep to hope for, by {chart.across.label} (across)"
    if chart.down:
        title += f" and {chart.down.label} (down)"
    if chart.fixed:
        title += f", at {position_text(rules, chart.fixed)}"
    yield Grid(title, ["", *map(str, chart.across.values)], rows)
    legend = {mark: chart.legend[move] for move, mark in marks.items()}
    if any(map(any, chart.indifferent)):
        legend["."] = "the colours make no difference"
    if any(map(any, chart.sacrifice)):
        legend["*"] = "here it sometimes pays to pass over a success"
    yield Figures("", legend)
    yield "Add --from for the whole order at another position, or --csv for it at all of them."


def _mark(place: int) -> str:
    return ascii_lowercase[place % 26] + (str(place // 26) if place >= 26 else "")


def _every_position(rules: Rules, best: Best, measure: str) -> Grid:
    if best.states * len(best.policy.order()) > budgets.POLICY_ENTRIES:
        raise budgets.TooBigError(
            f"The policy has {best.states:,} positions, which is too many for --csv. "
            "Shorten the tracks, start further on with --from, or use --json."
        )
    rows = [
        [position_text(rules, at), _finite(value), "; ".join(order)]
        for at, value, order in best.policy.positions()
    ]
    return Grid("Policy", ["Position", measure, "Order of preference"], rows)
