"""Outcomes as a GM types them."""

from splitdice import limits
from splitdice.errors import IllegalMoveError
from splitdice.games.stakes.attempt import Outcome
from splitdice.games.stakes.mentions import entries
from splitdice.games.stakes.targets import Side, looks_like_target, read_target
from splitdice.text import checked, folded

WANDERING = "wandering"
USUAL_NAMES: dict[Side, str] = {"good": "Success", "bad": "Trouble"}


def typed_outcomes(good: str, bad: str) -> tuple[Outcome, ...]:
    """The outcomes in two lists, with semicolons between them."""
    sides: dict[Side, str] = {"good": good, "bad": bad}
    return tuple(typed_outcome(text, side) for side in sides for text in entries(sides[side], ";"))


def typed_outcome(text: str, side: Side, wandering: bool = False) -> Outcome:
    """An outcome from its name, which a target and `(wandering)` may follow.

    >>> patrol = typed_outcome("The patrol 4- (wandering)", "bad")
    >>> patrol.name, patrol.start, patrol.wandering
    ('The patrol', 4, True)
    """
    words, start = text.split(), None
    while words:
        last = words[-1].strip("(),")
        if folded(words[-1]) == f"({WANDERING})":
            if side == "good":
                raise IllegalMoveError("Only a bad outcome can wander. Leave (wandering) off.")
            wandering = True
        elif looks_like_target(last) and start is None:
            start = read_target(last, side).number
        else:
            break
        words.pop()
    name = checked(" ".join(words).rstrip(",:"), "An outcome's name", limits.NAME_LENGTH)
    return Outcome(name or USUAL_NAMES[side], side, start, wandering)
