"""What a seat plays for, and a guess at how well a position serves that."""

from collections.abc import Iterator, Sequence
from typing import Any

from splitdice.engine.facts import Fact, Result
from splitdice.engine.game import Game
from splitdice.engine.hands import holding_of
from splitdice.engine.machine import Position
from splitdice.engine.state import GM, Seat, State, swapped
from splitdice.engine.steps.holdings import Holding
from splitdice.engine.steps.script import MOVER, Making, Pair, Script
from splitdice.errors import UnreadableError
from splitdice.games.merits import has_sides, is_duelling, merit
from splitdice.mechanics.tracking import ending_at
from splitdice.rulebook.aims import Aim, aims_of, ending_names, own_aim, parse_aim
from splitdice.rulebook.moves import OTHER
from splitdice.rulebook.rules import Rules
from splitdice.text import folded, unknown

WIN = "win"
_VICTORIES = ("won", "win", "wins", "winner", "victor", "victory", "victorious")
_AN_ENDING = 6
"""What reaching an ending counts for, in successes."""
_A_SUCCESS_BY_THE_WAY = 0.05


def seats_aim(position: Position, wanted: str | None = None) -> tuple[Aim, str]:
    """An aim with its name. The usual one is the rules' own, unless there is a victory to win."""
    rules, name = position.game.rules, wanted or _usual_aim(position)
    if has_sides(position.state):
        if folded(name) != WIN:
            raise UnreadableError(unknown("aim", name, [WIN]))
        return parse_aim("longest", rules), WIN
    if folded(name) == WIN and _is_a_fight(position):
        return parse_aim(f"end:{_is_out(rules, OTHER)} - {_is_out(rules, '')}", rules), WIN
    return (aim := parse_aim(name, rules)), str(aim)


def last_aim(position: Position) -> tuple[Aim, str]:
    """For one who has outlasted every person, and so has no more to gain by going on."""
    found = seats_aim(position)
    return seats_aim(position, "shortest") if found[1] == "longest" else found


def aims_at(position: Position) -> tuple[str, ...]:
    others = () if has_sides(position.state) else aims_of(position.game.rules)
    return tuple(dict.fromkeys([_usual_aim(position), *others]))


def _usual_aim(position: Position) -> str:
    rules = position.game.rules
    if has_sides(position.state):
        return WIN
    if not rules.aim and (won := [n for n in ending_names(rules) if folded(n) in _VICTORIES]):
        return f"ending:{won[0]}"
    aim = own_aim(rules)
    return WIN if _is_a_fight(position) and aim.kind in ("longest", "successes") else str(aim)


def _is_a_fight(position: Position) -> bool:
    """Whether two play, and the one who is left has won."""
    rules = position.game.rules
    is_won = rules.outcome.win or (not rules.aim and rules.ends == "first")
    return bool(len(position.state.seats) == 2 and is_won and _is_out(rules, ""))


def _is_out(rules: Rules, whose: str) -> str:
    own = ((name, track) for name, track in rules.tracks.items() if not track.shared)
    tests = [f"{whose or 'track.'}{name} == {at}" for name, one in own for at, _ in one.endings]
    return f"(1 if {' or '.join(tests)} else 0)" if tests else ""


class Judge:
    """Scores where a line of play has led, for one character."""

    def __init__(self, game: Game[Any], aim: Aim, seat: Seat) -> None:
        self._game, self._aim, self._seat = game, aim, seat
        self._script = aim.worth and Script(game.rules, game.move, [aim.worth])

    def score(self, start: State[Any], state: State[Any], facts: Sequence[Fact]) -> float:
        """The GM has nothing to win, and plays against whoever is making a move."""
        if self._seat == GM:
            return -sum(self._standing(state, facts, one.mover) for one in start.moves)
        if is_duelling(start, self._seat):
            return merit(self._game, state, facts, self._seat)
        own = self._standing(state, facts, self._seat)
        rivals = (
            [s for s in start.rollers if s != self._seat] if self._game.rules.has_rivals else []
        )
        if self._aim.worth or not rivals:
            return own
        return own - sum(self._standing(state, facts, one) for one in rivals) / len(rivals)

    def _standing(self, state: State[Any], facts: Sequence[Fact], seat: Seat) -> float:
        each = 1 if self._aim.kind == "successes" else _A_SUCCESS_BY_THE_WAY
        gained = each * _successes(facts, seat) + merit(self._game, state, facts, seat)
        return gained + _AN_ENDING * self._outlook(state, seat)

    def _outlook(self, state: State[Any], seat: Seat) -> float:
        """Each ending counts by how near it is, and in full once it is reached."""
        game, aim = self._game, self._aim
        own = holding_of(game, state, seat)
        if aim.worth:
            others = (one for one in state.known_to(GM) if one != seat)
            return self._nearing_the_end(own, holding_of(game, state, next(others, seat)))
        if ending := ending_at(game.rules, own.values):
            return 2 * self._prize(ending)
        prizes = ((self._prize(ending), near) for ending, near, _ in self._endings(own))
        return sum(prize * (near if prize > 0 else near * near) for prize, near in prizes)

    def _prize(self, ending: str) -> int:
        return 1 if self._aim.kind == "shortest" or ending == self._aim.ending else -1

    def _nearing_the_end(self, own: Holding, other: Holding) -> float:
        now = self._worth(own, other)
        if ending_at(self._game.rules, own.values) or ending_at(self._game.rules, other.values):
            return now
        mine = (near * (self._worth(end, other) - now) for _, near, end in self._endings(own))
        theirs = (near * (self._worth(own, end) - now) for _, near, end in self._endings(other))
        return now + (sum(mine) + sum(theirs)) / 2

    def _worth(self, own: Holding, other: Holding) -> float:
        assert self._script
        assert self._aim.worth
        return float(self._aim.worth.run(self._script.scope(Making(), Pair(own, other), MOVER)))

    def _endings(self, holding: Holding) -> Iterator[tuple[str, float, Holding]]:
        """Each with the share of the way that has been gone, and the holding that is there."""
        values = holding.values
        for place, track in enumerate(self._game.rules.tracks.values()):
            for at, ending in track.endings:
                near = max(0, (values[place] - track.start) / (at - track.start or 1))
                yield ending, near, holding._replace(values=swapped(values, place, at))


def _successes(facts: Sequence[Fact], seat: Seat) -> int:
    """A secret keep is told twice, and only once with its dice."""
    results = (f.fields.get("result") for f in facts if f.seat == seat and f.dice)
    return sum(isinstance(result, Result) and result.success for result in results)
