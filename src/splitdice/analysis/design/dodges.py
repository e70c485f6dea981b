"""Ways to play for ever without reaching an ending, put into words."""

from collections.abc import Collection
from itertools import combinations

import numpy as np

from splitdice.analysis.solver import graphs, solo
from splitdice.analysis.solver.choices import Choices
from splitdice.analysis.solver.grid import Grid, Mask
from splitdice.dice.leans import LEANS, Lean
from splitdice.mechanics.tracking import effect_text
from splitdice.rulebook.rules import Rules
from splitdice.text import listed

_PAIRS = frozenset({"red-pair", "blue-pair"})
_MIXED = frozenset({"red-high", "tie", "blue-high"})


def blind_dodge(rules: Rules, choices: Choices) -> str | None:
    """A dodge that needs no look at the tracks: every roll has a keep that nears no ending."""
    safe = np.array([choices.harmless(move) for move in choices.moves])
    if not (choices.offers & safe).any(axis=1).all():
        return None
    verdicts: dict[Lean | None, list[list[bool]]] = {}
    for offer, options in choices.options_of.items():
        verdicts.setdefault(offer.lean, []).append([choices.harmless(o.move) for o in options])
    leans = [lean for lean in LEANS if lean in verdicts and all(map(any, verdicts[lean]))]
    if not _always_offered(choices, leans):
        return "Every ending can be dodged: each roll has a keep that brings none of them nearer."
    kind = next(
        (kind for kind in (_PAIRS, _MIXED) if kind <= {*leans} and _always_offered(choices, kind)),
        frozenset(leans),
    )
    picks = not all(all(map(all, verdicts[lean])) for lean in leans if lean in kind)
    text = (
        f"Every ending can be dodged: a player who always keeps {_named(kind)}"
        f"{', and picks the harmless effect,' if picks else ''} stalls the story for ever and "
        f"never reaches {_endings_text(rules, choices)}."
    )
    if others := [lean for lean in leans if lean not in kind]:
        text += f" A {listed(others, 'or')} can be just as safe."
    return text


def steered_dodge(grid: Grid, choices: Choices, reached: Mask) -> str | None:
    """A dodge by choosing keeps to suit the tracks, from the start or from somewhere later."""
    playing = np.arange(len(reached)) < grid.size
    haven = graphs.keepable(grid.targets, choices.offers, playing) & reached
    if not haven.any():
        return None
    state = grid.start
    opening = "Every ending can be dodged: a player"
    if not haven[state]:
        state = _nearest(grid, haven)
        place = solo.position_text(grid.rules, grid.values_at(state))
        opening = f"Every ending can be dodged with luck: a player who gets to {place}"
    if graphs.distances(grid.targets, ~playing)[state] == np.inf:
        return f"{opening} can no longer reach any ending, whatever they keep."
    for leans in (group for size in range(1, 5) for group in combinations(LEANS, size)):
        rows = np.array([bool({*choices.leans(move)} & {*leans}) for move in choices.moves])
        usable = np.broadcast_to(rows[:, None], grid.targets.shape)
        if (
            _always_offered(choices, leans)
            and graphs.keepable(grid.targets, choices.offers, haven, usable)[state]
        ):
            moves = [move for move, used in zip(choices.moves, rows, strict=True) if used]
            changes = listed([effect_text(grid.rules, choices.effect(one)) for one in moves], "or")
            return (
                f"{opening} can stall the story for ever by keeping only {_named(frozenset(leans))}"
                ", and taking "
                f"{changes if len(moves) <= 4 else 'whichever effect'} as the tracks require. "
                "arc --best longest shows how."
            )
    return (
        f"{opening} can stall the story for ever, since each roll has a keep that steers clear. "
        "arc --best longest shows how."
    )


def _nearest(grid: Grid, haven: Mask) -> int:
    away, state = graphs.distances(grid.targets, haven), grid.start
    while away[state]:
        state = int(min(grid.targets[:, state], key=away.__getitem__))
    return state


def _always_offered(choices: Choices, leans: Collection[str]) -> bool:
    return all(any(offer.lean in leans for offer in menu) for menu in choices.offered.weights)


def _named(leans: frozenset[str]) -> str:
    names = listed([lean for lean in LEANS if lean in leans], "or")
    if leans == _PAIRS:
        return f"pairs ({names})"
    return f"mixed dice ({names})" if leans == _MIXED else names


def _endings_text(rules: Rules, choices: Choices) -> str:
    tracks = [rules.tracks[name] for name in choices.tracks]
    names = dict.fromkeys(name for one in tracks for _, name in one.endings)
    return listed([f'"{name}"' for name in names], "or")
