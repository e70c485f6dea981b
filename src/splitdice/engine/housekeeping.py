"""Side actions that every game has: new characters, corrections, names and absent players."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.game import Game
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyField, Form, Number, Option, Pick, Text
from splitdice.engine.state import GM, ONLOOKER, Character, Seat, State, TrackNames
from splitdice.engine.steps.holdings import start_hands
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.mechanics.tracking import shared_ending, start_values, track_label
from splitdice.rulebook.schema import Forces
from splitdice.text import as_seen, checked, folded, listed, quoted

_RESERVED_NAMES = ("gm", "the gm", "host", "the host")
_IF_IT_IS_YOU = "Pick another name, or if that is you, ask the GM for the link to your seat."


def side_action(
    id: str, seat: Seat, label: str, then: Any, *fields: AnyField, **marks: Any
) -> Form:
    return Form(
        id=id, seat=seat, text=label, label=label, urgency="side", fields=fields, then=then, **marks
    )


def way_back(seat: Seat, label: str, then: Any) -> Form:
    """A side action that takes back a step which has not yet touched the dice."""
    return side_action("back", seat, label, then, at_once=True)


def seat_picker(state: State[Any], label: str, seats: list[Seat]) -> Pick:
    return Pick(id="who", label=label, options=seat_options(state, seats))


def seat_options(state: State[Any], seats: list[Seat]) -> tuple[Option, ...]:
    return tuple(
        Option(str(seat), state.name(seat), words=(state.player(seat).name,)) for seat in seats
    )


def checked_name(state: State[Any], name: str, seat: Seat) -> str:
    """A name for `seat` that no other seat answers to."""
    name = checked(name, "A name", limits.NAME_LENGTH)
    if not name:
        raise UnreadableError("A name cannot be empty.")
    if folded(name) in _RESERVED_NAMES:
        raise IllegalMoveError(f"{quoted(name)} is the GM's seat. Pick another name.")
    for other in state.known_to(ONLOOKER):
        taken = (state.player(other).name, state.name(other))
        if other != seat and folded(name) in map(folded, taken):
            raise IllegalMoveError(f"{quoted(name)} is already at the table. {_IF_IT_IS_YOU}")
    return name


def check_new_names(before: State[Any], after: State[Any]) -> None:
    """Refuse a name that looks blank, or like another. Stored tables may hold such names already,
    so this is asked of new answers only."""

    def names(state: State[Any]) -> set[tuple[Seat, str]]:
        seats = state.known_to(ONLOOKER)
        return {(s, name) for s in seats for name in (state.player(s).name, state.name(s))}

    if _spellings(before) == _spellings(after):
        return
    for seat, name in (everyone := names(after)) - names(before):
        if not as_seen(name):
            raise UnreadableError("A name needs a character that can be seen.")
        if as_seen(name) in _RESERVED_NAMES:
            raise IllegalMoveError(f"{quoted(name)} looks like the GM's seat. Pick another name.")
        for other, taken in everyone:
            if other != seat and as_seen(taken) == as_seen(name):
                problem = f"{quoted(name)} looks just like {quoted(taken)}, who is at the table."
                raise IllegalMoveError(f"{problem} {_IF_IT_IS_YOU}")


def _spellings(state: State[Any]) -> list[object]:
    return [
        (one.name, one.character.name, one.present, one.hidden, one.keeper)
        for one in state.players + state.cast
    ]


def new_character(game: Game[Any], name: str, seat: Seat) -> Character:
    start = start_values(game.rules)
    return Character(name, seat, start, start, hands=start_hands(game.rules))


def housekeeping(game: Game[Any], state: State[Any], seat: Seat) -> Iterator[Form]:
    if seat == GM:
        return (replace(form, place="menu") for form in _for_the_gm(game, state))
    if not state.character(seat).retired:
        return (replace(form, place="menu") for form in _track_naming(game, state, seat))
    return (replace(form, place="ending") for form in _after_the_ending(game, state, seat))


def _after_the_ending(game: Game[Any], state: State[Any], seat: Seat) -> Iterator[Form]:
    story = Text(id="text", label="How does the story close?", limit=limits.NOTE_LENGTH)
    yield side_action("epilogue", seat, "Write an epilogue", partial(_epilogue, seat), story)
    takes_challengers = bool(game.rules.outcome.win)
    is_over = game.is_settled(state) and not takes_challengers
    is_over = is_over or bool(shared_ending(game.rules, state.shared))
    if game.replaceable and not is_over:
        name = Text(id="name", label="Name", limit=limits.NAME_LENGTH)
        bring_in = partial(_bring_in, game, seat)
        yield side_action("new", seat, "Bring in a new character", bring_in, name)


def _for_the_gm(game: Game[Any], state: State[Any]) -> Iterator[Form]:
    rules, seats = game.rules, state.seats
    if (shown := rules.shown_tracks) and seats:
        tracks = [Option(name, track_label(rules, name, state.forces)) for name in shown]
        personal = not all(track.shared for track in shown.values())
        starts = {
            f"{seat} {name}" if personal else name: value
            for seat in state.known_to(GM)
            for name, value in zip(rules.tracks, game.values(state, seat), strict=True)
            if name in shown and (game.has_gm or not shown[name].secret)
        }
        yield side_action(
            "correct",
            GM,
            "Correct a track",
            partial(_correct, game),
            *([seat_picker(state, "Whose", state.known_to(GM))] if personal else []),
            Pick(id="track", label="Track", options=tuple(tracks)),
            Number(
                id="value",
                label="New value",
                min=-limits.NUMBER,
                follows=("who", "track") if personal else ("track",),
                starts=starts,
            ),
        )
    steps = (step for move in rules.moves.values() for step in move.every_step)
    if any(group.name in ("red", "blue") for step in steps for group in step.groups):
        limit = limits.NAME_LENGTH
        red = Text(id="red", label="Red force", default=state.forces.red, limit=limit)
        blue = Text(id="blue", label="Blue force", default=state.forces.blue, limit=limit)
        yield side_action("forces", GM, "Name the forces", _name_forces, red, blue)
    if seats and game.min_players < game.max_players:
        who = seat_picker(state, "Who", seats)
        yield side_action("remove", GM, "Remove a player", partial(_remove, game), who)


def _track_naming(game: Game[Any], state: State[Any], seat: Seat) -> Iterator[Form]:
    personal = [name for name, track in game.rules.tracks.items() if track.personal]
    for index, name in enumerate(personal):
        label, stages = game.track_names(state, seat, name)
        limit = limits.NAME_LENGTH
        yield side_action(
            f"rename{index + 1 if index else ''}",
            seat,
            f"Rename {label}",
            partial(_rename_track, game, seat, name),
            Text(id="label", label="Name", default=label, limit=limit),
            *(
                Text(id=f"stage{n}", label=f"Stage {n}", default=stage, limit=limit)
                for n, stage in enumerate(stages, 1)
            ),
        )


def _rename_track(
    game: Game[Any], seat: Seat, track: str, pad: Pad[Any], form: dict[str, str]
) -> None:
    label, *stages = form.values()
    others = [names for names in pad.state.character(seat).names if names.track != track]
    names = (*others, TrackNames(track, label, tuple(stages)))
    pad.state = pad.state.with_character(seat, names=names)
    wording = "{name} names the track {track}" + (": {stages}." if stages else ".")
    only = game.confidants(pad.state, seat) if game.rules.tracks[track].secret else None
    pad.tell(
        "track-named", wording, seat, kind="table", only=only, track=label, stages=listed(stages)
    )


def _epilogue(seat: Seat, pad: Pad[Any], form: dict[str, str]) -> None:
    pad.tell("epilogue", "Epilogue: {text}", seat, kind="note", text=form["text"])


def _bring_in(game: Game[Any], seat: Seat, pad: Pad[Any], form: dict[str, str]) -> None:
    state = pad.state
    name = checked_name(state, form["name"], seat)
    state = replace(state, past=(*state.past, state.character(seat)))
    pad.state = state.with_player(seat, character=new_character(game, name, seat))
    wording = "{player} brings in a new character, {name}."
    pad.tell("brought-in", wording, seat, kind="table", player=state.player(seat).name)
    game.arrived(pad, seat)


def _correct(game: Game[Any], pad: Pad[Any], form: dict[str, Any]) -> None:
    name, value = form["track"], form["value"]
    track = game.rules.tracks[name]
    seat = GM if track.shared else int(form["who"])
    label, _ = game.track_names(pad.state, seat, name)
    if not pad.state.is_tracked(seat):
        who = pad.state.name(seat)
        raise IllegalMoveError(f'{who} has no tracks. Use the tool "Give a character tracks".')
    if track.min is not None and value < track.min:
        raise IllegalMoveError(f"{label} cannot go below {track.min}.")
    if track.max is not None and value > track.max:
        raise IllegalMoveError(f"{label} cannot go above {track.max}.")
    whose = label if track.shared else f"{pad.state.name(seat)}'s {label}"
    pad.tell(
        "corrected",
        "Correction: {track} goes from {before} to {after}.",
        GM,
        kind="table",
        track=whose,
        before=game.value(pad.state, seat, name),
        after=value,
        only=game.confidants(pad.state, seat)
        if track.secret or pad.state.is_hidden(seat)
        else None,
    )
    game.set_value(pad, seat, name, value)
    ends_stories = pad.state.known_to(GM) if track.endings else []
    for character in ends_stories if seat == GM else [seat]:
        game.corrected(pad, character)


def _name_forces(pad: Pad[Any], form: dict[str, str]) -> None:
    if folded(form["red"]) == folded(form["blue"]):
        raise IllegalMoveError("The two forces need different names.")
    pad.state = replace(pad.state, forces=Forces(**form))
    wording = "Red stands for {red}, and blue for {blue}."
    pad.tell("forces-named", wording, GM, kind="table", red=form["red"], blue=form["blue"])


def _remove(game: Game[Any], pad: Pad[Any], form: dict[str, str]) -> None:
    seat = int(form["who"])
    leaving = pad.state.played_by(seat)
    pad.state = pad.state.with_player(seat, present=False)
    pad.tell(
        "left", "{name} leaves the table.", seat, kind="table", name=pad.state.player(seat).name
    )
    for character in leaving:
        pad.state = pad.state.with_roll(character, None)
        game.left(pad, character)
