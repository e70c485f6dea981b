"""What a draft does across the values of one setting."""

from collections.abc import Callable

from msgspec.structs import replace

from splitdice.analysis.design.sweeps import run_sweep
from splitdice.analysis.odds import move_odds
from splitdice.analysis.solver.solo import alone
from splitdice.errors import IllegalMoveError, LimitError, NotFoundError, RulesError
from splitdice.reports.charts import LineChart
from splitdice.reports.results.sweeps import sweep_report
from splitdice.results import Result
from splitdice.rulebook.aims import ending_names
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Setting, SettingValue
from splitdice.service.sent_rules import house_rules
from splitdice.text import listed, unknown
from splitdice.web.workshop.messages.studies import Sweep, SweepWish
from splitdice.web.workshop.studying.comparing import exhibit
from splitdice.web.workshop.studying.questions import Question, questions

MOST_POINTS = 25
_TITLES = {
    "stories:chances": "Endings",
    "stories:rolls": "Story length",
    "stories:successes": "Successes in a story",
    "one roll:chances": "Success and bands",
    "one roll:mean": "Mean of one roll",
}


def sweep(wish: SweepWish) -> Sweep:
    rules, name = house_rules(wish.rules), wish.setting
    if name not in rules.settings:
        raise NotFoundError(unknown("setting", name, rules.settings))
    setting, (roll, story) = rules.settings[name], questions(rules, wish)
    numbers = None if setting.choices else _numbers(setting, wish)
    values, gaps = _those_that_load(wish, setting.choices or tuple(numbers or ()))
    asked: dict[str, tuple[Question, Callable[[Rules], Result]]] = {
        **({"stories": (story, story.arc)} if ending_names(rules) else {}),
        "one roll": (roll, lambda changed: move_odds(roll.playing(changed))),
    }
    charts: list[LineChart] = []
    for subject, (question, answer) in asked.items() if values else ():
        try:
            found, note = _charts(rules, name, values, answer, question.said(rules))
        except (LimitError, IllegalMoveError) as error:
            found, note = [], f"There are no charts of {subject}. {error}"
        for chart in found:
            key = f"{subject}:{chart.id.removeprefix('sweep:')}"
            title = _TITLES.get(key, chart.title)
            charts.append(replace(chart, id=f"{title} by {name}", title=title))
        gaps += [note] if note else [f"It makes no difference to {subject}."] * (not found)
    low, high = (numbers.start, numbers.stop - 1) if numbers else (None, None)
    return Sweep(tuple(map(exhibit, charts)), low, high, tuple(gaps))


def _numbers(setting: Setting, wish: SweepWish) -> range:
    """Even steps from low to high, which by default lie on both sides of the setting's value."""
    usual = int(setting.default or 0)
    reach = 4 * max(1, abs(usual) // 8)
    ends = (
        usual - reach if wish.low is None else wish.low,
        usual + reach if wish.high is None else wish.high,
    )
    low, high = sorted(max(setting.min, min(end, setting.max)) for end in ends)
    return range(low, high + 1, (high - low) // MOST_POINTS + 1)


def _those_that_load(
    wish: SweepWish, values: tuple[SettingValue, ...]
) -> tuple[list[SettingValue], list[str]]:
    mistakes = {}
    for value in values:
        try:
            house_rules(wish.rules, {wish.setting: value})
        except RulesError as error:
            mistakes[value] = f"{error.key}: {error.problem}"
    gaps = [
        f"At {listed(mistakes)} the rules have a mistake. {first}" for first in mistakes.values()
    ]
    return [value for value in values if value not in mistakes], gaps[:1]


def _charts(
    rules: Rules,
    name: str,
    values: list[SettingValue],
    answer: Callable[[Rules], Result],
    said: dict[str, str],
) -> tuple[list[LineChart], str]:
    """The charts in which something moves, and why any point is missing."""

    def answered(changed: Rules) -> Result:
        return answer(alone(changed))

    found = run_sweep(answered, rules, {f"setting.{name}": values}, (), {})
    charts = [
        replace(chart, axis=name, lines=tuple(line for line in chart.lines if any(line.values)))
        for chart in sweep_report(found, said).charts
        if isinstance(chart, LineChart)
        and (len(values) == 1 or any(len(set(line.values)) > 1 for line in chart.lines))
    ]
    notes = (f"Some points are missing. {row['note']}" for row in found if row.get("note"))
    return charts, next(notes, "")
