"""One move tried on the spot. The page holds the tracks, so there is no table and no log."""

from itertools import islice

from splitdice.dice.die import Dice, generator, ordered
from splitdice.engine.panels import Meter, Stage
from splitdice.errors import IllegalMoveError
from splitdice.mechanics import tracking
from splitdice.mechanics.resolve import Resolution, Situation, input_range, situation
from splitdice.rulebook.moves import Input, title_of
from splitdice.rulebook.rules import Rules
from splitdice.service.sent_rules import house_rules
from splitdice.web.workshop.messages.common import Choice
from splitdice.web.workshop.messages.trials import (
    Trial,
    TriedInput,
    TriedOption,
    TriedReroll,
    Try,
)

MOST_OPTIONS = 60


def trial(wish: Try) -> Trial:
    rules = house_rules(wish.rules)
    move = rules.move(wish.move)
    values = tuple(
        tracking.moved(track, track.start, wish.tracks.get(name, track.start) - track.start)
        for name, track in rules.tracks.items()
    )
    wishes = {one.name: wish.inputs[one.name] for one in move.inputs if one.name in wish.inputs}
    now = situation(rules, move, values, wishes, wish.rerolls)
    dice = None if wish.staying is None else _rolled(now, wish.staying)
    offer = None if dice is None else now.reroll_offer(dice)
    options = [] if dice is None else _options(now, dice)
    return Trial(
        meters=tuple(
            _meter(rules, *standing) for standing in zip(rules.tracks, values, strict=True)
        ),
        ending=_ending(rules, values),
        inputs=tuple(_input(now, one) for one in move.inputs),
        pool=str(now.pool),
        groups=now.pool.groups,
        dice=dice,
        reroll=offer
        and TriedReroll(offer.held, offer.free, bool(move.reroll and move.reroll.pick)),
        options=tuple(options[:MOST_OPTIONS]),
        more_options=len(options) > MOST_OPTIONS,
        has_flow=move.flow != "split" or rules.procedure != "plain",
    )


def _rolled(now: Situation, staying: Dice) -> Dice:
    faces = {group.name: group.weights for group in now.pool.groups}
    thrown = now.pool.less(staying)
    if thrown.size + len(staying) > now.pool.size or any(
        face not in faces.get(group, ()) for group, face in staying
    ):
        raise IllegalMoveError(f"Those dice are not among {now.pool}. Roll again.")
    return ordered((*staying, *thrown.roll(generator())))


def _options(now: Situation, dice: Dice) -> list[TriedOption]:
    resolutions = (
        resolution
        for keep in now.listed_keeps(dice)
        for reading in now.readings(dice, keep)
        for resolution in now.resolutions(reading)
    )
    return [_option(now, one) for one in islice(resolutions, MOST_OPTIONS + 1)]


def _option(now: Situation, resolution: Resolution) -> TriedOption:
    rules, reading = now.rules, resolution.reading
    band = reading.band
    slots = zip(now.move.slots, reading.placed, strict=True)
    measure = f"Total {reading.total}" if reading.hits is None else f"Hits {reading.hits}"
    return TriedOption(
        keep=reading.keep,
        slots=", ".join(f"{title_of(slot)} {face or 0}" for slot, face in slots),
        reading=f"{measure}: {band.name}" if band else measure,
        success=reading.success,
        text=" ".join(filter(None, (band.text if band else "", reading.meaning, *reading.texts))),
        changes=tracking.effect_text(rules, resolution.all_changes),
        after=dict(zip(rules.tracks, resolution.after, strict=True)),
        ending=tracking.ending_at(rules, resolution.after) or "",
    )


def _input(now: Situation, one: Input) -> TriedInput:
    low, high = input_range(one, now.known)
    tracks = tuple(Choice(name, tracking.track_label(now.rules, name)) for name in one.tracks)
    return TriedInput(one.name, one.label, now.inputs[one.name], low, high, tracks)


def _ending(rules: Rules, values: tracking.Values) -> str:
    ending = tracking.ending_at(rules, values)
    return f"{title_of(ending)}. {tracking.ending_text(rules, ending)}".strip() if ending else ""


def _meter(rules: Rules, name: str, value: int) -> Meter:
    track = rules.tracks[name]
    stages = zip(track.stages.at, track.stages.names, strict=True)
    return Meter(
        name,
        tracking.track_label(rules, name),
        value,
        track.min,
        track.max,
        track.colour,
        track.at_min or "",
        track.at_max or "",
        tuple(Stage(at, stage, value >= at) for at, stage in stages),
    )
