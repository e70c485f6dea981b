"""The argument of `roll` and `odds`, which is a game or bare dice such as `4d6kh3`."""

import os
from typing import TYPE_CHECKING

from splitdice.dice.notation.grammar import is_notation
from splitdice.errors import UnreadableError

if TYPE_CHECKING:
    from splitdice.rulebook.rules import Rules


def is_dice(name: str, settings: dict[str, int | str]) -> bool:
    """A file is read as rules even if its name looks like dice."""
    if not is_notation(name) or os.path.isfile(name):  # noqa: PTH113
        return False
    if settings:
        raise UnreadableError("Bare dice have no settings. Leave out --set, or name a game.")
    return True


def rules_of(name: str, settings: dict[str, int | str]) -> "Rules":
    if not is_dice(name, settings):
        from splitdice.games.catalogue import load_rules

        return load_rules(name, settings)

    from splitdice.rulebook.shorthand import notation_rules

    return notation_rules(name)
