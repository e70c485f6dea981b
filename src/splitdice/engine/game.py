"""What a game must say about itself. `machine` drives it, and `games` holds the real ones."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, Generic

from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.pool import Group
from splitdice.engine.facts import Audience, TrackChange, TrackChanges
from splitdice.engine.labels import Labels, ending_name
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Panel, Tags
from splitdice.engine.prompts import AnyPrompt, Form, Prospect
from splitdice.engine.state import GM, ONLOOKER, Flow, Seat, State, TrackNames, swapped
from splitdice.mechanics import tracking
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.format2 import Players
from splitdice.rulebook.moves import Move
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes, Forces


class Game(ABC, Generic[Flow]):
    """A pure state machine: no randomness, clock, storage or printing, and no state of its own."""

    min_players = 1
    max_players = limits.PLAYERS
    has_gm = True
    """Without a GM, the host holds that seat only to look after the table."""
    replaceable = True
    """Whether a retired character's player may bring in another."""
    solo_arc = False
    """Whether one character's story is just the rules file's scoring, roll after roll."""
    why_no_arc = (
        "has no story that the scoring alone carries to an ending. Use odds for one roll, "
        "or simulate for many"
    )
    arc_leaves_out = ""
    own_odds = ""
    """The command that solves it exactly, if it has one of its own."""
    allows_secrets = True
    """False if the flow's own facts would give a secret track away."""
    draws_tracks: tuple[str, ...] = ()
    """Tracks that the game shows in its own way, so that they get no meter."""
    draws_fields: tuple[str, ...] = ()
    """Fields of the sheet that its panels show as they stand, so that a card leaves them out."""
    needs_tracks: tuple[str, ...] = ()
    needs_shared: tuple[str, ...] = ()
    needs_numbers: tuple[str, ...] = ()
    """The characters' tracks, shared tracks and settings of 0 or more that the flow reads."""

    asks_inputs = False
    """Whether it has players set their move's inputs. Any other flow sets its own."""
    reveals: tuple[str, ...] = ()
    """The facts that show dice which were secret. No player can take those back."""
    irrevocable: tuple[str, ...] = ()
    """Other facts that tell a secret, and so cannot be taken back either."""
    foresees_alone = False
    """Whether a decision's previews turn on nothing else but its character and shared tracks."""
    stands_open = False
    """Whether a player may begin it at once, without first choosing it among the moves."""
    prefix = ""
    """What comes before the ids of its prompts, where it is one move of several."""
    cannot_be_a_move = ""
    """Why another game cannot `use` it, if it cannot."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.min_players = max(self.min_players, rules.players.min)
        self.max_players = min(self.max_players, rules.players.max)
        self.has_gm &= rules.players.gm
        if rules.turns or rules.players != Players():
            self.cannot_be_a_move = "it gives the whole table its seats and its order of play"
        self.rolls_in_secret = any(track.secret for track in rules.tracks.values())
        self.secretive = self.rolls_in_secret or any(
            hand.secret and not hand.shared for hand in rules.hands.values()
        )
        """Whether seats keep things from each other, so a shared screen must be handed over."""
        self.move = rules.move()
        self._places = {name: place for place, name in enumerate(rules.tracks)}
        self._shares_an_ending = any(t.shared and t.endings for t in rules.tracks.values())
        self._shared = tuple(track.shared for track in rules.tracks.values())
        self._shares = any(self._shared)
        self._tops = tuple(track.max for track in rules.tracks.values())
        self._capped = {self._places[n]: t.top for n, t in rules.tracks.items() if t.top}
        self.draws_tracks = (*self.draws_tracks, *self._capped.values())
        self._with_milestones = [
            (place, name)
            for place, (name, track) in enumerate(rules.tracks.items())
            if track.stages.at or track.event_every
        ]

    @abstractmethod
    def opening(self) -> Flow:
        """The game's own part of the state, before anyone has joined."""

    @abstractmethod
    def prompts(self, state: State[Flow]) -> Iterable[AnyPrompt]:
        """All that any seat may do now. It is only asked once enough players have joined."""

    def tools(self, state: State[Flow], seat: Seat) -> Iterable[Form]:
        """What a seat may do that no screen shows until it is asked for."""
        return ()

    @property
    def takes_more_characters(self) -> bool:
        """Whether a player may have several."""
        return not self.cannot_be_a_move

    def mistakes(self) -> Iterator[tuple[str, str]]:
        """Each key of the rules file that does not suit this flow, with the problem."""
        rules = self.rules
        needs = f"The {rules.flow} flow needs"
        for name in (*self.needs_tracks, *self.needs_shared):
            shared = name in self.needs_shared
            if name not in rules.tracks:
                yield f"tracks.{name}", f"{needs} this track. Add it."
            elif rules.tracks[name].shared != shared:
                yield f"tracks.{name}.shared", f"{needs} this to be {str(shared).lower()}."
        for name, track in rules.tracks.items():
            if track.secret and not self.allows_secrets:
                yield f"tracks.{name}.secret", f"{needs} its tracks in the open. Remove this key."
        for name in self.needs_numbers:
            if not isinstance(value := rules.values.get(name), int):
                yield f"settings.{name}", f"{needs} this number. Add it."
            elif value < 0:
                yield f"settings.{name}", f"{needs} this to be 0 or more, not {value}."

    def ignored(self, written: Move) -> Iterator[tuple[str, str]]:
        """Each key of the move as written that this flow would pass over, with the reason."""
        if written.inputs and not self.asks_inputs:
            yield "inputs", f"The {self.rules.flow} flow does not ask for inputs."

    def adapted(self, written: Move) -> Move:
        """The move with all that this flow always adds to it, so that analysis sees that too."""
        return written

    def arrived(self, pad: Pad[Flow], seat: Seat) -> None:
        """A seat has a new character, its first or a later one."""
        return

    def left(self, pad: Pad[Flow], seat: Seat) -> None:
        """The GM has removed a player. Nothing may go on waiting for that seat."""
        return

    def retired(self, pad: Pad[Flow], seat: Seat) -> None:
        """A character has reached an ending. It may be told so more than once."""
        return

    def corrected(self, pad: Pad[Flow], seat: Seat) -> None:
        """The GM has set a character's track, which can bring an ending or take one away."""
        ending = tracking.ending_at(self.rules, self.values(pad.state, seat))
        if ending != pad.state.character(seat).ending:
            pad.state = pad.state.with_character(seat, ending=None, retired=False)
            self.check_endings(pad, seat)

    def outcome(self, state: State[Flow]) -> str | None:
        """How the whole game came out, or None while it goes on."""
        return "Every character's story has ended." if state.seats and not state.active else None

    def is_settled(self, state: State[Flow]) -> bool:
        """Whether one character's ending, or yielding, has ended the game for all."""
        if self.rules.ends != "first" or state.yielded:
            return bool(state.yielded)
        return any(state.character(seat).retired for seat in state.known_to(ONLOOKER))

    def verdict(self, state: State[Flow]) -> str | None:
        """The outcome without any score, so that games which end alike can be counted together."""
        return self.outcome(state)

    def hides(self, state: State[Flow]) -> bool:
        """Whether its panels, sheets or dice differ by viewer just now."""
        return any(hand.secret for hand in self.rules.hands.values())

    def carried(self, flow: Flow) -> Flow:
        """What still holds of this flow's state from another version of the rules."""
        return flow

    def panels(self, state: State[Flow], viewer: Seat) -> Iterable[Panel]:
        """What the whole table shows besides its shared tracks."""
        return ()

    def sheet(self, state: State[Flow], seat: Seat, viewer: Seat) -> Iterable[Panel]:
        """What a character shows besides its tracks."""
        return ()

    def tags(self, state: State[Flow], seat: Seat, viewer: Seat) -> dict[str, tuple[str, ...]]:
        """What a character carries besides its tracks and fields, under each heading."""
        panels = (one for one in self.sheet(state, seat, viewer) if isinstance(one, Tags))
        return {panel.title: tuple(tag.name for tag in panel.tags) for panel in panels}

    def take_tag(self, pad: Pad[Flow], seat: Seat, heading: str, name: str) -> bool:
        """Give a character one of the `tags` that it had elsewhere. False if it has no place."""
        return False

    def confidants(self, state: State[Flow], seat: Seat) -> Audience:
        """Who may see a seat's dice, its secret tracks, and an ending that has not retired it."""
        if state.is_hidden(seat):
            return (GM,)
        return (GM, state.keeper(seat)) if self.rolls_in_secret else None

    def engaged(self, state: State[Flow]) -> Iterable[Seat]:
        """Those who can begin no other move, even while this one asks nothing of them."""
        return ()

    def is_sealed(self, state: State[Flow], seat: Seat) -> bool:
        """Whether a seat faces another, and what each decides waits for the reveal."""
        return False

    def shown_dice(self, state: State[Flow], seat: Seat) -> tuple[Seat, Audience]:
        """Whose the dice in a seat's place are, and who may see them."""
        return seat, self.confidants(state, seat)

    def tops(self, state: State[Flow], seat: Seat) -> tuple[int | None, ...]:
        """Where each track's meter ends for this seat."""
        if not self._capped:
            return self._tops
        own = {place: self.value(state, seat, top) for place, top in self._capped.items()}
        return tuple(own.get(place, top) for place, top in enumerate(self._tops))

    @abstractmethod
    def groups_in_hand(self, state: State[Flow], seat: Seat) -> tuple[Group, ...]:
        """The kinds of dice that a seat has on the table."""

    def values(self, state: State[Flow], seat: Seat) -> Values:
        """Every track as `seat` has it, shared ones included."""
        if seat == GM:
            return state.shared
        own = state.character(seat).tracks
        if not self._shares:
            return own
        return tuple(state.shared[n] if shared else own[n] for n, shared in enumerate(self._shared))

    def value(self, state: State[Flow], seat: Seat, track: str) -> int:
        return self.values(state, seat)[self._places[track]]

    def standing(self, state: State[Flow], seat: Seat) -> Prospect:
        """Where `state` leaves a seat."""
        if seat == GM:
            return Prospect(state.shared)
        character = state.character(seat)
        return Prospect(self.values(state, seat), character.ending, character.retired)

    def felt(self, state: State[Flow], seat: Seat, changes: Changes) -> Changes:
        """`changes`, less those to tracks that the character does not have."""
        if state.is_tracked(seat):
            return changes
        own = {name for name, track in self.rules.tracks.items() if not track.shared}
        return {name: change for name, change in changes.items() if name not in own}

    def shown(self, state: State[Flow], seat: Seat, changes: Changes) -> Changes:
        """Those that the character feels, less any bookkeeping."""
        tracks = self.rules.shown_tracks
        return {name: n for name, n in self.felt(state, seat, changes).items() if name in tracks}

    def reached(self, state: State[Flow], seat: Seat, values: Values) -> Values:
        """`values`, but as they were on tracks that the character does not have."""
        if state.is_tracked(seat):
            return values
        each = zip(values, self.values(state, seat), self._shared, strict=True)
        return tuple(new if shared else old for new, old, shared in each)

    def set_values(self, pad: Pad[Flow], seat: Seat, values: Values) -> None:
        """Put `values` on the tracks, and tell of the stages and events that they reach."""
        state, before = pad.state, self.values(pad.state, seat)
        values = self.reached(state, seat, values)
        if self._shares:
            pad.state = replace(state, shared=values)
        peaks = before if seat == GM else state.character(seat).peaks
        if seat != GM:
            highest = tuple(map(max, peaks, values))
            pad.state = pad.state.with_character(seat, tracks=values, peaks=highest)
        for index, name in self._with_milestones:
            if values[index] > before[index]:
                self._tell_milestones(pad, seat, name, before[index], peaks[index], values[index])

    def set_value(self, pad: Pad[Flow], seat: Seat, track: str, value: int) -> None:
        """Put one track at `value`, whatever floor its stages have set."""
        index = self._places[track]
        self.set_values(pad, seat, swapped(self.values(pad.state, seat), index, value))

    def change(self, pad: Pad[Flow], seat: Seat, changes: Changes) -> None:
        """Apply changes to a seat's tracks. Endings wait for `check_endings`."""
        values = tracking.after(self.rules, self.values(pad.state, seat), changes)
        self.set_values(pad, seat, values)

    def check_endings(self, pad: Pad[Flow], seat: Seat) -> None:
        state = pad.state
        everyone = self._shares_an_ending and tracking.shared_ending(self.rules, state.shared)
        for one in state.rollers if everyone else ([seat] if seat != GM else []):
            ending = tracking.ending_at(self.rules, self.values(pad.state, one))
            if ending and one in pad.state.rollers and state.is_tracked(one):
                self.retire(pad, one, ending)

    def retire(self, pad: Pad[Flow], seat: Seat, ending: str) -> None:
        state = pad.state.with_character(seat, ending=ending, retired=True)
        pad.state = state.with_roll(seat, None)
        called, story = ending_name(ending, state.forces), self.ending_text(state, seat, ending)
        wording = "{name} reaches the ending {called}. {story}"
        pad.tell("ended", wording, seat, kind="ending", ending=ending, called=called, story=story)
        self.retired(pad, seat)

    def labels(self, state: State[Flow], seat: Seat) -> Labels:
        return _labels(self, state.forces, () if seat == GM else state.character(seat).names)

    def track_names(self, state: State[Flow], seat: Seat, name: str) -> tuple[str, tuple[str, ...]]:
        """What a seat calls a track and its stages."""
        return self.labels(state, seat).names[name]

    def shifts(self, state: State[Flow], seat: Seat, changes: Changes) -> TrackChanges:
        """Changes as they are written, for a price or a label."""
        labels = self.labels(state, seat)
        return TrackChanges(
            tuple(TrackChange(labels.unit(name, n), n) for name, n in changes.items())
        )

    def happening(self, state: State[Flow], seat: Seat, changes: Changes) -> TrackChanges:
        """What `changes` come to where the tracks now stand, for the journal."""
        labels, values = self.labels(state, seat), self.values(state, seat)
        changes = self.shown(state, seat, changes)
        return TrackChanges(
            tuple(labels.shift(name, values[self._places[name]], n) for name, n in changes.items())
        )

    def ending_text(self, state: State[Flow], seat: Seat, ending: str) -> str:
        """In the character's own words, or else the table's, or else the rules'."""
        reworded = (*state.endings, *state.character(seat).endings)
        return tracking.ending_text(self.rules, ending, reworded)

    def _tell_milestones(
        self, pad: Pad[Flow], seat: Seat, name: str, before: int, peak: int, value: int
    ) -> None:
        track = self.rules.tracks[name]
        peak = before if track.shared else peak
        label, stage_names = self.track_names(pad.state, seat, name)
        who = "The table" if track.shared else pad.state.name(seat)
        only = self.confidants(pad.state, seat) if track.secret else None
        for at, stage in zip(track.stages.at, stage_names, strict=True):
            if peak < at <= value:
                wording = "{name} reaches a new stage of {track}: {stage}."
                pad.tell("stage", wording, seat, only=only, name=who, track=label, stage=stage)
        if every := track.event_every:
            passed = range((before // every + 1) * every, value + 1, every)
            for at in passed[: limits.STAGES]:
                wording = "{name} reaches {at} {track}: an event falls due."
                pad.tell("event-due", wording, seat, only=only, name=who, track=label, at=at)


@lru_cache(maxsize=1024)
def _labels(game: Game[Any], forces: Forces, own: tuple[TrackNames, ...]) -> Labels:
    return Labels(game.rules, forces, own)
