"""Who plays a game, and what each of them is after."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, Unpack

from splitdice import limits
from splitdice.analysis.roll.playing import How, Playing, parse_playing
from splitdice.analysis.solver.earning import Earnings, Rates, read_earnings
from splitdice.errors import LimitError, UnreadableError
from splitdice.games.catalogue import game_for, part_of
from splitdice.mechanics.tracking import start_values
from splitdice.rulebook.aims import Aim, parse_aim
from splitdice.rulebook.moves import OTHER
from splitdice.rulebook.rules import Rules
from splitdice.text import folded, listed


@dataclass(frozen=True)
class Match:
    playing: Playing
    """The moves and the start. With no aim, it is also how the first seat plays."""
    aim: Aim | None = None
    players: int = 1
    others: Playing | Literal["oppose", "help"] = "oppose"
    """How every other seat plays, and the GM."""
    earnings: Earnings = field(default_factory=dict)
    detail: Literal["endings", "successes", "all"] = "successes"
    """What is counted: beside endings, the first seat's successes, or everything of everyone's."""
    each: tuple[Playing, ...] = ()
    """In place of `others`: a strategy for each further seat."""

    @property
    def rules(self) -> Rules:
        return self.playing.rules

    @property
    def start(self) -> dict[str, int]:
        """The first seat's tracks, and any of the second's that do not start as the rules say."""
        tracks, found = self.rules.tracks, self.playing.shown_start
        for (name, track), value in zip(tracks.items(), self.playing.counterpart, strict=False):
            if self.players > 1 and value != track.start and not track.shared:
                found[OTHER + name] = value
        return found

    @property
    def has_others(self) -> bool:
        """Whether anyone but the first seat has a say."""
        steps = (step for one in self.playing.cycle for step in one.move.every_step)
        return self.players > 1 or any(step.by != "self" for step in steps)

    @property
    def is_plain(self) -> bool:
        """Whether it is one character's rolls in a set order, which a grid of tracks can hold."""
        return not (self.players > 1 or self.playing.has_steps or (self.aim and self.aim.worth))

    def leaning(self, seat: int) -> int:
        """1 if a seat plays to raise the aim's value, -1 to lower it, and 0 for a strategy."""
        if self.aim is None or (seat and isinstance(self.others, Playing)):
            return 0
        return -self.aim.sign if seat and self.others == "oppose" else self.aim.sign

    @property
    def note(self) -> str:
        return " ".join(self._notes())

    def _notes(self) -> Iterator[str]:
        steps = [step for tactics in self.playing.cycle for step in tactics.every_step]
        by_habit = [one for one in steps if one.half and (one.is_answered or not self.leaning(1))]
        if self.players > 1 or any(one.move.by != "self" and one not in by_habit for one in steps):
            who = {1: "The GM", 2: "The other seat"}.get(self.players, "Each other seat")
            if isinstance(self.others, Playing):
                yield f"{who} follows the strategy {self.others.strategy}."
            else:
                yield f"{who} plays {'for' if self.others == 'help' else 'against'} this aim."
        if self.players == 1 and any(one.move.other and not by_habit for one in self.playing.cycle):
            yield "The GM stands in opposite the one player."
        unset = dict.fromkeys(one.name for step in steps for one in step.open_inputs)
        if unset and not self.aim:
            yield f"Players leave {listed(unset)} at the default."
        if by_habit:
            yield f"The divider is {self.playing.divider}."


def is_made_alone(rules: Rules, move: str) -> bool:
    """Whether a move does just what it says, with no order of play of its own around it."""
    return (
        not (rules.moves[move].has_flow or rules.moves[move].party)
        or game_for(part_of(rules, move)).solo_arc
    )


def parse_match(
    rules: Rules,
    strategy: str | None = None,
    aim: str | None = None,
    *,
    players: int = 1,
    others: str | None = None,
    earn: Rates | None = None,
    **how: Unpack[How],
) -> Match:
    """With an aim, each move is picked among all unless `move` says, and others oppose it. With
    none, they follow `strategy` too."""
    if not 1 <= players <= limits.PLAYERS:
        raise LimitError(f"A game has 1 to {limits.PLAYERS} players, not {players:,}.")
    wanted = None if aim is None else parse_aim(aim, rules)
    stance = "oppose" if others is None else folded(others)
    follows = stance not in ("oppose", "help")
    if others is not None and not (wanted or follows):
        raise UnreadableError(f"Others can only {stance} an aim. Add --best, or give a strategy.")
    habits = (parse_playing(rules, one, **how) for one in (strategy, others) if one)
    is_open = how.get("move") is None and len(rules.moves) > 1
    if is_open and (wanted or any(one.picks for one in habits)):
        own = [name for name in rules.moves if is_made_alone(rules, name)]
        how["move"] = "|".join(own or rules.moves)
    playing = parse_playing(rules, strategy, **how)
    if players == 1 and playing.counterpart != (alone := start_values(rules)):
        moved = zip(rules.tracks.values(), playing.counterpart, alone, strict=True)
        if any(value != start and not track.shared for track, value, start in moved):
            raise UnreadableError("There is no second seat to start there. Add --players 2.")
    earnings = read_earnings(playing, earn)
    if follows or not wanted:
        theirs = parse_playing(rules, others, **how) if follows else playing
        return Match(playing, wanted, players, theirs, earnings)
    return Match(playing, wanted, players, "help" if stance == "help" else "oppose", earnings)
