"""The GM's changes to the stakes before the dice are thrown."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from splitdice.engine.housekeeping import side_action
from splitdice.engine.prompts import Form, Option, Pick, Text
from splitdice.engine.state import GM, Seat
from splitdice.engine.step import Step
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.games.stakes.attempt import Outcome, Row, check_outcomes, effect_text, stakes_text
from splitdice.games.stakes.mentions import entries, read_mention, tag_name
from splitdice.games.stakes.play.approach import reopen_choices
from splitdice.games.stakes.play.framing import tell_success
from splitdice.games.stakes.play.results import apply_outcomes, call_off
from splitdice.games.stakes.play.shelf import next_picker, next_title, open_upcoming
from splitdice.games.stakes.play.state import (
    Action,
    Board,
    attempt_of,
    outcome_picker,
    update_action,
    update_attempt,
)
from splitdice.games.stakes.scene_file import check_table
from splitdice.games.stakes.targets import Side
from splitdice.games.stakes.typed import WANDERING, typed_outcome
from splitdice.text import listed, quoted

_KINDS = (
    Option("good", "Good", "happens at or above its target"),
    Option("bad", "Bad", "happens at or below its target"),
    Option(WANDERING, "Wandering", "bad, and its target rises with each retry"),
)
_EFFECTS = (
    Text(id="adds", label="Tags it adds, such as Hurt, Door: Open", default=""),
    Text(id="removes", label="Tags it removes", default=""),
    Text(id="wound", label="Wound, if everyone rolls high or low", default=""),
    Text(id="table", label="Table to roll on, with semicolons between rows", default=""),
)


def editing_prompts(board: Board, action: Action) -> Iterator[Form]:
    seat, attempt = action.seat, action.attempt
    which = outcome_picker(attempt.outcomes)
    yield side_action(
        "outcome",
        GM,
        "Add an outcome",
        partial(_add_outcome, seat),
        Pick(id="kind", label="Kind", options=_KINDS),
        Text(id="name", label="Name, and any target of its own, such as Traced 10-"),
    )
    doing = tuple(Option(one.name, one.name, effect_text(one)) for one in attempt.outcomes)
    label, then = "Say what an outcome does", partial(_set_effect, seat)
    yield side_action("effect", GM, label, then, replace(which, options=doing), *_EFFECTS)
    if board.shelf:
        leading = tuple(Option(one.name, one.name, one.next) for one in attempt.outcomes)
        fields = replace(which, options=leading), next_picker(board)
        yield side_action("lead", GM, "Lead on to a scene", partial(_lead, seat), *fields)
    if len(attempt.outcomes) > 1:
        yield side_action("drop", GM, "Drop an outcome", partial(_drop_outcome, seat), which)
    if any("," in one.name for one in attempt.outcomes):
        yield side_action("part", GM, "Part the outcomes at their commas", partial(_part, seat))
    stake = listed(one.name for one in attempt.bad)
    barred = f"There is something to lose: {stake}. Drop it first." if stake else ""
    yield side_action("succeed", GM, "Succeed without a roll", partial(_waive, seat), barred=barred)
    yield side_action("stop", GM, "Call off the roll", partial(call_off, seat))
    if action.held:
        release = side_action("release", GM, "Let the roll go ahead", partial(_hold, seat, False))
        yield replace(release, urgency="due", waiting="to finish setting the stakes")
    else:
        yield side_action("hold", GM, "Hold the roll", partial(_hold, seat, True))


def _hold(seat: Seat, held: bool, step: Step[Board], _: object) -> None:
    update_action(step, seat, held=held)


def _waive(seat: Seat, step: Step[Board], _: object) -> None:
    outcomes = attempt_of(step, seat).outcomes
    tell_success(step, seat, listed(one.name for one in outcomes))
    apply_outcomes(step, seat, outcomes)
    open_upcoming(step)


def _add_outcome(seat: Seat, step: Step[Board], form: dict[str, str]) -> None:
    side: Side = "good" if form["kind"] == "good" else "bad"
    outcome = typed_outcome(form["name"], side, form["kind"] == WANDERING)
    attempt = update_attempt(step, seat, outcomes=(*attempt_of(step, seat).outcomes, outcome))
    check_outcomes(attempt.outcomes)
    wording = "Also at stake: {outcome} {target}."
    step.tell("outcome-added", wording, outcome=outcome.name, target=attempt.target(outcome))
    reopen_choices(step, seat)


def _drop_outcome(seat: Seat, step: Step[Board], form: dict[str, str]) -> None:
    attempt, name = attempt_of(step, seat), form["outcome"]
    update_attempt(
        step,
        seat,
        outcomes=tuple(one for one in attempt.outcomes if one.name != name),
        placements=tuple(one for one in attempt.placements if one.outcome != name),
    )
    step.tell("outcome-dropped", "No longer at stake: {outcome}.", outcome=name)
    reopen_choices(step, seat)


def _part(seat: Seat, step: Step[Board], _: object) -> None:
    """The last part keeps all that the whole had, since the target was typed after it."""
    attempt, outcomes, renamed = attempt_of(step, seat), [], {}
    for whole in attempt.outcomes:
        *first, renamed[whole.name] = entries(whole.name, ",") or [whole.name]
        outcomes += [typed_outcome(text, whole.side) for text in first]
        outcomes.append(replace(whole, name=renamed[whole.name]))
    check_outcomes(outcomes)
    placements = tuple(replace(one, outcome=renamed[one.outcome]) for one in attempt.placements)
    update_attempt(step, seat, outcomes=tuple(outcomes), placements=placements)
    stakes = stakes_text(reopen_choices(step, seat))
    step.tell("stakes-set", "At stake for {name}: {stakes}.", seat, stakes=stakes)


def _set_effect(seat: Seat, step: Step[Board], form: dict[str, str]) -> None:
    rows = entries(form["table"], ";")
    check_table(len(rows))
    old = attempt_of(step, seat).outcome(form["outcome"])
    typed = {
        "adds": tuple(map(read_mention, entries(form["adds"]))),
        "removes": tuple(map(read_mention, entries(form["removes"]))),
        "wound": tag_name(form["wound"]) if entries(form["wound"]) else "",
        "table": tuple(map(Row, rows)),
    }
    if not any(form[field] for field in typed):
        raise UnreadableError("Fill in what changes. To take a part away, answer it with none.")
    new = replace(old, **{field: value for field, value in typed.items() if form[field]})
    if new == old:
        raise IllegalMoveError(f"That is what {quoted(old.name)} does already.")
    _put(step, seat, new)
    effect = effect_text(new) or "changes no tags"
    step.tell("effect-set", "{outcome} {effect}.", outcome=new.name, effect=effect)


def _lead(seat: Seat, step: Step[Board], form: dict[str, str]) -> None:
    new = replace(attempt_of(step, seat).outcome(form["outcome"]), next=next_title(form["next"]))
    _put(step, seat, new)
    wording = "{outcome} leads to " + ("{title}." if new.next else "no scene.")
    step.tell("lead-set", wording, GM, kind="table", only=(GM,), outcome=new.name, title=new.next)


def _put(step: Step[Board], seat: Seat, new: Outcome) -> None:
    outcomes = attempt_of(step, seat).outcomes
    update_attempt(step, seat, outcomes=tuple(new if o.name == new.name else o for o in outcomes))
