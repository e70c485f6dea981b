"""The roller's choices before the dice: an approach, and then any trades."""

from functools import partial

from msgspec.structs import replace

from splitdice.engine.prompts import Choose, Option
from splitdice.engine.step import Step
from splitdice.games.stakes.attempt import Attempt, Trade
from splitdice.games.stakes.framing import stakes_text
from splitdice.games.stakes.ladder import brief_chance
from splitdice.games.stakes.odds import chance_of, odds
from splitdice.games.stakes.state import (
    Action,
    Board,
    action_of,
    choice,
    update_action,
    update_attempt,
)
from splitdice.games.stakes.targets import APPROACHES, LADDER
from splitdice.text import counted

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
        then=_approached,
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
        return ask(id="raise", text=text, options=options, then=_traded)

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
    return ask(id="trade", text=text, options=options, then=_trade_begun)


def rethink(step: Step[Board], _: object) -> None:
    attempt = update_attempt(step, approach="neutral", trades=())
    update_action(step, stage="approach", lowering="")
    seat = action_of(step).seat
    step.tell("rethought", "{name} thinks again: {stakes}.", seat, stakes=stakes_text(attempt))


def _prospects(attempt: Attempt, dice: int) -> str:
    chances = odds(attempt, dice)
    return ", ".join(
        f"{outcome.name} {attempt.target(outcome)} ({brief_chance(chance_of(place, chances))})"
        for place, outcome in enumerate(attempt.outcomes)
    )


def _shift(attempt: Attempt, name: str, change: int) -> str:
    target = attempt.target(attempt.outcome(name))
    return f"{target} to {target.moved(change)}"


def _approached(step: Step[Board], approach: str) -> None:
    attempt, seat = update_attempt(step, approach=approach), action_of(step).seat
    update_action(step, stage="trades")
    wording = "{name} is {approach}: {stakes}."
    step.tell("approach", wording, seat, approach=approach, stakes=stakes_text(attempt))


def _trade_begun(step: Step[Board], key: str) -> None:
    if key == _NO_TRADE.key:
        update_action(step, stage="roll", lowering="")
    else:
        update_action(step, lowering=key.partition(":")[2])


def _traded(step: Step[Board], raised: str) -> None:
    action = action_of(step)
    attempt = update_attempt(step, trades=(*action.attempt.trades, Trade(action.lowering, raised)))
    update_action(step, lowering="")
    falls, rises = (attempt.target(attempt.outcome(name)) for name in attempt.trades[-1])
    wording = "{name} trades: {lowered} falls to {falls}, and {raised} rises to {rises}."
    step.tell(
        "traded",
        wording,
        action.seat,
        lowered=action.lowering,
        falls=falls,
        raised=raised,
        rises=rises,
    )
