"""What a keep comes to. Nothing else knows how a total, a band or an effect is worked out."""

from functools import lru_cache
from itertools import compress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.dice.leans import Lean, lean_of
from splitdice.mechanics import tracking
from splitdice.mechanics.keeps import Placed
from splitdice.mechanics.tracking import Values, combined
from splitdice.rulebook.expressions.pools import Faces
from splitdice.rulebook.expressions.tree import Expr, Scope
from splitdice.rulebook.moves import Amounts, Band, Move
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes

_FEW_ALTERNATIVES = 8

Known = tuple[tuple[str, Any], ...]
"""Some of a scope, in a form that can key a cache."""
Puts = tuple[tuple[str, Faces], ...]
"""What some hands become."""


class Reading(Struct, frozen=True, eq=False):
    """Readings are cached and shared, so each can key a cache. Copy a dictionary to change it."""

    keep: Dice
    placed: Placed
    total: int
    hits: int | None
    """None unless the move counts hits."""
    lean: Lean | None
    band: Band | None
    alternatives: tuple[Changes, ...]
    """What it adds to the tracks. Where there are several, the player picks one."""
    choices: tuple[Changes, ...]
    """Each alternative without the effects that all of them have, which is what names it."""
    afterwards: Changes
    """What is added once those changes have been clamped."""
    meaning: str
    """What the look-up tables and the lean's text say of it."""
    texts: tuple[str, ...]
    """What its effects add to the story."""
    scope: Scope
    puts: Puts = ()
    required: "Reading | None" = None
    """Under `require`, itself with only the alternatives that meet it, which may be none."""

    @property
    def success(self) -> bool:
        return self.band is not None and self.band.success

    def after(self, rules: Rules, values: Values, changes: Changes) -> Values:
        """Where one of its alternatives, and then its `afterwards`, take the tracks."""
        values = tracking.after(rules, values, changes)
        return tracking.after(rules, values, self.afterwards) if self.afterwards else values


def read(move: Move, known: Known, keep: Dice, left: Dice, placed: Placed) -> Reading:
    cached = _read_small if move.most_alternatives <= _FEW_ALTERNATIVES else _read_large
    return cached(move, known, keep, left, placed)


def _read(move: Move, known: Known, keep: Dice, left: Dice, placed: Placed) -> Reading:
    lean = lean_of(keep)
    scope: dict[str, Any] = dict(known, kept=keep, left=left, lean=lean or "")
    for one, face in zip(move.slots, placed, strict=True):
        scope[f"slot.{one}"] = int(face or 0)
    for name, expr in move.lets:
        scope[f"let.{name}"] = expr.run(scope)
    total = scope["total"] = move.total.run(scope)
    hits = scope["hits"] = hits_among(move, keep, scope) if move.hit else None
    band = band_for(move, total if hits is None else hits, scope)
    scope["band"], scope["success"] = (band.name, int(band.success)) if band else ("", 0)

    alternatives: list[Changes] = [{}]
    choices: list[Changes] = [{}]
    afterwards: Changes = {}
    puts: dict[str, Faces] = {}
    texts = []
    for effect in move.effects:
        if effect.lean in (None, lean) and effect.test.run(scope):
            ways = [_changes(way, scope) for way in effect.ways]
            if effect.afterwards:
                afterwards = combined(afterwards, ways[0])
            else:
                alternatives = [combined(so_far, way) for so_far in alternatives for way in ways]
            if len(ways) > 1:
                choices = [combined(so_far, way) for so_far in choices for way in ways]
            if effect.text:
                texts.append(effect.text)
            for hand, dice in effect.puts:
                puts[hand] = tuple(sorted(dice.run(scope)))
    meaning = _meaning(move, total, lean) if move.lookup or move.leans else ""
    reading = Reading(
        keep,
        placed,
        total,
        hits,
        lean,
        band,
        (*alternatives,),
        (*choices,),
        afterwards,
        meaning,
        (*texts,),
        scope,
        tuple(puts.items()),
    )
    if move.divides and len(keep) == len(left) and keep > left:
        return replace(reading, required=replace(reading, alternatives=(), choices=()))
    return replace(reading, required=_meeting(move.require, reading)) if move.require else reading


def _meeting(require: Expr, reading: Reading) -> Reading:
    tracks = [key.removeprefix("change.") for key in require.names if key.startswith("change.")]
    met = [
        require.run({**reading.scope, **{f"change.{t}": changes.get(t, 0) for t in tracks}})
        for changes in reading.alternatives
    ]
    alternatives, choices = compress(reading.alternatives, met), compress(reading.choices, met)
    return replace(reading, alternatives=(*alternatives,), choices=(*choices,))


# A reading with the most alternatives takes a quarter of a megabyte, so fewer such are kept.
_read_small, _read_large = lru_cache(8192)(_read), lru_cache(256)(_read)


def band_for(move: Move, measure: int, scope: Scope) -> Band | None:
    """The first band that fits a total, or the hits of a move that counts them."""
    for band in move.bands:
        if (
            (band.low is None or band.low.run(scope) <= measure)
            and (band.high is None or measure <= band.high.run(scope))
            and (band.test is None or band.test.run(scope))
        ):
            return band
    return None


def hits_among(move: Move, dice: Dice, scope: Scope) -> int:
    lowest = move.hit.run(scope) if move.hit else None
    return sum(lowest is not None and die.face >= lowest for die in dice)


def _changes(amounts: Amounts, scope: Scope) -> Changes:
    changes: Changes = {}
    for track, amount in amounts:
        changes[track] = changes.get(track, 0) + amount.run(scope)
    return changes


def _meaning(move: Move, total: int, lean: Lean | None) -> str:
    found = [f"{name}: {text}" for name, table in move.lookup for at, text in table if at == total]
    return "; ".join([*found, *(text for one, text in move.leans if one == lean and text)])
