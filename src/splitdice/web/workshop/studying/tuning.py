"""Edits, and the moving of a setting until the rules meet a target."""

from typing import Any

from splitdice.analysis.design.tuning import Tuning, tune
from splitdice.errors import UnreadableError
from splitdice.service.sent_rules import house_rules
from splitdice.text import unknown
from splitdice.web.workshop.editing.changing import changed
from splitdice.web.workshop.editing.ideas import first_rules
from splitdice.web.workshop.editing.reviewing import reviewed
from splitdice.web.workshop.messages.edits import Change, Draft, Edit, Idea
from splitdice.web.workshop.messages.studies import Target, Tuned
from splitdice.web.workshop.studying.questions import alone, questions


def begin(idea: Idea) -> Draft:
    return revise(Edit(rules=first_rules(idea), rolls=idea.rolls))


def revise(edit: Edit) -> Draft:
    source = changed(edit.rules, edit.changes)
    if edit.rolls:
        source = _with_tuning(source, tune(alone(house_rules(source)), edit.rolls, edit.strategy))
    return reviewed(source)


def tune_to(target: Target) -> Tuned:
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
    tuning = tune(rules, strategy=question.strategy, setting=setting, **aim, **question.how)
    if not tuning.reached:
        return Tuned(target.rules, f"{tuning.text} The rules are as they were.")
    return Tuned(_with_tuning(target.rules, tuning), tuning.text)


def _with_tuning(source: str, tuning: Tuning) -> str:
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
