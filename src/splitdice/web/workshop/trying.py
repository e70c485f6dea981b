"""One move tried on the spot. The page holds the tracks, so there is no table and no log."""

from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from splitdice.dice.die import Dice, generator, ordered
from splitdice.engine.panels import Meter, Stage
from splitdice.errors import IllegalMoveError
from splitdice.mechanics import tracking
from splitdice.mechanics.inputs import Inputs
from splitdice.mechanics.resolve import Resolution, Situation, input_range, words_on_offer
from splitdice.reports.wording import Phrases
from splitdice.reports.wording.names import hand_label
from splitdice.rulebook.format2 import AWAITED
from splitdice.rulebook.moves import Action, Input, Move, title_of
from splitdice.rulebook.rules import Rules
from splitdice.service.sent_rules import house_rules
from splitdice.web.workshop.messages.common import Choice
from splitdice.web.workshop.messages.trials import (
    TriedHand,
    TriedInput,
    TriedMove,
    TriedOption,
    TriedReroll,
    Try,
)
from splitdice.web.workshop.rehearsal import Owned, Rehearsal

MOST_OPTIONS = 60


def trial(wish: Try) -> TriedMove:
    rules = house_rules(wish.rules)
    whole = rules.move(wish.move)
    actions = {one.step.name: one for one in _actions(rules, whole, wish)}
    if wish.action and wish.action not in actions:
        raise IllegalMoveError("That action is not on offer. Start again.")
    move = actions[wish.action].step if wish.action else whole
    at = Rehearsal.begun(rules, move, wish)
    due = [one.step.title for one in actions.values() if one.timing in AWAITED]
    found = _trial(at, f"{due[0]} comes first.") if due and not wish.action else _tried(at, wish)
    offered = tuple(Choice(name, one.step.title) for name, one in actions.items())
    return replace(found, actions=offered)


def _actions(rules: Rules, move: Move, wish: Try) -> Iterator[Action]:
    """Those on offer between moves, but for any that only sets what the move itself asks for."""
    asked = {one.name for one in move.inputs if not one.hidden}
    for action in () if wish.done else move.actions:
        at = Rehearsal.begun(rules, action.step, wish)
        is_needed = action.step.effects or not asked.issuperset(action.sets)
        if is_needed and at.script.is_offered(at.pair):
            yield action


def _tried(at: Rehearsal, wish: Try) -> TriedMove:
    rules, move = at.script.rules, at.script.move
    is_offered = at.script.is_offered(at.pair)
    for done in wish.done:
        now = at.situation(done.inputs, done.rerolls)
        dice = _checked(now, done.dice)
        taken = _resolutions(now, dice)[done.option :] if len(dice) == now.pool.size else []
        if not taken:
            raise IllegalMoveError("That option is no longer on offer. Start again.")
        at = at.after(now, dice, taken[0])
    if at.has_ended:
        return _trial(at, barred="Every step of this move is skipped as things stand.")
    if not is_offered:
        return _trial(at, barred=f"It is on offer only if {Phrases(rules, move).test(move.test)}.")
    return _within_a_step(at, wish)


def _trial(at: Rehearsal, barred: str = "") -> TriedMove:
    """What is shown whether or not a step can be made."""
    rules = at.script.rules
    endings = () if at.has_begun else (_ending(rules, one.values) for one in at.players)
    return TriedMove(
        meters=tuple(
            _meter(rules, one, value)
            for one, value in at.tracks()
            if not rules.tracks[one.name].hidden
        ),
        hands=tuple(
            TriedHand(one.whose + hand_label(rules, one.name), " ".join(map(str, faces)))
            for one, faces in at.hands()
            if not rules.hands[one.name].hidden
        ),
        ending=next(filter(None, endings), ""),
        step=at.title,
        barred=barred,
        has_flow=at.script.move.has_flow,
    )


def _within_a_step(at: Rehearsal, wish: Try) -> TriedMove:
    now = at.situation(wish.inputs, wish.rerolls)
    step, staying = now.move, wish.staying
    if staying is None and at.has_begun and not (step.inputs or now.fresh.size):
        staying = ()
    dice = None if staying is None else _rolled(now, staying)
    offer = None if dice is None else now.reroll_offer(dice)
    options = [] if dice is None else _resolutions(now, dice)
    chosen = Inputs(at.situation, [one for one in step.inputs if one.chosen])
    is_allowed = dice is not None or not step.inputs or chosen.allows(wish.inputs)
    # What an action sets lasts for one roll, and a move's other inputs from one roll to the next.
    spent = {one.name for one in step.inputs if one.hidden and not at.is_action}
    lasting = {name: to for name, to in wish.inputs.items() if not (name in spent or wish.done)}
    return replace(
        _trial(at, "" if is_allowed else "The rules require another choice here."),
        inputs=tuple(_input(now, one) for one in step.inputs if at.is_action or not one.hidden),
        pool=str(now.fresh) if now.fresh.size else "",
        verb=now.pool.verb.title(),
        groups=now.pool.groups,
        dice=dice,
        reroll=offer
        and TriedReroll(offer.held, offer.free, bool(step.reroll and step.reroll.pick), offer.most),
        options=tuple(_option(at, now, dice or (), one, lasting) for one in options[:MOST_OPTIONS]),
        more_options=len(options) > MOST_OPTIONS,
    )


def _checked(now: Situation, dice: Dice) -> Dice:
    pool = now.pool
    faces = {group.name: group.weights for group in pool.groups}
    if pool.less(dice).size + len(dice) > pool.size or any(
        die.face not in faces.get(die.colour, ()) and die not in pool.lying for die in dice
    ):
        raise IllegalMoveError(f"Those dice are not among {pool}. Roll again.")
    return ordered(dice)


def _rolled(now: Situation, staying: Dice) -> Dice:
    staying = _checked(now, staying) or (() if now.rerolls else now.pool.lying)
    return ordered((*staying, *now.pool.less(staying).roll(generator())))


def _resolutions(now: Situation, dice: Dice) -> list[Resolution]:
    resolutions = (
        resolution
        for keep in now.listed_keeps(dice)
        for reading in now.readings(dice, keep)
        for resolution in now.resolutions(reading)
    )
    return list(islice(resolutions, MOST_OPTIONS + 1))


def _option(
    at: Rehearsal, now: Situation, dice: Dice, resolution: Resolution, lasting: dict[str, int | str]
) -> TriedOption:
    rules, reading, then = now.rules, resolution.reading, at.after(now, dice, resolution)
    band = reading.band
    slots = zip(now.move.slots, reading.placed, strict=True)
    measure = f"Total {reading.total}" if reading.hits is None else f"Hits {reading.hits}"
    if not (dice or reading.total or band):
        measure = now.move.title
    endings = (tracking.ending_at(rules, one.values) for one in then.players if then.has_ended)
    return TriedOption(
        keep=reading.keep,
        slots=", ".join(f"{title_of(slot)} {face or 0}" for slot, face in slots),
        reading=f"{measure}: {band.name}" if band else measure,
        success=reading.success,
        text=" ".join(filter(None, (band.text if band else "", reading.meaning, *reading.texts))),
        changes=tracking.effect_text(rules, resolution.all_changes),
        ends=then.has_ended,
        after={one.key: value for one, value in then.tracks()},
        hands={one.key: faces for one, faces in then.hands()},
        seat=then.next_seat,
        inputs=lasting if then.has_ended else {},
        ending=next(filter(None, endings), ""),
    )


def _input(now: Situation, one: Input) -> TriedInput:
    low, high = input_range(one, now.known)
    tracks = tuple(Choice(name, tracking.track_label(now.rules, name)) for name in one.tracks)
    words, pick = words_on_offer(one, now.known)
    options = tuple(Choice(word.name, word.label) for word in words)
    return TriedInput(one.name, one.label, now.inputs[one.name], low, high, tracks, options, pick)


def _ending(rules: Rules, values: tracking.Values) -> str:
    ending = tracking.ending_at(rules, values)
    return f"{title_of(ending)}. {tracking.ending_text(rules, ending)}".strip() if ending else ""


def _meter(rules: Rules, one: Owned, value: int) -> Meter:
    track = rules.tracks[one.name]
    stages = zip(track.stages.at, track.stages.names, strict=True)
    return Meter(
        one.key,
        one.whose + tracking.track_label(rules, one.name),
        value,
        track.min,
        track.max,
        track.colour,
        track.at_min or "",
        track.at_max or "",
        tuple(Stage(at, stage, value >= at) for at, stage in stages),
    )
