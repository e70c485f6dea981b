"""Carry a table over to other rules, telling what happens to each track."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from splitdice.engine.facts import Audience
from splitdice.engine.game import Game
from splitdice.engine.machine import guarded, position_at
from splitdice.engine.pad import Pad
from splitdice.engine.sheets import editors
from splitdice.engine.state import GM, Character, Player, Rolls, Seat, State, TrackNames
from splitdice.engine.steps.holdings import Hands
from splitdice.errors import IllegalMoveError, SplitdiceError
from splitdice.games.borrowing import every_setting
from splitdice.games.campaign import carried_flow
from splitdice.mechanics.tracking import Values, ending_at, track_label
from splitdice.rulebook.moves import Hand, title_of
from splitdice.rulebook.schema import Track
from splitdice.rulebook.sheets import blank, checked_value, fields_of
from splitdice.text import counted, listed


def carry_over(pad: Pad[Any], old: Game[Any], new: Game[Any]) -> list[str]:
    """Put the pad's state under the `new` game. It gives all that is lost on the way."""
    before = pad.state
    _check_fit(before, new)
    pad.tell("rules-changed", "The rules change.", GM, kind="table")
    _tell_differences(pad, old, new)
    carrier = _Carrier(pad, old, new)
    flow, dropped = carried_flow(old, before.flow, new)
    pad.state = replace(
        before,
        flow=flow,
        forces=new.rules.forces if before.forces == old.rules.forces else before.forces,
        shared=carrier.values(GM, "The table", before.shared),
        hands=carrier.hands(GM, "The table", before.hands),
        players=tuple(map(carrier.player, before.players)),
        cast=tuple(map(carrier.player, before.cast)),
        past=tuple(map(carrier.character, before.past)),
        turn=before.turn if old.rules.turns else GM,
        yielded=before.yielded if new.rules.outcome.win else None,
    )
    _carry_moves(pad, old, new)
    for seat in before.known_to(GM):
        was = ending_at(old.rules, old.values(before, seat))
        if was != ending_at(new.rules, new.values(pad.state, seat)):
            told = len(pad.facts)
            new.corrected(pad, seat)
            pad.facts[told:] = [guarded(pad.state, seat, fact) for fact in pad.facts[told:]]
    for move in dropped:
        carrier.lose(f"all that {move} has on the table", (GM,))
    if len(position_at(new, pad.state).due) < len(position_at(old, before).due):
        carrier.lose("the answers that play was waiting for", (GM,))
    if new.has_gm != old.has_gm:
        carrier.lose("the host's blindness to secrets" if new.has_gm else "the GM's seat", None)
    return carrier.losses


def _carry_moves(pad: Pad[Any], old: Game[Any], new: Game[Any]) -> None:
    """A move that is between its dice goes on, if the new rules have the same steps for it."""

    def shape(game: Game[Any], name: str) -> list[object]:
        steps = game.rules.moves[name].steps if name in game.rules.moves else ()
        return [(one.name, one.by, [asked.name for asked in one.inputs]) for one in steps]

    state = pad.state
    going = [one for one in state.moves if shape(new, one.move) == shape(old, one.move) != []]
    slots = {seat for one in going for seat in (one.mover, one.other)}
    rolls = Rolls(tuple(item for item in state.rolls.items if item[0] in slots))
    pad.state = replace(state, moves=tuple(going), rolls=rolls)


def _check_fit(state: State[Any], new: Game[Any]) -> None:
    if any(roll.dice for roll in state.rolls) or any(one.sealed for one in state.moves):
        raise IllegalMoveError("There are dice on the table. Finish that roll first.")
    # A game of fixed seats counts on their numbers, so nobody may have left it.
    fixed = new.min_players == new.max_players
    if len(state.players if fixed else state.seats) > new.max_players:
        raise IllegalMoveError(f"Those rules seat {counted(new.max_players, 'player')} at most.")
    if not new.takes_more_characters and any(state.keeper(one) != GM for one in state.extras):
        raise IllegalMoveError("Those rules give a player one character. Remove the others first.")


def _tell_differences(pad: Pad[Any], old: Game[Any], new: Game[Any]) -> None:
    was, now = old.rules, new.rules

    def tell(wording: str, **fields: Any) -> None:
        pad.tell("rules-differ", wording, GM, kind="table", **fields)

    old_values = every_setting(was)
    for name, value in every_setting(now).items():
        if old_values.get(name, value) != value:
            tell(
                "The setting {setting} goes from {was} to {now}.",
                setting=name,
                was=old_values[name],
                now=value,
            )
    for wording, moves, others in (
        ("New moves: {moves}.", now.moves, was.moves),
        ("Moves that go: {moves}.", was.moves, now.moves),
    ):
        if titles := [move.title for name, move in moves.items() if name not in others]:
            tell(wording, moves=listed(titles))
    for name in was.tracks | now.tracks:
        before, after = was.tracks.get(name), now.tracks.get(name)
        label = track_label(now if after else was, name)
        if all(track.hidden for track in (before, after) if track):
            continue
        if after is None:
            tell("The track {track} goes.", track=label)
        elif before is None or before.shared != after.shared:
            tell("The track {track} begins at {start}.", track=label, start=after.start)
        elif (before.min, before.max) != (after.min, after.max):
            tell("The track {track} now runs {span}.", track=label, span=_span(after))
        else:
            tell("The track {track} stays as it stands.", track=label)


def _span(track: Track) -> str:
    ends = ("from", track.min), ("to", track.max)
    return " ".join(f"{word} {end}" for word, end in ends if end is not None) or "without bound"


class _Carrier:
    def __init__(self, pad: Pad[Any], old: Game[Any], new: Game[Any]) -> None:
        self._step, self._old, self._new = pad, old, new
        self.losses: list[str] = []

    def player(self, player: Player) -> Player:
        return replace(player, character=self.character(player.character))

    def character(self, character: Character) -> Character:
        old, new = self._old.rules.tracks, self._new.rules.tracks
        tracks = self.values(character.seat, character.name, character.tracks)
        highest = dict(zip(old, character.peaks, strict=True))
        peaks = tuple(
            max(value, _clamped(track, highest.get(name, value)))
            for (name, track), value in zip(new.items(), tracks, strict=True)
        )
        names = tuple(self._track_names(character))
        sheet = tuple(self._sheet(character))
        hands = self.hands(character.seat, character.name, character.hands)
        return replace(character, tracks=tracks, peaks=peaks, names=names, sheet=sheet, hands=hands)

    def hands(self, seat: Seat, who: str, held: Hands) -> Hands:
        old, new = self._old.rules.hands, self._new.rules.hands
        carried = {name: hand.start for name, hand in new.items()}
        only = (GM,) if self._step.state.is_hidden(seat) else None
        for (name, hand), faces in zip(old.items(), held, strict=True):
            if hand.shared != (seat == GM) or faces == hand.start:
                continue
            now = new.get(name)
            if now and now.shared == hand.shared and _fits(faces, now):
                carried[name] = faces
                if hand.secret and not now.secret:
                    self.lose(f"the secrecy of {who}'s {hand.label}", only)
            else:
                self.lose(f"what {who}'s {hand.label} holds", only)
        return tuple(carried.values())

    def values(self, seat: Seat, who: str, values: Values) -> Values:
        old, new = self._old.rules, self._new.rules
        carried = {name: track.start for name, track in new.tracks.items()}
        for (name, track), value in zip(old.tracks.items(), values, strict=True):
            if track.shared != (seat == GM) or (track.hidden and name not in new.tracks):
                continue
            label, fits = (
                track_label(old, name),
                name in new.tracks and new.tracks[name].shared == track.shared,
            )
            only = (
                self._old.confidants(self._step.state, seat)
                if track.secret or self._step.state.is_hidden(seat)
                else None
            )
            if fits:
                carried[name] = _clamped(new.tracks[name], value)
                if carried[name] != value:
                    self.lose(f"{who}'s {label} of {value}, which becomes {carried[name]}", only)
                if track.secret and not new.tracks[name].secret:
                    self.lose(f"the secrecy of {who}'s {label}", only)
            elif value != track.start:
                self.lose(f"{who}'s {label} of {value}", only)
        return tuple(carried.values())

    def _track_names(self, character: Character) -> Iterator[TrackNames]:
        for names in character.names:
            if track := self._new.rules.tracks.get(names.track):
                usual = track.stages.names
                yield replace(
                    names, stages=(names.stages + usual[len(names.stages) :])[: len(usual)]
                )

    def _sheet(self, character: Character) -> Iterator[tuple[str, Any]]:
        old, new = fields_of(self._old.rules), fields_of(self._new.rules)
        only = editors(self._old, self._step.state, character.seat)
        # A field that nobody has written keeps its value too, when the default changes.
        unwritten = {k: blank(old[k]) for k in old if k in new and blank(old[k]) != blank(new[k])}
        for key, value in (unwritten | dict(character.sheet)).items():
            label = f"{character.name}'s {old[key].label or title_of(key)}"
            try:
                kept = checked_value(key, new[key], value) if key in new else None
            except SplitdiceError:
                kept = None
            if kept is None and value:
                self.lose(label, only)
            elif kept is not None:
                if value and old[key].secret and not new[key].secret:
                    self.lose(f"the secrecy of {label}", only)
                yield key, kept

    def lose(self, what: str, only: Audience) -> None:
        self.losses.append(what)
        self._step.tell(
            "lost", "Lost in the change: {lost}.", GM, kind="table", only=only, lost=what
        )


def _fits(faces: tuple[int, ...], hand: Hand) -> bool:
    """The bounds on every expression rest on what a hand can hold."""
    return len(faces) <= hand.max and all(hand.faces.low <= n <= hand.faces.high for n in faces)


def _clamped(track: Track, value: int) -> int:
    value = value if track.min is None else max(value, track.min)
    return value if track.max is None else min(value, track.max)
