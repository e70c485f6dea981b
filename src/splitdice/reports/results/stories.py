"""The report of an arc, and what other reports of whole stories share with it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from splitdice.analysis.roll.strategies import parse_strategy
from splitdice.analysis.solver.arcs import Arc
from splitdice.analysis.solver.general.idling import BETTER_MOVES
from splitdice.analysis.solver.general.match import is_made_alone
from splitdice.analysis.solver.solo import is_for_two
from splitdice.dice.notation.grammar import read_formula
from splitdice.mechanics.tracking import position_text
from splitdice.reports.charts import Bar, BarChart, Tone
from splitdice.reports.figures import Cell, decimal_text
from splitdice.reports.results.report import (
    Figure,
    Figures,
    How,
    Report,
    Section,
    assigned,
    bars,
    settings_line,
)
from splitdice.rulebook.aims import ending_names, parse_aim
from splitdice.rulebook.rules import Rules
from splitdice.text import listed, percent

_ROUNDING = 1e-9
_MOST_NAMES = 20
_FIRST_ON_OFFER = "the first on offer"
_OPPOSITE: dict[str, Tone] = {"red": "blue", "blue": "red"}


def arc_report(arc: Arc, how: How | None = None, *, whole: bool = False) -> Report:
    """Unless it is `whole`, lengths and rare endings are gathered."""
    rules, is_alone = arc._rules, how is not None and how.get("players", 1) == 1
    whose = "one character's" if is_alone else "the first seat's"
    return Report(
        f"{rules.title}: {whose} story",
        about(rules, arc.strategy, arc.start, arc.note, how),
        [
            *cautions(rules, arc.strategy, how),
            *arc_sections(arc, whole=whole, glancing=False),
            *_length_sections(arc, whole=whole),
        ],
        arc._exact_dict,
        list(_headlines(arc)),
    )


def about(
    rules: Rules, strategy: str, start: Mapping[str, int], note: str, how: How | None
) -> dict[str, str | None]:
    """The head of a report of stories. With no `how`, it has only what the answer itself holds."""
    asked, aim = how or {}, strategy.removeprefix("best:")
    if aim == strategy:
        words = f"{strategy} ({parse_strategy(strategy, rules.moves).text})"
    else:
        words = f"best play for {parse_aim(aim, rules).text}"
    moves, pool, keep = asked.get("move"), asked.get("pool"), asked.get("keep")
    if moves is None and how is not None and len(rules.moves) > 1:
        moves = _usual_moves(rules, strategy)
    players, position = asked.get("players") or 1, position_text(rules, start)
    if players > 1 and position and asked.get("start"):
        position += ". Only `other.` moves the start of another seat."
    alone = "one, though the game is written for two" if _lacks_a_rival(rules, how) else ""
    return {
        "Strategy": words,
        "Moves": moves if isinstance(moves, str | None) else ",".join(moves),
        "Players": str(players) if players > 1 else alone,
        "With": assigned(asked.get("inputs")),
        "Reroll when": asked.get("reroll"),
        "Pool": pool,
        "Read as": pool and " ".join(read_formula(pool).notes),
        "Keep": "" if keep is None else str(keep),
        "From": position,
        **settings_line(rules),
        "Note": note,
    }


def _usual_moves(rules: Rules, strategy: str) -> str:
    if strategy.startswith("best:"):
        own = [name for name in rules.moves if is_made_alone(rules, name)]
        return "picked among all" if len(own) in (0, len(rules.moves)) else listed(own, "or")
    if any(clause.move for clause in parse_strategy(strategy, rules.moves).clauses):
        return "as the strategy says"
    return _FIRST_ON_OFFER if rules.has_steps else rules.move().name


def _lacks_a_rival(rules: Rules, how: How | None) -> bool:
    return is_for_two(rules) and how is not None and (how.get("players") or 1) == 1


def cautions(rules: Rules, strategy: str, how: How | None) -> Iterator[str]:
    """Where the usual assumptions are unlikely to be the ones that were meant."""
    if _lacks_a_rival(rules, how):
        yield "These figures are for one player alone. For the game between two, add --players 2."
    picks = how is not None and how.get("move") is None and len(rules.moves) > 1
    if picks and _usual_moves(rules, strategy) == _FIRST_ON_OFFER:
        yield f"Players make the first move on offer, however poor. {BETTER_MOVES}"


def arc_sections(arc: Arc, *, whole: bool = False, glancing: bool = True) -> Iterator[Section]:
    """Where every length is shown too, `glancing` at them first would be wasted."""
    if not ending_names(arc._rules):
        yield (
            "No track has an ending, so no story ends. Use `splitdice odds` for one roll, or "
            "`splitdice simulate` for a session of them."
        )
        return
    reached = (Bar(name, p, ending_tone(arc._rules, name)) for name, p in arc.endings.items())
    theirs = [Bar("another seat ends it", arc.by_others, "muted")] if arc.by_others else []
    none = Bar("no ending", arc.never - arc.by_others, "muted")
    yield endings_chart("endings", "Ending", [*reached, *theirs], none, whole=whole)
    figures: dict[str, Cell] = {"Mean": finite(arc.rolls)}
    usual = arc._quantiles if arc.endings and (glancing or arc.lengths.spans) else ()
    if None in usual and arc.lengths.later > _ROUNDING:
        figures["Median"] = usual[1] or "not worked out, since stories are too long"
    elif usual:
        low, median, high = ("never" if n is None else span_text(n, n) for n in usual)
        figures |= {"Median": median, "10% to 90%": f"{low} to {high}"}
    yield Figures("Rolls in a story", figures)
    if arc.successes is None or arc.successes > 0:
        yield Figures("Successes in a story", {"Mean": finite(arc.successes)})


def _length_sections(arc: Arc, *, whole: bool) -> Iterator[Section]:
    found = arc.lengths
    if found.spans:
        shown = found.spans if whole else found.binned()
        under = sum(span.chance for span in found.spans if span.last < shown[0].first)
        ended = None if whole else sum(span.chance for span in found.spans) + found.later
        yield lengths_chart("Ends on roll", shown, ended, under)
    if found.later > _ROUNDING:
        yield (
            f"Lengths were followed only as far as the budget allows: {found.later:.1%} of "
            "stories end later. The endings and the mean count every story."
        )


def _headlines(arc: Arc) -> Iterator[Figure]:
    spread = arc.lengths
    if arc.rolls is None:
        yield Figure(
            "Story length", "endless", f"{percent(arc.never - arc.by_others, 0)} reach no ending"
        )
    else:
        known = spread.high and spread.low != spread.high < 10**9
        usual = f", and mostly {spread.low:,}–{spread.high:,}" if known else ""
        yield Figure("Story length", f"{decimal_text(arc.rolls, 1)} rolls", f"on average{usual}")
    if likeliest := sorted(list(arc.endings)[:2]):
        shares = " / ".join(percent(arc.endings[name], 0) for name in likeliest)
        yield Figure("Endings", shares, " / ".join(likeliest))


def endings_chart(
    name: str, title: str, reached: Iterable[Bar], none: Bar | None = None, *, whole: bool
) -> BarChart:
    """Likeliest first, and last the stories with `none`, if there are any."""
    shown = list(reached)
    if not whole and len(rest := shown[_MOST_NAMES:]) > 1:
        rare = Bar(f"{len(rest):,} rarer ones", sum(bar.chance for bar in rest), "muted")
        shown[_MOST_NAMES:] = [rare]
    axis = "Outcome" if name == "outcomes" else "Ending"
    return bars(name, title, axis, [*shown, none] if none and none.chance else shown)


def lengths_chart(
    title: str, spans: Sequence[tuple[int, int, float]], ended: float | None, under: float = 0
) -> BarChart:
    """The spans, and a bar at each end for any more of the stories that have `ended`."""
    shown = [Bar(span_text(low, high), chance) for low, high, chance in spans]
    over = 0 if ended is None else ended - under - sum(bar.chance for bar in shown)
    if under > _ROUNDING:
        shown.insert(0, Bar(f"under {span_text(spans[0][0], spans[0][0])}", under, "muted"))
    if over > _ROUNDING:
        shown.append(Bar(f"over {span_text(spans[-1][1], spans[-1][1])}", over, "muted"))
    return bars("lengths", title, "Rolls", shown, numeric=True)


def span_text(first: int, last: int) -> str:
    ends = (f"{n:,}" if n < 10**12 else f"{n:.4g}" for n in (first, last))
    return str(first) if first == last < 10**12 else " to ".join(dict.fromkeys(ends))


def finite(value: Cell) -> Cell:
    return "infinite" if value is None else value


def ending_tone(rules: Rules, ending: str) -> Tone:
    """The colour of the track that brings it, or the other colour on its side below zero."""
    for track in rules.tracks.values():
        if track.colour and ending == track.at_max:
            return track.colour
        if track.colour and ending == track.at_min and (track.min or 0) < 0:
            return _OPPOSITE[track.colour]
    return "neutral"
