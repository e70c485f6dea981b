"""A game, ready to play or to analyse."""

from collections.abc import Iterator
from functools import cached_property

from splitdice.dice.faces import Face
from splitdice.errors import NotFoundError
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.format2 import Ends, OutcomeRule, Players
from splitdice.rulebook.moves import Hand, Move
from splitdice.rulebook.schema import GameFile, SettingValue, Track
from splitdice.text import unknown


class Rules(GameFile, frozen=True, kw_only=True, dict=True):
    """A rules file of any format, with its settings applied and its moves compiled."""

    id: str
    source: str
    values: dict[str, SettingValue]
    moves: dict[str, Move]
    turns: bool = False
    ends: Ends = "last"
    outcome: OutcomeRule = OutcomeRule()
    players: Players = Players()
    hands: dict[str, Hand] = {}
    symbols: tuple[str, ...] = ()
    used: "dict[str, Rules]" = {}
    """For each move that uses a built-in game, that game's rules over these tracks."""
    ignored: tuple[tuple[str, str], ...] = ()
    """The keys of a format 1 file that its flow passes over, each with the reason."""

    def move(self, name: str | None = None) -> Move:
        """The move of that name or label, or else the first."""
        for move in self.moves.values():
            if name is None or schema_key(name) in (schema_key(move.name), schema_key(move.title)):
                return move
        raise NotFoundError(unknown("move", str(name), self.moves))

    @cached_property
    def shares(self) -> bool:
        return any(one.shared for owned in (self.tracks, self.hands) for one in owned.values())

    @cached_property
    def has_rivals(self) -> bool:
        """Whether a seat's choices can bear on another's fate, other than by what they share."""
        return self.ends == "first" or any(move.other for move in self.moves.values())

    @cached_property
    def reaches_others(self) -> bool:
        return any(move.reaches_other for move in self.moves.values())

    @cached_property
    def shown_tracks(self) -> dict[str, Track]:
        """All but those that are only bookkeeping."""
        return {name: track for name, track in self.tracks.items() if not track.hidden}

    @cached_property
    def every_step(self) -> tuple[Move, ...]:
        return tuple(step for move in self.moves.values() for step in move.every_step)

    @cached_property
    def face_down(self) -> frozenset[str]:
        """The secret hands, and any deck whose gaps would show what was drawn in secret."""
        owned = (one for kind in (self.tracks, self.hands) for one in kind.values())
        hides = any(one.secret for one in owned) or any(s.by == "both" for s in self.every_step)
        drawn = {group.draw for step in self.every_step for group in step.groups if hides}
        return frozenset(name for name, hand in self.hands.items() if hand.secret or name in drawn)

    @cached_property
    def hand_groups(self) -> dict[str, str]:
        """For each hand, the group that its dice are shown as: the first that uses it."""
        groups = [group for step in self.every_step for group in step.groups]

        def users(hand: str) -> Iterator[str]:
            for group in groups:
                if group.draw == hand or (group.take and f"hand.{hand}" in group.take.names):
                    yield group.name
            for step in self.every_step:
                yield from (group.name for group in step.groups if hand in step.hands_changed)

        return {
            name: hand.colour or next(users(name), "plain") for name, hand in self.hands.items()
        }

    @cached_property
    def card_groups(self) -> frozenset[str]:
        """The groups that are drawn, or come from a hand that starts with labelled faces."""
        drawn = (group.name for step in self.every_step for group in step.groups if group.draw)
        dealt = (n for n, h in self.hands.items() if any(isinstance(f, Face) for f in h.start))
        return frozenset([*drawn, *map(self.hand_groups.__getitem__, dealt)]) - {"plain"}

    @property
    def has_steps(self) -> bool:
        """Whether a story is more than rolls that may be made in any order."""
        return self.turns or any(
            not move.is_one_roll or move.test.fixed != 1 for move in self.moves.values()
        )

    @property
    def can_succeed(self) -> bool:
        return any(move.can_succeed for move in self.moves.values())

    @property
    def ending_distances(self) -> list[int]:
        """How far each ending lies from its track's start. Empty if no track has one."""
        return [abs(at - track.start) for track in self.tracks.values() for at, _ in track.endings]

    @property
    def changed_settings(self) -> dict[str, SettingValue]:
        """The settings that are off their defaults."""
        values, settings = self.values, self.settings
        return {
            n: value for n, value in values.items() if value != settings[n].default_with(values)
        }

    def number(self, setting: str) -> int:
        """The value of a setting that is a number."""
        return int(self.values[setting])
