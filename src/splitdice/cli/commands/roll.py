import click

from splitdice.api.game import Game, Roll
from splitdice.cli.options import game_argument, json_option, seed_option, settings_option
from splitdice.cli.output import console, plain, print_json
from splitdice.games.catalogue import load_rules
from splitdice.mechanics import tracking
from splitdice.mechanics.resolve import situation
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue


@click.command()
@game_argument
@click.option("--dice", help='Use real dice, such as "B2 B3 R3 R5".')
@seed_option
@settings_option
@json_option
def command(
    game: str, dice: str | None, seed: int | None, settings: dict[str, SettingValue], as_json: bool
) -> None:
    """Roll once and list the keeps, with no table."""
    rules = load_rules(game, settings)
    roll = Game(rules).roll(dice, seed=seed)
    if not as_json:
        _show(rules, roll)
        return
    options = [
        {
            "keep": [str(die) for die in keep.dice],
            "total": keep.total,
            "lean": keep.lean,
            "band": keep.band,
            "success": keep.success,
            "hits": keep.hits,
            "effects": keep.effects,
        }
        for keep in roll.options
    ]
    print_json({"dice": [str(die) for die in roll.dice], "options": options})


def _show(rules: Rules, roll: Roll) -> None:
    from splitdice.cli.render.choices import option_list
    from splitdice.cli.render.dice_art import DiceArt
    from splitdice.games.rolling import reading_option

    now, options, effects = situation(rules), [], []
    for keep in now.listed_keeps(roll.dice):
        reading = next(now.readings(roll.dice, keep))
        options.append(reading_option(reading))
        texts = [tracking.effect_text(rules, changes) for changes in reading.alternatives]
        effects.append(plain(" or ".join(texts) if now.move.tracks_changed else ""))
    out = console()
    out.print(DiceArt(roll.dice, now.pool.sides))
    out.print(option_list(options, effects))
