"""From the interpreter to forms. It runs on one example of each context: a place, with the values
of the few probes through which the rules see the tracks there."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from math import lcm
from typing import Any, TypeAlias, TypeVar

from splitdice.analysis.roll import general, outcomes
from splitdice.analysis.roll.options import Candidate
from splitdice.analysis.roll.playing import Playing
from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.earning import gifts
from splitdice.analysis.solver.general.board import Shift
from splitdice.analysis.solver.general.forms import (
    MIXED,
    MOVED,
    OTHERS_MOVED,
    OTHERS_SUCCEEDED,
    OVER,
    SEAT_BITS,
    SUCCEEDED,
    Form,
    Forms,
    Numbered,
    Station,
    Stop,
    Topic,
    Way,
)
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.general.probing import Probing
from splitdice.analysis.solver.general.stepping import Stepping, worth_at
from splitdice.analysis.steps.habits import Habits
from splitdice.analysis.steps.mixing import Standoff
from splitdice.analysis.steps.walking import Walk, is_only_rolled
from splitdice.engine.steps.nodes import Again, Chance, Choice, Moved, Part, Position, Sealed
from splitdice.engine.steps.script import COUNTERPART, MOVER, Made, Side
from splitdice.engine.steps.seating import following
from splitdice.mechanics.resolve import Resolution
from splitdice.mechanics.tracking import combined, moved
from splitdice.rulebook.expressions.tree import name

T = TypeVar("T")

_STEPS_AN_OPTION = 60
_STEPS_A_WAY = 3

_Leaf: TypeAlias = Callable[[Position, Made], Way]
"""Where a side's part in a step leads, once it is sealed."""


class Compiler(Forms):
    """Its work is in proportion to the `most` transitions that the game may have."""

    def __init__(self, match: Match, start: Position | None, horizon: int, most: int) -> None:
        theirs = match.others if isinstance(match.others, Playing) else match.playing
        playings = [match.playing, *(match.each or [theirs] * match.players)]
        asked = [name("success")] if match.rules.can_succeed and match.detail != "endings" else []
        self.habits = Habits(playings, match.players, asked, Stepping)
        assert isinstance(self.habits.game, Stepping)
        self.game, self.start = self.habits.game, start or self.habits.start
        self.probing = Probing(match, self.game, playings, self.start, horizon)
        self.board = self.probing.board
        super().__init__(match, self.board.still)
        self._refuse_secrets()
        self.walk = Walk(self.habits, min(most * _STEPS_A_WAY, budgets.FORM_STEPS))
        self._worth = match.aim.worth if match.aim else None
        self._steps: dict[Hashable, Way] = {}
        self._trees: dict[Hashable, int] = {}
        self._afters: dict[Hashable, Way] = {}
        self.shifts: set[Shift] = set()
        self.begun: list[tuple[Position, Side]] = []
        """The example from which each step was compiled, for each side that makes it."""

    def way_at(self, at: Position) -> Way:
        """From any position but one within a step by both, with all cycles at their start."""
        cycles = (0,) * self.match.players
        return self.within(at, cycles) if at.part else self.place(at, cycles)

    def way_from(self, place: Station, column: Sequence[int]) -> Way:
        """What happens at a place with the tracks as in `column`, or with any that probe alike."""
        at = self.board.placed(place.at, column)
        self.walk.spend(_STEPS_AN_OPTION)
        if place.stage == "over":
            return self._over(at)
        if at.making is None:
            return self._between(at, place.cycles)
        script = self.game.scripts[at.move]
        if place.stage == "carrying":
            return self._carried(at, place.cycles)
        if script.has_ended(at.making):
            return self._ended(at, place)
        sides = script.sides(at.making, self.game.pair(at))
        if not sides:
            return self._once(
                self._afters, place, lambda: self.place(self.game.skipped(at), place.cycles)
            )
        seen = tuple([self.probing.seen(at, side) for side in sides])
        key = place.cycles, self.probing.lasting(at, sides), seen
        return self._once(self._steps, key, lambda: self._step(at, sides, seen, place.cycles))

    def _step(
        self, at: Position, sides: Sequence[Side], seen: Hashable, cycles: tuple[int, ...]
    ) -> Way:
        assert at.making
        if seen not in self._trees:
            self.begun += [(at, side) for side in sides]
        if len(sides) > 1:
            return self._together(at, cycles)
        begun = at._replace(part=Part(sides[0], is_secret=True))
        if self.game.scripts[at.move].steps[at.making.place].hands_changed:
            return self.within(begun, cycles)

        # Such a step goes the same way whatever else is held, and only leads somewhere else.
        @cache
        def grafted(number: int) -> Way:
            if sealed := self.forms[number].sealed:
                return self._after(at, {sides[0]: sealed[0]}, cycles)
            return self._rebuilt(number, [grafted(way.target) for way in self.forms[number].ways])

        return grafted(self._once(self._trees, seen, lambda: self.secretly(begun).target))

    @staticmethod
    def _once(known: dict[Hashable, T], key: Hashable, work: Callable[[], T]) -> T:
        if (found := known.get(key)) is None:
            found = known[key] = work()
        return found

    def within(self, at: Position, cycles: tuple[int, ...]) -> Way:
        """From any point in a step that one side makes."""
        assert at.part
        side = at.part.side
        sealing = at._replace(part=at.part._replace(is_secret=True))
        return self._part(sealing, lambda end, made: self._after(end, {side: made}, cycles))

    def secretly(self, at: Position) -> Way:
        """From any point in one side's part of a step by both, to where that part is sealed."""
        assert at.part
        seat = self.game.seat(at, at.part.side)

        def leaf(end: Position, made: Made) -> Way:
            return self._form(Form(OVER, sealed=(made, end.seats[seat].hands)))

        return self._part(at, leaf)

    def revealed(self, at: Position, mover: int, other: int, cycles: tuple[int, ...]) -> Way:
        """Once both sides of a step are sealed, at these forms."""
        seats, made = list(at.seats), {}
        for side, form in ((MOVER, mover), (COUNTERPART, other)):
            sealed, seat = self.forms[form].sealed, self.game.seat(at, side)
            assert sealed
            made[side], hands = sealed
            drawn = zip(self.match.rules.hands.values(), hands, at.seats[seat].hands, strict=True)
            for place, (hand, left, before) in enumerate(drawn):
                for holder in range(len(seats)) if hand.shared else [seat]:
                    if left != before:
                        held = seats[holder].hands
                        hands = (*held[:place], left, *held[place + 1 :])
                        seats[holder] = seats[holder]._replace(hands=hands)
        self.walk.spend(_STEPS_AN_OPTION)
        return self._after(at._replace(seats=tuple(seats)), made, cycles)

    def _refuse_secrets(self) -> None:
        match = self.match
        hidden = [hand.label for hand in match.rules.hands.values() if hand.secret]
        if hidden and match.aim and match.has_others and match.others != "help":
            raise budgets.UnsolvedError(
                f"{hidden[0]} stays secret from one move to the next, so best play cannot be "
                "solved."
            )

    def _over(self, at: Position) -> Way:
        aim = self.match.aim
        prize = (
            int(at.endings[0] == aim.ending)
            if aim and aim.ending
            else worth_at(self.game, at, self._worth)
        )
        return self._form(Form(OVER, outcome=Stop(at.endings, prize)))

    def _between(self, at: Position, cycles: tuple[int, ...]) -> Way:
        """Always a form, so that no way on ends two moves, and a loop has a node in it."""
        choice = self.game.node(at)
        is_told = at.endings[0] and not self._worth and self.match.detail != "all"
        if is_told or not isinstance(choice, Choice):
            return self.place(at._replace(turn=0), (), "over")
        seat, moves = choice.seat, list(choice.options())
        if choice.about == "other":
            seats = moves if self.match.leaning(seat) else [following(seat, moves)]
            ways = {self.place(choice.then(other), cycles): other for other in seats}
            return self._decision(Topic(seat, "other", at.move), ways, ways)
        if not (self.match.leaning(seat) and self.match.playing.picks):
            move, made = self.habits.move(at, choice, cycles[seat])
            moves, cycles = [move], (*cycles[:seat], made, *cycles[seat + 1 :])
        named = {self.place(choice.then(move), cycles): move for move in moves}
        known = at.endings if self.match.detail == "all" else ()
        return self._decision(Topic(seat, "move", endings=known), named, named)

    def _ended(self, at: Position, place: Station) -> Way:
        if self.match.earnings and place.stage == "play":
            then, earned = self.place(at, place.cycles, "earned"), gifts(self.match.earnings)
            shifts = earned.by(lambda gift: self.board.shift([(at.turn, dict(gift))]))
            return self._roll((then._replace(shift=one), n) for one, n in shifts.weights.items())
        end = self.game.node(at)
        assert isinstance(end, Moved)
        succeeded = bool(end.result.get("success"))
        tally = MOVED | SUCCEEDED * succeeded
        if end.seat:
            theirs = OTHERS_MOVED | OTHERS_SUCCEEDED * succeeded | end.seat << SEAT_BITS
            tally = theirs if self.match.detail == "all" else 0
        return self.place(end.then, place.cycles)._replace(tally=tally)

    def _after(self, at: Position, made: Mapping[Side, Made], cycles: tuple[int, ...]) -> Way:
        assert at.making
        script, other = self.game.scripts[at.move], self.game.seat(at, COUNTERPART)
        own, theirs = script.changes(made)
        own = combined(own, dict(at.making.carried))
        self.shifts.add(shift := self.board.shift([(at.turn, own), (other, theirs)]))
        held = None
        if script.steps[at.making.place].carries:
            # What a bound cuts off depends on the tracks, so these get a place of their own.
            held, shift = tuple(sorted(own.items())), self.board.shift([(other, theirs)])

        def onward() -> Way:
            then = self.game.stepped(at, made)
            if held is None or then.making is None:
                return self.place(then, cycles)
            making = then.making._replace(carried=held)
            return self.place(then._replace(making=making), cycles, "carrying")

        is_counted = any(key.startswith("change.") for key in script.move.again.names)
        counted = is_counted and tuple([one.changes for one in made.values()])
        puts = tuple(script.refilled(self.game.pair(at), made))
        kept = tuple([(side, one.notes, one.result) for side, one in made.items()])
        key = cycles, self.probing.lasting(at, [*made]), puts, kept, held, counted
        return Way(shift, self._once(self._afters, key, onward).target)

    def _carried(self, at: Position, cycles: tuple[int, ...]) -> Way:
        assert at.making
        rules, changes = self.match.rules, dict(at.making.carried)
        values = zip(rules.tracks.items(), at.seats[at.turn].values, strict=True)
        cuts = (
            (key, value + changes[key] - moved(track, value, changes[key]))
            for (key, track), value in values
            if key in changes
        )
        making = at.making._replace(carried=tuple(cut for cut in cuts if cut[1]))
        shift = self.board.shift([(at.turn, changes)])
        return self.place(at._replace(making=making), cycles)._replace(shift=shift)

    def _part(self, start: Position, leaf: _Leaf) -> Way:
        @cache
        def way(at: Position) -> Way:
            self.walk.spend(_STEPS_AN_OPTION)
            node = self.game.node(at)
            if isinstance(node, Sealed):
                return leaf(at, node.made)
            assert isinstance(node, Chance | Choice) and at.making and node.situation
            step, topic = node.situation.move, Topic(node.seat, "option", at.move, at.making.place)
            is_open = step.has_options or step.reroll or isinstance(node, Choice)
            if not (isinstance(node, Choice) and node.about == "inputs"):
                is_open = is_open and not self.habits.tactics(at, node.seat).is_answered
            if not (is_open and self.match.leaning(node.seat)):
                return self._shared_out(self.walk.onward(at) or {}, way)
            if isinstance(node, Chance):
                if is_only_rolled(node.situation):
                    return self._thrown(at, node, topic, way)
                return self._shared_out(self.walk.fallen(at, node), way)
            if node.about == "option":
                every = [(way(node.then(one)), isinstance(one, Again)) for one in node.options()]
                self.rerolls.update(then for then, is_reroll in every if is_reroll)
                return self._decision(topic, {then for then, _ in every})
            ways = {way(node.then(one)): one for one in self.habits.open_inputs(at, node)[::-1]}
            return self._decision(topic._replace(about="inputs"), [*ways][::-1], ways)

        return way(start)

    def _thrown(
        self, at: Position, chance: Chance, topic: Topic, way: Callable[[Position], Way]
    ) -> Way:
        """The kernels of one roll give its menus, without listing the dice."""

        def key(option: Candidate) -> Way:
            assert isinstance(option.resolution, Resolution)
            return way(chance.settle(option.scope, option.resolution))

        now, reads = chance.situation, self.walk.reads(at)
        if now.move.reroll:
            job = outcomes.choices(now, key, reads)
        else:
            jobs = (job for _, job in outcomes.menu_methods(now, key, reads))
            cheapest: outcomes.Method[Any] = min(jobs, key=lambda job: job.cost)
            job = cheapest.then(lambda menus: [menus])
        self.walk.spend(job.cost)
        throws: dict[int, Way] = {}

        @cache
        def decision(menu: frozenset[Way | general.Again]) -> Way:
            ways = {throws[one.place] if isinstance(one, general.Again) else one for one in menu}
            return self._decision(topic, ways)

        for place, throw in reversed(list(enumerate(job.work()))):
            throws[place] = self._roll((decision(menu), n) for menu, n in throw.weights.items())
        self.rerolls.update(then for place, then in throws.items() if place)
        return throws[0]

    def _together(self, at: Position, cycles: tuple[int, ...]) -> Way:
        assert at.making
        step, hands = self.game.scripts[at.move].steps[at.making.place], self.match.rules.hands
        leanings = [self.match.leaning(self.game.seat(at, side)) for side in (MOVER, COUNTERPART)]
        if any(group.draw and hands[group.draw].shared for group in step.groups):
            return self._from_one_deck(at, cycles, bool(leanings[1]))
        roots = [self.secretly(at._replace(part=Part(side, is_secret=True))) for side in (0, 1)]
        mover, other = (self.secret(root.target) for root in roots)
        if leanings[0] * leanings[1] >= 0 or not (mover.options and other.options):
            first = 0 if leanings[0] and mover.options else 1
            return self._in_the_open(
                at, cycles, roots, None if leanings[0] == leanings[1] else first
            )
        budgets.check_size(max(mover.options, other.options), budgets.SECRET_OPTIONS, "options")
        ways = Numbered[Way]()
        table = [
            tuple([ways.number(self.revealed(at, one, two, cycles)) for two in other.ends])
            for one in mover.ends
        ]
        standoff = Standoff(mover, other, tuple(table))
        if leanings[0] < 0:
            standoff = Standoff(other, mover, tuple(zip(*table, strict=True)))
        return self._form(Form(MIXED, tuple(ways), standoff=standoff))

    def _in_the_open(
        self, at: Position, cycles: tuple[int, ...], roots: list[Way], first: int | None
    ) -> Way:
        """A step by both in which nobody has to outguess anyone. The side that goes `first` decides
        blind. With none, both set their inputs, then both roll, and then both keep."""

        def urgency(side: int, form: Form) -> int:
            if not form.ways:
                return 3
            if first is not None:
                return side != first
            return 1 if form.topic is None else 0 if form.topic.about == "inputs" else 2

        @cache
        def joined(mover: int, other: int) -> Way:
            self.walk.spend(_STEPS_AN_OPTION)
            side, form = min(
                enumerate([self.forms[mover], self.forms[other]]), key=lambda one: urgency(*one)
            )
            if not form.ways:
                return self.revealed(at, mover, other, cycles)
            ways = [
                joined(mover, way.target) if side else joined(way.target, other)
                for way in form.ways
            ]
            return self._rebuilt(other if side else mover, ways)

        return joined(roots[0].target, roots[1].target)

    def _from_one_deck(self, at: Position, cycles: tuple[int, ...], is_free: bool) -> Way:
        """The second side draws from what the first has left, and must not gain by seeing that."""

        def leaf(one: Position, mine: Made) -> Way:
            def done(end: Position, theirs: Made) -> Way:
                return self._after(end, {MOVER: mine, COUNTERPART: theirs}, cycles)

            return self._part(one._replace(part=Part(COUNTERPART, is_secret=True)), done)

        assert at.making
        step = self.game.scripts[at.move].steps[at.making.place]
        if is_free and (step.has_options or step.reroll or any(i.chosen for i in step.inputs)):
            raise budgets.UnsolvedError(
                "Both draw from one deck in secret, so best play cannot be solved."
            )
        return self._part(at._replace(part=Part(MOVER, is_secret=True)), leaf)

    def _shared_out(
        self, chances: Mapping[Position, Fraction], way: Callable[[Position], Way]
    ) -> Way:
        whole = lcm(*(chance.denominator for chance in chances.values()))
        return self._roll((way(at), int(chance * whole)) for at, chance in chances.items())
