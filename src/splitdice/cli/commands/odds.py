from collections.abc import Iterator, Mapping
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from splitdice.cli.options import game_argument, json_option, settings_option
from splitdice.cli.render.plotting import plot_option, write_plot
from splitdice.cli.render.results import (
    Bars,
    Figures,
    Grid,
    Report,
    Section,
    changed_settings,
    check_format,
    csv_option,
    divider_option,
    exact_option,
    keep_option,
    pool_option,
    print_report,
)
from splitdice.cli.render.stories import strategy_option
from splitdice.games.catalogue import game_for, load_rules
from splitdice.mechanics.tracking import track_label
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue

if TYPE_CHECKING:
    from splitdice.analysis.roll.odds import Odds

_ROWS_ON_SCREEN = 21
_COLUMNS_ON_SCREEN = 5
_RARE = Fraction(1, 20_000)


@click.command()
@game_argument
@strategy_option
@pool_option
@keep_option
@divider_option
@click.option("--against", metavar="POOL", help="Oppose the roll with this pool.")
@click.option("--against-strategy", metavar="LIST", help="The opponent's strategy, if it differs.")
@settings_option
@exact_option
@json_option
@csv_option
@plot_option
def command(
    game: str,
    strategy: str | None,
    pool: str | None,
    keep: int | None,
    divider: str | None,
    against: str | None,
    against_strategy: str | None,
    settings: dict[str, SettingValue],
    exact: bool,
    as_json: bool,
    as_csv: bool,
    plot: Path | None,
) -> None:
    """Give the exact odds of one roll, and the price of loyalty."""
    from splitdice.api.game import Game
    from splitdice.api.odds import odds

    check_format(as_json=as_json, as_csv=as_csv)
    rules = load_rules(game, settings)
    found = odds(
        Game(rules),
        "total" if strategy is None else strategy,
        pool=pool,
        keep=keep,
        divider=divider,
        against=against,
        against_strategy=against_strategy,
    )
    report = Report(
        f"{rules.title}: one roll",
        _about(found) | changed_settings(rules),
        list(_sections(rules, found, whole=as_csv or exact)),
        _document(rules, found),
    )
    print_report(report, as_json=as_json, as_csv=as_csv, exact=exact)
    if plot:
        from splitdice.reports.charting import odds_charts

        write_plot(rules.title, odds_charts(rules, found), plot)


def _about(odds: "Odds") -> dict[str, str]:
    from splitdice.analysis.roll.dividers import DIVIDER_TEXTS
    from splitdice.analysis.roll.strategy import parse_strategy

    about = {
        "Dice": f"{odds.pool}, keep {odds.keep}",
        "Strategy": f"{odds.strategy} ({parse_strategy(odds.strategy).text})",
    }
    if odds.divider:
        about["Divider"] = f"{odds.divider} ({DIVIDER_TEXTS[odds.divider]})"
    if odds.opposed:
        about["Against"] = f"{odds.opposed.pool} with the strategy {odds.opposed.strategy}"
    return about


def _document(rules: Rules, odds: "Odds") -> dict[str, Any]:
    document = {
        "game": rules.id,
        "method": "solved",
        "strategy": odds.strategy,
        "pool": odds.pool,
        "keep": odds.keep,
        "divider": odds.divider,
        "total": odds.total,
        "lean": odds.lean,
        "hits": odds.hits,
        "reds": odds.reds,
        "bands": odds.bands,
        "success": odds.success,
        "mean": odds.mean,
        "temptation": odds.temptation,
        "loyalty": [asdict(price) for price in odds.loyalty],
        "opposed": odds.opposed and asdict(odds.opposed),
    }
    return {**document, "notes": list(_notes(rules, odds))}


def _sections(rules: Rules, odds: "Odds", *, whole: bool) -> Iterator[Section]:
    measure = "Mean hits" if odds.hits else "Mean total"
    for title, chances in (("Total", odds.total), ("Hits", odds.hits)):
        if chances:
            yield Bars(title, chances if whole else _without_tails(chances))
    if odds.lean:
        yield Bars("Lean", odds.lean)
    elif odds.reds:
        yield Bars("Red dice kept", odds.reds if whole else _without_tails(odds.reds))
    if odds.bands:
        yield Bars("Band", odds.bands)
    figures = {"Success": odds.success} if rules.can_succeed else {}
    yield Figures("In all", {**figures, measure: odds.mean}, percents=list(figures))
    if odds.temptation and rules.can_succeed:
        shares = {f"Loyal to {colour}": share for colour, share in odds.temptation.items()}
        yield Figures("Temptation: only the other colour succeeds", shares, percents=list(shares))
    if opposed := odds.opposed:
        results = {"win": opposed.win, "draw": opposed.draw, "lose": opposed.lose}
        yield Bars(f"Opposed, by {opposed.measure}", results)
        margin = opposed.margin if whole else _without_tails(opposed.margin)
        yield Bars("Lead over the opponent", margin)
        if opposed.dealt:
            yield Bars("Wounds dealt", opposed.dealt)
            yield Bars("Wounds taken", opposed.taken)
    if odds.loyalty:
        yield from _loyalty(rules, odds, measure)
    yield from _notes(rules, odds)


def _loyalty(rules: Rules, odds: "Odds", measure: str) -> Iterator[Section]:
    prices, success = odds.loyalty, {"Success": [price.success for price in odds.loyalty]}
    columns = [
        *(success.items() if rules.can_succeed else ()),
        (measure, [price.mean for price in prices]),
        ("Drift", [price.drift for price in prices]),
    ]
    changes = [
        (f"Δ {track_label(rules, name)}", [price.tracks[name] for price in prices])
        for name in rules.tracks
        if all(price.tracks for price in prices) and any(price.tracks[name] for price in prices)
    ]
    columns += changes
    for first in range(0, len(columns), _COLUMNS_ON_SCREEN):
        names, cells = zip(*columns[first : first + _COLUMNS_ON_SCREEN], strict=True)
        rows = list(zip((price.strategy for price in prices), *cells, strict=True))
        yield Grid("The price of loyalty", ["Strategy", *names], rows, percents=list(success))
    unit = "points" if odds.lean else "dice kept"
    tracks = " Δ is a track's mean change." if changes else ""
    yield f"Drift is blue {unit} less red {unit} in a roll.{tracks}"


def _without_tails(chances: Mapping[int, Fraction]) -> dict[Any, Fraction]:
    """A long distribution with each end that would show as nothing gathered into one row."""
    common = [value for value, chance in chances.items() if chance >= _RARE]
    if len(chances) <= _ROWS_ON_SCREEN or len(common) == len(chances) or not common:
        return dict(chances)
    low, high = common[0], common[-1]
    below = sum((chance for value, chance in chances.items() if value < low), Fraction(0))
    above = sum((chance for value, chance in chances.items() if value > high), Fraction(0))
    return {
        **({f"under {low}": below} if below else {}),
        **{value: chances[value] for value in range(low, high + 1)},
        **({f"over {high}": above} if above else {}),
    }


def _notes(rules: Rules, odds: "Odds") -> Iterator[str]:
    """What these odds leave out, and the command that answers it."""
    if odds.lean and not odds.temptation:
        yield "Temptation is left out: this pool has too many rolls to list."
    if rules.flow == "stakes":
        yield "For the odds of outcomes, give their targets to `splitdice stakes 7+ 6-`."
    elif rules.procedure == "lesson":
        yield "This is a roll of four fresh dice. For play with Lessons, use `splitdice simulate`."
    elif rules.flow == "duel" and not odds.opposed:
        yield "For a round's wounds, add --against POOL. For whole games, use `splitdice simulate`."
    elif not game_for(rules).solo_arc:
        yield "For whole games, use `splitdice simulate`."
    elif rules.ending_distances:
        yield "For whole stories and their endings, use `splitdice arc`."
