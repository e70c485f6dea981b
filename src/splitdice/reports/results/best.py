"""The report of best play: its value, the policy in sentences and as a map, and its stories."""

from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from msgspec.structs import replace

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.best import Best
from splitdice.analysis.solver.policies.policy import Policy, PolicyMap
from splitdice.analysis.solver.solo import position_text
from splitdice.reports.charts import LEAN_TONES, MapCell, MapChart, MapKey
from splitdice.reports.figures import decimal_text
from splitdice.reports.results.report import Figures, How, Report, Section, Tabulation
from splitdice.reports.results.stories import about, arc_sections, finite
from splitdice.text import percent

_MAP_SIDE = 25
_ORDER_SHOWN = 12
_LONGEST_SYMBOL = 3
_SYMBOLS = {"red-pair": "RR", "red-high": "R", "tie": "T", "blue-high": "B", "blue-pair": "BB"}
_MEASURES = {
    "longest": "Mean rolls",
    "shortest": "Mean rolls",
    "successes": "Mean successes",
    "end": "Mean",
}
_INFINITE = {
    "longest": "The player has a chance of making the story go on for ever.",
    "shortest": "Whatever the player does, the story may never end.",
    "successes": "The player has a chance of going on for ever, and succeeding as they do.",
}


def best_report(best: Best, how: How | None = None, *, whole: bool = False) -> Report:
    """If it is `whole`, the policy is listed at every position rather than told."""
    report = policy_report(best, how, whole=whole)
    try:
        told = list(arc_sections(best.arc, whole=whole))
    except budgets.TooBigError as refusal:
        told = [f"How stories go under this policy is left out. {refusal}"]
    return replace(report, sections=[*report.sections, *told])


def policy_report(best: Best, how: How | None = None, *, whole: bool = False) -> Report:
    """Without how its stories go, which costs about as much again."""
    rules, measure = best._rules, _MEASURES.get(best.aim.partition(":")[0], "Chance")
    value = Figures("Value", {measure: finite(best.value)}, ["Chance"])
    policy = [_every_position(best, measure)] if whole else _told(best, measure, how or {})
    return Report(
        f"{rules.title}: best play",
        about(rules, f"best:{best.aim}", best.start, best.note, how),
        [value, *policy],
        best._exact_dict,
    )


def _told(best: Best, measure: str, how: How) -> Iterator[Section]:
    policy = best.policy
    if best.value is None:
        yield _INFINITE[best.aim]
    if summary := policy.summary():
        yield summary
    if inputs := policy.inputs():
        yield Figures("Before this roll, set", inputs)
    title = "On this roll, take the first of these on offer"
    if not isinstance(policy, Policy):
        title = "What each first choice is worth"
    elif how.get("earn"):
        title = "What this roll can come to, with what is then earned"
    if len(rows := [[one.text, finite(one.worth)] for one in policy.order()[:_ORDER_SHOWN]]) > 1:
        yield Tabulation(title, ["Option", measure], rows, ["Chance"])
    if (found := policy.map(_MAP_SIDE)) and not all(map(all, found.indifferent)):
        yield _map(best, found, measure)
        yield "Add --from for the whole order at another position, or --csv for it at all of them."


def _map(best: Best, found: PolicyMap, measure: str) -> MapChart:
    rows = [
        [-1 if level else move for move, level in zip(moves, levels, strict=True)]
        for moves, levels in zip(found.first, found.indifferent, strict=True)
    ]
    used = sorted({move for row in rows for move in row}, key=lambda move: (move < 0, move))
    legend = _keys(
        [(found.legend[n], found.leans[n] if found.leans else ()) for n in used if n >= 0]
    )
    if -1 in used:
        legend.append(MapKey("=", "the choice makes no difference", "muted"))
    if best.value is None:
        worth = "infinite"
    else:
        worth = percent(best.value, 1) if measure == "Chance" else decimal_text(best.value)
    held = f", at {position_text(best._rules, found.fixed)}" if found.fixed else ""
    return MapChart(
        id="policy",
        title=f"The {found.subject}{held}",
        note=f"{measure} from the start: {worth}",
        across_label=found.across.label,
        across=found.across.values,
        down_label=found.down.label if found.down else "",
        down=found.down.values if found.down else (),
        legend=tuple(legend),
        cells=tuple(
            tuple(map(MapCell, map(used.index, moves), sacrifices, values))
            for moves, sacrifices, values in zip(rows, found.sacrifice, found.values, strict=True)
        ),
    )


def _keys(entries: Sequence[tuple[str, tuple[str, ...]]]) -> list[MapKey]:
    """Symbols that recall the texts' leans, or else their initials, if either tells all apart."""
    by_lean = ["/".join(map(_SYMBOLS.__getitem__, leans)) for _, leans in entries]
    initials = [text[:1] if text[:1].isalpha() else "" for text, _ in entries]
    letters = [f"{ascii_lowercase[n % 26]}{n // 26 or ''}" for n in range(len(entries))]
    fitting = (
        kind
        for kind in (by_lean, initials)
        if len({one for one in kind if 0 < len(one) <= _LONGEST_SYMBOL}) == len(kind)
    )
    symbols = next(fitting, letters)
    keys = []
    for symbol, (text, leans) in zip(symbols, entries, strict=True):
        tones = {LEAN_TONES[lean] for lean in leans} - {"neutral"}
        keys.append(MapKey(symbol, text, tones.pop() if len(tones) == 1 else "neutral"))
    return keys


def _every_position(best: Best, measure: str) -> Tabulation:
    if best.states * max(1, len(best.policy.order())) > budgets.POLICY_ENTRIES:
        raise budgets.TooBigError(
            f"The policy has {best.states:,} positions, which is too many for --csv. "
            "Shorten the tracks, start further on with --from, or use --json."
        )
    rows = [
        [position_text(best._rules, at), finite(value), "; ".join(order)]
        for at, value, order in best.policy.positions()
    ]
    return Tabulation("Policy", ["Position", measure, "Order of preference"], rows)
