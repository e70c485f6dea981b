"""What happens next, in a shape that holds wherever the tracks stand.

A place is a position without its tracks. A form is a roll or a decision, whose ways on shift the
tracks and lead to other forms or places. Equal forms are one, however they came about.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from math import gcd
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.general.board import Shift
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.steps.mixing import Fork, Secret, Standoff
from splitdice.engine.steps.holdings import Hands, Holding
from splitdice.engine.steps.nodes import Position
from splitdice.engine.steps.script import Made

T = TypeVar("T", bound=Hashable)

OVER, ROLL, HIGH, LOW, MIXED = range(5)
"""The kinds of form. `HIGH` and `LOW` are decisions for the highest value and for the lowest."""
MOVED, SUCCEEDED = 1, 2
"""The bits of a way's `tally`, where it ends one of the first seat's moves."""
OTHERS_MOVED, OTHERS_SUCCEEDED, SEAT_BITS = 4, 8, 4
"""The same for another seat's, whose number is in the bits above."""
FORM_BITS = 21
FORM_MASK = (1 << FORM_BITS) - 1
Stage: TypeAlias = Literal["play", "carrying", "earned", "over"]


class Way(NamedTuple):
    shift: Shift
    target: int
    """A form's number, or the complement (`~`) of a place's."""
    tally: int = 0


class Topic(NamedTuple):
    """Whose decision a form is, and of what."""

    seat: int
    about: str
    move: str = ""
    step: int = 0
    endings: tuple[str | None, ...] = ()
    """Between moves, those reached so far, if everything of everyone's is told apart."""


class Stop(NamedTuple):
    endings: tuple[str | None, ...]
    """Empty where a track has run on past the horizon."""
    prize: int = 0


class Form(NamedTuple):
    kind: int
    ways: tuple[Way, ...] = ()
    weights: tuple[int, ...] = ()
    topic: Topic | None = None
    outcome: Stop | None = None
    sealed: tuple[Made, Hands] | None = None
    """Where one side of a secret step is done: what it made, and what it then holds."""
    standoff: Standoff | None = None

    @property
    def chances(self) -> list[float]:
        """Those of a roll's ways. Any other form's are 0."""
        whole = sum(self.weights)
        return [n / whole for n in self.weights] or [0] * len(self.ways)


class Station(NamedTuple):
    at: Position
    cycles: tuple[int, ...]
    """How far round its cycle of moves each seat is."""
    stage: Stage = "play"

    @property
    def site(self) -> Hashable:
        """All that its probes depend on."""
        at = self.at
        return self.stage, at.turn, at.move, at.other, at.making and at.making.place, at.endings


class Numbered(list[T], Generic[T]):
    """Distinct things, in the order that they were met."""

    def __init__(self) -> None:
        self._numbers: dict[T, int] = {}

    def number(self, one: T) -> int:
        if (number := self._numbers.setdefault(one, len(self))) == len(self):
            self.append(one)
        return number


class Forms:
    def __init__(self, match: Match, still: Shift) -> None:
        self.match, self._still = match, still
        self.forms, self.places = Numbered[Form](), Numbered[Station]()
        self.words: dict[int, Mapping[Way, Any]] = {}
        """For a decision among moves, seats or inputs, an answer that takes each way."""
        self.rerolls: set[Way] = set()
        self.beyond = self.forms.number(Form(OVER, outcome=Stop(())))

    def place(self, at: Position, cycles: tuple[int, ...], stage: Stage = "play") -> Way:
        blank = tuple([Holding((), holding.hands) for holding in at.seats])
        number = self.places.number(Station(Position(blank, *at[1:]), cycles, stage))
        return Way(self._still, ~number)

    def secret(self, root: int) -> Secret:
        order = Numbered[int]()

        @cache
        def visit(form: int) -> None:
            for way in self.forms[form].ways:
                visit(way.target)
            order.number(form)

        visit(root)
        forms = sorted(order, key=lambda form: bool(self.forms[form].ways))
        places = {form: place for place, form in enumerate(forms)}
        forks = (
            Fork(tuple(places[way.target] for way in one.ways), one.weights)
            for one in map(self.forms.__getitem__, forms)
            if one.ways
        )
        return Secret(tuple(forms), tuple(forks))

    def _roll(self, weighted: Iterable[tuple[Way, int]]) -> Way:
        weights = Counter[Way]()
        for way, weight in weighted:
            weights[way] += weight
        ways, common = sorted(weights), gcd(*weights.values())
        if len(ways) == 1:
            return ways[0]
        return self._form(Form(ROLL, tuple(ways), tuple([weights[way] // common for way in ways])))

    def _decision(
        self, topic: Topic, ways: Iterable[Way], words: Mapping[Way, Any] | None = None
    ) -> Way:
        """Ties go to the earlier way, which is the earlier answer where they have words."""
        listed = tuple(ways) if words else tuple(sorted(ways))
        if len(listed) == 1 and topic.about != "move":
            return listed[0]
        kind = LOW if self.match.leaning(topic.seat) < 0 else HIGH
        found = self._form(Form(kind, listed, topic=topic))
        if words:
            self.words.setdefault(found.target, words)
        return found

    def _rebuilt(self, number: int, ways: Sequence[Way]) -> Way:
        """The same roll or decision, with other ways on."""
        form = self.forms[number]
        if form.topic is None:
            return self._roll(zip(ways, form.weights, strict=True))
        pairs, words = list(zip(ways, form.ways, strict=True)), self.words.get(number)
        self.rerolls.update(new for new, old in pairs if old in self.rerolls)
        said = words and {new: words[old] for new, old in reversed(pairs)}
        return self._decision(form.topic, dict.fromkeys(ways), said)

    def _form(self, form: Form) -> Way:
        budgets.check_size(len(self.forms) + 1, 1 << FORM_BITS, "different rolls and decisions")
        return Way(self._still, self.forms.number(form))
