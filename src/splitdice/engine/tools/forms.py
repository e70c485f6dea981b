"""The pieces that tools are made of. Ids of tools and of their fields are stored in logs."""

from typing import Any

from splitdice import limits
from splitdice.engine.housekeeping import seat_options, side_action
from splitdice.engine.prompts import Option, Pick, Text
from splitdice.engine.state import Seat, State

Values = dict[str, Any]
tool = side_action
"""A tool is a side action that is listed only on demand."""


def name_field(label: str = "Name", default: str | None = None) -> Text:
    return Text(id="name", label=label, limit=limits.NAME_LENGTH, default=default)


def yes_or_no(id: str, label: str, readers: str = "") -> Pick:
    options = Option("no", "No"), Option("yes", "Yes")
    return Pick(id=id, label=label, options=options, default="no", readers=readers)


HIDDEN = yes_or_no("hidden", "Hidden until revealed", "While it is hidden, only you can see it.")


def one_of(id: str, label: str, choices: dict[str, str]) -> Pick:
    """A pick among keys with their labels. The only one that there is need not be given."""
    options = tuple(Option(key, shown) for key, shown in choices.items())
    return Pick(
        id=id, label=label, options=options, default=options[0].key if len(options) == 1 else None
    )


def whom(state: State[Any], seats: list[Seat], id: str = "who", label: str = "Who") -> Pick:
    default = str(seats[0]) if len(seats) == 1 else None
    return Pick(id=id, label=label, options=seat_options(state, seats), default=default)
