"""The report of best play: its value, the policy in sentences and as a map, and its stories."""

from collections.abc import Iterator, Sequence
from math import isclose
from string import ascii_lowercase

from msgspec.structs import replace

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.best import Best
from splitdice.analysis.solver.policies.policy import Policy, PolicyMap
from splitdice.analysis.solver.policies.regions import NO_DIFFERENCE, UNREACHED
from splitdice.mechanics.tracking import position_text
from splitdice.reports.charts import LEAN_TONES, MapCell, MapChart, MapKey
from splitdice.reports.figures import decimal_text
from splitdice.reports.results.report import Figures, How, Report, Section, Tabulation
from splitdice.reports.results.stories import about, arc_sections, cautions, finite
from splitdice.rulebook.aims import parse_aim
from splitdice.text import percent

_MAP_SIDE = 25
_ORDER_SHOWN = 12
_LONGEST_SYMBOL = 3
_SYMBOLS = {"red-pair": "RR", "red-high": "R", "tie": "T", "blue-high": "B", "blue-pair": "BB"}
_MEASURES = {
    "rolls": "Mean rolls",
    "successes": "Mean successes",
    "mean": "Mean",
    "chance": "Chance",
}
_UNREACHED = MapKey(".", UNREACHED, "muted")
_LEVEL = MapKey("=", "the choice makes no difference", "muted")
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
    rules, measure = best._rules, _MEASURES[parse_aim(best.aim, best._rules).measure]
    value = Figures("Value", {measure: finite(best.value)}, ["Chance"])
    policy = [_every_position(best, measure)] if whole else _told(best, measure, how or {})
    return Report(
        f"{rules.title}: best play",
        about(rules, f"best:{best.aim}", best.start, best.note, how),
        [*cautions(rules, f"best:{best.aim}", how), value, *policy],
        best._exact_dict,
    )


def _told(best: Best, measure: str, how: How) -> Iterator[Section]:
    policy = best.policy
    if best.value is None:
        yield [_INFINITE[best.aim]]
    if measure == "Chance" and best.value == 0:
        yield ["No way of playing gets there from this start."]
        return
    if summary := policy.summary():
        yield summary
    if summary == [NO_DIFFERENCE]:
        return
    yield from _first_choice(best, measure, how)
    found = policy.map(_MAP_SIDE)
    if chart := found and _map(best, found, measure):
        yield chart
        yield "Add --from for the whole order at another position, or --csv for it at all of them."


def _first_choice(best: Best, measure: str, how: How) -> Iterator[Section]:
    order, moves = best.policy.order(), best._rules.moves.values()
    worths = [float(one.worth) for one in order if one.worth is not None]
    # In a secret step, a choice that ties may still be one that the other side could exploit.
    is_secret = any(step.by == "both" for move in moves for step in move.steps)
    is_guide = not isinstance(best.policy, Policy)
    is_tied = len(worths) == len(order) > 1 and isclose(min(worths), max(worths))
    if is_tied and is_guide and not is_secret:
        yield ["The first choice makes no difference."]
        return
    if inputs := best.policy.inputs():
        yield Figures("Before this roll, set", inputs)
    title = "On this roll, take the first of these on offer"
    if is_guide:
        title = "What each first choice is worth"
    elif how.get("earn"):
        title = "What this roll can come to, with what is then earned"
    if len(order) > 1 and worths:
        rows = [[one.text, finite(one.worth)] for one in order[:_ORDER_SHOWN]]
        yield Tabulation(title, ["Option", measure], rows, ["Chance"])


def _map(best: Best, found: PolicyMap, measure: str) -> MapChart | None:
    """None where it would be the same all over."""
    rows = [
        [_LEVEL.text if tied else found.legend[n] for n, tied in zip(firsts, ties, strict=True)]
        for firsts, ties in zip(found.first, found.indifferent, strict=True)
    ]
    used, blanks = {text for row in rows for text in row}, {_LEVEL.text, UNREACHED}
    leans = dict(zip(found.legend, found.leans, strict=False))
    legend = _keys(
        [
            (text, leans.get(text, ()))
            for text in dict.fromkeys(found.legend)
            if text in used - blanks
        ]
    )
    legend += (key for key in (_LEVEL, _UNREACHED) if key.text in used)
    if len(used - {UNREACHED}) == len({one for row in found.sacrifice for one in row}) == 1:
        return None
    places = {key.text: place for place, key in enumerate(legend)}
    if best.value is None:
        worth = "infinite"
    else:
        worth = percent(best.value, 1) if measure == "Chance" else decimal_text(best.value)
    held = f", at {position_text(best._rules, found.fixed)}" if found.fixed else ""
    if best._rules.hands and found.about != "likeliest":
        held += ", with hands as they start"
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
            tuple(map(MapCell, map(places.__getitem__, moves), sacrifices, values))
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
    title = "Policy, with hands as they start" if best._rules.hands else "Policy"
    return Tabulation(title, ["Position", measure, "Order of preference"], rows)
