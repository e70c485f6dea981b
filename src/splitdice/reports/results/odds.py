"""The report of one move's odds."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from splitdice.analysis.roll.cutting import DIVIDER_TEXTS
from splitdice.analysis.roll.odds import NO_BAND, Odds
from splitdice.analysis.roll.strategies import parse_strategy
from splitdice.games.catalogue import game_for, part_of
from splitdice.mechanics.tracking import track_label
from splitdice.reports.charts import LEAN_TONES, Bar, BarChart, Loyalty, LoyaltyChart, Tone
from splitdice.reports.figures import decimal_text, without_tails
from splitdice.reports.results.report import (
    Figure,
    Figures,
    Report,
    Section,
    Tabulation,
    bars,
    settings_line,
)
from splitdice.text import percent


def odds_report(odds: Odds, *, whole: bool = False) -> Report:
    """Unless it is `whole`, a long distribution has its rare ends gathered."""
    notes, headlines = list(_notes(odds)), list(_headlines(odds))
    return Report(
        f"{odds._rules.title}: one {'roll' if odds._answers else 'move'}",
        _about(odds) | settings_line(odds._rules),
        [*_sections(odds, whole=whole), *notes],
        lambda: odds._exact_dict() | {"notes": [*odds._assumed, *notes]},
        headlines,
    )


def _about(odds: Odds) -> dict[str, str | None]:
    rules, move, asked, other = odds._rules, odds._tactics.move, odds._asked, odds.opposed
    strategy = f"{odds.strategy} ({parse_strategy(odds.strategy, rules.moves).text})"
    if "best" in asked:
        strategy = f"best play for {asked['best']}, and on a tie {odds.strategy}"
    chooses = any(step.has_options for step in move.every_step)
    rerolls = any(step.reroll for step in move.every_step)
    reroll = f"when {asked['reroll']}" if "reroll" in asked else "never"
    tracks = zip(rules.tracks.items(), odds._start, strict=True)
    roll = odds._answers.now.move if odds._answers else move
    read = odds._tactics.tracks_read
    labels = {one.name: one.label for one in move.inputs}
    return {
        "Move": move.title if len(rules.moves) > 1 else None,
        "Dice": rules.source
        and odds.pool + (f", keep {odds.keep}" if odds.pool and roll.keep else ""),
        "Strategy": strategy if chooses or "best" in asked else None,
        "With": ", ".join(f"{labels.get(name, name)} {n}" for name, n in odds.inputs.items()),
        "From": ", ".join(
            f"{track_label(rules, name)} {value}"
            for (name, track), value in tracks
            if (name in read and not track.hidden) or value != track.start
        ),
        "Reroll": reroll if rerolls and "best" not in asked else None,
        "Divider": odds.divider and f"{odds.divider} ({DIVIDER_TEXTS[odds.divider]})",
        "Against": f"{other.pool} with the strategy {other.strategy}" if other else None,
        "Note": " ".join(odds._assumed),
    }


def _mean(odds: Odds) -> dict[str, Fraction]:
    """Its label and value. A move whose last step has no dice has a total of 0, and so none."""
    if odds.hits:
        return {"Mean hits": odds.mean}
    return {"Mean total": odds.mean} if any(odds.total) or not odds._rules.source else {}


def _changes(odds: Odds) -> dict[str, Fraction]:
    changed = odds.tracks_changed()
    labelled = {track_label(odds._rules, track): odds.changes[track] for track in changed}
    return labelled if len(labelled) == len(changed) else {t: odds.changes[t] for t in changed}


def _headlines(odds: Odds) -> Iterator[Figure]:
    if not odds._tactics.move.can_succeed:
        yield from (Figure(label, decimal_text(n), "a roll") for label, n in _mean(odds).items())
        return
    yield Figure("Success", percent(odds.success, 1), "of rolls succeed")
    if odds.temptation:
        forces = odds._rules.forces
        shares = " / ".join(percent(odds.temptation[colour], 0) for colour in ("red", "blue"))
        note = f"of rolls succeed only by betraying {forces.red} / {forces.blue}"
        yield Figure("Temptation", shares, note)


def _sections(odds: Odds, *, whole: bool) -> Iterator[Section]:
    def spread(
        name: str, title: str, axis: str, chances: Mapping[Any, Fraction], tone: Tone = "neutral"
    ) -> Iterator[BarChart]:
        is_measure = name == ("hits" if odds.hits else "totals")
        band_at = odds._answers.band_at if odds._answers and is_measure else None

        def bar(value: int | str, chance: Fraction) -> Bar:
            band = band_at(value) if band_at and isinstance(value, int) else None
            group = band.name if band else ""
            return Bar(str(value), chance, "good" if band and band.success else tone, group)

        if chances:
            shown = chances if whole else without_tails(chances)
            marks = map(bar, shown, shown.values())
            note = f"Mean {decimal_text(odds.mean)}" if is_measure else ""
            numeric = all(isinstance(value, int) for value in chances)
            yield bars(name, title, axis, marks, numeric=numeric, note=note)

    move, mean = odds._tactics.move, _mean(odds)
    if odds.value is not None:
        yield Figures("Best play", {f"Mean of {odds._asked['best']}": odds.value})
    yield from spread("totals", "Total", "Total", odds.total if mean else {})
    yield from spread("hits", "Hits", "Hits", odds.hits)
    if odds.lean:
        yield bars(
            "leans", "Lean", "Lean", (Bar(n, p, LEAN_TONES[n]) for n, p in odds.lean.items())
        )
    else:
        yield from spread("reds", "Red dice kept", "Red dice", odds.reds, "red")
    if odds.bands:
        good = {band.name for step in move.every_step for band in step.bands if band.success}
        marks = (Bar(n, p, "good" if n in good else "neutral") for n, p in odds.bands.items())
        yield bars("bands", "Band", "Band", marks)
    yield from spread("of", f"Of {odds._asked.get('of')}", "Value", odds.of)
    if figures := ({"Success": odds.success} if move.can_succeed else {}) | mean:
        yield Figures("In all", figures, ["Success"])
    if changes := _changes(odds):
        yield Figures("Mean change, before any bounds", changes)
    if odds.temptation and move.can_succeed:
        shares = {f"Loyal to {colour}": share for colour, share in odds.temptation.items()}
        yield Figures("Temptation: only the other colour succeeds", shares, list(shares))
    if other := odds.opposed:
        harm = other.dealt and track_label(odds._rules, other.measure)
        ends = Bar("win", other.win, "good"), Bar("draw", other.draw), Bar("lose", other.lose)
        yield bars("opposed", f"Opposed, by {other.measure}", "Result", ends)
        yield from spread("lead", "Lead over the opponent", "Lead", other.margin)
        yield from spread("dealt", f"{harm} dealt", "Dealt", other.dealt)
        yield from spread("taken", f"{harm} taken", "Taken", other.taken)
    if odds.loyalty:
        yield from _loyalty(odds)


def _loyalty(odds: Odds) -> Iterator[Section]:
    measure = "Mean hits" if odds.hits else "Mean total"
    rules, prices, can_succeed = odds._rules, odds.loyalty, odds._tactics.move.can_succeed
    changes = [
        (f"Δ {track_label(rules, name)}", [price.tracks[name] for price in prices])
        for name in rules.shown_tracks
        if all(price.tracks for price in prices) and any(price.tracks[name] for price in prices)
    ]
    names, cells = zip(
        ("Strategy", [price.strategy for price in prices]),
        *([("Success", [price.success for price in prices])] if can_succeed else ()),
        (measure, [price.mean for price in prices]),
        ("Drift", [price.drift for price in prices]),
        *changes,
        strict=True,
    )
    title, unit = "The price of loyalty", "points" if odds.lean else "dice kept"
    yield Tabulation(title, names, list(zip(*cells, strict=True)), ["Success"], heads=1)
    tracks = " Δ is a track's mean change." if changes else ""
    yield f"Drift is blue {unit} less red {unit} in a roll.{tracks}"
    yield LoyaltyChart(
        id="loyalty",
        title=title,
        strategy="Each row is a strategy" + (f"; divider: {odds.divider}" if odds.divider else ""),
        mean_label=measure,
        drift_label=f"Drift in {'points' if odds.lean else 'dice'} a roll",
        red=rules.forces.red,
        blue=rules.forces.blue,
        rows=tuple(
            Loyalty(
                price.strategy,
                float(price.success) if can_succeed else None,
                float(price.mean),
                float(price.drift),
                price.strategy == odds.strategy,
            )
            for price in prices
        ),
    )


def _notes(odds: Odds) -> Iterator[str]:
    """What these odds leave out, and the command that answers it."""
    rules, move = odds._rules, odds._tactics.move
    if NO_BAND in odds.bands:
        share = odds.bands[NO_BAND]
        rounded = percent(share, 0 if 0.01 <= share <= 0.99 else 2)
        yield f"{rounded} of totals are in no band, and none of those is a success."
    yield from odds.read_as
    for name, wish in (
        odds._tactics.wishes(odds._start).items() if move.is_one_roll and odds._answers else ()
    ):
        if isinstance(wish, int) and wish != odds.inputs[name]:
            yield f"The input {name} cannot be {wish:,} here, so it is {odds.inputs[name]:,}."
    if not odds._asked.keys() & {"best", "reroll"} and any(s.reroll for s in move.every_step):
        yield "To weigh the reroll, add --reroll or --best."
    if "best" not in odds._asked and any(step.open_inputs for step in odds._tactics.steps):
        yield "To set the inputs that players choose, add --with or --best."
    if odds.lean and odds._answers and not odds.temptation:
        yield "Temptation is left out: this pool has too many rolls to list."
    if move.tracks_changed and not odds.changes:
        yield "The mean changes are left out: this pool has too many rolls to list."
    if len(rules.moves) > 1:
        others = ", ".join(name for name in rules.moves if name != odds.move)
        yield f"For another move, add --move with one of: {others}."
    if any(step.by == "both" for step in move.steps) and odds.pool and not odds.opposed:
        yield "To compare the sides, add --against POOL."
    game = game_for(part_of(rules, move.name)) if move.has_flow or move.party else None
    if game and game.own_odds:
        yield f"For the odds of outcomes, give their targets to `splitdice {game.own_odds}`."
    elif game and not game.solo_arc:
        yield "For whole games, use `splitdice simulate`."
    elif rules.ending_distances:
        seats = f" --players {rules.players.min}" if rules.players.min > 1 else ""
        yield f"For whole stories and their endings, use `splitdice arc{seats}`."
    elif rules.tracks:
        yield "For where the tracks go over many rolls, use `splitdice simulate`."
