"""Everywhere that play can get to, whatever anyone decides: the solver's positions, unsolved."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial

import numpy as np
from msgspec.structs import replace

from splitdice.analysis.design.survey import bearing_on, effect_expressions
from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.solver.general.board import Shift
from splitdice.analysis.solver.general.compiler import Compiler
from splitdice.analysis.solver.general.forms import HIGH, OVER
from splitdice.analysis.solver.general.graph import Graph, explore
from splitdice.analysis.solver.general.linking import leading_to, linked, links
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.general.paths import Ints, runs
from splitdice.analysis.solver.states.axes import Mask
from splitdice.engine.steps.script import Making, Pair, Script, Side
from splitdice.errors import LimitError
from splitdice.mechanics.inputs import Setting
from splitdice.rulebook.aims import Aim
from splitdice.rulebook.moves import OTHER, Input, Move
from splitdice.rulebook.rules import Rules

_HORIZON = 32
"""How far a track is followed on a side where it has no bound."""
_SMALL_BOARD, _ON_A_SMALL_BOARD = 100_000, 6
"""A search of so few positions will soon end, so it may take so many times the transitions."""


class Reach:
    """Any of `moves` may follow any other. Inputs that are not the player's to choose keep their
    defaults, unless `any_inputs`. `most` bounds the work, in transitions."""

    def __init__(
        self, rules: Rules, moves: Sequence[Move], players: int, most: int, *, any_inputs: bool
    ) -> None:
        self.rules, self.moves, self.players = rules, moves, players
        self.forms: Compiler | None = None
        self.graph: Graph | None = None
        """None if the game is too big."""
        if not moves:
            return
        opened = {move.name: _opened(move, any_inputs=any_inputs) for move in moves}
        playing = parse_playing(replace(rules, moves=opened), move="|".join(opened))
        match = Match(playing, Aim("longest"), players, "help", detail="endings")
        with suppress(LimitError):
            self.forms = Compiler(match, None, _HORIZON, most)
            is_small = self.forms.board.size < _SMALL_BOARD
            self.graph = explore(self.forms, most * _ON_A_SMALL_BOARD if is_small else most)

    @property
    def complete(self) -> bool:
        """Whether every position was found, and no track ran past the horizon."""
        graph = None if self.lacks_company else self.graph
        return bool(graph and not graph.passes_horizon)

    @property
    def lacks_company(self) -> bool:
        """Whether it follows one seat, where a second would change what can happen."""
        return self.players == 1 and any(seats_interact(self.rules, one) for one in self.moves)

    @cached_property
    def possible(self) -> set[str]:
        """The endings that have been reached, alone or with others."""
        outcomes = (form.outcome for form in (self.forms.forms if self.forms else ()))
        endings = (ending for one in outcomes if one for ending in one.endings if ending)
        return {name for ending in endings for name in ending.split("+")}

    @property
    def has_facts(self) -> bool:
        """Whether some input that is not the player's to choose may bear on the story."""
        steps = (step for move in self.moves for step in move.every_step)
        return any(
            varied_inputs(s, any_inputs=True) != varied_inputs(s, any_inputs=False) for s in steps
        )

    def reads_no_moving_track(self, move: Move) -> bool:
        moving = {track for one in self.moves for track in one.tracks_changed}
        return move.is_one_roll and moving.isdisjoint(move.tracks_read)

    def starts(self, move: Move, place: int) -> Iterator[tuple[Making, Pair, Side]]:
        """One example of each different way in which a step was seen to begin."""
        for at, side in self.forms.begun if self.forms else ():
            if self.forms and at.making and (at.move, at.making.place) == (move.name, place):
                yield at.making, self.forms.game.pair(at), side

    def settings(self, move: Move, place: int) -> list[Setting]:
        script = Script(self.rules, move)
        return [partial(script.situation, *start) for start in self.starts(move, place)]

    def rows(self, track: str) -> list[int]:
        rows = self.forms.board.rows if self.forms else []
        return [n for n, row in enumerate(rows) if row.track == track and row.seat < self.players]

    def values(self, track: str, nodes: Mask | None = None) -> Ints | None:
        """All those that a track takes, or None if it was not followed."""
        if not (self.graph and (rows := self.rows(track))):
            return None
        marks = self._marks[rows]
        return marks if nodes is None else marks[:, nodes]

    def position(self, node: int) -> dict[str, int]:
        assert self.graph
        rows = zip(self.graph.board.rows, self._marks[:, node].tolist(), strict=True)
        seats = (pair for pair in rows if pair[0].seat < self.players)
        return {OTHER + row.track if row.seat else row.track: n for row, n in seats}

    @cached_property
    def is_between(self) -> Mask:
        """The nodes between moves."""
        assert self.graph
        topics = (form.topic for form in self.graph.forms.forms)
        return np.array([bool(one and one.about == "move") for one in topics])[self.graph.form_of]

    def stuck(self) -> int | None:
        """A node where no move is on offer, short of any ending."""
        assert self.graph
        outcomes = (form.outcome for form in self.graph.forms.forms)
        is_stuck = np.array(
            [bool(one and one.endings and not any(one.endings)) for one in outcomes]
        )
        return next(iter(is_stuck[self.graph.form_of].nonzero()[0].tolist()), None)

    def can_stop(self) -> Mask:
        assert self.graph
        return leading_to(self._owners, self.graph.targets, self.graph.kinds == OVER)

    def haven(self, shifts: frozenset[Shift] | None = None) -> Mask:
        """Where the players can stay for ever, whatever the dice show and the GM decides, while
        ending each step with one of some `shifts`."""
        assert self.graph
        graph, counts = self.graph, np.diff(self.graph.firsts)
        forms = graph.forms.forms
        is_theirs = np.array([bool(one.topic and one.topic.seat < self.players) for one in forms])
        spare = np.where((graph.kinds == HIGH) & is_theirs[graph.form_of], counts, counts > 0)
        is_open = np.ones(len(graph.targets), bool)
        if shifts is not None:
            is_free = [bool(one.topic and one.topic.about == "move") for one in forms]
            every = (
                (free, way) for free, one in zip(is_free, forms, strict=True) for way in one.ways
            )
            allowed = np.array(
                [free or way.target >= 0 or way.shift in shifts for free, way in every]
            )
            sizes = graph.paths.counts.all
            is_open = allowed[runs((sizes.cumsum() - sizes)[graph.form_of], counts)]
            spare -= np.bincount(self._owners[~is_open], minlength=graph.size)
        (edges,) = is_open.nonzero()
        arriving = links(graph.targets[edges], edges, max(graph.size, len(is_open)))
        lost = (spare <= 0).nonzero()[0]
        while len(lost):
            nodes, times = np.unique(self._owners[linked(arriving, lost)], return_counts=True)
            lost = nodes[(spare[nodes] > 0) & (spare[nodes] <= times)]
            spare[nodes] -= times
        return np.asarray(spare > 0)

    @cached_property
    def _marks(self) -> Ints:
        assert self.graph
        return self.graph.marks(np.arange(self.graph.size))

    @cached_property
    def _owners(self) -> Ints:
        assert self.graph
        return np.arange(self.graph.size).repeat(np.diff(self.graph.firsts))


def _opened(move: Move, *, any_inputs: bool) -> Move:
    if move.steps:
        return replace(move, steps=tuple(_opened(s, any_inputs=any_inputs) for s in move.steps))
    varied = varied_inputs(move, any_inputs=any_inputs)
    return replace(move, inputs=tuple(replace(one, chosen=one in varied) for one in move.inputs))


def varied_inputs(step: Move, *, any_inputs: bool) -> tuple[Input, ...]:
    """The inputs that a player decides, and with `any_inputs` all that may bear on the tracks."""
    if any_inputs and not step.is_one_roll:
        return step.inputs
    bearing = bearing_on(step, effect_expressions(step)) if any_inputs and step.effects else ()
    return tuple(
        one for one in step.inputs if one.chosen or one.tracks or f"input.{one.name}" in bearing
    )


def seats_interact(rules: Rules, move: Move) -> bool:
    """Whether a counterpart does more in a move than the GM could as a stand-in."""
    return bool(move.other) and (rules.shares or move.reaches_other)


def has_side_play(rules: Rules) -> bool:
    """Whether a table can move tracks in other ways than by making its moves."""
    return any(move.has_side_play for move in rules.moves.values())


def sides_with_endings(rules: Rules) -> dict[tuple[str, int], str]:
    """Each ending, by its track and the sign of a change that brings it nearer."""
    return {
        (name, sign): ending
        for name, track in rules.tracks.items()
        for ending, sign in ((track.at_min, -1), (track.at_max, 1))
        if ending
    }
