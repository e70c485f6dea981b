"""The roller's choices before the dice: an approach, and then any trades."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Choose, Form, Option, Pick
from splitdice.engine.state import Seat
from splitdice.errors import IllegalMoveError
from splitdice.games.stakes.attempt import Attempt, Trade, stakes_text
from splitdice.games.stakes.ladder import brief_chance
from splitdice.games.stakes.odds import chance_of, odds
from splitdice.games.stakes.play.state import (
    Action,
    Board,
    attempt_of,
    choice,
    outcome_picker,
    update_action,
    update_attempt,
)
from splitdice.games.stakes.targets import APPROACHES, LADDER
from splitdice.text import counted

HELD = "The GM is still setting the stakes."
_NO_TRADE = Option("done", "No trade", words=("none", "no", "pass"))
_PAST_THE_TOP = f"A trade cannot raise a target past {LADDER[-1]}."


def approach_prompt(action: Action, dice: int) -> Choose:
    options = (
        Option(name, name.capitalize(), _prospects(replace(action.attempt, approach=name), dice))
        for name in APPROACHES
    )
    return choice(
        id="approach",
        seat=action.seat,
        text="Pick an approach",
        waiting="to pick an approach",
        options=options,
        then=partial(_approached, action.seat),
    )


def trade_prompt(action: Action, allowed: int) -> Choose | None:
    """The next step of a trade, if the roller can still make one."""
    attempt, left = action.attempt, allowed - len(action.attempt.trades)
    rising = {outcome.name for outcome in attempt.bad if attempt.can_rise(outcome)}
    if action.stage != "trades" or left < 1 or len(attempt.bad) < 2 or not rising:
        return None
    ask = partial(choice, seat=action.seat, waiting="to trade")
    if action.lowering and rising - {action.lowering}:
        options = [
            Option(
                key=outcome.name,
                label=outcome.name,
                detail=_shift(attempt, outcome.name, 1),
                barred="" if outcome.name in rising else _PAST_THE_TOP,
            )
            for outcome in attempt.bad
            if outcome.name != action.lowering
        ]
        text = f"{action.lowering} falls by 1. Which bad outcome rises?"
        return ask(
            id="raise",
            text=text,
            options=options,
            then=partial(_traded, action.seat, action.lowering),
        )

    options = [_NO_TRADE]
    for name in (outcome.name for outcome in attempt.bad):
        others = rising - {name}
        price = f"{min(others)} {_shift(attempt, min(others), 1)}" if len(others) == 1 else ""
        options.append(
            Option(
                key=f"lower:{name}",
                label=f"Lower {name}",
                detail=f"{_shift(attempt, name, -1)}, and {price or 'another rises'}",
                words=(name,),
                barred="" if others else _PAST_THE_TOP,
            )
        )
    text = f"Trade one bad outcome against another? {counted(left, 'trade')} left"
    return ask(id="trade", text=text, options=options, then=partial(_trade_begun, action.seat))


def stance_prompt(action: Action) -> Form:
    approaches = tuple(Option(name, name.capitalize()) for name in APPROACHES)
    now, then = action.attempt.approach, partial(_stance, action.seat)
    which = Pick(id="approach", label="Approach", options=approaches, default=now)
    return side_action("stance", action.seat, "Pick an approach now", then, which)


def shortcuts(action: Action, allowed: int) -> Iterator[Form]:
    """The same choices in any order, with nobody waited for. The ladder's screen uses these."""
    seat, attempt = action.seat, action.attempt
    if attempt.bad:
        yield stance_prompt(action)
    if attempt.trades or attempt.approach != "neutral" or action.stage != "approach":
        yield side_action("rethink", seat, "Choose afresh", partial(_rethink, seat))
    if len(attempt.bad) > 1 and len(attempt.trades) < allowed:
        lower, raise_ = (outcome_picker(attempt.bad, id, id.title()) for id in ("lower", "raise"))
        yield side_action("swap", seat, "Make a trade", partial(_swap, seat), lower, raise_)
    if action.stage != "roll":
        ready = side_action("ready", seat, "Go straight to the roll", partial(_ready, seat))
        barred = HELD if action.held else ""
        yield replace(ready, stake=attempt.targets, leads_to_throw=True, barred=barred)


def _rethink(seat: Seat, pad: Pad[Board], _: object) -> None:
    attempt = reopen_choices(pad, seat)
    pad.tell("rethought", "{name} thinks again: {stakes}.", seat, stakes=stakes_text(attempt))


def reopen_choices(pad: Pad[Board], seat: Seat) -> Attempt:
    update_action(pad, seat, stage="approach", lowering="")
    return update_attempt(pad, seat, approach="neutral", trades=())


def _prospects(attempt: Attempt, dice: int) -> str:
    chances = odds(attempt, dice)
    return ", ".join(
        f"{outcome.name} {attempt.target(outcome)} ({brief_chance(chance_of(place, chances))})"
        for place, outcome in enumerate(attempt.outcomes)
    )


def _shift(attempt: Attempt, name: str, change: int) -> str:
    target = attempt.target(attempt.outcome(name))
    return f"{target} to {target.moved(change)}"


def _approached(seat: Seat, pad: Pad[Board], approach: str) -> None:
    _stance(seat, pad, {"approach": approach})
    update_action(pad, seat, stage="trades")


def _stance(seat: Seat, pad: Pad[Board], form: dict[str, str]) -> None:
    before = attempt_of(pad, seat)
    attempt = update_attempt(pad, seat, approach=form["approach"])
    for raised in (attempt.outcome(trade.raised) for trade in attempt.trades):
        untraded = replace(attempt, trades=()).target(raised).number
        if attempt.target(raised).number > max(LADDER[-1], before.target(raised).number, untraded):
            raise IllegalMoveError(
                f"With that approach, the trade would raise {raised.name} past {LADDER[-1]}. "
                "Take the trade back first, by choosing afresh."
            )
    update_action(pad, seat, lowering="")
    wording = "{name} is {approach}: {stakes}."
    pad.tell("approach", wording, seat, approach=attempt.approach, stakes=stakes_text(attempt))


def _ready(seat: Seat, pad: Pad[Board], _: object = None) -> None:
    update_action(pad, seat, stage="roll", lowering="", in_hand=())


def _trade_begun(seat: Seat, pad: Pad[Board], key: str) -> None:
    if key == _NO_TRADE.key:
        _ready(seat, pad)
    else:
        update_action(pad, seat, lowering=key.partition(":")[2])


def _swap(seat: Seat, pad: Pad[Board], form: dict[str, str]) -> None:
    attempt = attempt_of(pad, seat)
    if form["lower"] == form["raise"]:
        raise IllegalMoveError("A trade lowers one bad outcome and raises another. Pick two.")
    if not attempt.can_rise(attempt.outcome(form["raise"])):
        raise IllegalMoveError(_PAST_THE_TOP)
    _traded(seat, form["lower"], pad, form["raise"])


def _traded(seat: Seat, lowered: str, pad: Pad[Board], raised: str) -> None:
    trades = (*attempt_of(pad, seat).trades, Trade(lowered, raised))
    attempt = update_attempt(pad, seat, trades=trades)
    update_action(pad, seat, lowering="")
    falls, rises = (attempt.target(attempt.outcome(name)) for name in trades[-1])
    wording = "{name} trades: {lowered} falls to {falls}, and {raised} rises to {rises}."
    pad.tell("traded", wording, seat, lowered=lowered, falls=falls, raised=raised, rises=rises)
