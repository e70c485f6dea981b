"""What `arc`, `advise` and `tune` share: their options, and the report of an arc."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import click

from splitdice.cli.render.results import Bars, Figures, Section, changed_settings
from splitdice.rulebook.rules import Rules

if TYPE_CHECKING:
    from splitdice.analysis.solver.arcs import Arc
    from splitdice.analysis.solver.lengths import Span

AIMS = "longest, shortest, successes or ending:NAME"

start_option = click.option(
    "--from",
    "start",
    multiple=True,
    metavar="TRACK=N,...",
    help="Start with tracks at these values, such as red=3,blue=4.",
)

strategy_option = click.option(
    "--strategy",
    metavar="LIST",
    help="Preferences in order, from total, success, red, blue, hits and random. Default: total.",
)


def about(rules: Rules, strategy: str, start: Mapping[str, int]) -> dict[str, str]:
    """The head of a report: the strategy, the start and any settings that were changed."""
    from splitdice.analysis.solver.solo import left_out, position_text

    lines = {
        "Strategy": strategy,
        "From": position_text(rules, start),
        **changed_settings(rules),
        "Note": left_out(rules),
    }
    return {label: text for label, text in lines.items() if text}


def strategy_text(arc: "Arc") -> str:
    from splitdice.analysis.roll.strategy import parse_strategy

    return f"{arc.strategy} ({parse_strategy(arc.strategy).text})"


def best_play_text(rules: Rules, aim: str) -> str:
    from splitdice.analysis.solver.aims import parse_aim

    return f"best play for {parse_aim(aim, rules).text}"


def arc_sections(arc: "Arc") -> Iterator[Section]:
    yield Bars("Ending", {**arc.endings, **({"(none)": arc.never} if arc.never else {})})
    figures: dict[str, Any] = {"Mean": "infinite" if arc.rolls is None else arc.rolls}
    if arc.endings:
        unknown = "not worked out" if arc.lengths.later > 1e-9 else "never"
        low, median, high = (
            unknown if rolls is None else _rolls_text(rolls)
            for rolls in (arc.lengths.low, arc.lengths.median, arc.lengths.high)
        )
        figures |= {"Median": median, "10% to 90%": f"{low} to {high}"}
    yield Figures("Rolls in a story", figures)


def length_sections(arc: "Arc", *, whole: bool) -> Iterator[Section]:
    if arc.lengths.spans:
        spans = arc.lengths.spans if whole else arc.lengths.binned()
        yield Bars("Ends on roll", {_span_text(span): span.chance for span in spans})
    if arc.lengths.later > 1e-9:
        yield (
            f"Lengths were followed only as far as the budget allows: {arc.lengths.later:.1%} of "
            "stories end later. The endings and the mean count every story."
        )


def arc_document(arc: "Arc") -> dict[str, Any]:
    return {
        "method": arc.method,
        "strategy": arc.strategy,
        "from": arc.start,
        "endings": arc.endings,
        "never": arc.never,
        "rolls": arc.rolls,
        "median": arc.lengths.median,
        "range": [arc.lengths.low, arc.lengths.high],
    }


def _span_text(span: "Span") -> str:
    if span.first == span.last:
        return str(span.first)
    return f"{_rolls_text(span.first)} to {_rolls_text(span.last)}"


def _rolls_text(rolls: int) -> str:
    return f"{rolls:,}" if rolls < 10**12 else f"{rolls:.4g}"
