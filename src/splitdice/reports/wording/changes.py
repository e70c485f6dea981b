"""Effects in words. They are made together, so they are told in a way that is right in turn too."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from splitdice.reports.wording.expressions import KEPT, Phrases, terms_of
from splitdice.rulebook.expressions.tree import NO_DICE, ZERO, Expr, call, name
from splitdice.rulebook.moves import OTHER, Amounts, Effect, Move


class Rate(NamedTuple):
    """An amount that is so much for each of something, such as a `red die`."""

    each: int
    unit: str


class _Change(NamedTuple):
    key: str
    """That of its track or hand, as expressions read it."""
    target: str
    amount: Expr


def effect_test(words: Phrases, effect: Effect) -> str:
    tests = [f"{words.maker} keep {KEPT[effect.lean]}"] if effect.lean else []
    if effect.test.fixed == 0:
        return "never"
    if effect.test.fixed is None:
        tests.append(_on_reaching(words, effect).test(effect.test))
    return f"if {' and '.join(tests)}" if tests else "always"


def effect_changes(words: Phrases, effect: Effect) -> str:
    """What an effect does to tracks and hands, or nothing if it only tells a story."""
    words = _on_reaching(words, effect)
    told = (", ".join(_in_turn(words, _changes(words, way, effect.puts))) for way in effect.ways)
    ways = list(dict.fromkeys(told))
    if len(ways) == 1:
        return ways[0]
    whose = "your" if words.maker == "you" else "their"
    return f"{whose} choice: {'; or '.join(way or 'no change' for way in ways)}"


def once_paid(words: Phrases) -> Phrases:
    """The words for a reader who has paid the step's cost."""
    costs = (_changes(words, one.ways[0], ()) for one in words.step.effects if one.is_cost)
    return replace(words, changed=frozenset(change.key for paid in costs for change in paid))


def rate_of(move: Move, amount: Expr) -> Rate | None:
    """The amount as so much for each kept die, pip or hit of one group, if it is that."""
    if amount.op == "negative" and (rate := rate_of(move, amount.args[0])):
        return Rate(-rate.each, rate.unit)
    if amount.op == "*":
        for times, other in (amount.args, amount.args[::-1]):
            if times.fixed is not None and (rate := rate_of(move, other)):
                return Rate(times.fixed * rate.each, rate.unit)
    if amount.op not in ("sum", "count") or amount.args[0].op != "kept":
        return None
    dice, *faces = amount.args
    groups = [group for group in move.groups if group.name in dice.value]
    if len(groups) != 1:
        return None
    if faces:
        hits = faces == [move.hit, groups[0].sides]
        return Rate(1, f"{groups[0].name} hit") if hits else None
    return Rate(1, f"{groups[0].name} {'pip' if amount.op == 'sum' else 'die'}")


def _on_reaching(words: Phrases, effect: Effect) -> Phrases:
    """The words for a reader who has made the effects above, and those of the scoring table."""
    effects = sorted(words.step.effects, key=lambda one: not one.is_cost)
    place = next(n for n, one in enumerate(effects) if one is effect)
    changed = {
        change.key
        for n, one in enumerate(effects)
        if n != place and not _exclude_each_other(one, effect)
        for way in one.ways
        for change in _changes(words, way, one.puts)
        if n < place or (not effect.is_cost and (one.lean or rate_of(words.step, change.amount)))
    }
    return replace(words, changed=frozenset(changed))


def _exclude_each_other(one: Effect, other: Effect) -> bool:
    if one.lean and other.lean:
        return one.lean != other.lean
    tests = one.test, other.test
    if any(a.op == "not" and a.args[0] == b for a, b in (tests, tests[::-1])):
        return True
    if not all(
        t.op in ("==", "!=", "<", "<=", ">", ">=") and t.args[1].op == "constant" for t in tests
    ):
        return False
    ends = [test.args[1].value for test in tests]
    are_words = any(test.args[1].type == "word" for test in tests)
    near = [*ends, "+"] if are_words else [end + n for end in ends for n in (-1, 0, 1)]
    return one.test.args[0] == other.test.args[0] and not any(
        all(call(test.op, value, test.args[1]).value for test in tests) for value in near
    )


def _changes(words: Phrases, way: Amounts, puts: Amounts) -> list[_Change]:
    def key(kind: str, target: str) -> str:
        own = target if target in words.rules.tracks else target.removeprefix(OTHER)
        return f"{target.removesuffix(own)}{kind}.{own}"

    return [
        *(_Change(key("track", track), track, amount) for track, amount in way if amount != ZERO),
        *(_Change(key("hand", hand), hand, dice) for hand, dice in puts),
    ]


def _in_turn(words: Phrases, changes: list[_Change]) -> Iterator[str]:
    """Where it can be, a track is read before it is changed."""
    is_alone = len(changes) == 1
    while changes:
        unread = (
            n
            for n, one in enumerate(changes)
            if not any(one.key in other.amount.names for other in changes if other is not one)
        )
        change = changes.pop(next(unread, 0))
        told = _put(words, change) if change.amount.type == "dice" else _added(words, change)
        is_conditional = change.amount.op == "if" or words.is_a_test(change.amount)
        yield f"({told})" if is_conditional and not is_alone else told
        words = replace(words, changed=words.changed | {change.key})


def _put(words: Phrases, change: _Change) -> str:
    hand, dice = words.hand(change.target), change.amount
    if dice == NO_DICE:
        return f"empty {hand}"
    if dice.op in ("together", "without") and dice.args[0].value == change.key not in words.changed:
        those = words.term(dice.args[1])
        return f"put {those} in {hand}" if dice.op == "together" else f"take {those} out of {hand}"
    return f"replace all in {hand} with {words.term(dice)}"


def _added(words: Phrases, change: _Change) -> str:
    label, amount = words.track(change.target), change.amount
    if amount.fixed is not None:
        is_owned = label.startswith(("your ", "their ", "the other player's "))
        return f"{amount.fixed:+} {'to ' if is_owned else ''}{label}"
    if words.is_a_test(amount):
        amount = call("if", amount, 1, 0)
    if amount.op == "if" and all(way.op != "if" for way in amount.args[1:]):
        test, yes, no = amount.args
        holds = yes != ZERO
        first, second = (
            _added(words, change._replace(amount=way))
            for way in ((yes, no) if holds else (no, yes))
        )
        told = f"{first} if {words.test(test, holds=holds)}"
        return told if ZERO in (yes, no) else f"{told}, or else {second}"
    own = name(change.key)
    if terms_of(amount)[own] == -1 and change.key not in words.changed:
        return f"set {label} to {words.value(call('+', amount, own))}"
    if (rate := rate_of(words.step, amount)) and not rate.unit.endswith("pip"):
        return f"{rate.each:+} {label} for each {'kept ' if words.step.keep else ''}{rate.unit}"
    if amount.op == "negative":
        return f"take {words.term(amount.args[0])} from {label}"
    if amount.op == "pick":
        return f"the change to {label} is {words.value(amount)}"
    return f"add {words.term(amount)} to {label}"
