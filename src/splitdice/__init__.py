"""Tabletop games in which the dice pose a dilemma.

What this module exports is the public API. Everything in the packages below it may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from splitdice.api.arcs import advise, arc, best
    from splitdice.api.design import findings, tune
    from splitdice.api.game import Game, Keep, Roll, game_ids, load_game
    from splitdice.api.odds import odds
    from splitdice.api.random_tables import RandomTables
    from splitdice.api.roll import roll
    from splitdice.api.simulate import simulate
    from splitdice.api.stakes import stakes
    from splitdice.api.sweeps import sweep
    from splitdice.api.table import Character, Page, Prompt, Table
    from splitdice.dice.die import Die
    from splitdice.dice.notation.rolled import Rolled
    from splitdice.errors import (
        IllegalMoveError,
        LimitError,
        NotFoundError,
        RulesError,
        SplitdiceError,
        StorageError,
        UnreadableError,
    )

__all__ = [
    "Character",
    "Die",
    "Game",
    "IllegalMoveError",
    "Keep",
    "LimitError",
    "NotFoundError",
    "Page",
    "Prompt",
    "RandomTables",
    "Roll",
    "Rolled",
    "RulesError",
    "SplitdiceError",
    "StorageError",
    "Table",
    "UnreadableError",
    "advise",
    "arc",
    "best",
    "findings",
    "game_ids",
    "load_game",
    "odds",
    "roll",
    "simulate",
    "stakes",
    "sweep",
    "tune",
]

# A name loads only its own module, so that rolling dice never waits for tables or NumPy.
_HOMES = {
    "api.arcs": ("advise", "arc", "best"),
    "api.design": ("findings", "tune"),
    "api.game": ("Game", "Keep", "Roll", "game_ids", "load_game"),
    "api.odds": ("odds",),
    "api.random_tables": ("RandomTables",),
    "api.roll": ("Rolled", "roll"),
    "api.simulate": ("simulate",),
    "api.stakes": ("stakes",),
    "api.sweeps": ("sweep",),
    "api.table": ("Character", "Page", "Prompt", "Table"),
    "dice.die": ("Die",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'splitdice' has no attribute {name!r}")
        home = next((home for home, names in _HOMES.items() if name in names), "errors")
        return getattr(import_module(f"splitdice.{home}"), name)


def __dir__() -> list[str]:
    return __all__
