"""The GM's characters, and those that a player has beside their first."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from zlib import crc32

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import checked_name, new_character
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, Option, Pick
from splitdice.engine.state import FIRST_OF_CAST, GM, Player, Seat, State, swapped
from splitdice.engine.tools.forms import HIDDEN, Values, name_field, one_of, tool, whom
from splitdice.errors import IllegalMoveError, LimitError
from splitdice.mechanics.tracking import shared_ending, track_label
from splitdice.text import as_seen, quoted

_NUMBERS = 1_000_000

_tool = partial(tool, group="Characters", deed="change to the cast")


def cast_tools(game: Game[Any], state: State[Any], seat: Seat) -> Iterator[Form]:
    if may_add(game, seat) and not shared_ending(game.rules, state.shared):
        yield _tool(
            "add-character",
            seat,
            "Add a character",
            partial(_add, game, seat),
            name_field(),
            *for_the_gm(game, seat),
        )
    if hidden := [one for one in state.extras if state.is_hidden(one) and seat == GM]:
        yield _tool("reveal-character", GM, "Reveal a character", _reveal, whom(state, hidden))
    bare = [one for one in state.extras if not state.is_tracked(one)]
    if bare and seat == GM and _has_own_tracks(game):
        yield _tool("give-tracks", GM, "Give a character tracks", _give_tracks, whom(state, bare))
    if extras := [one for one in state.extras if seat in (GM, state.keeper(one))]:
        yield _tool(
            "remove-character",
            seat,
            "Remove a character",
            partial(_remove, game),
            whom(state, extras),
        )
    staged = {
        name: track_label(game.rules, name, state.forces)
        for name, track in game.rules.tracks.items()
        if track.stages.at and not track.shared
    }
    if seat == GM and staged and state.seats:
        fields = (whom(state, state.known_to(GM)), one_of("track", "Track", staged))
        yield _tool(
            "clear-stage",
            GM,
            "Clear the stages above a track's value",
            partial(_clear_stages, game),
            *fields,
        )


def for_the_gm(game: Game[Any], seat: Seat) -> list[Pick]:
    """What only the GM is asked about a new character."""
    options, unasked = (
        (Option("no", "None"), Option("yes", "A player's")),
        not _has_own_tracks(game),
    )
    tracks = Pick(id="tracks", label="Tracks", options=options, default="no", unasked=unasked)
    return [HIDDEN, tracks] if seat == GM else []


def _has_own_tracks(game: Game[Any]) -> bool:
    return not all(track.shared for track in game.rules.tracks.values())


def may_add(game: Game[Any], seat: Seat) -> bool:
    return game.has_gm if seat == GM else game.takes_more_characters


def add_character(
    game: Game[Any],
    pad: Pad[Any],
    keeper: Seat,
    name: str,
    *,
    hidden: bool = False,
    tracked: bool = True,
) -> Seat:
    """Bring one more character into the story, and give its number."""
    state, most = pad.state, limits.GM_CHARACTERS if keeper == GM else limits.OWN_CHARACTERS
    own = [one for one in state.extras if state.keeper(one) == keeper]
    if len(own) >= most:
        raise LimitError(f"One seat can have {most} further characters. Remove one first.")
    if shared_ending(game.rules, state.shared):
        raise IllegalMoveError("The story has ended for everyone. The GM can correct the track.")
    name = checked_name(state, name, GM)
    if not as_seen(name) or as_seen(name) in (as_seen(state.name(one)) for one in own):
        raise IllegalMoveError(
            f"{quoted(name)} cannot be told from your others. Pick another name."
        )
    # Numbered by name, since counting would tell everyone how many are hidden.
    seat = FIRST_OF_CAST + crc32(f"{keeper} {name}".encode()) % _NUMBERS
    while any(one.character.seat == seat for one in state.cast):
        seat += 1
    member = Player(
        name, new_character(game, name, seat), keeper=keeper, hidden=hidden, tracked=tracked
    )
    pad.state = replace(state, cast=(*state.cast, member))
    _tell_entrance(pad, seat)
    game.arrived(pad, seat)
    return seat


def _add(game: Game[Any], keeper: Seat, pad: Pad[Any], form: Values) -> None:
    hidden, tracked = form.get("hidden") == "yes", form.get("tracks") != "no"
    add_character(game, pad, keeper, form["name"], hidden=hidden, tracked=tracked)


def _give_tracks(pad: Pad[Any], form: Values) -> None:
    seat = int(form["who"])
    pad.state = pad.state.with_player(seat, tracked=True)
    pad.tell("tracks-given", "{name} now has a player's tracks.", seat, kind="table")


def _reveal(pad: Pad[Any], form: Values) -> None:
    seat = int(form["who"])
    checked_name(pad.state, pad.state.name(seat), seat)
    # It takes the last place, since its old one would tell when it was made.
    others = [one for one in pad.state.cast if one.character.seat != seat]
    pad.state = replace(pad.state, cast=(*others, replace(pad.state.player(seat), hidden=False)))
    _tell_entrance(pad, seat)


def _tell_entrance(pad: Pad[Any], seat: Seat) -> None:
    wording = "{name} waits unseen." if pad.state.is_hidden(seat) else "{name} enters the story."
    pad.tell("entered", wording, seat)


def _remove(game: Game[Any], pad: Pad[Any], form: Values) -> None:
    seat = int(form["who"])
    pad.state = pad.state.with_player(seat, present=False).with_roll(seat, None)
    pad.tell("exited", "{name} leaves the story.", seat)
    game.left(pad, seat)


def _clear_stages(game: Game[Any], pad: Pad[Any], form: Values) -> None:
    seat, name, state = int(form["who"]), form["track"], pad.state
    value, index = game.value(state, seat, name), list(game.rules.tracks).index(name)
    pad.state = state.with_character(seat, peaks=swapped(state.character(seat).peaks, index, value))
    pad.tell(
        "stages-cleared",
        "Correction: {name} has no stage of {track} marked above {value}.",
        seat,
        kind="table",
        only=game.confidants(state, seat) if game.rules.tracks[name].secret else None,
        track=game.track_names(state, seat, name)[0],
        value=value,
    )
