"""After the dice: the outcomes that happened, the tags they change, and their follow-ups."""

from collections.abc import Iterator, Sequence
from functools import partial

from splitdice.dice.die import Dice
from splitdice.dice.pool import split_pool
from splitdice.engine.housekeeping import side_action
from splitdice.engine.prompts import AnyPrompt, Throw
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.step import Step
from splitdice.games.stakes.attempt import Mention, Outcome, Row
from splitdice.games.stakes.mentions import EVERYONE, ROLLER
from splitdice.games.stakes.state import (
    Board,
    FollowUp,
    Holder,
    LastingTag,
    action_of,
    update_action,
    update_attempt,
)
from splitdice.games.stakes.tags import add_tags, find_holder, remove_tags, tell_tags
from splitdice.text import folded, listed

_HIGHEST_LOW = 3


def happening_text(outcomes: Sequence[Outcome]) -> str:
    return listed(outcome.name for outcome in outcomes) or "nothing happens"


def read_total(step: Step[Board], total: int) -> None:
    """Apply every outcome that `total` brings, or escalate if it brings none."""
    action = action_of(step)
    happened = action.attempt.happening(total)
    wording = "On {total}: {happened}."
    step.tell("outcomes", wording, action.seat, total=total, happened=happening_text(happened))
    if happened or not action.attempt.escalates:
        update_action(step, total=total)
        apply_outcomes(step, happened)
        return
    attempt = update_attempt(step, retries=action.attempt.retries + 1)
    update_action(step, stage="roll")
    rises = [f"{one.name} rises to {attempt.target(one)}" for one in attempt.bad if one.wandering]
    step.tell("escalated", "{rises}. {name} may retry, or stop.", action.seat, rises=listed(rises))


def apply_outcomes(step: Step[Board], outcomes: Sequence[Outcome]) -> None:
    """End the action with these outcomes."""
    update_action(step, stage="over", in_hand=())
    follow_ups = []
    for outcome in outcomes:
        _change_tags(step, outcome)
        if outcome.table:
            follow_ups.append(FollowUp(action_of(step).seat, "table", outcome))
        if outcome.wound:
            follow_ups += [FollowUp(seat, "high-low", outcome) for seat in step.state.active]
    step.update(follow_ups=tuple(follow_ups))


def call_off(step: Step[Board], _: object = None) -> None:
    action = action_of(step)
    update_action(step, stage="over", in_hand=())
    step.state = step.state.with_roll(action.seat, None)
    step.tell("called-off", "{name}'s attempt is called off.", action.seat)


def withdraw(step: Step[Board], seat: Seat) -> None:
    """A character is out of play, so nothing may wait for it. The GM rolls on its tables."""
    board = step.state.flow
    if board.live and board.live.seat == seat:
        call_off(step)
    follow_ups = (
        FollowUp(GM, one.kind, one.outcome) if one.seat == seat else one
        for one in board.follow_ups
        if one.seat != seat or one.kind == "table"
    )
    step.update(follow_ups=tuple(follow_ups))


def follow_up_prompts(state: State[Board]) -> Iterator[AnyPrompt]:
    """Each seat's next die. Nobody waits for anyone else's."""
    follow_ups = state.flow.follow_ups
    for seat in dict.fromkeys(one.seat for one in follow_ups):
        follow_up = next(one for one in follow_ups if one.seat == seat)
        outcome = follow_up.outcome
        if follow_up.kind == "table":
            sides, waiting, then = len(outcome.table), "to roll on a table", _read_table
            text = f"{outcome.name}: roll a d{sides} on its table"
        else:
            sides, waiting, then = 6, "to roll high or low", _read_high_or_low
            text = f"{outcome.name}: roll a d6, and 1 to {_HIGHEST_LOW} is {outcome.wound}"
        yield Throw(
            id=follow_up.kind,
            seat=seat,
            text=text,
            label="Roll",
            waiting=waiting,
            stake=follow_up,
            pool=split_pool(plain=1, sides=sides),
            then=partial(then, follow_up),
        )
    yield side_action("stop", GM, "Skip the follow-ups", _skip)


def _skip(step: Step[Board], _: object) -> None:
    step.update(follow_ups=())
    step.tell("follow-ups-skipped", "The GM skips the remaining follow-ups.", GM)


def _settle(step: Step[Board], follow_up: FollowUp) -> None:
    step.update(follow_ups=tuple(one for one in step.state.flow.follow_ups if one != follow_up))


def _read_table(follow_up: FollowUp, step: Step[Board], dice: Dice) -> None:
    _settle(step, follow_up)
    row = follow_up.outcome.table[dice[0].face - 1]
    stop = "" if row.text[-1] in ".!?" else "."
    outcome = follow_up.outcome.name
    step.tell("table-row", "{outcome}: {row}" + stop, follow_up.seat, outcome=outcome, row=row.text)
    _change_tags(step, row)


def _read_high_or_low(follow_up: FollowUp, step: Step[Board], dice: Dice) -> None:
    _settle(step, follow_up)
    seat = follow_up.seat
    if dice[0].face > _HIGHEST_LOW:
        step.tell("high", "High: {name} is unharmed.", seat)
    else:
        step.tell("low", "Low: {name} takes a wound.", seat)
        _add(step, seat, follow_up.outcome.wound)


def _change_tags(step: Step[Board], cause: Outcome | Row) -> None:
    # Holders are found first, since a thing is known by its tags and may be losing its last.
    added = [(holder, tag.name) for tag in cause.adds for holder in _holders(step, tag)]
    for mention in cause.removes:
        remove_tags(step, _matching(step, mention))
    for holder, name in added:
        _add(step, holder, name)


def _add(step: Step[Board], holder: Holder, name: str) -> None:
    held = (folded(tag.name) for tag in step.state.flow.tags if tag.holder == holder)
    if folded(name) in held:
        tell_tags(step, "tags-already", "Already on", holder, [name])
    else:
        add_tags(step, holder, [name], GM)


def _holders(step: Step[Board], mention: Mention) -> list[Holder]:
    if mention.on == EVERYONE:
        return list(step.state.active)
    if mention.on in ("", ROLLER):
        return [seat for seat in step.state.seats if seat == action_of(step).seat]
    return [find_holder(step.state, mention.on)]


def _matching(step: Step[Board], mention: Mention) -> list[LastingTag]:
    """The tags that a mention removes. A bare one is the roller's, or else the first thing's."""
    named = [tag for tag in step.state.flow.tags if folded(tag.name) == folded(mention.name)]
    holders = _holders(step, mention)
    found = [tag for tag in named if tag.holder in holders]
    if found or mention.on:
        return found
    return [tag for tag in named if isinstance(tag.holder, str)][:1]
