"""The report of a simulation."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from splitdice.analysis.simulation.estimates import Estimate
from splitdice.analysis.simulation.run import Simulation, can_end
from splitdice.games.catalogue import game_for
from splitdice.mechanics.tracking import track_label
from splitdice.reports.charts import Bar, BarChart, Tone
from splitdice.reports.results.report import (
    Figures,
    How,
    Report,
    Section,
    Tabulation,
    assigned,
    bars,
    settings_line,
)
from splitdice.reports.results.stories import (
    cautions,
    ending_tone,
    endings_chart,
    lengths_chart,
    span_text,
)
from splitdice.rulebook.moves import OTHER
from splitdice.text import counted

_MANY_UNFINISHED = 0.01
_MOST_BARS, _MOST_TRACKS = 16, 4
_BOUNDS = ("Mean", "Low", "High")
_INTERVALS = "Each ± and each Low to High is a 95% confidence interval."


def simulation_report(found: Simulation, how: How | None = None, *, whole: bool = False) -> Report:
    """If it is `whole`, it also has the share of every length."""
    rules, asked = found._rules, how or {}
    is_duel = asked.get("duel") or found.rounds
    stories = f"{found.stories:,} with {counted(len(found.seats), 'player')}"
    stories += f", of at most {found.max_rolls:,} rolls"
    if (start := assigned(asked.get("start"))) and len(found.seats) > 1:
        has_other = any(name.startswith(OTHER) for name in asked["start"])
        start += ", with `other.` for all seats but the first" if has_other else ", for every seat"
    about = {
        "Strategy": "" if is_duel else found.strategy,
        "Stories": f"{counted(found.stories, 'duel') if is_duel else stories}, "
        f"from the seed {found.seed}",
        **settings_line(rules),
        "From": start,
        "With": assigned(asked.get("inputs")),
        "Reroll": asked.get("reroll") and f"whenever {asked['reroll']}",
        "Assumed": " ".join(found.assumptions),
    }
    sections = list(_duel_sections(found) if is_duel else _sections(found, whole=whole))
    if how is not None and not is_duel:
        sections[:0] = cautions(
            rules, found.seats[0].strategy, {**how, "players": len(found.seats)}
        )
    if whole:
        sections.append(bars("every", "Every length", "Rolls", found.lengths, numeric=True))
    return Report(f"{rules.title}: an estimate from simulated play", about, sections, found.to_dict)


def _sections(found: Simulation, *, whole: bool) -> Iterator[Section]:
    rules, alone = found._rules, len(found.seats) == 1
    game = game_for(rules)
    is_unfinished = found.never.value and can_end(game)
    stopped = _bar(f"not over by roll {found.max_rolls:,}", found.never, "muted")

    def chart(name: str, title: str, shares: Mapping[str, Estimate]) -> BarChart:
        reached = (_bar(end, share, ending_tone(rules, end)) for end, share in shares.items())
        none = stopped if is_unfinished and name in ("outcomes", "endings") else None
        return endings_chart(name, title, reached, none, whole=whole)

    if found.outcomes or (is_unfinished and not alone):
        yield chart("outcomes", "Outcome", found.outcomes)
    if found.value:
        yield Tabulation("Value of the first seat's aim", _BOUNDS, [tuple(found.value)])
    if found.anyone and rules.ends == "last":
        yield chart("anyone", "Anyone reaches", found.anyone)
        if found.everyone:
            yield chart("everyone", "Everyone reaches", found.everyone)
    if alone and (found.endings or is_unfinished):
        yield chart("endings", "Ending", found.endings)
    means = {"Rolls, in stories that ended": found.rolls} if found.rolls else {}
    means |= {f"{track_label(rules, name)} at the end": at for name, at in found.shared.items()}
    for number, seat in enumerate(found.seats, 1):
        who = "" if alone else f"Seat {number} ({seat.strategy}): "
        if seat.endings and not alone:
            yield chart(f"endings:{number}", f"{who}ending", seat.endings)
        if seat.stages:
            title = f"{who}stages reached" if who else "Stages reached"
            yield chart(f"stages:{number}", title, seat.stages)
        own = {"Successes": seat.successes} if rules.can_succeed else {}
        own |= {f"{track_label(rules, name)} at the end": at for name, at in seat.tracks.items()}
        means |= {label if alone else f"Seat {number}: {label}": at for label, at in own.items()}
    if found.rolls:
        title = "Ends on roll" if alone else "Ends on roll, counting everyone's"
        yield lengths_chart(title, found.binned(_MOST_BARS), 1 - found.never.value)
        ended = {f"{share:.0%} of stories": found.ended_by(share) for share in (0.1, 0.5, 0.9)}
        yield Figures("Over by roll", ended)
    else:
        moved = [name for name, shares in found.values.items() if len(shares) > 1]
        yield from (_stops(found, name) for name in moved[:_MOST_TRACKS])
    if means:
        rows = [(label, *estimate) for label, estimate in means.items()]
        yield Tabulation("Means", ("In a story", *_BOUNDS), rows)
    yield _INTERVALS
    if is_unfinished and found.never.value > _MANY_UNFINISHED:
        yield "Some stories were stopped. If they are only slow to end, raise --max-rolls."
        if any(move.has_side_play for move in rules.moves.values()):
            yield "If an ending needs a side action, such as spending dice, add it with --action."
    if not can_end(game):
        yield "This game has no ending, so --max-rolls sets the length. For one roll, use odds."
    elif game.solo_arc and alone:
        yield "Unless the game is past its budget, `splitdice arc` solves this outright."


def _duel_sections(found: Simulation) -> Iterator[Section]:
    stopped = _bar(f"not over by round {found.max_rolls // 2:,}", found.never, "muted")
    outcomes = map(_bar, found.outcomes, found.outcomes.values())
    yield endings_chart("outcomes", "Outcome", outcomes, stopped, whole=True)
    if found.rounds:
        spans = [(low // 2, high // 2, share) for low, high, share in found.binned(_MOST_BARS)]
        yield replace(lengths_chart("Ends in round", spans, 1 - found.never.value), axis="Rounds")
        yield Tabulation("Means", ("In a duel", *_BOUNDS), [("Rounds", *found.rounds)])
    yield _INTERVALS


def _stops(found: Simulation, name: str) -> BarChart:
    """Where a track stands when stories that have not ended are stopped."""
    shares, label = found.values[name], track_label(found._rules, name)
    low, high = min(shares), max(shares)
    width = -(-(high - low + 1) // _MOST_BARS)
    bins = dict.fromkeys(range(low, high + 1, width), 0.0)
    for value, share in shares.items():
        bins[value - (value - low) % width] += share
    tone = found._rules.tracks[name].colour or "neutral"
    marks = (Bar(span_text(n, n + width - 1), share, tone) for n, share in bins.items())
    title = f"{label} after {counted(found.max_rolls, 'roll')}"
    return bars(f"track:{name}", title, label, marks, numeric=True)


def _bar(label: str, share: Estimate, tone: Tone = "neutral") -> Bar:
    return Bar(label, share.value, tone, interval=(share.low, share.high))
