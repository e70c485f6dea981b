"""Edits, and the moving of a setting until the rules meet a target."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from splitdice.analysis.design.tuning import Tuning, tune
from splitdice.analysis.solver.solo import alone, is_for_two
from splitdice.errors import RulesError, UnreadableError
from splitdice.rulebook.rules import Rules
from splitdice.service.sent_rules import house_rules
from splitdice.text import unknown
from splitdice.web.workshop.editing.changing import changed
from splitdice.web.workshop.editing.ideas import first_rules
from splitdice.web.workshop.editing.reviewing import reviewed
from splitdice.web.workshop.messages.edits import Change, Draft, Edit, Idea
from splitdice.web.workshop.messages.studies import Tuned, TuningWish
from splitdice.web.workshop.studying.questions import questions


def begin(idea: Idea) -> Draft:
    source = first_rules(idea)
    return reviewed(_with_tuning(source, tune(house_rules(source), idea.rolls)))


def revise(edit: Edit) -> Draft:
    return reviewed(changed(edit.rules, edit.changes))


def tune_to(target: TuningWish) -> Tuned:
    rules = alone(house_rules(target.rules))
    roll, story = questions(rules, target)
    question, aim = story, dict[str, Any]()
    match target.measure.partition(":"):
        case "rolls", "", _:
            aim["rolls"] = target.target
        case "success", "", _:
            question, aim["success"] = roll, target.target
        case "ending", ":", ending:
            aim["ending"] = ending, target.target
        case _:
            raise UnreadableError(
                unknown("measure", target.measure, ("rolls", "success", "ending:NAME"))
            )
    setting = target.setting or None
    strategy = f"best:{question.aim}" if question.aim else question.strategy
    how = (question._replace(reroll=None) if question.aim else question).how
    tuning = tune(rules, strategy=strategy, setting=setting, players=question.players, **aim, **how)
    tuned = _with_tuning(target.rules, tuning)
    text = tuning.text
    if tuning.arc and is_for_two(rules) and story.players == 1:
        text += " That is for one character, playing alone."
    if tuning.reached:
        return Tuned(tuned, text)
    nearest = None if _numbers(house_rules(tuned)) == _numbers(rules) else tuned
    return Tuned(target.rules, f"{text} The rules are as they were.", nearest)


def _with_tuning(source: str, tuning: Tuning) -> str:
    """The text that gives the tuned rules. It is read back, so that no other is ever offered."""
    tuned = changed(source, _changes(tuning))
    with suppress(RulesError):
        if _numbers(house_rules(tuned)) == _numbers(tuning._rules):
            return tuned
    raise UnreadableError(f"{tuning.text} That cannot be written in from here. Edit it as TOML.")


def _numbers(rules: Rules) -> object:
    """All that tuning can move."""
    tracks = [(t.min, t.max, t.stages.at, t.endings) for t in rules.tracks.values()]
    return rules.values, tracks


def _changes(tuning: Tuning) -> Iterator[Change]:
    if tuning.setting == "procedure":
        yield Change(path=("procedure",), value=tuning.goal)
        return
    if tuning.setting:
        yield Change(path=("settings", tuning.setting, "default"), value=tuning.goal)
        return
    for key, value in tuning.changes.items():
        # A track's own name may hold dots.
        name, *below = key.removeprefix("tracks.").rsplit(".", 1 + isinstance(value, tuple))
        if isinstance(value, tuple):
            others = ("past", "every", "count")
            yield from (Change(path=("tracks", name, "stages", other)) for other in others)
        yield Change(path=("tracks", name, *below), value=value, detach=True)
