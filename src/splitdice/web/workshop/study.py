"""The workshop's jobs. They run in the analysis process: the server must not import this."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from msgspec.structs import replace

from splitdice.analysis.design.findings import findings
from splitdice.analysis.design.tuning import tune
from splitdice.analysis.roll.odds import Odds, roll_odds
from splitdice.analysis.roll.strategy import parse_strategy
from splitdice.analysis.solver import solo
from splitdice.analysis.solver.aims import aims_of, ending_names, parse_aim
from splitdice.analysis.solver.arcs import Arc, solve_arc
from splitdice.analysis.solver.best import solve_best
from splitdice.analysis.solver.lengths import Lengths
from splitdice.errors import LimitError
from splitdice.games.catalogue import game_for, hidden_mistakes, rules_from
from splitdice.reports.charting import arc_charts, best_charts, odds_charts
from splitdice.reports.charts import Chart
from splitdice.reports.figures import decimal_text
from splitdice.rulebook.rules import Rules
from splitdice.text import percent
from splitdice.web.sent_rules import house_rules
from splitdice.web.workshop import comparing
from splitdice.web.workshop.drafts import changed, reviewed
from splitdice.web.workshop.ideas import first_rules
from splitdice.web.workshop.messages import (
    Change,
    Choice,
    Draft,
    Edit,
    Figure,
    Idea,
    Inquiry,
    Remark,
    Study,
)

_STRATEGIES = {
    "total": "Highest total",
    "hits": "Most hits",
    "success,red": "Succeed, then favour {red}",
    "success,blue": "Succeed, then favour {blue}",
    "hits,red": "Most hits, then favour {red}",
    "hits,blue": "Most hits, then favour {blue}",
    "total,red": "Highest total, then favour {red}",
    "total,blue": "Highest total, then favour {blue}",
    "red,total": "Always {red}",
    "blue,total": "Always {blue}",
    "random": "At random",
}


@dataclass
class _Version:
    """All that is known of one version of the rules."""

    rules: Rules
    charts: list[Chart] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    lengths: Lengths | None = None

    @contextmanager
    def unless_too_big(self, what: str) -> Iterator[None]:
        try:
            yield
        except LimitError as error:
            self.gaps.append(f"Too big to chart {what}. {error}")


def begin(idea: Idea) -> Draft:
    return reviewed(_tuned(first_rules(idea), idea.rolls, "total"))


def revise(edit: Edit) -> Draft:
    source = changed(edit.rules, edit.changes)
    return reviewed(_tuned(source, edit.rolls, edit.strategy) if edit.rolls else source)


def study(inquiry: Inquiry) -> Study:
    rules = house_rules(inquiry.rules)
    strategies, aims = _strategies(rules), _aims(rules)
    strategy = inquiry.strategy if inquiry.strategy in strategies else "total"
    aim = inquiry.aim if inquiry.aim in aims else next(iter(aims), "")
    now = _version(inquiry.rules, strategy, aim)
    charts, before, gaps = now.charts, _Version(rules), list(now.gaps)
    if inquiry.pinned is not None:
        before = _version(inquiry.pinned, strategy, aim)
        gaps += [f"Pinned rules: {gap}" for gap in before.gaps if gap not in now.gaps]
    pinned = {chart.id: chart for chart in before.charts}
    if now.lengths and before.lengths:
        charts, pinned = comparing.with_shared_lengths(charts, pinned, now.lengths, before.lengths)
    return Study(
        strategy=strategy,
        strategies=tuple(Choice(*entry) for entry in strategies.items()),
        aim=aim,
        aims=tuple(Choice(*entry) for entry in aims.items()),
        figures=tuple(comparing.beside_pinned(one, before.figures) for one in now.figures),
        exhibits=tuple(comparing.exhibit(chart, pinned.get(chart.id)) for chart in charts),
        findings=(
            *(Remark("mistake", str(error)) for error in hidden_mistakes(rules)),
            *(Remark(f.kind, f.text) for f in findings(rules)),
        ),
        gaps=tuple(gaps),
    )


def _tuned(source: str, rolls: int, strategy: str) -> str:
    rules = _alone(house_rules(source))
    tuning = tune(rules, rolls, parse_strategy(strategy, rules))
    if tuning.setting:
        default = Change(path=("settings", tuning.setting, "default"), value=tuning.goal)
        return changed(source, [default])
    changes = []
    for key, value in tuning.changes.items():
        # A track's own name may hold dots.
        name, *below = key.removeprefix("tracks.").rsplit(".", 1 + isinstance(value, tuple))
        if isinstance(value, tuple):
            others = ("past", "every", "count")
            changes += [Change(path=("tracks", name, "stages", other)) for other in others]
        changes.append(Change(path=("tracks", name, *below), value=value, detach=True))
    return changed(source, changes)


def _alone(rules: Rules) -> Rules:
    """The rules with plain rolls, under which one character's story can be solved."""
    if rules.procedure == "plain":
        return rules
    return rules_from(rules.source, rules.id, {"procedure": "plain"})


def _strategies(rules: Rules) -> dict[str, str]:
    lacking = {
        "hits": not rules.dice.hit,
        "success": not rules.can_succeed,
        **dict.fromkeys(("red", "blue"), not (rules.dice.red and rules.dice.blue)),
    }
    return {
        name: text.format(red=rules.forces.red, blue=rules.forces.blue)
        for name, text in _STRATEGIES.items()
        if not any(map(lacking.get, name.split(",")))
    }


def _aims(rules: Rules) -> dict[str, str]:
    """Successes come first: chasing them is what pulls a player toward the wrong force."""
    if not ending_names(rules) or not game_for(_alone(rules)).solo_arc:
        return {}
    names = sorted(aims_of(rules), key=lambda name: name != "successes")
    return {name: parse_aim(name, rules).text for name in names}


@lru_cache(maxsize=16)
def _version(source: str, strategy: str, aim: str) -> _Version:
    """Cached, since the pinned rules come again with every edit."""
    rules = house_rules(source)
    version, words = _Version(rules), _strategies(rules)
    if strategy not in words:
        version.gaps.append(f"The strategy {strategy} does not suit them.")
        return version
    with version.unless_too_big("one roll"):
        odds = roll_odds(rules, parse_strategy(strategy))
        version.charts += odds_charts(rules, odds)
        version.figures += _roll_figures(rules, odds)
    if _aims(rules):
        _add_stories(version, strategy, aim)
    elif ending_names(rules):
        version.gaps.append("Players affect each other here, so only one roll is charted.")
    else:
        version.gaps.append("No track has an ending, so only one roll is charted.")
    said, meant = f"Strategy: {strategy}", f"Strategy: {words[strategy]}"
    version.charts = [replace(c, strategy=c.strategy.replace(said, meant)) for c in version.charts]
    return version


def _add_stories(version: _Version, strategy: str, aim: str) -> None:
    rules, charts = _alone(version.rules), []
    with version.unless_too_big("whole stories"):
        arc = solve_arc(rules, parse_strategy(strategy))
        version.lengths = arc.lengths
        charts += arc_charts(rules, arc)
        version.figures += _story_figures(arc)
    if version.lengths and aim in _aims(rules):
        with version.unless_too_big("best play"):
            charts += best_charts(rules, solve_best(rules, aim))
    procedure = version.rules.procedure
    caveat = solo.left_out(rules) if procedure == "plain" else f"This leaves out the {procedure}."
    for chart in charts:
        assumed = f"{chart.strategy}. {caveat}" if caveat else chart.strategy
        version.charts.append(replace(chart, strategy=assumed))


def _roll_figures(rules: Rules, odds: Odds) -> Iterator[Figure]:
    if not rules.can_succeed:
        yield Figure("Mean hits" if odds.hits else "Mean total", decimal_text(odds.mean), "a roll")
        return
    yield Figure("Success", percent(odds.success, 1), "of rolls succeed")
    if odds.temptation:
        shares = " / ".join(percent(odds.temptation[colour], 0) for colour in ("red", "blue"))
        note = f"of rolls succeed only by betraying {rules.forces.red} / {rules.forces.blue}"
        yield Figure("Temptation", shares, note)


def _story_figures(arc: Arc) -> Iterator[Figure]:
    spread = arc.lengths
    if arc.rolls is None:
        yield Figure("Story length", "endless", f"{percent(arc.never, 0)} of stories never end")
    else:
        known = spread.high and spread.high < 10**9
        usual = f", and mostly {spread.low:,}–{spread.high:,}" if known else ""
        yield Figure("Story length", f"{decimal_text(arc.rolls, 1)} rolls", f"on average{usual}")
    if likeliest := sorted(list(arc.endings)[:2]):
        shares = " / ".join(percent(arc.endings[name], 0) for name in likeliest)
        yield Figure("Endings", shares, " / ".join(likeliest))
