"""Mistakes that lie between the keys of a rules file rather than in any one of them."""

from collections.abc import Iterator

from splitdice import limits
from splitdice.rulebook.fitting import Fitter
from splitdice.rulebook.schema import Effect, RulesFile, Track
from splitdice.text import folded, nearest, quoted, unknown


def validate(file: RulesFile, fitter: Fitter) -> None:
    for key, problem in _mistakes(file):
        fitter.refuse(key, problem)


def _mistakes(file: RulesFile) -> Iterator[tuple[str, str]]:
    yield from _dice_mistakes(file)
    if len(file.tracks) > limits.TRACKS:
        yield "tracks", f"There are {len(file.tracks)} tracks, and the limit is {limits.TRACKS}."
    if len({folded(name) for name in file.tracks}) < len(file.tracks):
        yield "tracks", "Two tracks have the same name but for letter case. Rename one."
    for name, track in file.tracks.items():
        for key, problem in _track_mistakes(track, file):
            yield f"tracks.{name}.{key}", problem
    for key, effect in _effects(file):
        for name in effect:
            if name not in file.tracks:
                yield f"{key}.{name}", unknown("track", name, file.tracks)
    for lean, choice in file.score.items():
        if choice == ():
            yield f"score.{lean}", "This list is empty. Give it effects, or leave the lean out."


def _dice_mistakes(file: RulesFile) -> Iterator[tuple[str, str]]:
    dice, size = file.dice, file.dice.pool.size
    if size > limits.DICE:
        yield "dice", f"That is {size} dice a roll, and the limit is {limits.DICE}."
    if dice.plain and size != dice.plain:
        yield "dice.plain", "Plain dice do not mix with colours. Set red and blue to 0."
    if dice.keep > size:
        yield "dice", f"A keep of {dice.keep} needs more than {size} dice. Roll more."
    if dice.hit and dice.hit > dice.sides:
        yield "dice.hit", f"No face reaches {dice.hit}. Use 1 to {dice.sides}."
    if file.per_hit and not dice.hit:
        yield "per_hit", "Nothing is a hit yet. Add a line such as hit = 4 under [dice]."
    if file.score and (dice.keep != 2 or dice.plain):
        yield "score", "Only a keep of two coloured dice has a lean. Use per_die or per_pip."
    if file.procedure != "plain" and (
        file.flow != "split" or (dice.red, dice.blue, dice.keep) != (2, 2, 2)
    ):
        yield "procedure", "It needs the split flow, two red and two blue dice, and a keep of two."


def _track_mistakes(track: Track, file: RulesFile) -> Iterator[tuple[str, str]]:
    low, high = track.min, track.max
    if low is not None and high is not None and low >= high:
        yield "max", f"It must be above min, which is {low}. Raise it."
    if low is not None and track.start < low:
        yield "start", f"{track.start} is below min, which is {low}. Start on the track."
    if high is not None and track.start > high:
        yield "start", f"{track.start} is above max, which is {high}. Start on the track."
    at = list(track.stages.at)
    if at != sorted(set(at)):
        yield "stages", "List the stages from low to high, each once."
    if at and ((low is not None and at[0] < low) or (high is not None and at[-1] > high)):
        yield "stages", "A stage lies off the track. Keep them between min and max."
    if track.shared and (track.secret or track.personal or track.at_min or track.at_max):
        yield "shared", "A shared track cannot be secret or personal, or end a story."

    used = {name for other in file.tracks.values() for name in (other.at_min, other.at_max)}
    spare = [name for name in file.endings if name not in used]
    for side, bound, ending in (("min", low, track.at_min), ("max", high, track.at_max)):
        if ending is None:
            continue
        if bound is None:
            yield side, f"This key is missing. Say where the ending {quoted(ending)} comes."
        if bound == track.start:
            yield "start", f"A character would begin on the ending {quoted(ending)}. Move it."
        if "+" in ending:
            yield f"at_{side}", "A plus joins endings reached together. Name this without one."
        if ending not in file.endings and nearest(ending, spare, cutoff=0.75):
            yield f"at_{side}", unknown("ending", ending, spare)


def _effects(file: RulesFile) -> Iterator[tuple[str, Effect]]:
    for lean in file.score:
        for effect in file.lean_effects(lean):
            yield f"score.{lean}", effect
    for table in ("per_die", "per_pip", "per_hit"):
        for colour, effect in getattr(file, table).items():
            yield f"{table}.{colour}", effect
