"""After the dice: the outcomes that happened, the tags they change, and their follow-ups."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.dice.pool import split_pool
from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyPrompt, Throw
from splitdice.engine.state import GM, Seat, State
from splitdice.games.stakes.attempt import Mention, Outcome, Row
from splitdice.games.stakes.mentions import EVERYONE, ROLLER
from splitdice.games.stakes.play.hidden import forget
from splitdice.games.stakes.play.shelf import open_upcoming
from splitdice.games.stakes.play.state import (
    Board,
    FollowUp,
    Holder,
    LastingTag,
    attempt_of,
    update_action,
    update_attempt,
)
from splitdice.games.stakes.play.tags import add_tags, find_holder, remove_tags, tell_tags
from splitdice.text import folded, listed

_HIGHEST_LOW = 3


def happening_text(outcomes: Sequence[Outcome]) -> str:
    return listed(outcome.name for outcome in outcomes) or "nothing happens"


def read_total(pad: Pad[Board], seat: Seat, dice: Dice, total: int) -> None:
    """Apply every outcome that `total` brings, or escalate if it brings none."""
    attempt = attempt_of(pad, seat)
    happened = attempt.happening(total)
    wording = "On {total}: {happened}."
    pad.tell("outcomes", wording, seat, total=total, happened=happening_text(happened))
    if happened or not attempt.escalates:
        update_action(pad, seat, dice=dice, total=total)
        apply_outcomes(pad, seat, happened)
        return
    attempt = update_attempt(pad, seat, retries=attempt.retries + 1)
    update_action(pad, seat, dice=dice, stage="roll")
    rises = [f"{one.name} rises to {attempt.target(one)}" for one in attempt.bad if one.wandering]
    pad.tell("escalated", "{rises}. {name} may retry, or stop.", seat, rises=listed(rises))


def apply_outcomes(pad: Pad[Board], roller: Seat, outcomes: Sequence[Outcome]) -> None:
    """End the action with these outcomes. The first that leads to a scene is followed."""
    update_action(pad, roller, stage="over", in_hand=())
    follow_ups = list(pad.state.flow.follow_ups)
    for outcome in outcomes:
        _change_tags(pad, roller, outcome)
        if outcome.table:
            follow_ups.append(FollowUp(roller, "table", outcome, roller))
        if outcome.wound:
            follow_ups += [FollowUp(s, "high-low", outcome, roller) for s in pad.state.active]
    leads = [(roller, outcome.next) for outcome in outcomes if outcome.next][:1]
    pad.update(follow_ups=tuple(follow_ups), upcoming=(*pad.state.flow.upcoming, *leads))


def call_off(seat: Seat, pad: Pad[Board], _: object = None) -> None:
    update_action(pad, seat, stage="over", in_hand=())
    pad.state = pad.state.with_roll(seat, None)
    pad.tell("called-off", "{name}'s attempt is called off.", seat)


def withdraw(pad: Pad[Board], seat: Seat) -> None:
    """A character is out of play, so nothing may wait for it. The GM rolls on its tables."""
    board = pad.state.flow
    if board.is_attempting(seat):
        call_off(seat, pad)
    follow_ups = (
        replace(one, seat=GM) if one.seat == seat else one
        for one in board.follow_ups
        if one.seat != seat or one.kind == "table"
    )
    pad.update(follow_ups=tuple(follow_ups))
    open_upcoming(pad)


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
            stake=outcome.name,
            pool=split_pool(plain=1, sides=sides),
            then=partial(then, follow_up),
        )
    if follow_ups:
        # While an attempt is open, to stop is to call that off.
        yield side_action("skip" if state.flow.live else "stop", GM, "Skip the follow-ups", _skip)


def _skip(pad: Pad[Board], _: object) -> None:
    pad.update(follow_ups=())
    pad.tell("follow-ups-skipped", "The GM skips the remaining follow-ups.", GM)
    open_upcoming(pad)


def _settle(pad: Pad[Board], follow_up: FollowUp) -> None:
    waiting = list(pad.state.flow.follow_ups)
    waiting.remove(follow_up)
    pad.update(follow_ups=tuple(waiting))


def _read_table(follow_up: FollowUp, pad: Pad[Board], dice: Dice) -> None:
    _settle(pad, follow_up)
    row = follow_up.outcome.table[dice[0].face - 1]
    stop = "" if row.text[-1] in ".!?" else "."
    outcome = follow_up.outcome.name
    pad.tell("table-row", "{outcome}: {row}" + stop, follow_up.seat, outcome=outcome, row=row.text)
    _change_tags(pad, follow_up.roller, row)
    open_upcoming(pad)


def _read_high_or_low(follow_up: FollowUp, pad: Pad[Board], dice: Dice) -> None:
    _settle(pad, follow_up)
    seat = follow_up.seat
    if dice[0].face > _HIGHEST_LOW:
        pad.tell("high", "High: {name} is unharmed.", seat)
    else:
        pad.tell("low", "Low: {name} takes a wound.", seat)
        _add(pad, seat, follow_up.outcome.wound)
    open_upcoming(pad)


def _change_tags(pad: Pad[Board], roller: Seat, cause: Outcome | Row) -> None:
    # Holders are found first, since a thing is known by its tags and may be losing its last.
    added = [(holder, tag.name) for tag in cause.adds for holder in _holders(pad, roller, tag)]
    for mention in cause.removes:
        forget(pad, _matching(pad, roller, mention, pad.state.flow.hidden))
        remove_tags(pad, _matching(pad, roller, mention, pad.state.flow.tags))
    for holder, name in added:
        _add(pad, holder, name)


def _add(pad: Pad[Board], holder: Holder, name: str) -> None:
    held = (folded(tag.name) for tag in pad.state.flow.tags if tag.holder == holder)
    if folded(name) in held:
        tell_tags(pad, "tags-already", "Already on", holder, [name])
    else:
        add_tags(pad, holder, [name], GM)


def _holders(pad: Pad[Board], roller: Seat, mention: Mention) -> list[Holder]:
    if mention.on == EVERYONE:
        return list(pad.state.active)
    if mention.on in ("", ROLLER):
        return [seat for seat in pad.state.known_to(GM) if seat == roller]
    return [find_holder(pad.state, mention.on)]


def _matching(
    pad: Pad[Board], roller: Seat, mention: Mention, tags: Sequence[LastingTag]
) -> list[LastingTag]:
    """The tags that a mention removes. A bare one is the roller's, or else the first thing's."""
    named = [tag for tag in tags if folded(tag.name) == folded(mention.name)]
    holders = _holders(pad, roller, mention)
    found = [tag for tag in named if tag.holder in holders]
    if found or mention.on:
        return found
    return [tag for tag in named if isinstance(tag.holder, str)][:1]
