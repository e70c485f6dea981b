"""The five ranks, as modifiers and as targets, and the GM's form for setting a target."""

from typing import Any

from splitdice import limits
from splitdice.engine.housekeeping import side_action
from splitdice.engine.prompts import Form, Option, Pick, Text
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.tools.forms import whom
from splitdice.errors import UnreadableError
from splitdice.text import folded, quoted, whole_number

RANKS = {"poor": -2, "average": 0, "good": 2, "expert": 4, "master": 6}
"""Each rank as a Forte's modifier. As a target it is that much above the Average one."""
AVERAGE_TARGET = 7
TARGETS = {rank: AVERAGE_TARGET + bonus for rank, bonus in RANKS.items()}


def target_text(target: int) -> str:
    ranks = (f"{rank.title()} ({target})" for rank, n in TARGETS.items() if n == target)
    return next(ranks, str(target))


def read_target(typed: str) -> int:
    target = TARGETS.get(folded(typed)) or whole_number(typed)
    if target is None or not 1 <= target <= limits.NUMBER:
        ranks = ", ".join(rank.title() for rank in RANKS)
        numbers = f"a number from 1 to {limits.NUMBER:,}"
        raise UnreadableError(f"{quoted(typed)} is not a target. Give {ranks}, or {numbers}.")
    return target


def target_picker(*others: Option) -> Pick:
    """The keys of its ranks are what `read_target` reads."""
    ranks = (Option(rank, rank.title(), str(n)) for rank, n in TARGETS.items())
    return Pick(id="target", label="Target", options=(*ranks, *others), default="average")


def aiming(state: State[Any], free: list[Seat], then: object) -> Form:
    """The GM sets a target, which its player cannot change."""
    return side_action(
        "aim",
        GM,
        "Set a target",
        then,
        whom(state, free, label="For whom"),
        target_picker(),
        Text(id="number", label="Or any number", default="", limit=limits.NAME_LENGTH),
        barred="" if free else "A target is set before the roll, and the dice are down.",
    )
