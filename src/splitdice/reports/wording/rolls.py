"""One step's inputs, dice and total, and the span of a band, as sentences."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from splitdice import limits
from splitdice.reports.wording.changes import effect_changes, once_paid
from splitdice.reports.wording.expressions import Phrases
from splitdice.reports.wording.names import drops_dice
from splitdice.rulebook.expressions.tree import ONE, ZERO, Expr, call, kept
from splitdice.rulebook.moves import Band, DiceGroup, Input, Move, Reroll, Word, title_of
from splitdice.text import counted, listed


def roll_steps(words: Phrases, told: Container[str] = ()) -> Iterator[str]:
    """What its maker does, from the inputs as far as the total. Some inputs may be `told`."""
    step = words.step
    asked = (one for one in step.inputs if not (one.hidden or one.name in told))
    yield from (_order(words, _input_step(words, one)) for one in asked)
    costs = (effect_changes(words, effect) for effect in step.effects if effect.is_cost)
    yield from (f"{capital(cost)}." for cost in costs if cost)
    words = once_paid(words)
    if step.groups:
        yield " ".join(_pool_step(words))
    if step.reroll:
        yield _reroll_step(replace(words, on_the_table=True), step.reroll)
    if step.keep and step.divides:
        size = words.term(step.keep)
        yield _order(words, f"divide them in two. A part of {size} counts as kept.")
    elif step.keep and drops_dice(step):
        fixed = step.keep.fixed is not None
        yield _order(words, f"keep {'any' if fixed else 'this many:'} {words.value(step.keep)}.")
    if len(step.slots) == 1:
        yield _order(words, f"put a die on {step.slots[0]}.")
    elif step.slots:
        yield _order(words, f"put a different die on each of {listed(step.slots)}.")
    for name, expr in step.lets:
        yield f"{title_of(name)} is {words.value(expr)}."
    if step.hit:
        yield f"Each {'kept ' if step.keep else ''}die of {words.term(step.hit)} or more is a hit."
    if _has_a_total(words):
        yield f"The total is {words.value(step.total)}."


def band_test(words: Phrases, band: Band) -> str:
    """When a band fits, such as `4 to 6`, `8 or more` or `2 of the dice match`."""
    move = words.step
    low, high = band.low, band.high
    if low is None and high is not None and high.fixed is not None:
        low = _left_by_earlier_bands(move, band, high.fixed)
    elif low is None and high is None and band.test is None:
        low = _left_by_earlier_bands(move, band, limits.RESULT)
    if low and high:
        span = words.value(low) if low == high else f"{words.value(low)} to {words.value(high)}"
    elif low:
        span = f"{words.value(low)} or more"
    elif high and high.fixed is None:
        ways = f"up to {words.value(high)}", f"below {words.value(call('+', high, 1))}"
        span = min(ways, key=len)
    else:
        span = f"up to {words.value(high)}" if high else ""
    test = f"if {words.test(band.test)}" if band.test else ""
    return ", ".join(filter(None, (span, test))) or (
        "any" if band == move.bands[0] else "otherwise"
    )


def pool_words(move: Move) -> str:
    """The dice that are rolled, such as `2 light dice and 1 dark d8`."""
    groups = [group for group in move.groups if group.count != ZERO and not group.draw]
    kinds = {_kind(group, plural=True) for group in groups}
    if len(kinds) == 1 and len(groups) > 1 and all(group.count.fixed for group in groups):
        counts = listed(f"{group.count.fixed} {group.name}" for group in groups)
        return f"{counts} {_kind(groups[-1], plural=groups[-1].count != ONE)}"
    return listed(_group_words(group, alone=len(groups) == 1) for group in groups)


def repeated(things: Iterable[str]) -> str:
    """
    >>> repeated(["Crow", "Crow", "Well"])
    'Crow twice and Well'
    """
    often = {1: "", 2: " twice"}
    return listed(one + often.get(n, f" {n} times") for one, n in Counter(things).items())


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _order(words: Phrases, clause: str) -> str:
    return capital(clause) if words.maker == "you" else f"They {clause}"


def _has_a_total(words: Phrases) -> bool:
    """Whether it is worth a sentence."""
    step = words.step
    if step.total != call("sum", kept(*(group.name for group in step.groups))):
        return True
    if step.hit or not step.groups:
        return False
    read = words.read_later.union(*(expr.names for expr in step.expressions()))
    is_last = (step,) == words.move.steps[-1:]
    return step.is_one_roll or "total" in read or is_last or bool(step.bands or step.lookup)


def _pool_step(words: Phrases) -> Iterator[str]:
    step = words.step
    for group in step.groups:
        role = f", as the {group.name} {'cards' if group.draw else 'dice'}"
        role = role if len(step.groups) > 1 else ""
        if group.take:
            yield _order(words, f"use {words.term(group.take)}{role}, without rolling them.")
        if group.draw:
            count, deck = words.term(group.count), words.hand(group.draw)
            yield _order(words, f"draw {count} from {deck} at random{role}.")
    if pool := pool_words(step):
        yield _order(words, f"roll {pool}.")
    elif not any(group.take or group.draw for group in step.groups):
        yield _order(words, "roll no dice.")
    for group in step.groups:
        yield from () if group.draw else _die_notes(words, group, step)


def _option(words: Phrases, word: Word) -> str:
    notes = [word.text.rstrip("."), "" if word.test.fixed else f"only if {words.test(word.test)}"]
    return f"“{word.label}” ({'; '.join(filter(None, notes))})" if any(notes) else f"“{word.label}”"


def _input_step(words: Phrases, one: Input) -> str:
    if one.options:
        options = [_option(words, word) for word in one.options if word.test.fixed != 0]
        purpose = f" for {one.label}" if len(words.step.inputs) > 1 else ""
        if one.pick == ONE:
            return f"pick {listed(options, 'or')}{purpose}."
        return f"pick {words.term(one.pick)} of these{purpose}: {listed(options)}."
    if one.of_characters:
        return f"pick this many characters for {one.label}: {words.value(one.pick)}."
    if one.tracks:
        return f"pick {listed(map(words.track, one.tracks), 'or')}. Its value is {one.label}."
    if one.list:
        title = words.rules.sheet[one.list].label or title_of(one.list)
        whose = "their" if words.step.by == "other" else "your"
        return f"pick any of {whose} {title} that apply. They add up to {one.label}."
    low, high = words.term(one.low), words.term(one.high)
    span = f"{low} or more" if one.high.fixed == limits.NUMBER else f"from {low} to {high}"
    if one.high.op == "min" and one.high.args[-1].fixed is not None and one.chosen:
        span = f"from {low} to {words.value(one.high)}"
    start = one.default.fixed
    usual = one.said(start) if one.names and start is not None else words.value(one.default)
    usual = "" if one.default == one.low else f" It is usually {usual}."
    if one.names:
        named = [one.said(value) for _, value in one.names]
        span = listed(named if one.is_only_named else [*named, f"any number {span}"], "or")
        return f"{'choose' if one.chosen else 'set'} {one.label}: {span}.{usual}"
    return f"{'choose' if one.chosen else 'set'} {one.label}, {span}.{usual}"


def _kind(group: DiceGroup, *, plural: bool) -> str:
    if group.faces or group.sides.fixed in (None, 6):
        return "dice" if plural else "die"
    return f"d{group.sides.fixed}"


def _group_words(group: DiceGroup, *, alone: bool) -> str:
    kind = _kind(group, plural=group.count != ONE)
    name = "" if (alone and group.name == "plain") or group.name == kind else f"{group.name} "
    return f"{'some' if group.count.fixed is None else group.count.fixed} {name}{kind}"


def _die_notes(words: Phrases, group: DiceGroup, move: Move) -> Iterator[str]:
    die = "A die" if len(move.groups) == 1 else f"Each {group.name} die"
    if group.count.fixed is None:
        name = "" if group.name == "plain" and len(move.groups) == 1 else f"{group.name} "
        rolled = "rolled " if group.take else ""
        yield f"The number of {name}dice {rolled}is {words.value(group.count)}."
    if group.faces:
        yield f"{die} has the faces {repeated(map(words.term, group.faces))}."
    elif group.sides.fixed is None:
        yield f"The number of sides on {die.lower()} is {words.value(group.sides)}."
    if group.explode != ZERO:
        times = _times(words, group.explode)
        yield f"{die} that shows its top face is rolled again and added, {times}."


def _reroll_step(words: Phrases, reroll: Reroll) -> str:
    held = [
        f"{group} dice that show {listed(map(words.term, faces), 'or')}"
        for group, faces in reroll.hold
        if faces
    ]
    some = f"up to {words.term(reroll.most)}" if reroll.most else "any"
    which = (some if reroll.pick else "all") + (" of the rest" if held else " of the dice")
    offer = f"{words.maker} may reroll {which}, {_times(words, reroll.times)}."
    if reroll.test != ONE:
        offer = f"if {words.test(reroll.test)}, {offer}"
    return f"{capital(listed(held))} stay, and {offer}" if held else capital(offer)


def _times(words: Phrases, times: Expr) -> str:
    if times.fixed is None:
        return f"at most as often as {words.value(times)}"
    return "once" if times == ONE else f"up to {counted(times.fixed, 'time')}"


def _left_by_earlier_bands(move: Move, band: Band, top: int) -> Expr | None:
    """Where a band with no `from` begins, if those before it take every lower total."""
    taken = None
    for earlier in move.bands[: move.bands.index(band)]:
        end = earlier.high.fixed if earlier.high else None
        start = earlier.low.fixed if earlier.low else None
        joins = earlier.low is None or (None not in (start, taken) and start == (taken or 0) + 1)
        if end is not None and joins and earlier.test is None:
            taken = end if taken is None else max(taken, end)
        elif earlier.test is None:
            return None
    return None if taken is None or taken >= top else call("+", taken, 1)
