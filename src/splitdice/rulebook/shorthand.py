"""Dice notation as a move: `4d6kh3` on its own, or in place of another move's dice.

A die that is rerolled or explodes becomes one die with uneven faces. So does any part of the sum
that does more than add up dice, such as `8d10>=7` or `(1d8+2)*2`.
"""

from collections.abc import Iterable, Iterator
from functools import reduce

from msgspec.structs import replace

from splitdice.dice.notation.grammar import read_formula
from splitdice.dice.notation.odds import Weights, die_weights, notes_of, part_weights
from splitdice.dice.notation.tree import Counting, Formula, Node, Operation, Term, terms_in
from splitdice.dice.pool import Group, numbered
from splitdice.errors import UnreadableError
from splitdice.rulebook.expressions.tree import Expr, call, constant, kept
from splitdice.rulebook.moves import Amounts, DiceGroup, Move
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import FORMAT
from splitdice.text import listed, quoted, whole_number

_BARE = Move(
    name="roll", groups=(DiceGroup("plain", constant(0)),), total=call("sum", kept("plain"))
)


def notation_rules(text: str) -> Rules:
    """A game of nothing but this roll."""
    move, title = _rolling(_BARE, read_formula(text)), " ".join(text.split())
    return Rules(format=FORMAT, title=title, id=title, source="", values={}, moves={"roll": move})


def with_pool(move: Move, pool: str | None = None, keep: int | None = None) -> Move:
    """The move with other dice, or another keep. One that keeps half of its dice for hits still
    does. Its `all` becomes the new dice, and a group that they lack is empty."""
    counts = [group.count.fixed for group in move.groups]
    size = None if None in counts else sum(filter(None, counts))
    keeps_half = bool(move.hit and size and move.keep == constant((size + 1) // 2))
    if pool is not None:
        sides = {group.sides.fixed for group in move.groups}
        written = pool if whole_number(pool) is None else f"{pool} dice"
        formula = read_formula(written, sides.pop() or 6 if len(sides) == 1 else 6)
        if not (size := formula.pool.size):
            raise UnreadableError(f"There are no dice in {quoted(pool)}. Write some, as in 2d6+1.")
        move = _rolling(move, formula)
        if keep is None and keeps_half and not _says_what_counts(formula):
            keep = (size + 1) // 2
    if move.formula and move.formula.repeats > 1:
        raise UnreadableError(
            f"{quoted(move.formula.text)} is several rolls, and a pool or a keep is for one."
        )
    if keep is None:
        return move
    if move.formula and _says_what_counts(move.formula):
        raise UnreadableError(
            f"{quoted(move.formula.text)} says what to keep. Leave out the other keep."
        )
    if keep < 1 or (size is not None and keep > size):
        raise UnreadableError(
            f"{keep:,} cannot be kept. Keep at least one, and no more than you roll."
        )
    return replace(move, keep=constant(keep))


def typed_pool(move: Move) -> str:
    """The notation of a move's dice, if it says more than the dice themselves do."""
    if move.formula is None:
        return ""
    is_plain = all(
        sign > 0
        and isinstance(part, Term)
        and part.shows_its_face
        and part.die not in ("d66", "d666")
        and (part.counting == Counting() or _chosen(move.formula))
        for sign, part in _summands(move.formula.root)
    )
    return "" if is_plain else move.formula.text


def notes_on(move: Move) -> Iterator[str]:
    """How a move's notation was read, and what its odds leave out."""
    if (formula := move.formula) is None:
        return
    yield from notes_of(formula)
    if (move.keep or move.hit) and any(t.exploding and not t.compounds for t in formula.terms):
        yield "An explosion adds to its die here, as with !!, and is not a die of its own."


def check_dice_show(move: Move, questions: Iterable[Expr]) -> None:
    """Refuse to read single dice where some of them have become one."""
    if move.formula and _has_merged(move.formula) and any(map(_reads_faces, questions)):
        raise UnreadableError(_only_a_total(move.formula))


def _only_a_total(formula: Formula) -> str:
    return (
        f"{quoted(formula.text)} gives only a total, and this reads the dice one by one. "
        "Use dice that are just added up, such as 8d10."
    )


def _reads_faces(expr: Expr) -> bool:
    is_sum = expr.op == "sum" and expr.args[0].op == "kept"
    return not is_sum and (expr.type == "dice" or any(map(_reads_faces, expr.args)))


def _summands(node: Node, sign: int = 1) -> Iterator[tuple[int, Node]]:
    if isinstance(node, Operation) and node.op in ("+", "-"):
        yield from _summands(node.parts[0], sign)
        yield from _summands(node.parts[1], sign if node.op == "+" else -sign)
    else:
        yield sign, node


def _adds_dice(part: Node) -> bool:
    """Whether it is the sum of a fixed number of dice, or of some of them by rank."""
    if not isinstance(part, Term) or part.counting != Counting(part.counting.trims):
        return False
    each_throw_tells = part.counting.trims or (part.least, part.most) != (None, None)
    return part.compounds or not (part.exploding and each_throw_tells)


def _has_merged(formula: Formula) -> bool:
    parts = (part for _, part in _summands(formula.root))
    return not all(isinstance(part, int) or _adds_dice(part) for part in parts)


def _says_what_counts(formula: Formula) -> bool:
    return _has_merged(formula) or any(term.counting.trims for term in formula.terms)


def _chosen(formula: Formula) -> int | None:
    """How many dice the player keeps, if a move can leave that to them."""
    if not formula.keep:
        return None
    term = formula.terms[0]
    fits = len(term.counting.trims) == 1 and _adds_dice(term)
    return formula.keep if fits and (1, term) in _summands(formula.root) else None


def _dice(formula: Formula, part: Node) -> tuple[list[DiceGroup], Expr]:
    """The groups of one part of the sum, and those of their dice that count."""
    own = formula.groups[next(terms_in(part)).place]
    if not (isinstance(part, Term) and _adds_dice(part)):
        name = f"{own[0].name}-total" if own[0].colour else own[0].name
        return [_group(Group(name, 1, ()), part_weights(part))], kept(name)
    dice = kept(*(group.name for group in own))
    ranks = range(part.size) if _chosen(formula) else part.counting.ranks(part.size)
    if ranks.start:
        dice = call("highest", dice, part.size - ranks.start)
    if ranks.stop < part.size:
        dice = call("lowest", dice, len(ranks))
    return [_group(group, die_weights(part)) for group in own], dice


def _group(group: Group, weights: Weights) -> DiceGroup:
    ways = () if set(weights.values()) == {1} else tuple(weights.values())
    is_usual = not ways and tuple(weights) == numbered(len(weights))
    return DiceGroup(
        group.name,
        constant(group.count),
        constant(len(weights)),
        () if is_usual else tuple(map(constant, weights)),
        colour=group.colour,
        letter=group.letter,
        ways=ways,
    )


def _rolling(move: Move, formula: Formula) -> Move:
    groups, bonus = list[DiceGroup](), 0
    counted: dict[int, list[Expr]] = {1: [], -1: []}
    for sign, part in _summands(formula.root):
        if isinstance(part, int):
            bonus += sign * part
        else:
            own, dice = _dice(formula, part)
            groups += own
            counted[sign].append(dice)
    reads_faces = any(map(_reads_faces, move.reading_expressions()))
    if _has_merged(formula) and (reads_faces or move.hit or move.slots or move.reroll):
        raise UnreadableError(_only_a_total(formula))
    every = reduce(lambda one, other: call("together", one, other), counted[1] or [kept()])
    old, names = tuple(sorted(group.name for group in move.groups)), [g.name for g in groups]

    def renamed(leaf: Expr) -> Expr:
        if leaf.op not in ("kept", "left") or leaf.value != old:
            return leaf
        return every if leaf.op == "kept" else replace(leaf, value=tuple(sorted(names)))

    def redone(expr: Expr | None) -> Expr | None:
        return expr and expr.rewritten(renamed)

    def amounts(way: Amounts) -> Amounts:
        return tuple((track, amount.rewritten(renamed)) for track, amount in way)

    held = [group for group, _ in move.reroll.hold if group not in names] if move.reroll else []
    if held:
        raise UnreadableError(f"The reroll holds {listed(held)} dice, which that pool lacks.")
    total = call("+", move.total.rewritten(renamed), bonus)
    for dice in counted[-1]:
        total = call("-", total, call("sum", dice))
    chosen = _chosen(formula)
    return replace(
        move,
        formula=formula,
        groups=tuple(groups) or move.groups,
        keep=constant(chosen) if chosen else None if _says_what_counts(formula) else move.keep,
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
