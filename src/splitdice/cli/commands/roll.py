from itertools import islice
from typing import Any

import click
from msgspec.structs import replace

from splitdice.cli.dice_or_game import is_dice, rules_of
from splitdice.cli.options import (
    game_argument,
    json_option,
    playing_options,
    seed_option,
    settings_option,
)
from splitdice.cli.output import print_json
from splitdice.dice.die import Dice, spelled
from splitdice.dice.notation.grammar import read_formula
from splitdice.dice.notation.rolled import Rolled
from splitdice.dice.notation.tree import Formula
from splitdice.errors import UnreadableError
from splitdice.mechanics import tracking
from splitdice.mechanics.keeps import LONGEST_LIST
from splitdice.mechanics.resolve import Situation, situation, thrown
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue


@click.command()
@game_argument
@click.option("--dice", help='Use real dice, such as "B2 B3 R3 R5".')
@playing_options("move", "inputs", "start", "keep")
@seed_option
@settings_option
@json_option
def command(
    game: str,
    dice: str | None,
    seed: int | None,
    settings: dict[str, SettingValue],
    as_json: bool,
    **how: Any,
) -> None:
    """Roll a game's dice, or any such as 4d6kh3, with no table.

    \b
      splitdice roll classic
      splitdice roll '6x 4d6dl1'
      splitdice roll force-saga --move challenge --with dark=1 --from dark_dice=2
    """
    how = {name: value for name, value in how.items() if value not in (None, {})}
    if is_dice(game, settings) and not how and not _has_options(formula := read_formula(game)):
        from splitdice.api.roll import roll

        fell = roll(game, dice, seed=seed)
        return print_json(_free_document(fell)) if as_json else _show_free(formula, fell)
    now = _situation(rules_of(game, settings), how)
    rolled = thrown(now, dice, seed)
    if as_json:
        print_json(_document(now, rolled))
    else:
        _show(now, rolled)


def _has_options(formula: Formula) -> bool:
    """Whether it has a keep to choose or colours that lean, as a move of the same dice has."""
    if formula.repeats > 1 or not (formula.keep or any(t.is_coloured for t in formula.terms)):
        return False
    return situation(rules_of(formula.text, {})).pool == formula.pool


def _free_document(rolled: Rolled) -> dict[str, object]:
    dice = [str(die) for die in rolled.dice]
    unread = {"lean": None, "band": None, "success": False, "hits": None}
    rolls = [
        {
            "total": fall.total,
            "dice": [
                {"term": some.term, "face": cast.die.face, "value": cast.value, "fates": cast.fates}
                for some in fall.handfuls
                for cast in some.casts
            ],
        }
        for fall in rolled.falls
    ]
    return {
        "dice": dice,
        "options": [{"keep": dice, "total": rolled.total, **unread, "effects": [{}], "slots": {}}],
        "total": rolled.total,
        "inputs": {},
        "reroll": None,
        "rolls": rolls,
        "comment": rolled.comment,
        "notes": rolled.notes,
    }


def _show_free(formula: Formula, rolled: Rolled) -> None:
    from splitdice.cli.render.dice_art import dice_art
    from splitdice.cli.render.spans import echo, has_boxes, screen_width, span

    lines = [span(rolled.comment, "bold")] if rolled.comment else []
    lines += [span(note, "dim") for note in rolled.notes]
    fall, *others = rolled.falls
    if others:
        return echo([*lines, *(span(str(one)) for one in rolled.falls)])
    lines += dice_art(fall.dice, formula.pool.groups, screen_width(), boxes=has_boxes())
    if not fall.is_plain or len(fall.handfuls) > 1:
        lines.append(span(fall.workings))
    echo([*lines, span(f"Total: {fall.total}", "bold")])


def _situation(rules: Rules, how: dict[str, Any]) -> Situation:
    if not (how or rules.has_steps):
        return situation(rules)
    from splitdice.analysis.roll.playing import parse_playing
    from splitdice.analysis.steps.opening import opening_roll

    playing = parse_playing(rules, **how)
    if len(playing.cycle) > 1 and not playing.picks:
        raise UnreadableError("A roll is one move. Name only that one.")
    return opening_roll(playing)


def _document(now: Situation, dice: Dice) -> dict[str, object]:
    from splitdice.api.game import Roll

    keeps, offer = Roll(now, dice).options, now.reroll_offer(dice)
    options = [
        {
            "keep": [str(die) for die in keep.dice],
            "total": keep.total,
            "lean": keep.lean,
            "band": keep.band,
            "success": keep.success,
            "hits": keep.hits,
            "effects": keep.effects,
            "slots": keep.slots,
        }
        for keep in keeps
    ]
    return {
        "dice": [str(die) for die in dice],
        "options": options,
        "total": max(keep.total for keep in keeps),
        "inputs": {one.name: now.inputs[one.name] for one in now.move.inputs if not one.hidden},
        "reroll": offer and [str(die) for die in offer.free],
    }


def _show(now: Situation, dice: Dice) -> None:
    from splitdice.cli.render.choices import option_rows
    from splitdice.cli.render.dice_art import dice_art
    from splitdice.cli.render.spans import echo, has_boxes, in_columns, screen_width, span
    from splitdice.games.arranging import placed_text
    from splitdice.games.rolling import reading_option

    move, lines, options, effects = now.move, [], [], []
    readings = (reading for keep in now.listed_keeps(dice) for reading in now.readings(dice, keep))
    for reading in islice(readings, LONGEST_LIST):
        option = reading_option(reading)
        detail = " ".join(filter(None, (option.detail, *reading.texts)))
        if move.slots:
            option = replace(option, label=placed_text(move.slots, reading.placed), dice=())
        options.append(replace(option, detail=detail))
        texts = (
            tracking.effect_text(now.rules, one.all_changes) for one in now.resolutions(reading)
        )
        effects.append(span(" or ".join(texts) if move.tracks_changed else ""))
    inputs = ", ".join(
        f"{one.label} {now.inputs[one.name]}" for one in move.inputs if not one.hidden
    )
    if inputs or len(now.rules.every_step) > 1:
        lines.append(span(f"{move.title}{', with ' if inputs else ''}{inputs}", "bold"))
    lines += dice_art(dice, now.pool.groups, screen_width(), boxes=has_boxes())
    if len(options) == 1 and not (move.bands or move.effects or options[0].detail):
        lines.append(span(f"Total: {options[0].total}", "bold"))
    else:
        lines += in_columns(*option_rows(options, effects, now.pool.groups))
    if offer := now.reroll_offer(dice):
        some = "any of " if move.reroll and move.reroll.pick else ""
        free = f": {some}{spelled(offer.free)}" if offer.free else ""
        lines.append(span(f"A reroll is on offer{free}.", "dim"))
    if any(move in whole.steps[:-1] for whole in now.rules.moves.values()):
        lines.append(span("More steps follow. `splitdice play` makes the whole move.", "dim"))
    echo(lines)
