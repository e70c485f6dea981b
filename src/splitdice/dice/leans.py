"""What the colours of a split roll's keep come to."""

from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

if TYPE_CHECKING:
    from splitdice.dice.die import Dice

Lean: TypeAlias = Literal["red-pair", "red-high", "tie", "blue-high", "blue-pair"]
LEANS: tuple[Lean, ...] = get_args(Lean)


def lean_of(keep: "Dice") -> Lean | None:
    """The lean of an ordered keep. Only two dice that are each red or blue have one."""
    match keep:
        case (("red", _), ("red", _)):
            return "red-pair"
        case (("blue", _), ("blue", _)):
            return "blue-pair"
        case (("blue", blue), ("red", red)):
            lead = red - blue
            return "red-high" if lead > 0 else "blue-high" if lead else "tie"
    return None
