"""From the text of a rules file to `Rules`."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from msgspec.structs import asdict, replace

from splitdice import limits
from splitdice.errors import RulesError
from splitdice.rulebook.files import parse_toml, plain_lines
from splitdice.rulebook.fitting import Fitter, schema_key
from splitdice.rulebook.schema import FORMAT, Band, Rules, RulesFile, SettingValue, Track
from splitdice.rulebook.settings import (
    chosen_values,
    declared_settings,
    standard_settings,
    with_seven,
    with_values,
    with_variants,
)
from splitdice.rulebook.validation import validate
from splitdice.text import folded, unknown

T = TypeVar("T")


def parse_rules(
    source: str, game_id: str, chosen: Mapping[str, SettingValue] | None = None, origin: str = ""
) -> Rules:
    """The rules in `source` under the `chosen` settings. Errors call the file `origin`."""
    chosen, origin, source = chosen or {}, origin or game_id, plain_lines(source)
    document = parse_toml(source, origin)
    spelling = {schema_key(key): key for key in document}
    check_format(document.get(spelling.get("format", "format")), FORMAT, origin)

    when = document.pop(spelling.get("when", "when"), {})
    declared = declared_settings(
        document.pop(spelling.get("settings", "settings"), {}), Fitter(origin)
    )
    fitter = Fitter(origin, chosen_values(declared, chosen))
    file = fitter.build(with_variants(document, when, declared, fitter), RulesFile)
    tracks = {name: _completed(name, track, fitter) for name, track in file.tracks.items()}
    file = _respelled(replace(file, tracks=tracks, bands=_closed(file.bands, fitter)))
    validate(file, fitter)

    settings = declared | standard_settings(file)
    known = {schema_key(name) for name in settings}
    for name in chosen:
        if schema_key(name) not in known:
            raise RulesError(unknown("setting", name, settings), origin)
    values = chosen_values(settings, chosen)
    settled: dict[str, Any] = {
        "settings": settings,
        "procedure": values.get("procedure", file.procedure),
        "bands": with_seven(file.bands, values.get("seven", "edge")),
        "manual": with_values(file.manual, values),
    }
    return Rules(**asdict(file) | settled, id=game_id, source=source, values=values)


def check_format(written: object, newest: int, origin: str) -> None:
    """Refuse a file with no format version, or with one from a later release."""
    if written is None:
        raise RulesError(f"This key is missing. Start with format = {newest}.", origin, "format")
    version = Fitter(origin).build(written, int, "format")
    if not 1 <= version <= newest:
        fix = "Upgrade splitdice" if version > newest else f"Write format = {newest}"
        problem = f"This is format {version}, but this splitdice reads format {newest}. {fix}."
        raise RulesError(problem, origin, "format")


def _completed(name: str, track: Track, fitter: Fitter) -> Track:
    """`track` with every stage placed and named, and with its colour if its key is one."""
    stages, key = track.stages, f"tracks.{name}.stages"
    spaced = stages.every is not None or stages.count is not None
    if bool(stages.at) + bool(stages.past) + spaced > 1:
        fitter.refuse(key, "Place the stages one way only: at, past, or every with count.")
    at = stages.at or tuple(value + 1 for value in stages.past)
    if spaced:
        if stages.every is None or stages.count is None:
            fitter.refuse(key, "Give both every and count.")
        at = tuple(stages.every * step for step in range(1, stages.count + 1))
    if len(at) > limits.STAGES or max(at, default=0) > limits.NUMBER:
        fitter.refuse(key, f"The limit is {limits.STAGES} stages, none past {limits.NUMBER:,}.")
    numbered = tuple(f"Stage {n}" for n in range(len(stages.names) + 1, len(at) + 1))
    stages = replace(stages, at=at, past=(), names=(stages.names + numbered)[: len(at)])
    top = at[-1] if track.max is None and track.at_max and at else track.max
    colour = track.colour or (name if name in ("red", "blue") else None)
    return replace(track, stages=stages, max=top, colour=colour)


def _respelled(file: RulesFile) -> RulesFile:
    """`file` with each mention of a track or an ending in the letter case that defines it."""
    endings = [name for t in file.tracks.values() for name in (t.at_min, t.at_max) if name]

    def keyed(table: Mapping[str, T], names: Iterable[str] = file.tracks) -> dict[str, T]:
        spelling = {folded(name): name for name in names}
        same = {spelling.get(folded(name), name): value for name, value in table.items()}
        return same if len(same) == len(table) else dict(table)

    score = {
        lean: tuple(map(keyed, choice)) if isinstance(choice, tuple) else keyed(choice)
        for lean, choice in file.score.items()
    }
    counted = {
        table: {force: keyed(effect) for force, effect in getattr(file, table).items()}
        for table in ("per_die", "per_pip", "per_hit")
    }
    return replace(file, score=score, endings=keyed(file.endings, endings), **counted)


def _closed(bands: tuple[Band, ...], fitter: Fitter) -> tuple[Band, ...]:
    """The bands from low to high, each open end stopped where its neighbour begins."""
    closed: list[Band] = []
    for index, band in enumerate(bands):
        key = f"bands[{index + 1}]"
        if band.low > band.high:
            fitter.refuse(key, f"It runs from {band.low} down to {band.high}. Swap the two.")
        if band.low == -limits.NUMBER and closed:
            band = replace(band, low=closed[-1].high + 1)
        if band.high == limits.NUMBER and index + 1 < len(bands):
            if bands[index + 1].low <= band.low:
                fitter.refuse(f"{key}.to", "This key is missing. Say where the band stops.")
            band = replace(band, high=bands[index + 1].low - 1)
        for other in closed:
            if band.low <= other.high and other.low <= band.high:
                shared = max(band.low, other.low)
                problem = f"{band.name} and {other.name} both hold {shared}. Give it to one band."
                fitter.refuse(key, problem)
        if band.low > band.high:
            fitter.refuse(f"{key}.from", "This key is missing. Say where the band starts.")
        closed.append(band)
    return tuple(sorted(closed, key=lambda band: band.low))
