"""The split roll's own scoring, for code that does not yet go through `mechanics.resolve`."""

from splitdice.dice.split_only import Reading
from splitdice.mechanics.tracking import combined
from splitdice.rulebook.format1 import TotalBand as Band
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes


def band_of(rules: Rules, reading: Reading) -> Band | None:
    """The band that holds the keep's total, or its hits where the game counts hits."""
    measure = reading.hits if rules.dice.hit else reading.total
    return next((band for band in rules.bands if band.low <= measure <= band.high), None)


def effects(rules: Rules, reading: Reading) -> tuple[Changes, ...]:
    """What the keep does. Where there are several effects, the player picks one."""
    counted: Changes = {}
    for part, table in enumerate((rules.per_die, rules.per_pip, rules.per_hit)):
        for force, effect in table.items():
            share = reading.red if force == "red" else reading.blue
            counted = combined(counted, effect, share[part])
    return tuple(combined(counted, effect) for effect in rules.lean_effects(reading.lean))


def meaning(rules: Rules, reading: Reading) -> str:
    """What the rules' look-up tables and lean texts say of a keep."""
    found = [
        f"{name}: {table[reading.total]}"
        for name, table in rules.lookup.items()
        if reading.total in table
    ]
    if reading.lean and rules.leans.get(reading.lean):
        found.append(rules.leans[reading.lean])
    return "; ".join(found)
