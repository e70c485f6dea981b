"""Load a game, roll its dice and read the keeps."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from splitdice.analysis.roll.playing import parse_playing
from splitdice.dice.die import Dice, Die, spelled
from splitdice.dice.typed import read_dice
from splitdice.errors import IllegalMoveError
from splitdice.games.borrowing import with_moves
from splitdice.games.catalogue import GAME_IDS, load_rules, rules_from
from splitdice.mechanics.keeps import check_keep, distinct_keeps
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Situation, thrown
from splitdice.mechanics.tracking import shown
from splitdice.rulebook.rules import Rules

_MOST_LISTED = 1_000


@dataclass(frozen=True, kw_only=True)
class Keep:
    """Some kept dice, and what the game makes of them."""

    dice: tuple[Die, ...]
    total: int
    lean: str | None
    """None unless the keep is two coloured dice."""
    band: str | None
    success: bool
    hits: int | None
    """None unless the game counts hits."""
    effects: tuple[dict[str, int], ...]
    """Changes to tracks. Where there are several, the player picks one."""
    slots: dict[str, int | None] = field(default_factory=dict)
    """The face on each of the move's slots."""

    def __str__(self) -> str:
        return spelled(self.dice)


class Roll:
    """Dice on the table. `Game.roll` makes one."""

    def __init__(self, situation: Situation, dice: Dice) -> None:
        self._situation = situation
        self.dice = dice

    @property
    def options(self) -> list[Keep]:
        """Every distinct keep, or the sensible ones where a big pool has over a thousand.

        >>> [str(keep) for keep in load_game("classic").roll("B1 B1 R6 R6").options]
        ['B1 B1', 'B1 R6', 'R6 R6']
        """
        now, count = self._situation, self._situation.keep_count(len(self.dice))
        most = None if count <= 2 else _MOST_LISTED + 1
        keeps = tuple(islice(distinct_keeps(self.dice, count), most))
        if len(keeps) == most:
            keeps = now.listed_keeps(self.dice)
        return [
            _keep(now, reading)
            for keep in keeps
            for reading in islice(now.readings(self.dice, keep), _MOST_LISTED)
        ]

    def keep(self, dice: str | Iterable[Die]) -> Keep:
        """Keep these dice, which the roll must hold.

        >>> keep = load_game("classic").roll("B2 B3 R3 R5").keep("B3 R5")
        >>> keep.total, keep.lean, keep.band, keep.effects
        (8, 'red-high', 'success', ({'red': 1},))
        """
        now = self._situation
        keep = read_dice(
            dice if isinstance(dice, str) else spelled(dice), now.pool.showing(self.dice)
        )
        check_keep(keep, self.dice, now.keep_count(len(self.dice)))
        for reading in now.readings(self.dice, keep):
            return _keep(now, reading)
        raise IllegalMoveError(f"The rules do not allow {spelled(keep)} here. Keep other dice.")

    def __repr__(self) -> str:
        return f"<Roll {spelled(self.dice)}>"


def _keep(now: Situation, reading: Reading) -> Keep:
    return Keep(
        dice=reading.keep,
        total=reading.total,
        lean=reading.lean,
        band=reading.band.name if reading.band else None,
        success=reading.success,
        hits=reading.hits,
        effects=tuple(shown(now.rules, one) for one in reading.alternatives),
        slots=dict(zip(now.move.slots, reading.placed, strict=True)),
    )


class Game:
    """A set of rules with its settings chosen. `load_game` makes one."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.id = rules.id
        self.title = rules.title
        self.settings: Mapping[str, int | str] = dict(rules.values)
        self.moves = list(rules.moves)

    def roll(
        self,
        dice: str | None = None,
        *,
        seed: int | None = None,
        move: str | None = None,
        inputs: Mapping[str, int | str] | None = None,
        start: Mapping[str, int] | None = None,
    ) -> Roll:
        """Roll the dice of a move, or take real ones in notation.

        An input takes a number, or the name of the track that it picks. `start` sets the tracks.
        Of a move with steps, this is the first step that has dice.
        """
        from splitdice.analysis.steps.opening import opening_roll

        moves = None if move is None else [move]
        playing = parse_playing(self._rules, move=moves, inputs=inputs, start=start)
        now = opening_roll(playing)
        return Roll(now, thrown(now, dice, seed))

    def __repr__(self) -> str:
        return f"<Game {self.id}>"


def game_ids() -> list[str]:
    """The ids of the built-in games."""
    return list(GAME_IDS)


def load_game(
    game: str | Path, settings: Mapping[str, int | str] | None = None, *, moves: Sequence[str] = ()
) -> Game:
    r"""A built-in game by its id, the rules file at a path, or the text of one.

    `moves` are the ids of built-in games to add to it as further moves.

    >>> load_game("fight-the-machine", {"goal": 6}).settings["goal"]
    6
    >>> load_game('format = 2\ntitle = "Luck"\nmoves.try.dice.plain = {}', moves=["stakes"]).moves
    ['try', 'stakes']
    """
    if isinstance(game, str) and "\n" in game:
        rules = rules_from(game, "house-rules", settings, "The rules")
    else:
        rules = load_rules(game, settings)
    return Game(with_moves(rules, [moves] if isinstance(moves, str) else list(moves)))


def rules_of(game: Game | str | Path) -> Rules:
    """The rules behind whatever a public function was given as its game."""
    return (game if isinstance(game, Game) else load_game(game))._rules
