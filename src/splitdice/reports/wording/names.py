"""What things are called at one step of a move. "You" is always whoever began the move."""

from dataclasses import dataclass
from typing import NamedTuple

from splitdice.dice.faces import Face
from splitdice.mechanics.tracking import track_label
from splitdice.rulebook.expressions.tree import Expr
from splitdice.rulebook.moves import OTHER, Input, Move, title_of
from splitdice.rulebook.rules import Rules
from splitdice.text import listed

_NAMES = {"rerolls": "the number of rerolls made", "hits": "the number of hits"}


class Earlier(NamedTuple):
    """Something that an earlier step came to, as that step itself would name it."""

    step: Move
    expr: Expr
    whose: str

    def placed(self, words: str) -> str:
        owned = self.whose + words.removeprefix("the ") if self.whose else words
        return f"{owned} in {self.step.title}"


@dataclass(frozen=True)
class Names:
    rules: Rules
    move: Move
    place: int | None = None
    """That of the step, if it is one of several."""
    on_the_table: bool = False
    """Whether nothing has been kept yet."""
    changed: frozenset[str] = frozenset()
    """The keys that the reader has already changed. Changes are told in turn, but made together."""

    @property
    def step(self) -> Move:
        return self.move if self.place is None else self.move.steps[self.place]

    @property
    def read_later(self) -> set[str]:
        """The step's own keys that the rest of its move reads."""
        home = f"step.{self.step.name}."
        keys = (key.removeprefix(OTHER) for one in self.move.expressions() for key in one.names)
        return {key.removeprefix(home) for key in keys if key.startswith(home)}

    @property
    def maker(self) -> str:
        return "they" if self.step.by in ("other", "gm") else "you"

    @property
    def kept(self) -> str:
        return "kept " if drops_dice(self.step) and not self.on_the_table else ""

    def dice(self, expr: Expr, one: bool = False) -> str:
        """A mention of groups with no article, such as `kept red dice`."""
        groups = [group for group in self.step.groups if group.name in expr.value]
        every = len(groups) == len(self.step.groups)
        kinds = "" if every else f"{listed(expr.value, 'or' if one else 'and')} "
        nouns = ("cards", "card") if groups and all(g.draw for g in groups) else ("dice", "die")
        noun = kinds + nouns[one]
        return f"{noun} not kept" if expr.op == "left" else f"{self.kept}{noun}"

    def track(self, name: str) -> str:
        """By its key among changes."""
        own = name if name in self.rules.tracks else name.removeprefix(OTHER)
        whose = "" if self.rules.tracks[own].shared else self._whose(is_theirs=own != name)
        return whose + track_label(self.rules, own)

    def hand(self, name: str) -> str:
        own = name.removeprefix(OTHER)
        whose = "" if self.rules.hands[own].shared else self._whose(is_theirs=own != name)
        return whose + hand_label(self.rules, own)

    def input(self, key: str) -> Input | None:
        """The one that a key such as `input.stat` or `picked.stat` is of."""
        kind, _, name = key.partition(".")
        found = (one for one in self.step.inputs if one.name == name)
        return next(found, None) if kind in ("input", "picked") else None

    def name(self, key: str) -> str:
        side = OTHER if key.startswith(OTHER) else ""
        kind, _, name = key.removeprefix(side).partition(".")
        if kind in ("track", "hand"):
            label = self.track(side + name) if kind == "track" else self.hand(side + name)
            before = "the roll" if self.step.is_one_roll else "these changes"
            return f"{label} (as it was before {before})" if key in self.changed else label
        if one := self.input(key):
            tracks = (track_label(self.rules, track) for track in self.rules.tracks)
            return f"the {one.label} chosen" if one.label in tracks else one.label
        match kind:
            case "change":
                return f"the change to {self.track(name)}"
            case "slot":
                return f"the die on {name}"
            case "let":
                return title_of(name)
        return _NAMES.get(key, f"the {key}")

    def earlier(self, expr: Expr) -> Earlier | None:
        if expr.op == "together":
            one, other = map(self.earlier, expr.args)
            if not (one and other and one.expr.op == other.expr.op != "name"):
                return None
            groups = (*one.expr.value, *other.expr.value)
            is_one_mention = one._replace(expr=other.expr) == other
            if not is_one_mention or len(set(groups)) < len(groups):
                return None
            return one._replace(expr=Expr(one.expr.op, (), groups, "dice"))
        if expr.op != "name" or not expr.value.removeprefix(OTHER).startswith("step."):
            return None
        _, name, key = expr.value.removeprefix(OTHER).split(".", 2)
        step = next(one for one in self.move.steps if one.name == name)
        part, _, group = key.partition(".")
        op, value = (part, (group,)) if part in ("kept", "left") else ("name", key)
        whose = self._whose(is_theirs=expr.value.startswith(OTHER)) if step.by == "both" else ""
        return Earlier(step, Expr(op, (), value, expr.type), whose)

    def _whose(self, *, is_theirs: bool) -> str:
        if self.step.by == "other":
            return "your " if is_theirs else "their "
        return "the other player's " if is_theirs else ""


def drops_dice(step: Move) -> bool:
    """Whether a keep can leave any dice."""
    counts = [None if group.take else group.count.fixed for group in step.groups]
    size = -1 if None in counts else sum(filter(None, counts))
    return step.keep is not None and step.keep.fixed != size


def hand_label(rules: Rules, name: str) -> str:
    hand = rules.hands[name]
    is_one_of_several = sum(one.label == hand.label for one in rules.hands.values()) > 1
    return f"{hand.label} ({hand.colour or name})" if is_one_of_several else hand.label


def face_words(face: int) -> str:
    """A face, with whatever it counts for that its label does not say."""
    if not isinstance(face, Face):
        return str(face)
    if face == Face.of(face.value, "", dict(face.symbols)):
        return face.label
    symbols = [f"{count} {symbol}" for symbol, count in face.symbols]
    return f"{face.label} ({', '.join([f'worth {face.value}', *symbols])})"
