"""Dice notation as a move: `4d6kh3` on its own, or in place of another move's dice."""

from collections import Counter
from functools import reduce
from string import ascii_lowercase

from msgspec.structs import replace

from splitdice.dice.die import LETTERS
from splitdice.dice.notation import Notation, Term, read_notation
from splitdice.dice.pool import numbered
from splitdice.errors import UnreadableError
from splitdice.rulebook.expressions.tree import Expr, call, constant, kept
from splitdice.rulebook.moves import Amounts, DiceGroup, Move
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import FORMAT
from splitdice.text import listed, quoted

_BARE = Move(
    name="roll", groups=(DiceGroup("plain", constant(1)),), total=call("sum", kept("plain"))
)


def notation_rules(text: str) -> Rules:
    """A game of nothing but this roll."""
    move, title = with_pool(_BARE, text), " ".join(text.split())
    return Rules(format=FORMAT, title=title, id=title, source="", values={}, moves={"roll": move})


def with_pool(move: Move, pool: str | None = None, keep: int | None = None) -> Move:
    """The move with other dice, or another keep. One that keeps half of its dice for hits still
    does. Its `all` becomes the new dice, and a group that they lack is empty."""
    counts = [group.count.fixed for group in move.groups]
    size = None if None in counts else sum(filter(None, counts))
    keeps_half = bool(move.hit and size and move.keep == constant((size + 1) // 2))
    if pool is not None:
        sides = {group.sides.fixed for group in move.groups}
        notation = read_notation(pool, sides.pop() or 6 if len(sides) == 1 else 6)
        move, size = _rolling(move, notation), notation.size
        if notation.keep or notation.drops_dice:
            if keep is not None:
                raise UnreadableError(
                    f"{quoted(pool)} says what to keep. Leave out the other keep."
                )
            return replace(move, keep=constant(notation.keep) if notation.keep else None)
        if keep is None and keeps_half:
            keep = (size + 1) // 2
    if keep is None:
        return move
    if keep < 1 or (size is not None and keep > size):
        raise UnreadableError(
            f"{keep:,} cannot be kept. Keep at least one, and no more than you roll."
        )
    return replace(move, keep=constant(keep))


def _rolling(move: Move, notation: Notation) -> Move:
    terms = _named(notation.terms)
    added = [_counted(name, term) for name, term in terms.items() if term.sign > 0]
    every = reduce(lambda one, other: call("together", one, other), added or [kept()])
    old = tuple(sorted(group.name for group in move.groups))

    def renamed(leaf: Expr) -> Expr:
        if leaf.op not in ("kept", "left") or leaf.value != old:
            return leaf
        return every if leaf.op == "kept" else replace(leaf, value=tuple(sorted(terms)))

    def redone(expr: Expr | None) -> Expr | None:
        return expr and expr.rewritten(renamed)

    def amounts(way: Amounts) -> Amounts:
        return tuple((track, amount.rewritten(renamed)) for track, amount in way)

    held = [group for group, _ in move.reroll.hold if group not in terms] if move.reroll else []
    if held:
        raise UnreadableError(f"The reroll holds {listed(held)} dice, which that pool lacks.")
    total = call("+", move.total.rewritten(renamed), notation.bonus)
    for name, term in terms.items():
        if term.sign < 0:
            total = call("-", total, call("sum", _counted(name, term)))
    return replace(
        move,
        groups=tuple(_group(name, term) for name, term in terms.items()),
        reroll=move.reroll and replace(move.reroll, test=redone(move.reroll.test)),
        lets=amounts(move.lets),
        total=total,
        bands=tuple(
            replace(band, low=redone(band.low), high=redone(band.high), test=redone(band.test))
            for band in move.bands
        ),
        effects=tuple(
            replace(effect, test=redone(effect.test), ways=tuple(map(amounts, effect.ways)))
            for effect in move.effects
        ),
    )


def _named(terms: tuple[Term, ...]) -> dict[str, Term]:
    """Each term under its group's name: its colour, `plain`, or its size where sizes are mixed."""
    uncoloured = sum(not term.colour for term in terms)
    seen: Counter[str] = Counter()
    named = {}
    for term in terms:
        size = f"d{len(term.faces)}" if term.faces == numbered(len(term.faces)) else "df"
        name = term.colour or ("plain" if uncoloured == 1 else size)
        named[name + (ascii_lowercase[seen[name]] if seen[name] else "")] = term
        seen[name] += 1
    return named


def _counted(name: str, term: Term) -> Expr:
    if term.highest:
        return call("highest", kept(name), term.highest)
    return call("lowest", kept(name), term.lowest) if term.lowest else kept(name)


def _group(name: str, term: Term) -> DiceGroup:
    own = () if term.faces == numbered(len(term.faces)) else tuple(map(constant, term.faces))
    sides, letter = constant(len(term.faces)), LETTERS.get(name, "")
    return DiceGroup(name, constant(term.dice), sides, own, colour=term.colour, letter=letter)
