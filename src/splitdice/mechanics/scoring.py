"""What a keep does to tracks. Play and analysis both score through these functions."""

from typing import TypeAlias

from splitdice.dice.keeps import Reading
from splitdice.rulebook.schema import Band, Effect, Forces, Rules, Track

Values: TypeAlias = tuple[int, ...]
"""One number for each track, in the file's order."""


def start_values(rules: Rules) -> Values:
    return tuple(track.start for track in rules.tracks.values())


def band_of(rules: Rules, reading: Reading) -> Band | None:
    """The band that holds the keep's total, or its hits where the game counts hits."""
    measure = reading.hits if rules.dice.hit else reading.total
    return next((band for band in rules.bands if band.low <= measure <= band.high), None)


def effects(rules: Rules, reading: Reading) -> tuple[Effect, ...]:
    """What the keep does. Where there are several effects, the player picks one."""
    counted: Effect = {}
    for part, table in enumerate((rules.per_die, rules.per_pip, rules.per_hit)):
        for force, effect in table.items():
            share = reading.red if force == "red" else reading.blue
            counted = combined(counted, effect, share[part])
    return tuple(combined(counted, effect) for effect in rules.lean_effects(reading.lean))


def combined(first: Effect, second: Effect, times: int = 1) -> Effect:
    """`first` and `times` of `second` as one effect, without changes of zero."""
    total = dict(first)
    for name, change in second.items():
        total[name] = total.get(name, 0) + change * times
    return {name: change for name, change in total.items() if change}


def moved(track: Track, value: int, change: int) -> int:
    """Where `change` takes a track from `value`, within its bounds and above its floor."""
    low = track.min
    if track.stages.floor:
        low = max((at for at in track.stages.at if at <= value), default=low)
    value += change
    if low is not None and value < low:
        return low
    return value if track.max is None else min(value, track.max)


def after(rules: Rules, values: Values, effect: Effect) -> Values:
    """The tracks once all of an effect's changes have applied together."""
    return tuple(
        moved(track, value, effect[name]) if name in effect else value
        for (name, track), value in zip(rules.tracks.items(), values, strict=True)
    )


def ending_at(rules: Rules, values: Values) -> str | None:
    """The ending that these values reach. Several are joined in alphabetical order: `blue+red`."""
    reached = set()
    for track, value in zip(rules.tracks.values(), values, strict=True):
        if track.at_min and value == track.min:
            reached.add(track.at_min)
        if track.at_max and value == track.max:
            reached.add(track.at_max)
    return "+".join(sorted(reached, key=lambda name: (name.casefold(), name))) or None


def ending_text(rules: Rules, ending: str) -> str:
    texts = [rules.endings[name] for name in ending.split("+") if rules.endings.get(name)]
    if "+" in ending:
        texts.append("These come at once, and the player tells how it falls.")
    return " ".join(texts)


def track_label(rules: Rules, name: str, forces: Forces | None = None) -> str:
    track = rules.tracks[name]
    if track.label or not track.colour:
        return track.label or name[0].upper() + name[1:]
    forces = forces or rules.forces
    return forces.red if track.colour == "red" else forces.blue


def effect_text(rules: Rules, effect: Effect) -> str:
    """An effect in words, such as `+2 Red, -1 Blue`."""
    changes = [f"{n:+} {track_label(rules, name)}" for name, n in effect.items() if n]
    return ", ".join(changes) or "no change"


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
