"""Bringing in a character from its file. All that does not fit here is listed."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, TypeAlias

from splitdice import limits
from splitdice.engine import sheets
from splitdice.engine.game import Game
from splitdice.engine.hands import read_faces, refill
from splitdice.engine.housekeeping import checked_name, new_character, seat_options
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import File, Form, Option, Pick
from splitdice.engine.state import FIRST_OF_CAST, GM, ONLOOKER, Seat, State, TrackNames, swapped
from splitdice.engine.tools.cast import add_character, for_the_gm, may_add
from splitdice.engine.tools.character_files import (
    CharacterFile,
    OwnNames,
    read_character,
    ready_characters,
)
from splitdice.engine.tools.forms import Values, tool
from splitdice.engine.tools.naming import endings_of
from splitdice.errors import IllegalMoveError, SplitdiceError
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.moves import title_of
from splitdice.rulebook.sheets import checked_value, fields_of
from splitdice.text import checked, counted, folded, listed, quoted

_NEW = "new"
_Misfits: TypeAlias = Iterator[tuple[str, str]]
"""Each part of a file that is left out, and why."""

_tool = partial(tool, group="Characters", deed="import", previewed=True)


def import_tools(game: Game[Any], state: State[Any], seat: Seat) -> Iterator[Form]:
    own = [one for one in state.played_by(seat) if one in state.rollers]
    options = (Option(_NEW, "A new character"),) * may_add(game, seat) + seat_options(state, own)
    if options:
        # A character that is still blank is most likely waiting for this.
        blanks = (str(one) for one in own if seat != GM and _is_blank(game, state, one))
        yield _tool(
            "import-character",
            seat,
            "Take a ready character, or one from a file"
            if game.rules.ready
            else "Bring a character from a file",
            partial(_import, game, seat),
            File(id="file", label="Character", samples=ready_characters(game.rules)),
            Pick(
                id="who",
                label="As",
                options=options,
                default=next(blanks, options[0].key),
            ),
            *for_the_gm(game, seat),
        )


def _is_blank(game: Game[Any], state: State[Any], seat: Seat) -> bool:
    character = state.character(seat)
    return character == new_character(game, character.name, seat)


def bring_in(game: Game[Any], pad: Pad[Any], seat: Seat, file: CharacterFile) -> None:
    """Give a character all of the file that fits, and tell of the rest."""
    if file.tracks or file.marked:
        pad.state = pad.state.with_player(seat, tracked=True)
    parts = _set_names, _set_endings, _set_tracks, _set_fields, _set_tags, _set_hands
    misfits = [misfit for part in parts for misfit in part(game, pad, seat, file)]
    pad.tell("imported", "{name} arrives with a sheet.", seat, kind="table")
    only = sheets.editors(game, pad.state, seat)
    for part, why in misfits:
        pad.tell(
            "left-out",
            "Left out of {name}: {part}. {why}",
            seat,
            kind="table",
            only=only,
            part=quoted(part),
            why=why,
        )


def _import(game: Game[Any], keeper: Seat, pad: Pad[Any], form: Values) -> None:
    file = read_character(form["file"])
    others = (one for one in pad.state.known_to(ONLOOKER) if str(one) != form["who"])
    if folded(file.name) in (folded(pad.state.name(one)) for one in others):
        raise IllegalMoveError(
            f"{quoted(file.name)} is in play here. Take another, or rename that one."
        )
    if form["who"] == _NEW:
        hidden, tracked = form.get("hidden") == "yes", form.get("tracks") != "no"
        seat = add_character(game, pad, keeper, file.name, hidden=hidden, tracked=tracked)
    else:
        seat, before = int(form["who"]), pad.state.name(int(form["who"]))
        if (roll := pad.state.rolls[seat]) and roll.dice:
            raise IllegalMoveError(f"{before} must finish a roll first.")
        name = checked_name(pad.state, file.name, seat)
        pad.state = pad.state.with_character(seat, name=name)
        if seat >= FIRST_OF_CAST:
            pad.state = pad.state.with_player(seat, name=name)
        if name != before:
            pad.tell("renamed", "{before} is now called {name}.", seat, kind="table", before=before)
    bring_in(game, pad, seat, file)


def _own_tracks(game: Game[Any]) -> dict[str, str]:
    return {schema_key(name): name for name, track in game.rules.tracks.items() if not track.shared}


def _tried(part: str, attempt: Callable[[], object]) -> _Misfits:
    try:
        attempt()
    except SplitdiceError as error:
        yield part, str(error)


def _set_names(game: Game[Any], pad: Pad[Any], seat: Seat, file: CharacterFile) -> _Misfits:
    tracks = _own_tracks(game)

    def rename(name: str, own: OwnNames) -> None:
        usual, character = game.rules.tracks[name].stages.names, pad.state.character(seat)
        given = (own.label, *own.stages[: len(usual)], *usual[len(own.stages) :])
        label, *stages = words = [checked(one, "A name", limits.NAME_LENGTH) for one in given]
        if not all(words):
            raise IllegalMoveError("A name cannot be empty.")
        others = [names for names in character.names if names.track != name]
        names = (*others, TrackNames(name, label, tuple(stages)))
        pad.state = pad.state.with_character(seat, names=names)

    for written, own in file.names.items():
        name = tracks.get(schema_key(written))
        if name is None or not game.rules.tracks[name].personal:
            stages = f", with the stages {listed(map(quoted, own.stages))}," if own.stages else ""
            yield own.label, f"That name for {quoted(written)}{stages} has no place here."
            continue
        yield from _tried(own.label, partial(rename, name, own))
        for stage in own.stages[len(game.rules.tracks[name].stages.names) :]:
            yield stage, f"Here {quoted(written)} has no such stage to name."


def _set_endings(game: Game[Any], pad: Pad[Any], seat: Seat, file: CharacterFile) -> _Misfits:
    known = {schema_key(name): name for name in endings_of(game.rules)}

    def reword(written: str, text: str) -> None:
        if (name := known.get(schema_key(written))) is None:
            raise IllegalMoveError(f"There is no ending {quoted(written)} here.")
        own = dict(pad.state.character(seat).endings)
        own[name] = checked(text, "An ending", limits.NOTE_LENGTH, lines=True)
        pad.state = pad.state.with_character(seat, endings=tuple(own.items()))

    for written, text in file.endings.items():
        yield from _tried(text, partial(reword, written, text))
    if file.ending:
        yield file.ending, "It had reached that ending, and here its story goes on."


def _set_tags(game: Game[Any], pad: Pad[Any], seat: Seat, file: CharacterFile) -> _Misfits:
    def give(heading: str, tag: str) -> None:
        name = checked(tag, "A tag", limits.NAME_LENGTH)
        if not (name and game.take_tag(pad, seat, heading, name)):
            raise IllegalMoveError(f"It was under {quoted(heading)}, which has no place here.")

    for heading, tags in file.tags.items():
        for tag in tags:
            yield from _tried(tag, partial(give, heading, tag))


def _set_hands(game: Game[Any], pad: Pad[Any], seat: Seat, file: CharacterFile) -> _Misfits:
    own = {schema_key(name): name for name, hand in game.rules.hands.items() if not hand.shared}

    def fill(written: str, faces: str) -> None:
        if (name := own.get(schema_key(written))) is None:
            raise IllegalMoveError(f"It held {faces or 'nothing'}, and there is no such hand here.")
        refill(game, pad, seat, name, read_faces(game.rules, faces))

    for written, faces in file.hands.items():
        yield from _tried(written, partial(fill, written, faces))


def _mark_stages(game: Game[Any], pad: Pad[Any], seat: Seat, name: str, count: int) -> None:
    track, peaks = game.rules.tracks[name], pad.state.character(seat).peaks
    peak = max([game.value(pad.state, seat, name), *track.stages.at[:count]])
    place = list(game.rules.tracks).index(name)
    pad.state = pad.state.with_character(seat, peaks=swapped(peaks, place, peak))


def _set_tracks(game: Game[Any], pad: Pad[Any], seat: Seat, file: CharacterFile) -> _Misfits:
    tracks = _own_tracks(game)
    for written, count in file.marked.items():
        name = tracks.get(schema_key(written))
        room = len(game.rules.tracks[name].stages.at) if name else 0
        if count > room:
            yield written, f"It had {counted(count, 'stage')} marked, and here it has {room}."
        # Marked first, so that the journal does not tell of them as newly reached.
        if name:
            _mark_stages(game, pad, seat, name, count)
    for written, value in file.tracks.items():
        name = tracks.get(schema_key(written))
        if name is None:
            yield written, f"It was at {value:,}, and characters here have no such track."
            continue
        track, before = game.rules.tracks[name], game.value(pad.state, seat, name)
        low = -limits.TRACK_READING if track.min is None else track.min + bool(track.at_min)
        high = limits.TRACK_READING if track.max is None else track.max - bool(track.at_max)
        if not low <= value <= high:
            yield (
                written,
                f"It was at {value:,}, and a story here goes on only from {low:,} to {high:,}.",
            )
        elif value != before:
            pad.tell(
                "corrected",
                "{name}'s {track} goes from {before} to {after}.",
                seat,
                kind="table",
                only=game.confidants(pad.state, seat) if track.secret else None,
                track=game.track_names(pad.state, seat, name)[0],
                before=before,
                after=value,
            )
            game.set_value(pad, seat, name, value)
            game.corrected(pad, seat)
            if written in file.marked:
                _mark_stages(game, pad, seat, name, file.marked[written])


def _set_fields(game: Game[Any], pad: Pad[Any], seat: Seat, file: CharacterFile) -> _Misfits:
    fields = fields_of(game.rules)
    keys = {schema_key(key): key for key in fields}
    for written, value in file.sheet.items():
        if (key := keys.get(schema_key(written))) is None:
            yield written, "Sheets here have no such field."
            continue
        if isinstance(value, tuple) and fields[key].type == "list":
            fitting = []
            for entry in value:
                try:
                    checked_value(key, fields[key], (entry,))
                    fitting.append(entry)
                except SplitdiceError as error:
                    yield entry.name, str(error)
            value = tuple(fitting)
        before = dict(pad.state.character(seat).sheet).get(key)
        try:
            pad.state = sheets.with_field(game.rules, pad.state, seat, key, value)
        except SplitdiceError as error:
            yield written, str(error)
        if before and before != sheets.field_of(game.rules, pad.state.character(seat), key):
            wording, only = (
                "The file replaces {name}'s {field}.",
                sheets.editors(game, pad.state, seat),
            )
            pad.tell(
                "replaced",
                wording,
                seat,
                kind="table",
                only=only,
                field=fields[key].label or title_of(key),
            )
