"""Tracks: how changes move them, and the endings that they reach."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from splitdice import limits
from splitdice.errors import IllegalMoveError, NotFoundError
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.moves import OTHER, title_of
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes, Forces, Track
from splitdice.text import folded, quoted, unknown

Values: TypeAlias = tuple[int, ...]
"""One number for each track, in the file's order."""


def start_values(rules: Rules) -> Values:
    return tuple(track.start for track in rules.tracks.values())


def starting(rules: Rules, start: Mapping[str, int] | None = None) -> Values:
    """Every track's value, given some by key or label. The story must not be over there."""
    if not start:
        return start_values(rules)
    at = dict(zip(rules.tracks, start_values(rules), strict=True))
    keys = {schema_key(track_label(rules, key)): key for key in rules.tracks}
    keys |= {schema_key(key): key for key in rules.tracks}
    for given, value in start.items():
        key = given if given in at else keys.get(schema_key(given))
        if key is None:
            raise NotFoundError(unknown("track", given, rules.tracks))
        track = rules.tracks[key]
        low = -limits.NUMBER if track.min is None else track.min
        high = limits.NUMBER if track.max is None else track.max
        if not isinstance(value, int) or not low <= value <= high:
            raise IllegalMoveError(
                f"The track {key} cannot be at {quoted(value)}. "
                f"Use a whole number from {low:,} to {high:,}."
            )
        at[key] = value
    values = tuple(at.values())
    if ending := ending_at(rules, values):
        raise IllegalMoveError(
            f"The story has already reached the ending {quoted(ending)} there. Start short of it."
        )
    return values


def starting_pair(rules: Rules, start: Mapping[str, int] | None) -> tuple[Values, Values]:
    """The first seat's tracks, and the second's, which are given as `other.NAME`."""
    own, theirs = dict(start or {}), {}
    for given in [key for key in own if folded(key).startswith(OTHER) and key not in rules.tracks]:
        theirs[given[len(OTHER) :]] = own.pop(given)
    shared = {schema_key(name) for name, track in rules.tracks.items() if track.shared}
    own |= {name: value for name, value in theirs.items() if schema_key(name) in shared}
    return starting(rules, own), starting(rules, theirs)


def shown(rules: Rules, amounts: Mapping[str, int]) -> dict[str, int]:
    """Without the tracks that are only bookkeeping."""
    hidden = rules.tracks.keys() - rules.shown_tracks.keys()
    return {key: n for key, n in amounts.items() if key.removeprefix(OTHER) not in hidden}


def combined(first: Changes, second: Changes, times: int = 1) -> Changes:
    """`first` and `times` of `second` together, without changes of zero."""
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


def after(rules: Rules, values: Values, changes: Changes) -> Values:
    """The tracks once all of the changes have applied together."""
    found = list(values)
    for place, (name, track) in enumerate(rules.tracks.items()):
        if name in changes:
            found[place] = moved(track, found[place], changes[name])
    return tuple(found)


def ending_at(rules: Rules, values: Values) -> str | None:
    """The ending that these values reach. Several are joined in alphabetical order: `blue+red`."""
    reached = set()
    for track, value in zip(rules.tracks.values(), values, strict=True):
        if track.at_min and value == track.min:
            reached.add(track.at_min)
        if track.at_max and value == track.max:
            reached.add(track.at_max)
    return "+".join(sorted(reached, key=lambda name: (name.casefold(), name))) if reached else None


def shared_ending(rules: Rules, values: Values) -> bool:
    """Whether a track that the whole table shares has ended every character's story."""
    pairs = zip(rules.tracks.values(), values, strict=True)
    return any(track.shared and value in dict(track.endings) for track, value in pairs)


def ending_text(rules: Rules, ending: str, reworded: Iterable[tuple[str, str]] = ()) -> str:
    known = rules.endings | dict(reworded)
    texts = [known[name] for name in ending.split("+") if known.get(name)]
    if "+" in ending:
        texts.append("These come at once, and the player tells how it falls.")
    return " ".join(texts)


def track_label(rules: Rules, name: str, forces: Forces | None = None) -> str:
    if name not in rules.tracks:
        return f"{track_label(rules, name.removeprefix(OTHER), forces)} for the other"
    track = rules.tracks[name]
    if track.label or not track.colour:
        return track.label or title_of(name)
    forces = forces or rules.forces
    force = forces.red if track.colour == "red" else forces.blue
    # A force that nobody has named says less than the track's own key.
    return title_of(name) if force == track.colour.title() else force


def position_text(rules: Rules, values: Mapping[str, int]) -> str:
    """Track values in words: `Defiance 3, Attachment 4`."""
    return ", ".join(f"{track_label(rules, name)} {value}" for name, value in values.items())


def effect_text(rules: Rules, changes: Changes, labels: Mapping[str, str] | None = None) -> str:
    """Changes in words, such as `+2 Red, -1 Blue`, under a table's own `labels` if it has any."""

    def unit(name: str, count: int) -> str:
        one = rules.tracks[name].one if abs(count) == 1 and name in rules.tracks else ""
        return one or (labels or {}).get(name) or track_label(rules, name)

    hidden = rules.tracks.keys() - rules.shown_tracks.keys()
    shown = ((name, n) for name, n in changes.items() if n and name not in hidden)
    return ", ".join(f"{n:+} {unit(name, n)}" for name, n in shown) or "no change"
