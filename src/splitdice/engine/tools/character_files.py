"""A character as a file, to carry to another table. What does not fit there is listed."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import msgspec
from msgspec import Struct

from splitdice import limits
from splitdice.engine import sheets
from splitdice.engine.facts import hears
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import checked_name, seat_options
from splitdice.engine.prompts import File, Form, Option, Pick
from splitdice.engine.state import FIRST_OF_CAST, GM, ONLOOKER, Seat, State
from splitdice.engine.step import Step
from splitdice.engine.tools.cast import add_character, may_add
from splitdice.engine.tools.forms import Values, tool, yes_or_no
from splitdice.errors import IllegalMoveError, NotFoundError, SplitdiceError, UnreadableError
from splitdice.rulebook.files import plain_lines
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.moves import title_of
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SheetValue
from splitdice.rulebook.sheets import checked_value, fields_of
from splitdice.text import folded, quoted

FORMAT = 1
_KIND = "splitdice character"
_NEW = "new"


class CharacterFile(Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    format: int
    name: str
    game: str = ""
    """The title of the rules that it was played under."""
    tracks: dict[str, int] = {}
    sheet: dict[str, SheetValue] = {}


class _Envelope(Struct):
    kind: str = ""
    format: int = 0


_tool = partial(tool, group="Characters", deed="import", previewed=True)


def character_text(game: Game[Any], state: State[Any], seat: Seat, viewer: Seat) -> str:
    """The file of a character, with only what `viewer` may know of it."""
    if seat not in state.known_to(viewer):
        raise NotFoundError("There is no such character at this table.")
    rules, character = game.rules, state.character(seat)
    confided, edits = (
        hears(game.confidants(state, seat), viewer),
        viewer in sheets.editors(game, state, seat),
    )
    tracks = {
        name: value
        for (name, track), value in zip(rules.tracks.items(), character.tracks, strict=True)
        if not track.shared and (confided or not track.secret)
    }
    fields = fields_of(rules)
    sheet = {
        key: value
        for key, value in character.sheet
        if edits or (key in fields and not fields[key].secret)
    }
    return _encoded(CharacterFile(_KIND, FORMAT, character.name, rules.title, tracks, sheet))


def ready_characters(rules: Rules) -> dict[str, str]:
    """The file of each ready-made character, by its name in lower case."""
    return {
        folded(name): _encoded(CharacterFile(_KIND, FORMAT, name, rules.title, sheet=sheet))
        for name, sheet in rules.ready.items()
    }


def read_character(text: str) -> CharacterFile:
    text = plain_lines(text)
    try:
        envelope = msgspec.json.decode(text, type=_Envelope)
        if envelope.kind != _KIND:
            raise UnreadableError("That is not the file of a splitdice character.")
        if envelope.format > FORMAT:
            raise UnreadableError(
                f"That character is in format {envelope.format}. Upgrade splitdice."
            )
        return msgspec.json.decode(text, type=CharacterFile, strict=False)
    except msgspec.ValidationError as error:
        raise UnreadableError(f"That character file has a mistake: {error}.") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UnreadableError(
            f"That character file is cut short, or is not JSON: {error}."
        ) from None


def import_tools(game: Game[Any], state: State[Any], seat: Seat) -> Iterator[Form]:
    own = [one for one in state.played_by(seat) if one in state.rollers]
    options = (Option(_NEW, "A new character"),) * may_add(game, seat) + seat_options(state, own)
    if options:
        # A first character that is still blank is most likely waiting for this.
        blank = seat in own and not state.character(seat).sheet and bool(game.rules.ready)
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
                default=str(seat) if blank else options[0].key,
            ),
            *[yes_or_no("hidden", "Hidden until revealed")] * (seat == GM),
        )


def bring_in(game: Game[Any], step: Step[Any], seat: Seat, file: CharacterFile) -> None:
    """Give a character all of the file's tracks and fields that fit, and tell of the rest."""
    misfits = [*_set_tracks(game, step, seat, file), *_set_fields(game, step, seat, file)]
    step.tell("imported", "{name} arrives with a sheet.", seat, kind="table")
    only = sheets.editors(game, step.state, seat)
    for part, why in misfits:
        step.tell(
            "left-out",
            "Left out of {name}: {part}. {why}",
            seat,
            kind="table",
            only=only,
            part=quoted(part),
            why=why,
        )


def _import(game: Game[Any], keeper: Seat, step: Step[Any], form: Values) -> None:
    file = read_character(form["file"])
    others = (one for one in step.state.known_to(ONLOOKER) if str(one) != form["who"])
    if folded(file.name) in (folded(step.state.name(one)) for one in others):
        raise IllegalMoveError(
            f"{quoted(file.name)} is in play here. Take another, or rename that one."
        )
    if form["who"] == _NEW:
        seat = add_character(game, step, keeper, file.name, hidden=form.get("hidden") == "yes")
    else:
        seat, before = int(form["who"]), step.state.name(int(form["who"]))
        if step.state.rolls[seat]:
            raise IllegalMoveError(f"{before} must finish a roll first.")
        name = checked_name(step.state, file.name, seat)
        step.state = step.state.with_character(seat, name=name)
        if seat >= FIRST_OF_CAST:
            step.state = step.state.with_player(seat, name=name)
        if name != before:
            step.tell(
                "renamed", "{before} is now called {name}.", seat, kind="table", before=before
            )
    bring_in(game, step, seat, file)


def _set_tracks(
    game: Game[Any], step: Step[Any], seat: Seat, file: CharacterFile
) -> Iterator[tuple[str, str]]:
    tracks = {
        schema_key(name): name for name, track in game.rules.tracks.items() if not track.shared
    }
    for written, value in file.tracks.items():
        name = tracks.get(schema_key(written))
        if name is None:
            yield written, f"It was at {value:,}, and characters here have no such track."
            continue
        track, before = game.rules.tracks[name], game.value(step.state, seat, name)
        low = -limits.TRACK_READING if track.min is None else track.min + bool(track.at_min)
        high = limits.TRACK_READING if track.max is None else track.max - bool(track.at_max)
        if not low <= value <= high:
            yield (
                written,
                f"It was at {value:,}, and a story here goes on only from {low:,} to {high:,}.",
            )
        elif value != before:
            step.tell(
                "corrected",
                "{name}'s {track} goes from {before} to {after}.",
                seat,
                kind="table",
                only=game.confidants(step.state, seat) if track.secret else None,
                track=game.track_names(step.state, seat, name)[0],
                before=before,
                after=value,
            )
            game.set_value(step, seat, name, value)
            game.corrected(step, seat)


def _set_fields(
    game: Game[Any], step: Step[Any], seat: Seat, file: CharacterFile
) -> Iterator[tuple[str, str]]:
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
        before = dict(step.state.character(seat).sheet).get(key)
        try:
            step.state = sheets.with_field(game.rules, step.state, seat, key, value)
        except SplitdiceError as error:
            yield written, str(error)
        if before and before != sheets.field_of(game.rules, step.state.character(seat), key):
            wording, only = (
                "The file replaces {name}'s {field}.",
                sheets.editors(game, step.state, seat),
            )
            step.tell(
                "replaced",
                wording,
                seat,
                kind="table",
                only=only,
                field=fields[key].label or title_of(key),
            )


def _encoded(file: CharacterFile) -> str:
    return msgspec.json.encode(file).decode() + "\n"
