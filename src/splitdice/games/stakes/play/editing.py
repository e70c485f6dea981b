"""The GM's changes to the stakes before the dice are thrown."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, Option, Pick, Text
from splitdice.engine.state import GM, Seat
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.games.stakes.attempt import Outcome, Row, effect_text
from splitdice.games.stakes.mentions import entries, read_mention, tag_name
from splitdice.games.stakes.play.framing import tell_success
from splitdice.games.stakes.play.results import apply_outcomes, call_off
from splitdice.games.stakes.play.shelf import next_picker, next_title, open_upcoming
from splitdice.games.stakes.play.state import (
    Action,
    Board,
    attempt_of,
    outcome_picker,
    tell_moved_targets,
    update_action,
    update_attempt,
)
from splitdice.games.stakes.scene_file import check_table
from splitdice.games.stakes.targets import Side
from splitdice.games.stakes.typed import WANDERING, typed_outcomes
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
        partial(_add_typed, seat),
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
    stake = listed(one.name for one in attempt.bad)
    barred = f"There is something to lose: {stake}. Drop it first." if stake else ""
    yield side_action("succeed", GM, "Succeed without a roll", partial(_waive, seat), barred=barred)
    yield side_action("stop", GM, "Call off the roll", partial(call_off, seat))
    if action.held:
        release = side_action("release", GM, "Let the roll go ahead", partial(_hold, seat, False))
        yield replace(release, urgency="due", waiting="to finish setting the stakes")
    else:
        yield side_action("hold", GM, "Hold the roll", partial(_hold, seat, True))


def _hold(seat: Seat, held: bool, pad: Pad[Board], _: object) -> None:
    update_action(pad, seat, held=held)


def _waive(seat: Seat, pad: Pad[Board], _: object) -> None:
    outcomes = attempt_of(pad, seat).outcomes
    tell_success(pad, seat, listed(one.name for one in outcomes))
    apply_outcomes(pad, seat, outcomes)
    open_upcoming(pad)


def _add_typed(seat: Seat, pad: Pad[Board], form: dict[str, str]) -> None:
    side: Side = "good" if form["kind"] == "good" else "bad"
    if not (outcomes := typed_outcomes(form["name"], side, attempt_of(pad, seat).outcomes)):
        raise UnreadableError("Name the outcome to add, such as Traced 10-.")
    for one in outcomes:
        add_outcome(pad, seat, replace(one, wandering=one.wandering or form["kind"] == WANDERING))


def add_outcome(pad: Pad[Board], seat: Seat, outcome: Outcome) -> None:
    """The roller's choices stand. The first danger gives them an approach to choose."""
    before = attempt_of(pad, seat)
    attempt = update_attempt(pad, seat, outcomes=(*before.outcomes, outcome))
    wording = "Also at stake: {outcome} {target}."
    pad.tell("outcome-added", wording, outcome=outcome.name, target=attempt.target(outcome))
    if attempt.bad and not before.bad:
        update_action(pad, seat, stage="approach")


def _drop_outcome(seat: Seat, pad: Pad[Board], form: dict[str, str]) -> None:
    """Its trades go with it, and with the last danger so does the approach."""
    before, name = attempt_of(pad, seat), form["outcome"]
    update_attempt(
        pad,
        seat,
        outcomes=tuple(one for one in before.outcomes if one.name != name),
        placements=tuple(one for one in before.placements if one.outcome != name),
        trades=tuple(trade for trade in before.trades if name not in trade),
        approach=before.approach if any(one.name != name for one in before.bad) else "neutral",
    )
    update_action(pad, seat, lowering="")
    pad.tell("outcome-dropped", "No longer at stake: {outcome}.", outcome=name)
    tell_moved_targets(pad, seat, before)


def _set_effect(seat: Seat, pad: Pad[Board], form: dict[str, str]) -> None:
    rows = entries(form["table"], ";")
    check_table(len(rows))
    old = attempt_of(pad, seat).outcome(form["outcome"])
    known = {row.text: row for row in old.table}
    typed = {
        "adds": tuple(map(read_mention, entries(form["adds"]))),
        "removes": tuple(map(read_mention, entries(form["removes"]))),
        "wound": tag_name(form["wound"]) if entries(form["wound"]) else "",
        "table": tuple(known.get(text) or Row(text) for text in rows),
    }
    if not any(form[field] for field in typed):
        raise UnreadableError("Fill in what changes. To take a part away, answer it with none.")
    new = replace(old, **{field: value for field, value in typed.items() if form[field]})
    if new == old:
        raise IllegalMoveError(f"That is what {quoted(old.name)} does already.")
    put_outcome(pad, seat, new)
    effect = effect_text(new) or "changes no tags"
    pad.tell("effect-set", "{outcome} {effect}.", outcome=new.name, effect=effect)


def _lead(seat: Seat, pad: Pad[Board], form: dict[str, str]) -> None:
    new = replace(attempt_of(pad, seat).outcome(form["outcome"]), next=next_title(form["next"]))
    put_outcome(pad, seat, new)
    wording = "{outcome} leads to " + ("{title}." if new.next else "no scene.")
    pad.tell("lead-set", wording, GM, kind="table", only=(GM,), outcome=new.name, title=new.next)


def put_outcome(pad: Pad[Board], seat: Seat, new: Outcome) -> None:
    outcomes = attempt_of(pad, seat).outcomes
    update_attempt(pad, seat, outcomes=tuple(new if o.name == new.name else o for o in outcomes))
