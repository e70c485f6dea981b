"""Characters and their meters, as one seat may see them."""

from msgspec import Struct

from splitdice.engine.facts import hears
from splitdice.engine.machine import Position
from splitdice.engine.panels import Meter, Panel, Stage
from splitdice.engine.state import GM, Character, Seat
from splitdice.mechanics.tracking import Values, ending_text


class CharacterView(Struct, frozen=True):
    seat: Seat
    player: str
    name: str
    retired: bool
    ending: str | None
    ending_text: str
    hidden: bool
    """Whether it has tracks that this seat may not see."""
    panels: tuple[Panel, ...]


class Standing(Struct, frozen=True):
    """Where a character of the story, past or present, stands."""

    name: str
    tracks: dict[str, int]
    ending: str | None
    player: str
    retired: bool


def character_views(position: Position, viewer: Seat) -> tuple[CharacterView, ...]:
    """The characters of the players who are at the table."""
    game, state, _ = position
    views = []
    for seat in state.seats:
        character = state.character(seat)
        confided = _confided(position, character, viewer)
        meters = [
            _meter(position, seat, name, character.tracks, character.peaks)
            for name in _readable_tracks(position, confided)
            if name not in game.draws_tracks
        ]
        sheet = () if position.seats_to_fill else game.sheet(state, seat, viewer)
        ending = character.ending if confided else None
        views.append(
            CharacterView(
                seat=seat,
                player=state.player(seat).name,
                name=character.name,
                retired=character.retired,
                ending=ending,
                ending_text=ending_text(game.rules, ending) if ending else "",
                hidden=not confided and any(track.secret for track in game.rules.tracks.values()),
                panels=(*meters, *sheet),
            )
        )
    return tuple(views)


def standings(position: Position, viewer: Seat = GM) -> list[Standing]:
    """Every character that the story has had, seat by seat."""
    game, state, _ = position
    cast = sorted([*state.past, *(p.character for p in state.players)], key=lambda c: c.seat)
    found = []
    for character in cast:
        confided = _confided(position, character, viewer)
        values = dict(zip(game.rules.tracks, character.tracks, strict=True))
        tracks = {name: values[name] for name in _readable_tracks(position, confided)}
        ending = character.ending if confided else None
        player = state.player(character.seat).name
        found.append(Standing(character.name, tracks, ending, player, character.retired))
    return found


def shared_meters(position: Position) -> list[Meter]:
    values = position.state.shared
    shared = [name for name, track in position.game.rules.tracks.items() if track.shared]
    return [_meter(position, GM, name, values, values) for name in shared]


def _confided(position: Position, character: Character, viewer: Seat) -> bool:
    """A character's secrets come out when it retires."""
    game, state, _ = position
    return character.retired or hears(game.confidants(state, character.seat), viewer)


def _readable_tracks(position: Position, confided: bool) -> list[str]:
    tracks = position.game.rules.tracks.items()
    return [name for name, track in tracks if not track.shared and (confided or not track.secret)]


def _meter(position: Position, seat: Seat, name: str, values: Values, peaks: Values) -> Meter:
    game, state, _ = position
    track, index = game.rules.tracks[name], list(game.rules.tracks).index(name)
    label, stage_names = game.track_names(state, seat, name)
    stages = tuple(
        Stage(at, stage, peaks[index] >= at)
        for at, stage in zip(track.stages.at, stage_names, strict=True)
    )
    low, high = "", ""
    if track.min is None or track.min < 0:
        red, blue = state.forces.red, state.forces.blue
        ends = {"red": (blue, red), "blue": (red, blue)}
        low, high = ends.get(track.colour or "", (track.at_min or "", track.at_max or ""))
    return Meter(
        name,
        label,
        values[index],
        track.min,
        game.top(state, seat, name),
        track.colour,
        low,
        high,
        stages,
        track.secret,
    )
